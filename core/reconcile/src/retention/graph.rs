//! What each resource needs.

use std::collections::{HashMap, HashSet};

use aileron_model::link::ResourceId;

use super::inventory::{Inventory, Node};

/// The inventory, with the ways back from an identity to its policies and from a volume set to its workloads.
pub(super) struct Graph<'a> {
    inventory: &'a Inventory,
    leaving_policies: Policies<'a>,
    other_policies: Policies<'a>,
    mounters: HashMap<&'a ResourceId, Vec<&'a Node>>,
}

type Policy<'a> = (&'a ResourceId, &'a Node);

#[derive(Default)]
struct Policies<'a> {
    by_principal: HashMap<&'a ResourceId, Vec<Policy<'a>>>,
    by_secret: HashMap<&'a ResourceId, Vec<Policy<'a>>>,
    /// By principal, those that may cover secrets that they do not name.
    broad: HashMap<&'a ResourceId, Vec<Policy<'a>>>,
}

impl<'a> Policies<'a> {
    fn add(&mut self, id: &'a ResourceId, node: &'a Node) {
        let Some(grant) = &node.grant else { return };
        for principal in &grant.principals {
            self.by_principal.entry(principal).or_default().push((id, node));
            if grant.is_broad() {
                self.broad.entry(principal).or_default().push((id, node));
            }
        }
        for secret in node.secrets() {
            self.by_secret.entry(secret).or_default().push((id, node));
        }
    }

    /// All that may reveal the secret to the identity, among others. One that names both is on both lists, so the
    /// shorter will do.
    fn around(&self, identity: &'a ResourceId, secret: &'a ResourceId) -> impl Iterator<Item = Policy<'a>> {
        let [own, naming, broad] =
            [self.by_principal.get(identity), self.by_secret.get(secret), self.broad.get(identity)]
                .map(|policies| policies.map_or(&[][..], Vec::as_slice));
        std::cmp::min_by_key(own, naming, |policies| policies.len()).iter().chain(broad).copied()
    }
}

impl<'a> Graph<'a> {
    pub fn new(inventory: &'a Inventory, leaving: &HashMap<&ResourceId, usize>) -> Graph<'a> {
        let (leaving_policies, other_policies, mounters) = Default::default();
        let mut graph = Graph { inventory, leaving_policies, other_policies, mounters };
        for (id, node) in &inventory.nodes {
            if leaving.contains_key(id) { &mut graph.leaving_policies } else { &mut graph.other_policies }
                .add(id, node);
            for volume_set in node.references.iter().filter(|target| id.kind.has_deployments && target.kind.stores_data)
            {
                graph.mounters.entry(volume_set).or_default().push(node);
            }
        }
        graph
    }

    /// All but the policies of a workload's identity.
    pub fn direct_needs(&self, id: &ResourceId, node: &'a Node, is_left_behind: bool) -> Vec<&'a ResourceId> {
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
    /// Such a workload also needs every policy of its identity, which the caller must add: see
    /// [`Self::leaving_policies_of`].
    pub fn needs(&self, id: &ResourceId, is_left_behind: bool) -> Vec<&'a ResourceId> {
        let Some(node) = self.inventory.nodes.get(id) else { return Vec::new() };
        let mut needs = self.direct_needs(id, node, is_left_behind);
        if is_left_behind {
            return needs;
        }
        for identity in self.identities_losing_policies(id) {
            for secret in node.secrets() {
                let mut others = self.other_policies.around(identity, secret);
                if !others.any(|(_, other)| other.surely_reveals(identity, secret)) {
                    let leaving = self.leaving_policies.around(identity, secret);
                    needs.extend(leaving.filter(|(_, own)| own.may_reveal(identity, secret)).map(|(policy, _)| policy));
                }
            }
        }
        let mut seen = HashSet::new();
        needs.retain(|needed| seen.insert(*needed));
        needs
    }

    /// What a workload refers to that is bound by a policy that is leaving.
    pub fn identities_losing_policies(&self, id: &ResourceId) -> Vec<&'a ResourceId> {
        let workload = self.inventory.nodes.get(id).filter(|_| id.kind.has_deployments);
        let references = workload.into_iter().flat_map(|node| &node.references);
        references.filter(|target| self.leaving_policies.by_principal.contains_key(target)).collect()
    }

    pub fn leaving_policies_of(&self, identities: &[&'a ResourceId]) -> Vec<&'a ResourceId> {
        let all = identities.iter().filter_map(|identity| self.leaving_policies.by_principal.get(identity)).flatten();
        let mut seen = HashSet::new();
        all.map(|(policy, _)| *policy).filter(|policy| seen.insert(*policy)).collect()
    }
}
