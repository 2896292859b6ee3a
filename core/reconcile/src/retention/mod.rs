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

mod inventory;
mod listing;
mod references;

use std::collections::{HashMap, HashSet};

use aileron_manifest::order::{Direction, Grants, Needs, Order};
use aileron_manifest::wording::first_few;
use aileron_model::link::ResourceId;
use serde::{Deserialize, Serialize};

pub use inventory::Inventory;
use inventory::Node;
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
    while let Some((id, is_left_behind)) = staying.pop() {
        for needed in graph.needs(id, is_left_behind) {
            let Some((&needed, &at)) = index.get_key_value(needed).filter(|(needed, _)| **needed != id) else {
                continue;
            };
            dependents.entry(at).or_default().push(id);
            if overlooked.contains(id) {
                overlooked.insert(needed);
            }
            if visited.insert(needed) {
                staying.push((needed, true));
            }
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
        Some(Hold { is_deliberate: !overlooked.contains(id), by: first_few(&by) })
    };
    Deletes { holds: leaving.iter().enumerate().map(hold).collect(), order }
}

/// The inventory, with the ways back from an identity to its policies and from a volume set to its workloads.
struct Graph<'a> {
    inventory: &'a Inventory,
    leaving_policies: HashMap<&'a ResourceId, Vec<(&'a ResourceId, &'a Node)>>,
    other_policies: HashMap<&'a ResourceId, Vec<&'a Node>>,
    mounters: HashMap<&'a ResourceId, Vec<&'a Node>>,
}

impl<'a> Graph<'a> {
    fn new(inventory: &'a Inventory, leaving: &HashMap<&ResourceId, usize>) -> Graph<'a> {
        let (leaving_policies, other_policies, mounters) = Default::default();
        let mut graph = Graph { inventory, leaving_policies, other_policies, mounters };
        for (id, node) in &inventory.nodes {
            for principal in node.grant.iter().flat_map(|grant| &grant.principals) {
                if leaving.contains_key(id) {
                    graph.leaving_policies.entry(principal).or_default().push((id, node));
                } else {
                    graph.other_policies.entry(principal).or_default().push(node);
                }
            }
            for volume_set in node.references.iter().filter(|target| id.kind.has_deployments && target.kind.stores_data)
            {
                graph.mounters.entry(volume_set).or_default().push(node);
            }
        }
        graph
    }

    /// All but the policies of a workload's identity.
    fn direct_needs(&self, id: &ResourceId, node: &'a Node, is_left_behind: bool) -> Vec<&'a ResourceId> {
        let is_needed = |target: &&ResourceId| node.grant.is_none() || is_left_behind || target.kind.has_secret_data;
        let mut needs: Vec<&ResourceId> = node.references.iter().filter(is_needed).collect();
        if id.kind.stores_data {
            // What mounts it now may be a backup job, which says nothing of what the data was made with.
            needs.extend(self.mounters.get(id).into_iter().flatten().flat_map(|mounter| mounter.secrets()));
            needs.extend(&node.noted_secrets);
        }
        needs
    }

    /// `is_left_behind` says that no manifest speaks for it any more, so that it must go on working as it does now.
    fn needs(&self, id: &ResourceId, is_left_behind: bool) -> Vec<&'a ResourceId> {
        let Some(node) = self.inventory.nodes.get(id) else { return Vec::new() };
        let mut needs = self.direct_needs(id, node, is_left_behind);
        for identity in node.references.iter().filter(|_| id.kind.has_deployments) {
            let others = self.other_policies.get(identity).map_or(&[][..], Vec::as_slice);
            for (policy, granter) in self.leaving_policies.get(identity).into_iter().flatten() {
                let is_only_grant = |secret: &ResourceId| {
                    granter.may_reveal(identity, secret)
                        && !others.iter().any(|other| other.surely_reveals(identity, secret))
                };
                if is_left_behind || node.secrets().any(is_only_grant) {
                    needs.push(policy);
                }
            }
        }
        needs
    }
}
