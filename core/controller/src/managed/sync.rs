//! Keeping a living object's resource as the object says.

use aileron_manifest::change::Change;
use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::health::{Health, binding_failure, health};
use aileron_manifest::modes::{Drift, Management};
use aileron_manifest::outputs::Export;
use aileron_manifest::resource::{Resource, is_built_in};
use aileron_manifest::tags;
use aileron_manifest::wording::first_few;
use aileron_model::Object;
use aileron_protocol::operator::Action;
use aileron_reconcile::reconcile::{Adoption, Failure, Goal, Outcome, Task, Verdict, attempt};
use serde_json::Value;

use super::record::{fingerprint, health_fingerprint};
use super::{Ending, Pass, children};
use crate::client::{self, Address};
use crate::status::{Report, State, invalid, ready_condition, stalled, waiting};
use crate::validation::Validation;

/// Why a sync ends early.
pub(crate) enum SyncError {
    Fail(Failure),
    Report(Report),
}

impl From<Failure> for SyncError {
    fn from(failure: Failure) -> SyncError {
        SyncError::Fail(failure)
    }
}

impl From<Report> for SyncError {
    fn from(report: Report) -> SyncError {
        SyncError::Report(report)
    }
}

impl Pass<'_> {
    pub(super) async fn sync(&mut self) -> Ending {
        if self.managed.modes.management() == Management::Paused {
            return Ending::Report(Report::paused());
        }
        let resource = match self.admit_secret().await.and_then(|()| self.admit()) {
            Ok(resource) => resource,
            Err(report) => return Ending::Report(report),
        };
        if !self.managed.is_protected() && !self.managed.is_observer() {
            return Ending::AddFinalizer;
        }
        if let Some(cause) = &self.observed.outage
            && self.managed.was_ready()
            && self.managed.is_compared(&self.record)
        {
            self.record.health = None;
            return Ending::Report(Report::unchecked(format!("it was ready, but cannot be checked now: {cause}")));
        }
        let result = match self.managed.validation.as_ref().and_then(Validation::refusal) {
            Some(refusal) => Box::pin(self.hold(&resource, refusal)).await,
            None => self.work(&resource).await.map(|report| Report { synced: true, ..report }),
        };
        Ending::Report(match result {
            Ok(report) => report,
            Err(SyncError::Report(report)) => report,
            Err(SyncError::Fail(failure)) => self.explain(&failure),
        })
    }

    async fn work(&mut self, resource: &Resource) -> Result<Report, SyncError> {
        let live = if self.managed.is_observer() {
            self.read_only(resource).await?
        } else {
            self.converge_allowed(resource).await?
        };
        self.record.modes = self.managed.compared_under();
        self.publish_rotation(&resource.id, &live);
        let report = self.observe(resource, live).await?;
        if let Ok(Some(export)) = Export::read(&resource.fields, resource.id.kind) {
            Box::pin(self.export(&export, &resource.id)).await?;
        }
        Box::pin(self.revoke_unwanted_keys(resource)).await?;
        Ok(report)
    }

    /// The live resource, whatever it is like.
    async fn read_only(&mut self, resource: &Resource) -> Result<Object, SyncError> {
        let live =
            self.read_live(resource).await?.ok_or(SyncError::Report(waiting("NotFound", "it does not exist")))?;
        (self.record.place, self.record.revision) = (Some(resource.id.clone()), Some(self.managed.revision()));
        (self.record.version, self.record.drift) = (None, None);
        Ok(live)
    }

    async fn read_live(&self, resource: &Resource) -> Result<Option<Object>, Failure> {
        match &self.facts.seen {
            Some(seen) => Ok(Some(seen.clone())),
            None => self.api.get(resource.id.path()).await,
        }
    }

    pub(super) fn adoption(&self) -> Adoption {
        if self.record.inherited && self.record.place.is_none() {
            Adoption::IfNothingIsUnset
        } else if self.record.inherited || self.managed.modes.adopt.unwrap_or(self.observed.adopt) {
            Adoption::Any
        } else {
            Adoption::Never
        }
    }

    /// Whoever may create one of our custom resources in a namespace may manage its org there.
    async fn admit_secret(&mut self) -> Result<(), Report> {
        let Some(resource) = self.managed.resource.as_ref().ok().filter(|_| !self.managed.is_admitted(&self.record))
        else {
            return Ok(());
        };
        let (org, namespace) = (&resource.id.org, self.managed.meta().namespace);
        let releases = Address::new(AILERON_API_VERSION, "releases", namespace, "");
        self.record.admitted = self.observed.has_neighbour
            || self.facts.admitted_org.as_ref() == Some(org)
            || client::list(self.api.host, &releases, "")
                .await?
                .iter()
                .any(|release| release["status"]["aileron"]["org"] == **org);
        if self.record.admitted {
            self.facts.admitted_org = Some(org.clone());
            return Ok(());
        }
        let message = format!(
            "the namespace is not admitted to the org {org}; an administrator admits it with `kubectl annotate \
             namespace {namespace} aileron.cpln.io/org={org}`"
        );
        Err(Report::new(State::Contested, "NotAdmitted", message))
    }

    /// Whether other clusters can see that it is the object's, as far as that is ever written.
    fn is_claimed(&self, resource: &Resource, live: &Object) -> bool {
        self.managed.owner.owns(live)
            || resource.id.kind.has_deployments
            || is_built_in(live)
            || self.managed.modes.management() != Management::Full
    }

    /// The guards that need no request.
    fn admit(&mut self) -> Result<Resource, Report> {
        let mut resource = self.managed.resource.clone().map_err(invalid)?;
        let id = &resource.id;
        if id.kind.has_secret_data && !resource.fields.contains_key("data") && !self.managed.is_observer() {
            return Err(invalid("the Secret has no data"));
        }
        if let Some(place) = self.record.place.as_ref().filter(|place| *place != id) {
            let (from, to) = (place.path(), id.path());
            let message =
                format!("it has synced to {from}, so it cannot become {to}; undo that, and add another object");
            return Err(stalled("Moved", message));
        }
        self.managed.namespace_config.grant_for(id).map_err(|cause| stalled("Forbidden", cause))?;
        if let Some(validation) = &self.managed.validation {
            if let Some(refusal) = validation.refusal().filter(|_| !self.can_hold()) {
                return Err(refusal);
            }
            if let Some(fields) = &validation.transformed {
                resource.fields.clone_from(fields);
            }
        }
        if self.record.output_lost {
            return Err(Report::of_failure(&Failure::OutputLost(id.kind.returned_once_field())));
        }
        if !self.managed.asks_to_take_over() {
            self.record.taken_over_at = None;
        }
        let better = self.managed.claim(&self.record).beaten_by(&self.facts.rivals);
        if let Some(rival) = better.filter(|_| !self.managed.is_observer()) {
            self.record.disown();
            let conflict = Report::of_failure(&Failure::OtherOwner(format!("the object {}", rival.object)));
            return Err(Report { state: State::Blocked { stalled: true }, ..conflict });
        }
        if self.observed.has_token { Ok(resource) } else { Err(self.token_missing(id, "")) }
    }

    /// The live resource, once it matches.
    pub(super) async fn converge(&mut self, resource: &Resource) -> Result<Object, SyncError> {
        let revision = self.managed.revision();
        let take_over = self.managed.claim(&self.record).taking_over;
        if self.record.revision.as_ref() == Some(&revision) {
            Box::pin(self.redeploy(resource)).await?;
            if self.record.modes == self.managed.compared_under()
                && let Some(live) = self.read_live(resource).await?.filter(|live| self.record.is_of(live))
                && self.is_claimed(resource, &live)
            {
                return Ok(live);
            }
            if self.managed.modes.drift() != Drift::Correct
                && let Some(live) = self.tolerate(resource, &revision).await?
            {
                return Ok(live);
            }
        }
        self.record.drift = None;
        self.require_gvc(resource).await?;
        let rotations = Box::pin(self.read_rotations(resource)).await?;
        let mut task =
            Task { take_over, rotations, adoption: self.adoption(), ..self.task(resource.clone(), Goal::Present) };
        let first = match self.run(&task).await {
            Err(SyncError::Fail(Failure::OutputLost(_))) if !self.saved_output().await?.is_null() => {
                task.has_output = true;
                self.run(&task).await?
            }
            first => first?,
        };
        self.record.regenerated = self.managed.regeneration().or(self.record.regenerated.take());
        self.announce(&task, &first, &revision);
        self.note_rotations();
        if take_over {
            self.record.taken_over_at = Some(self.facts.now);
        }
        self.record.kept = self.managed.is_kept();
        self.record.place = Some(resource.id.clone());
        if let Some(value) = first.returned_once {
            // Before any other request, which might hang until the process is killed.
            self.save(value);
            let at_once = State::Waiting { after_ms: Some(0) };
            return Err(SyncError::Report(Report::new(at_once, "Progressing", "it was created")));
        }
        let last = match first.verdict {
            Verdict::Unchanged => first,
            // Reading back is not enough: the record must name a version that is known to match.
            _ => self.run(&Task { preview: true, follows_write: true, adoption: Adoption::Any, ..task }).await?,
        };
        let live = last.live.ok_or(SyncError::Fail(Failure::Vanished))?;
        let matches = last.changes.iter().all(|change| last.data_unseen && change.path.0[0].name() == Some("data"));
        self.record.remember(&resource.id, &live, matches.then_some(revision));
        if !matches {
            // Once may be a console edit in that very moment.
            let stalled = ready_condition(self.managed.status())["reason"] == "NotConverging";
            let message = format!("the server does not keep what is written to {}", field_names(&last.changes));
            return Err(SyncError::Report(Report::new(State::Failed { stalled }, "NotConverging", message)));
        }
        Ok(live)
    }

    /// Looks before writing when the GVC is known to be in doubt, so that waiting costs no failed writes.
    async fn require_gvc(&mut self, resource: &Resource) -> Result<(), SyncError> {
        let Some(gvc) = resource.id.parent() else { return Ok(()) };
        let was_waiting = ready_condition(self.managed.status())["reason"] == "WaitingForGvc";
        if (was_waiting || self.observed.pending.contains(&gvc.path())) && self.api.get(gvc.path()).await?.is_none() {
            return Err(SyncError::Fail(Failure::NoGvc(gvc.name)));
        }
        Ok(())
    }

    pub(super) async fn run(&mut self, task: &Task) -> Result<Outcome, SyncError> {
        let outcome = Box::pin(attempt(task, self.api)).await;
        // Even if it cannot be made to match, a resource that carries our tag is ours.
        if let Some(live) =
            outcome.live.as_ref().filter(|live| self.managed.owner.owns(live) && !self.record.is_of(live))
        {
            self.record.remember(&task.resource.id, live, None);
        }
        match outcome.verdict {
            Verdict::Failed(failure) => {
                // Otherwise each retry would start another round of quick tries.
                if matches!(failure, Failure::Contended(_)) {
                    self.memory = outcome.memory;
                }
                Err(SyncError::Fail(failure))
            }
            Verdict::Waiting { reason, after_ms } => {
                self.memory = outcome.memory;
                Err(SyncError::Report(Report::new(State::Waiting { after_ms: Some(after_ms) }, "Progressing", reason)))
            }
            _ => Ok(outcome),
        }
    }

    fn announce(&mut self, task: &Task, outcome: &Outcome, revision: &str) {
        let link = task.resource.id.path();
        if let Some(live) = outcome.live.as_ref().filter(|live| task.take_over || !task.is_ours(live)) {
            match task.other_owner(live) {
                Some(other) => self.event(false, "TakenOver", format!("took {link} over from {other}")),
                None if task.is_ours(live) => {}
                None => self.event(false, "Adopted", format!("adopted {link}, which existed already")),
            }
        }
        let is_drift = self.managed.record().revision.as_deref() == Some(revision);
        let fields = field_names(&outcome.changes);
        let is_own_note = |change: &Change| {
            matches!(change.path.0.last().and_then(|key| key.name()), Some(tags::OWNER | tags::UNSAVED))
        };
        match outcome.verdict {
            Verdict::Updated if !outcome.redeployed_for.is_empty() => {
                self.announce_redeploy(&task.resource.id, &outcome.redeployed_for)
            }
            Verdict::Updated if !outcome.changes.is_empty() && outcome.changes.iter().all(is_own_note) => {}
            Verdict::Created if task.recorded_id.is_some() => {
                self.event(true, "Recreated", format!("created {link} again, because something else deleted it"));
            }
            Verdict::Created => self.event(false, "Created", format!("created {link}")),
            Verdict::Updated if is_drift => self.event(false, "DriftCorrected", format!("restored {fields} of {link}")),
            Verdict::Updated => self.event(false, "Updated", format!("updated {fields} of {link}")),
            _ => {}
        }
        for warning in &outcome.warnings {
            self.event(true, "Incomplete", warning.clone());
        }
    }

    /// Mirrors the live resource's status, and judges whether it is up.
    async fn observe(&mut self, resource: &Resource, mut live: Object) -> Result<Report, SyncError> {
        let id = &resource.id;
        let was_settled = self.record.seen.is_some();
        let is_blind = self.observed.is_unheard && !live.contains_key("health");
        let has_news = self.observed.nudged || is_blind || self.record.health != Some(health_fingerprint(&live));
        let verdict = if !id.kind.has_deployments {
            binding_failure(&live).map_or(Health::Ready, Health::Failing)
        } else if was_settled && !has_news {
            if self.managed.status()["phase"] == "Suspended" { Health::Suspended } else { Health::Ready }
        } else {
            let deployments = self.api.list(format!("{}/deployment", id.path())).await?;
            self.actions.push(Action::Children(children::of_workload(self.managed, &id.org, &deployments)));
            let verdict = health(id, &live, &deployments);
            // It may have come up since it was read, and the next poll would take that for news.
            if verdict == Health::Ready && !was_settled {
                live = self.api.get(id.path()).await?.filter(|again| self.record.is_of(again)).unwrap_or(live);
            }
            self.record.health = Some(health_fingerprint(&live));
            verdict
        };
        self.record.seen = Some(fingerprint(&live));
        let status = live.remove("status").unwrap_or_default();
        if id.kind.stores_data {
            self.actions.push(Action::Children(children::of_volume_set(self.managed, &id.org, &status)));
        }
        self.platform_status = Some(if let Value::Object(status) = status { status } else { Object::new() });
        let ready = |reason, message| Report::new(State::Ready, reason, message);
        let is_create_only = self.managed.modes.management() == Management::CreateOnly;
        Ok(match verdict {
            Health::Ready if self.managed.is_observer() => ready("Observed", "it exists, and is only observed"),
            Health::Ready if self.record.drift.is_some() => {
                ready("Drifted", "it differs from the object, and is left so")
            }
            Health::Ready if is_create_only => ready("Created", "it exists, and is never changed"),
            Health::Ready => ready("Synced", "it matches the object"),
            Health::Suspended => Report::new(State::Suspended, "Suspended", "it is suspended in every location"),
            Health::NotReady(why) => waiting("Progressing", why),
            Health::Failing(why) => Report::new(State::Unhealthy, "Unhealthy", why),
        })
    }

    fn explain(&mut self, failure: &Failure) -> Report {
        // A refusal may only mean that what it refers to is not there yet.
        if let (Failure::Refused { status: 400 | 404, .. }, Some(link)) = (failure, self.observed.pending.first()) {
            return waiting("WaitingForDependency", format!("waiting for {link}: {failure}"));
        }
        if matches!(failure, Failure::OtherOwner(_) | Failure::Unowned) {
            self.record.disown();
        }
        Report::of_failure(failure)
    }
}

pub(crate) fn field_names(changes: &[Change]) -> String {
    let paths: Vec<_> = changes.iter().map(|change| &change.path).collect();
    if paths.is_empty() { "fields".to_owned() } else { first_few(&paths) }
}
