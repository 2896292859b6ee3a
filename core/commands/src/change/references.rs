//! What the resources need that is not among them. A plan fails for a GVC or a secret that does not exist.

use std::collections::{HashMap, HashSet};

use aileron_manifest::order::references;
use aileron_manifest::resource::Resource;
use aileron_model::link::ResourceId;
use aileron_protocol::report::Action;
use aileron_reconcile::reconcile::{Failure, Verdict};
use aileron_reconcile::rotation::{self, Rotation};

use super::entry::Entry;
use super::{Change, Run};

impl Run<'_> {
    /// Looks up what the command has to know, and gives the secrets that each workload reads.
    pub(super) async fn look_up(&self, resources: &[Resource]) -> HashMap<ResourceId, Vec<ResourceId>> {
        let defined: HashMap<&ResourceId, &Resource> = resources.iter().map(|own| (&own.id, own)).collect();
        let is_outside = |id: &ResourceId| !defined.contains_key(id);
        let heirs = || resources.iter().filter(|resource| rotation::inherits(&resource.id, &resource.fields));
        let mut wanted: Vec<ResourceId> = heirs().filter_map(|heir| heir.id.parent()).collect();
        if self.options.preview || self.plans_first() {
            // Lint knows the locations, and a simulator has only a few.
            let is_checked = |id: &ResourceId| !["location", "org"].contains(&id.kind.name);
            wanted.extend(resources.iter().flat_map(needs).filter(is_checked));
        }
        self.lookups.read(wanted.into_iter().filter(is_outside)).await;

        let mut gvcs = HashMap::new();
        for gvc in heirs().filter_map(|heir| heir.id.parent()).collect::<HashSet<_>>() {
            let fields = defined.get(&gvc).map(|own| own.fields.clone()).or_else(|| self.lookups.live(&gvc));
            gvcs.extend(fields.map(|fields| (gvc, fields)));
        }
        let mut reads = HashMap::new();
        for Resource { id, fields, .. } in resources.iter().filter(|resource| resource.id.kind.has_deployments) {
            reads.insert(id.clone(), rotation::secrets_read(id, fields, id.parent().and_then(|gvc| gvcs.get(&gvc))));
        }
        let others: HashSet<&ResourceId> = reads.values().flatten().filter(|id| is_outside(id)).collect();
        let mut others = Vec::from_iter(others.into_iter().cloned());
        others.sort_by_cached_key(ResourceId::path);
        self.lookups.read(others.iter().cloned()).await;
        for secret in others {
            self.note_rotation(&secret, self.lookups.live(&secret).as_ref().and_then(Rotation::of));
        }
        reads
    }

    /// The entry of a resource whose GVC is known not to exist, which is how writing it would end.
    pub(super) fn without_gvc(&self, resource: &Resource) -> Option<Entry> {
        let gvc = resource.id.parent().filter(|gvc| self.lookups.is_missing(gvc))?;
        Some(Entry::of(resource, Verdict::Failed(Failure::NoGvc(gvc.name))))
    }

    /// The platform takes a workload whose secret is missing, and the secret may come later. So only a plan fails,
    /// and only for what it would write.
    pub(super) fn add_missing(&self, change: &Change, resource: &Resource, entry: &mut Entry) {
        if !entry.succeeded() || self.lookups.is_empty() {
            return;
        }
        let read = change.reads.get(&resource.id).map_or(&[][..], Vec::as_slice);
        let mut seen = HashSet::new();
        for target in needs(resource).iter().chain(read).filter(|target| seen.insert(*target)) {
            // A policy only grants.
            let is_vital = (target.kind.has_secret_data || target.kind.cascades) && resource.id.kind.name != "policy";
            let trouble = match self.lookups.failure(target) {
                Some(failure) => format!("cannot read {target}, which it refers to: {failure}"),
                None if !self.lookups.is_missing(target) => continue,
                None if read.contains(target) => format!("{target} does not exist, so it will not start"),
                None => format!("it refers to {target}, which does not exist"),
            };
            if is_vital && (self.options.preview || self.environment.is_some()) && entry.is_write() {
                (entry.action, entry.message) = (Action::Failed, Some(trouble));
            } else {
                entry.warnings.push(trouble);
            }
        }
    }
}

/// A domain's parent names are only written first if they are there.
fn needs(resource: &Resource) -> Vec<ResourceId> {
    let mut needs = references(resource);
    needs.retain(|target| !(target.kind.nests_by_name && target.kind == resource.id.kind));
    needs
}
