//! `--ready`: watching what was applied until it is up.

use std::collections::HashMap;
use std::pin::pin;

use aileron_deploy::logs::{OVERLAP_MS, Reader, secrets_of};
use aileron_manifest::health::{binding_failure, bindings, public_urls};
use aileron_manifest::resource::Resource;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::report::{Notice, Readiness};
use aileron_reconcile::reconcile::Failure;
use aileron_reconcile::rollout::{Patience, Progress, STEADY_MS, Watch};
use futures_util::future::select;
use futures_util::{StreamExt, stream};
use serde_json::Value;

use super::entry::Entry;
use super::{Change, Run};

/// Healthy rollouts were measured to stand still for up to ten and a half minutes: for a secret that is read for the
/// first time, a first pull of an image, or a location that lags.
const PAUSE_MS: u64 = 12 * 60_000;
/// Nothing shows that every cloud reports on a binding, so silence for this long is no failure.
const BINDING_PATIENCE_MS: u64 = 60_000;
const LOG_LINES: usize = 20;
const MOST_WITH_LOGS: usize = 5;

struct Awaited<'a> {
    id: &'a ResourceId,
    /// Of its entry.
    index: usize,
    /// For a workload.
    watch: Option<Watch>,
    /// It reads a secret that does not exist.
    is_stalled: bool,
}

impl Awaited<'_> {
    fn is_starting(&self) -> bool {
        !self.is_stalled && self.watch.as_ref().is_some_and(Watch::is_starting)
    }
}

