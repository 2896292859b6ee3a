//! The operator's part in [getting a changed secret to its readers](aileron_reconcile::rotation).
//!
//! A secret's status has the time of its last change, and the host wakes the objects that read it. Each redeploys its
//! own workload, so its modes and grants hold.

use std::collections::{HashMap, HashSet};

use aileron_manifest::resource::Resource;
use aileron_manifest::wording::first_few;
use aileron_model::Object;
use aileron_model::link::{ResourceId, org_path};
use aileron_protocol::api::Request;
use aileron_protocol::operator::{Action, Event};
use aileron_protocol::{Host, HostError};
use aileron_reconcile::reconcile::{Api, Failure, Goal, Task, Verdict};
use aileron_reconcile::rotation::{self, Reader, Rotation};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Pass;
use super::sync::SyncError;
use crate::parse;
use crate::status::event;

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

    /// Records a change of a secret's data, and asks for the readers that no object will redeploy to be named.
    pub(super) fn publish_rotation(&mut self, secret: &ResourceId, live: &Object) {
        let Some(Rotation::At(time)) = Rotation::of(live) else { return };
        // Naming them takes a list of the org's workloads, which a rebuilt cluster must not ask for with every secret.
        if self.record.rotation.replace(time) == Some(time) || time.saturating_add(NEWS_MS) < self.api.host.now() {
            return;
        }
        let change = Change { secret: secret.clone(), time, gvc: self.managed.namespace_config.gvc.clone() };
        self.actions.push(Action::FindStaleReaders(json!(change).to_string()));
    }
}

#[derive(Serialize, Deserialize)]
struct Change {
    secret: ResourceId,
    time: u64,
    /// Where to look for readers, even if the token cannot list GVCs.
    gvc: Option<String>,
}

/// For each change, the event that names the workloads that still have the old data. Each comes with the links of
/// those that their objects will redeploy.
pub async fn find_stale_readers(
    host: &Host,
    changes: Vec<(String, Vec<String>)>,
) -> Result<Vec<Option<Event>>, HostError> {
    let (changes, ours): (Vec<_>, Vec<_>) = changes.into_iter().unzip();
    let changes: Vec<Change> = changes.iter().map(|json| parse(json, "a secret's change")).collect::<Result<_, _>>()?;
    let Some(org) = changes.first().map(|change| &change.secret.org) else { return Ok(Vec::new()) };
    let gvcs = changes.iter().filter_map(|change| change.gvc.clone()).collect();
    let readers = rotation::readers(Api::new(host, 1), org, gvcs).await;
    let mut by_secret: HashMap<&ResourceId, Vec<&Reader>> = HashMap::new();
    for reader in readers.iter().flatten() {
        for secret in &reader.secrets {
            by_secret.entry(secret).or_default().push(reader);
        }
    }
    let note = |(Change { secret, time, .. }, ours): (&Change, Vec<String>)| {
        if let Err(error) = &readers {
            return Some(error.to_string());
        }
        let (rotations, ours) = ([(secret.name.clone(), Rotation::At(*time))], HashSet::<String>::from_iter(ours));
        let is_stale = |reader: &&&Reader| {
            !ours.contains(&reader.id.path()) && !rotation::overdue(&rotations, &reader.live, host.now()).is_empty()
        };
        let stale = Vec::from_iter(by_secret.get(secret)?.iter().filter(is_stale).map(|reader| &reader.id));
        (!stale.is_empty()).then(|| rotation::stale_readers_note(&first_few(&stale), false))
    };
    Ok(changes.iter().zip(ours).map(|change| Some(event(true, "StaleReaders", note(change)?))).collect())
}
