//! The graph of what waits for what.
//!
//! Where each of many workloads needs each of many policies, the edges would be quadratic. They go through one extra
//! node instead, a join, which is done as soon as all its members are. Joins are numbered after the resources.

use std::collections::{BTreeSet, HashMap};

use aileron_model::link::ResourceId;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

/// With no more than this on one side, direct edges stay linear, and read better in a program.
const MOST_WITHOUT_JOIN: usize = 8;

/// Whether resources are being written or deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// What is referred to goes first.
    Write,
    /// What refers goes first.
    Delete,
}

/// What needs what. There may be cycles.
#[derive(Debug)]
pub struct Needs {
    resources: usize,
    /// For each join, the member that is written last.
    joins: Vec<usize>,
    pairs: BTreeSet<(usize, usize)>,
}

impl Needs {
    /// None yet, among this many resources.
    pub fn new(resources: usize) -> Needs {
        Needs { resources, joins: Vec::new(), pairs: BTreeSet::new() }
    }

    /// The first needs the second.
    pub fn add(&mut self, from: usize, to: usize) {
        self.pairs.insert((from, to));
    }

    /// Each workload needs each policy.
    pub fn add_grants(&mut self, workloads: &[usize], policies: &[usize]) {
        let Some(&last) = policies.iter().max() else { return };
        if workloads.len().min(policies.len()) <= MOST_WITHOUT_JOIN {
            self.pairs.extend(workloads.iter().flat_map(|&from| policies.iter().map(move |&to| (from, to))));
            return;
        }
        let join = self.node_count();
        self.joins.push(last);
        self.pairs.extend(workloads.iter().map(|&from| (from, join)).chain(policies.iter().map(|&to| (join, to))));
    }

    /// Of resources and joins together.
    pub fn node_count(&self) -> usize {
        self.resources + self.joins.len()
    }

    /// Each node with one that it needs.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pairs.iter().copied()
    }

    /// Within a cycle of references, such as an IP set and its workload, the table of kinds and then the order of the
    /// input decide.
    pub fn order(self, resources: &[&ResourceId], direction: Direction) -> Order {
        let mut cycle_of = vec![0; self.node_count()];
        for (cycle, members) in kosaraju_scc(&DiGraph::<(), (), usize>::from_edges(&self.pairs)).iter().enumerate() {
            for member in members {
                cycle_of[member.index()] = cycle;
            }
        }
        let place = |node: usize| {
            let kind = resources[node.checked_sub(self.resources).map_or(node, |join| self.joins[join])].kind;
            let is_deleted_last = direction == Direction::Delete && kind.held_by_target;
            (!is_deleted_last, kind.rank(), node)
        };
        let mut before = vec![Vec::new(); self.node_count()];
        for (from, to) in self.pairs() {
            match direction {
                _ if cycle_of[from] == cycle_of[to] && place(from) <= place(to) => {}
                Direction::Write => before[from].push(to),
                Direction::Delete => before[to].push(from),
            }
        }
        Order { resources: self.resources, before }
    }
}

/// For each resource, what must be done before it. There is no cycle.
#[derive(Debug)]
pub struct Order {
    pub(super) resources: usize,
    pub(super) before: Vec<Vec<usize>>,
}

impl Order {
    /// None of this many resources waits.
    pub fn none(resources: usize) -> Order {
        Order { resources, before: vec![Vec::new(); resources] }
    }

    /// The resources that this one waits for directly.
    pub fn resources_before(&self, index: usize) -> impl Iterator<Item = usize> {
        self.before[index].iter().copied().filter(|node| *node < self.resources)
    }

    /// The joins that it waits for, as indices into [`Order::joins`].
    pub fn joins_before(&self, index: usize) -> impl Iterator<Item = usize> {
        self.before[index].iter().filter_map(|node| node.checked_sub(self.resources))
    }

    /// The members of each join.
    pub fn joins(&self) -> &[Vec<usize>] {
        &self.before[self.resources..]
    }

    /// The same among these resources alone, which are numbered anew.
    pub fn among(&self, kept: &[usize]) -> Order {
        let nodes: Vec<usize> = kept.iter().copied().chain(self.resources..self.before.len()).collect();
        let place: HashMap<usize, usize> = nodes.iter().copied().zip(0..).collect();
        let renumber =
            |node: &usize| self.before[*node].iter().filter_map(|earlier| place.get(earlier)).copied().collect();
        Order { resources: kept.len(), before: nodes.iter().map(renumber).collect() }
    }

    /// For asking one question of many resources' prerequisites.
    pub fn search(&self) -> Search<'_> {
        Search { order: self, in_joins: HashMap::new() }
    }
}

/// It looks through each join once.
pub struct Search<'a> {
    order: &'a Order,
    in_joins: HashMap<usize, Option<usize>>,
}

impl Search<'_> {
    /// A resource that this one waits for and that meets `test`, whose answer for one resource must not change.
    pub fn find(&mut self, index: usize, test: impl Fn(usize) -> bool) -> Option<usize> {
        let order = self.order;
        let search_join = |join: usize| order.joins()[join].iter().copied().find(|member| test(*member));
        let in_join = |join| *self.in_joins.entry(join).or_insert_with(|| search_join(join));
        order
            .resources_before(index)
            .find(|earlier| test(*earlier))
            .or_else(|| order.joins_before(index).find_map(in_join))
    }
}
