//! Which items may start, given what each waits for.

use std::collections::BTreeSet;

/// Of the items that may start, the one of the lowest rank goes first, and then the earliest.
pub(crate) struct ReadyQueue {
    dependents: Vec<Vec<usize>>,
    unfinished_prerequisites: Vec<usize>,
    rank: Vec<usize>,
    ready: BTreeSet<(usize, usize)>,
}

impl ReadyQueue {
    /// `prerequisites` has no cycle.
    pub fn new(prerequisites: &[Vec<usize>], rank: impl Fn(usize) -> usize) -> ReadyQueue {
        let mut dependents = vec![Vec::new(); prerequisites.len()];
        for (index, before) in prerequisites.iter().enumerate() {
            for &prerequisite in before {
                dependents[prerequisite].push(index);
            }
        }
        let rank: Vec<usize> = (0..prerequisites.len()).map(rank).collect();
        let ready = rank.iter().copied().zip(0..).filter(|&(_, index)| prerequisites[index].is_empty()).collect();
        ReadyQueue { dependents, unfinished_prerequisites: prerequisites.iter().map(Vec::len).collect(), rank, ready }
    }

    pub fn pop(&mut self) -> Option<usize> {
        self.ready.pop_first().map(|(_, index)| index)
    }

    pub fn finish(&mut self, index: usize) {
        for &dependent in &self.dependents[index] {
            self.unfinished_prerequisites[dependent] -= 1;
            if self.unfinished_prerequisites[dependent] == 0 {
                self.ready.insert((self.rank[dependent], dependent));
            }
        }
    }

    /// The order of doing one at a time, which is the same on every run.
    pub fn into_order(mut self) -> Vec<usize> {
        std::iter::from_fn(|| self.pop().inspect(|&index| self.finish(index))).collect()
    }
}
