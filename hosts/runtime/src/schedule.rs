//! Which items may start, given what each waits for.

use std::collections::BTreeSet;

/// Items by index. Of those that may start, the earliest goes first.
pub struct Schedule {
    dependents: Vec<Vec<usize>>,
    unfinished_prerequisites: Vec<usize>,
    startable: BTreeSet<usize>,
}

impl Schedule {
    /// `prerequisites` has no cycle.
    pub fn new(prerequisites: &[Vec<u32>]) -> Schedule {
        let mut dependents = vec![Vec::new(); prerequisites.len()];
        for (index, before) in prerequisites.iter().enumerate() {
            before.iter().for_each(|&prerequisite| dependents[prerequisite as usize].push(index));
        }
        let unfinished_prerequisites: Vec<usize> = prerequisites.iter().map(Vec::len).collect();
        let startable = (0..prerequisites.len()).filter(|&index| unfinished_prerequisites[index] == 0).collect();
        Schedule { dependents, unfinished_prerequisites, startable }
    }

    pub fn next(&mut self) -> Option<usize> {
        self.startable.pop_first()
    }

    pub fn finish(&mut self, index: usize) {
        for &dependent in &self.dependents[index] {
            self.unfinished_prerequisites[dependent] -= 1;
            if self.unfinished_prerequisites[dependent] == 0 {
                self.startable.insert(dependent);
            }
        }
    }

    /// The order of doing one at a time, which is the same on every run.
    pub fn sequence(mut self) -> Vec<usize> {
        std::iter::from_fn(|| self.next().inspect(|&index| self.finish(index))).collect()
    }
}
