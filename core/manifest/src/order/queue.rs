//! Which resources may start, given what each waits for.

use std::collections::BTreeSet;

use super::Order;

/// Of the resources that may start, the one of the lowest rank goes first, and then the earliest.
pub struct ReadyQueue {
    dependents: Vec<Vec<usize>>,
    unfinished_prerequisites: Vec<usize>,
    /// Of each resource. A join has none.
    rank: Vec<usize>,
    ready: BTreeSet<(usize, usize)>,
}

impl ReadyQueue {
    /// With nothing finished.
    pub fn new(Order { resources, before }: &Order, rank: impl Fn(usize) -> usize) -> ReadyQueue {
        let mut dependents = vec![Vec::new(); before.len()];
        for (node, prerequisites) in before.iter().enumerate() {
            for &prerequisite in prerequisites {
                dependents[prerequisite].push(node);
            }
        }
        let (unfinished_prerequisites, rank) = (before.iter().map(Vec::len).collect(), (0..*resources).map(rank));
        let mut queue =
            ReadyQueue { dependents, unfinished_prerequisites, rank: rank.collect(), ready: BTreeSet::new() };
        for node in (0..before.len()).filter(|node| before[*node].is_empty()) {
            queue.release(node);
        }
        queue
    }

    /// The next that may start.
    pub fn pop(&mut self) -> Option<usize> {
        self.ready.pop_first().map(|(_, index)| index)
    }

    /// Lets go those that waited only for this one.
    pub fn finish(&mut self, index: usize) {
        for dependent in std::mem::take(&mut self.dependents[index]) {
            self.unfinished_prerequisites[dependent] -= 1;
            if self.unfinished_prerequisites[dependent] == 0 {
                self.release(dependent);
            }
        }
    }

    fn release(&mut self, node: usize) {
        match self.rank.get(node) {
            Some(rank) => _ = self.ready.insert((*rank, node)),
            None => self.finish(node),
        }
    }

    /// The order of doing one at a time, which is the same on every run.
    pub fn into_order(mut self) -> Vec<usize> {
        std::iter::from_fn(|| self.pop().inspect(|&index| self.finish(index))).collect()
    }
}
