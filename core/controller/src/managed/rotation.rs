//! The operator's part in [getting a changed secret to its readers](aileron_reconcile::rotation).
//!
//! A secret's status has the time of its last change, and the host wakes the objects that read it. Each redeploys its
//! own workload, so its modes and grants hold.

use std::collections::{BTreeSet, HashSet};

use aileron_manifest::resource::Resource;
use aileron_manifest::wording::first_few;
use aileron_model::Object;
use aileron_model::link::{ResourceId, org_path};
use aileron_protocol::HostError;
use aileron_protocol::api::Request;
use aileron_reconcile::reconcile::{Failure, Goal, Task, Verdict};
use aileron_reconcile::rotation::{self, Rotation};

use super::Pass;
use super::sync::SyncError;

/// How long a change is worth an event.
const NEWS_MS: u64 = 60 * 60_000;

/// For a summary. Only the live GVC says which secrets a workload inherits, so any may be among them.
pub(super) fn secret_links(Resource { id, fields, .. }: &Resource) -> Vec<String> {
    if rotation::inherits(id, fields) {
        return vec![format!("{}/secret/", org_path(&id.org))];
    }
    rotation::secrets_read(id, fields, None).iter().map(ResourceId::path).collect()
}

impl Pass<'_> {
    /// Those of the secrets that a workload reads, as they are live.
    pub(super) async fn read_rotations(
        &self,
        Resource { id, fields, .. }: &Resource,
    ) -> Result<Vec<(String, Rotation)>, Failure> {
        let gvc = match id.parent().filter(|_| rotation::inherits(id, fields)) {
            Some(gvc) => self.read_if_visible(&gvc).await?,
            None => None,
        };
        let mut rotations = Vec::new();
        for secret in rotation::secrets_read(id, fields, gvc.as_ref()) {
            let recorded = || self.observed.rotated.iter().find(|(link, _)| *link == secret.path());
            let rotation = match self.read_if_visible(&secret).await? {
                Some(live) => Rotation::of(&live),
                None => recorded().map(|(_, time)| Rotation::At(*time)),
            };
            rotations.extend(rotation.map(|rotation| (secret.name, rotation)));
        }
        Ok(rotations)
    }

    async fn read_if_visible(&self, id: &ResourceId) -> Result<Option<Object>, Failure> {
        let answer = self.api.send(Request::get(id.path())).await?;
        if answer.status == 403 { Ok(None) } else { answer.resource() }
    }

    /// For an object that has not changed. It writes one tag, so drift that is only reported stays.
    pub(super) async fn redeploy(&mut self, resource: &Resource) -> Result<(), SyncError> {
        if self.record.rotations() == self.observed.rotations {
            return Ok(());
        }
        let task =
            Task { rotations: self.read_rotations(resource).await?, ..self.task(resource.clone(), Goal::Redeployed) };
        let outcome = self.run(&task).await?;
        if outcome.verdict == Verdict::Updated {
            self.announce_redeploy(&resource.id, &outcome.redeployed_for);
            (self.facts.seen, self.record.seen) = (None, None);
        }
        self.note_rotations();
        Ok(())
    }

    pub(super) fn note_rotations(&mut self) {
        self.record.rotations = (self.observed.rotations != 0).then(|| self.observed.rotations.to_string());
    }

    pub(super) fn announce_redeploy(&mut self, id: &ResourceId, secrets: &[String]) {
        let message = format!("redeployed {}, to read the new data of secret {}", id.path(), secrets.join(", "));
        self.event(false, "Redeployed", message);
    }

    /// Records a change of a secret's data, and names the readers that no object will redeploy.
    pub(super) async fn publish_rotation(&mut self, secret: &ResourceId, live: &Object) {
        let Some(Rotation::At(time)) = Rotation::of(live) else { return };
        // Naming them takes a list of the org's workloads, which a rebuilt cluster must not ask for with every secret.
        if self.record.rotation.replace(time) == Some(time) || time.saturating_add(NEWS_MS) < self.api.host.now() {
            return;
        }
        let note = match Box::pin(self.stale_readers(secret, time)).await {
            Ok(readers) if readers.is_empty() => return,
            Ok(readers) => rotation::stale_readers_note(&first_few(&readers), false),
            Err(cause) => cause,
        };
        self.event(true, "StaleReaders", note);
    }

    async fn stale_readers(&self, secret: &ResourceId, time: u64) -> Result<Vec<ResourceId>, String> {
        let (host, rotations) = (self.api.host, [(secret.name.clone(), Rotation::At(time))]);
        let ours: HashSet<String> = host.find_readers().await.map_err(|HostError(cause)| cause)?.into_iter().collect();
        let gvcs = BTreeSet::from_iter(self.managed.namespace_config.gvc.clone());
        let mut readers = rotation::readers(self.api, &secret.org, gvcs).await.map_err(|error| error.to_string())?;
        readers.retain(|reader| {
            reader.secrets.contains(secret)
                && !ours.contains(&reader.id.path())
                && !rotation::overdue(&rotations, &reader.live, host.now()).is_empty()
        });
        Ok(readers.into_iter().map(|reader| reader.id).collect())
    }
}
