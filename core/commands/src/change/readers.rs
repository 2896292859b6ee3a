//! The workloads that read a secret whose data this command changes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use aileron_manifest::order::{Direction, Order, needs};
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_model::link::ResourceId;
use aileron_protocol::report::Action;
use aileron_reconcile::reconcile::{Goal, Task};
use aileron_reconcile::rotation::{self, Rotation};

use super::entry::Entry;
use super::{Change, Run};

impl Change {
    /// For each resource, those to write before it. A workload also waits for the secrets that it inherits.
    pub fn prerequisites(&self) -> Order {
        let ids: Vec<&ResourceId> = self.resources.iter().map(|resource| &resource.id).collect();
        let index_of: HashMap<&ResourceId, usize> = ids.iter().copied().zip(0..).collect();
        let mut needs = needs(&self.resources);
        for (from, id) in ids.iter().enumerate() {
            for to in self.reads.get(*id).into_iter().flatten().filter_map(|secret| index_of.get(secret)) {
                needs.add(from, *to);
            }
        }
        needs.order(&ids, Direction::Write)
    }
}

impl Run<'_> {
    pub(super) fn note_rotation(&self, secret: &ResourceId, rotation: Option<Rotation>) {
        let mut rotations = self.rotations.borrow_mut();
        match rotation {
            Some(rotation) => rotations.insert(secret.clone(), rotation),
            None => rotations.remove(secret),
        };
    }

    /// As far as the command has come.
    pub(super) fn rotations_of(&self, secrets: &[ResourceId]) -> Vec<(String, Rotation)> {
        let rotations = self.rotations.borrow();
        secrets.iter().filter_map(|secret| Some((secret.name.clone(), *rotations.get(secret)?))).collect()
    }

    /// Redeploys the readers that are in the release though not in the input, and names the rest on each secret's entry.
    pub(super) async fn reach_other_readers(&self, change: &Change, entries: &mut Vec<Entry>, preview: bool) {
        let left_input = change.draft.iter().flat_map(|draft| &draft.prune_candidates);
        let left_input: HashMap<&ResourceId, &Resource> = left_input.map(|member| (&member.id, member)).collect();
        // An earlier run may have failed before it reached such a member.
        let may_owe = !self.options.prune && left_input.keys().any(|id| id.kind.has_deployments);
        let mut rotated: BTreeMap<String, HashMap<ResourceId, usize>> = BTreeMap::new();
        for (index, entry) in entries.iter().enumerate() {
            if entry.is_rotation || may_owe && self.rotations.borrow().contains_key(&entry.id) {
                rotated.entry(entry.id.org.clone()).or_default().insert(entry.id.clone(), index);
            }
        }
        let written = entries.iter().filter(|entry| entry.action != Action::Unchanged);
        let reached: HashSet<ResourceId> = written.map(|entry| entry.id.clone()).collect();
        for (org, secrets) in rotated {
            let gvcs = change.resources.iter().filter_map(|resource| resource.id.gvc.clone());
            let gvcs: BTreeSet<String> = gvcs.chain(self.gvc.iter().map(|gvc| gvc.value.clone())).collect();
            let readers = match rotation::readers(self.api, &org, gvcs).await {
                Ok(readers) => readers,
                Err(error) => {
                    for index in secrets.values() {
                        entries[*index].warnings.push(error.to_string());
                    }
                    continue;
                }
            };
            let (mut stale, mut own) = (BTreeMap::<usize, Vec<String>>::new(), Vec::new());
            for reader in readers.iter().filter(|reader| !reached.contains(&reader.id)) {
                let member =
                    left_input.get(&reader.id).map(|member| self.task(change, member, Goal::Redeployed, preview));
                match member.filter(|task| task.is_ours(&reader.live)) {
                    Some(task) if !self.options.prune => {
                        let rotations = self.rotations_of(&reader.secrets);
                        if !rotation::overdue(&rotations, &reader.live, self.host.now()).is_empty() {
                            own.push(Task { rotations, ..task });
                        }
                    }
                    Some(_) if !tags::is_undeletable(&reader.live) => {}
                    _ => {
                        let read = reader.secrets.iter().filter_map(|secret| secrets.get(secret));
                        for index in read.filter(|index| entries[**index].is_rotation) {
                            stale.entry(*index).or_default().push(reader.id.to_string());
                        }
                    }
                }
            }
            for (index, readers) in stale {
                let is_new = entries[index].action == Action::Create;
                entries[index].warnings.push(rotation::stale_readers_note(&readers.join(", "), is_new));
            }
            if !own.is_empty() {
                let no_order = Order::none(own.len());
                entries.extend(self.run_tasks("Redeploying", own, &no_order, change).await);
            }
        }
    }
}