impl Run<'_> {
    /// Adds to the entries of the workloads, of the identities that are bound to a cloud, and of the domains.
    /// With `is_settled`, nothing has been written since all was last up.
    pub(super) async fn wait(&self, change: &Change, is_settled: bool) {
        let mut entries = self.progress.borrow_mut().entries.take().unwrap_or_default();
        let resources: HashMap<&ResourceId, &Resource> = change.resources.iter().map(|own| (&own.id, own)).collect();
        let ids: Vec<ResourceId> = entries.iter().map(|entry| entry.id.clone()).collect();
        let mut awaited = Vec::new();
        for (index, (entry, id)) in entries.iter_mut().zip(&ids).enumerate().filter(|(_, (entry, _))| entry.succeeded())
        {
            let has_bindings = |own: &&Resource| id.kind.name == "identity" && bindings(&own.fields).count() > 0;
            let is_bound = !is_settled && resources.get(id).is_some_and(has_bindings);
            if id.kind.has_deployments || is_bound {
                let is_stalled = change.reads.get(id).into_iter().flatten().any(|read| self.lookups.is_missing(read));
                let watch = id.kind.has_deployments.then(|| self.watch(entry, is_stalled));
                let watch = if is_settled { watch.map(Watch::settled) } else { watch };
                (entry.readiness, entry.message) = (Some(Readiness::NotReady), Some("interrupted".to_owned()));
                awaited.push(Awaited { id, index, watch, is_stalled });
            }
        }
        // The wait may be dropped at any time, such as when the lock is lost.
        self.progress.borrow_mut().entries = Some(entries);
        self.host.tell(Notice::Stage(("Waiting".to_owned(), awaited.len() as u32)));
        let started_at = self.host.now();
        let work = pin!(async {
            self.poll(awaited).await;
            self.add_domain_urls(&ids).await;
            self.add_logs(change, started_at).await;
        });
        select(pin!(self.host.after_interrupt(0)), work).await;
    }

    fn watch(&self, entry: &Entry, is_stalled: bool) -> Watch {
        let patience = if self.options.waits_on_progress && !is_stalled {
            Patience::SinceProgress(PAUSE_MS)
        } else {
            Patience::Total(self.options.timeout_ms)
        };
        Watch::new(patience, entry.is_write(), self.host.now())
    }

    async fn poll(&self, mut awaited: Vec<Awaited<'_>>) {
        let started_at = self.host.now();
        while !awaited.is_empty() {
            let starting = awaited.iter().filter(|one| one.is_starting()).count();
            let readings = stream::iter(awaited).map(async |one| (self.read(one.id).await, one));
            let mut readings = pin!(readings.buffer_unordered(self.options.concurrency.max(1) as usize));
            awaited = Vec::new();
            while let Some((reading, mut one)) = readings.next().await {
                let others_are_starting = starting > usize::from(one.is_starting());
                let progress = match (&reading, &mut one.watch) {
                    (Err(failure), _) => Progress::Failed(failure.to_string()),
                    (Ok((live, deployments)), Some(watch)) => {
                        watch.read(one.id, live, deployments, self.host.now(), others_are_starting)
                    }
                    (Ok((live, _)), None) => judge_bindings(live, self.host.now().saturating_sub(started_at)),
                };
                if let Progress::Waiting(reason) = &progress {
                    self.host.tell(Notice::Waiting((one.id.to_string(), self.secrets.borrow().mask(reason))));
                    awaited.push(one);
                } else {
                    self.host.tell(Notice::Finished(one.id.to_string()));
                    self.edit_entry(one.index, |entry| conclude(entry, progress, &one, &reading.unwrap_or_default().0));
                }
            }
            if !awaited.is_empty() {
                // Often at first, since most things come up at once.
                self.host.pause((self.host.now().saturating_sub(started_at) / 10).clamp(1000, 5000)).await;
            }
        }
    }

    /// The resource and its deployments.
    pub(super) async fn read(&self, id: &ResourceId) -> Result<(Object, Vec<Value>), Failure> {
        let live = self.api.get(id.path()).await?.ok_or(Failure::Vanished)?;
        if !id.kind.has_deployments {
            return Ok((live, Vec::new()));
        }
        Ok((live, self.api.list(format!("{}/deployment", id.path())).await?))
    }

    async fn add_domain_urls(&self, ids: &[ResourceId]) {
        let domains = || ids.iter().enumerate().filter(|(_, id)| id.kind.nests_by_name);
        self.lookups.read(domains().map(|(_, id)| id.clone())).await;
        for (index, id) in domains() {
            self.edit_entry(index, |entry| entry.urls = public_urls(&self.lookups.live(id).unwrap_or_default()));
        }
    }

    /// What a container last printed is most often why it did not come up.
    async fn add_logs(&self, change: &Change, started_at: u64) {
        let is_down = |entry: &Entry| entry.id.kind.has_deployments && entry.readiness == Some(Readiness::NotReady);
        let down: Vec<(usize, ResourceId)> = self.entries(|all| {
            let down = all.iter().enumerate().filter(|(_, entry)| is_down(entry));
            down.take(MOST_WITH_LOGS).map(|(index, entry)| (index, entry.id.clone())).collect()
        });
        for (index, id) in down {
            if let Some(own) = change.resources.iter().find(|own| own.id == id) {
                self.add_secrets_of(&id, &own.fields).await;
            }
            let lines = Reader::new(self.api, &id, None, started_at.saturating_sub(OVERLAP_MS)).last(LOG_LINES).await;
            self.edit_entry(index, |entry| match lines {
                Ok(lines) => entry.logs = lines,
                Err(failure) => entry.warnings.push(format!("cannot read its logs: {failure}")),
            });
        }
    }

    /// Before its output is shown. It may read secrets that are not among the resources.
    pub(super) async fn add_secrets_of(&self, workload: &ResourceId, fields: &Object) {
        for (id, live) in secrets_of(self.api, workload, fields).await {
            self.secrets.borrow_mut().add(&id, &live);
        }
    }

    fn edit_entry(&self, index: usize, edit: impl FnOnce(&mut Entry)) {
        if let Some(entry) = self.progress.borrow_mut().entries.as_mut().and_then(|entries| entries.get_mut(index)) {
            edit(entry);
        }
    }
}

/// For a while after a write, the status may be that of the binding before it.
fn judge_bindings(identity: &Object, waited_ms: u64) -> Progress {
    match binding_failure(identity) {
        Some(reason) if waited_ms >= STEADY_MS => Progress::Failed(reason),
        None if waited_ms >= if is_usable(identity) { STEADY_MS } else { BINDING_PATIENCE_MS } => Progress::Ready,
        _ => Progress::Waiting("making sure that its cloud accepts it".to_owned()),
    }
}

fn is_usable(identity: &Object) -> bool {
    bindings(identity).all(|(_, status)| status["usable"] == true)
}

fn conclude(entry: &mut Entry, progress: Progress, awaited: &Awaited, live: &Object) {
    (entry.readiness, entry.message) = match progress {
        Progress::Ready if awaited.watch.is_none() && !is_usable(live) => {
            entry.warnings.push("the platform has not said whether its cloud binding works".to_owned());
            (None, None)
        }
        Progress::Ready => {
            if awaited.watch.as_ref().is_some_and(Watch::has_crashed) {
                entry.warnings.push("a container restarted before it stayed up".to_owned());
            }
            entry.urls = public_urls(live);
            (Some(Readiness::Ready), None)
        }
        Progress::Suspended => (Some(Readiness::Suspended), None),
        Progress::Waiting(reason) | Progress::Failed(reason) => (Some(Readiness::NotReady), Some(reason)),
    };
}
