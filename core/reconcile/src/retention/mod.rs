//! What stays keeps what it needs. Every delete, from a command or from the operator, is judged here first.
//!
//! A resource that stays needs:
//!
//! - its GVC, and whatever it names by a link or a `cpln://` reference, in any field;
//! - if it is a workload, each policy without which it could not read one of its secrets and, if it is only there
//!   because it is kept, every policy of its identity;
//! - if it is a volume set, the secrets of the workload that mounted it.
//!
//! A policy only grants. It needs the secrets that it names, which its principals may read at run time, and the rest
//! only if it is itself kept. A firewall does not need the callers that it lets in.

mod graph;
mod inventory;
mod list_items;
mod listing;
mod references;

use std::collections::{HashMap, HashSet};

use aileron_manifest::order::{Direction, Grants, Needs, Order};
use aileron_manifest::wording::{MOST_NAMED, first_few_of};
use aileron_model::link::ResourceId;
use serde::{Deserialize, Serialize};

use graph::Graph;
pub use inventory::Inventory;
pub use listing::Listing;
pub(crate) use references::{mounts, noted_secrets};

/// A resource that is no longer asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leaving {
    /// Which.
    pub id: ResourceId,
    /// It stays for a reason of its own, such as `keep`.
    pub stays: bool,
}

/// What becomes of those that are leaving, by their indices.
#[derive(Debug)]
pub struct Deletes {
    /// Why each stays, if something needs it.
    pub holds: Vec<Option<Hold>>,
    /// What must be gone before each of the others may go.
    pub order: Order,
}

/// Why a resource stays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hold {
    /// What needs it, in words.
    pub by: String,
    /// All of that is kept on purpose, or stores data. Otherwise someone has overlooked it.
    pub is_deliberate: bool,
}

impl Hold {
    /// For a message about `id`.
    pub fn reason(&self, id: &ResourceId) -> String {
        if id.kind.cascades { format!("it still holds {}", self.by) } else { format!("it is needed by {}", self.by) }
    }
}

/// Judges each of `leaving`. `wanted` are the resources that a manifest or an object asks for.
pub fn decide_deletes(inventory: &Inventory, leaving: &[Leaving], wanted: &HashSet<ResourceId>) -> Deletes {
    let index: HashMap<&ResourceId, usize> =
        leaving.iter().enumerate().map(|(at, candidate)| (&candidate.id, at)).collect();
    let graph = Graph::new(inventory, &index);

    // One that is wanted too keeps what it needs, and is still told what needs it.
    let is_going = |id: &ResourceId| index.get(id).is_some_and(|at| !leaving[*at].stays) && !wanted.contains(id);
    // Each that stays, and whether that is on purpose.
    let mut staying: Vec<(&ResourceId, bool)> = Vec::new();
    for (id, node) in inventory.nodes.iter().filter(|(id, node)| !is_going(id) || node.is_undeletable) {
        let is_left_behind = (index.contains_key(id) || node.is_undeletable) && !wanted.contains(id);
        staying.push((id, is_left_behind));
    }
    let mut visited: HashSet<&ResourceId> = staying.iter().map(|(id, _)| *id).collect();
    let mut dependents: HashMap<usize, Vec<&ResourceId>> = HashMap::new();
    let mut overlooked: HashSet<&ResourceId> =
        staying.iter().filter(|(id, is_left)| !is_left && !id.kind.stores_data).map(|(id, _)| *id).collect();
    // What is overlooked goes first, so that all that it holds, however indirectly, counts as overlooked too.
    staying.sort_by_key(|(id, _)| overlooked.contains(id));
    // Workloads that are left behind, by their identities. Many may share many policies, which are gone through once.
    let (mut sharing, mut followed) = (HashMap::<_, Vec<&ResourceId>>::new(), HashSet::new());
    while let Some((id, is_left_behind)) = staying.pop() {
        let mut needs = graph.needs(id, is_left_behind);
        needs.retain(|needed| *needed != id && index.contains_key(needed));
        for at in needs.iter().filter_map(|needed| index.get(needed)) {
            dependents.entry(*at).or_default().push(id);
        }
        if is_left_behind {
            let identities = graph.identities_losing_policies(id);
            if followed.insert((identities.clone(), overlooked.contains(id))) {
                needs.extend(graph.leaving_policies_of(&identities));
            }
            sharing.entry(identities).or_default().push(id);
        }
        for needed in needs {
            if overlooked.contains(id) {
                overlooked.insert(needed);
            }
            if visited.insert(needed) {
                staying.push((needed, true));
            }
        }
    }
    let mut unnamed = vec![0; leaving.len()];
    for (identities, mut workloads) in sharing.into_iter().filter(|(identities, _)| !identities.is_empty()) {
        workloads.sort_by_cached_key(|id| id.path());
        for &at in graph.leaving_policies_of(&identities).into_iter().filter_map(|policy| index.get(policy)) {
            dependents.entry(at).or_default().extend(workloads.iter().take(MOST_NAMED));
            unnamed[at] += workloads.len().saturating_sub(MOST_NAMED);
        }
    }

    let goes = |at: &usize| !leaving[*at].stays && !dependents.contains_key(at);
    let (mut needs, mut grants) = (Needs::new(leaving.len()), Grants::default());
    for (from, Leaving { id, .. }) in leaving.iter().enumerate().filter(|(at, _)| goes(at)) {
        let Some(node) = inventory.nodes.get(id) else { continue };
        for to in graph.direct_needs(id, node, true).into_iter().filter_map(|needed| index.get(needed)) {
            if goes(to) && *to != from {
                needs.add(from, *to);
            }
        }
        for identity in node.grant.as_ref().map_or(&node.references, |grant| &grant.principals) {
            grants.note(from, id, identity);
        }
    }
    grants.add_to(&mut needs);
    let order = needs.order(&leaving.iter().map(|candidate| &candidate.id).collect::<Vec<_>>(), Direction::Delete);
    let hold = |(at, Leaving { id, .. }): (usize, &Leaving)| {
        let mut by = dependents.remove(&at)?;
        by.sort_by_cached_key(|id| (!id.kind.has_deployments, id.path()));
        by.dedup();
        Some(Hold { is_deliberate: !overlooked.contains(id), by: first_few_of(&by, by.len() + unnamed[at]) })
    };
    Deletes { holds: leaving.iter().enumerate().map(hold).collect(), order }
}
