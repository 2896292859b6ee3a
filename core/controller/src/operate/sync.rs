//! Keeping a living object's resource as the object says.

use aileron_model::Object;
use serde_json::Value;

use super::record::{fingerprint, health_fingerprint, is_blind_to};
use super::status::{Report, State, ready_condition};
use super::{Action, Ending, Export, Pass, children};
use crate::platform::cluster::{self, Address, Interrupt};
use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::health::{Health, health};
use aileron_manifest::modes::{Drift, Management};
use aileron_manifest::resource::{Resource, is_built_in};
use aileron_manifest::tags;
use aileron_manifest::wording::first_few;
use aileron_protocol::api::Request;
use aileron_reconcile::reconcile::{Adoption, Failure, Goal, Outcome, Stop, Task, Verdict, attempt};

/// Why a sync ends early.
pub(super) enum Halt {
    Send(Request),
    Fail(Failure),
    Report(Report),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        match stop {
            Stop::Send(request) => Halt::Send(request),
            Stop::Fail(failure) => Halt::Fail(failure),
        }
    }
}

impl Pass<'_> {
    pub(super) fn sync(&mut self) -> Result<Ending, Request> {
        if self.subject.modes.management() == Management::Paused {
            return Ok(Ending::Report(Report::paused()));
        }
        match self.admit_secret() {
            Ok(()) => {}
            Err(Interrupt::Send(request)) => return Err(request),
            Err(Interrupt::Report(report)) => return Ok(Ending::Report(report)),
        }
        let resource = match self.admit() {
            Ok(resource) => resource,
            Err(report) => return Ok(Ending::Report(report)),
        };
        if !self.subject.is_protected() && !self.subject.is_observer() {
            return Ok(Ending::Protect);
        }
        Ok(Ending::Report(match self.work(&resource) {
            Ok(report) => Report { synced: true, ..report },
            Err(Halt::Send(request)) => return Err(request),
            Err(Halt::Report(report)) => report,
            Err(Halt::Fail(failure)) => self.explain(&failure),
        }))
    }

    fn work(&mut self, resource: &Resource) -> Result<Report, Halt> {
        let live = if self.subject.is_observer() { self.look(resource)? } else { self.converge(resource)? };
        self.record.modes = self.subject.compared_under();
        let report = self.observe(resource, live)?;
        if let Ok(Some(export)) = Export::read(&resource.fields, resource.id.kind) {
            self.export(&export, &resource.id)?;
        }
        Ok(report)
    }

    /// The live resource, whatever it is like.
    fn look(&mut self, resource: &Resource) -> Result<Object, Halt> {
        let live = self.sight(resource)?.ok_or(Halt::Report(Report::new(
            State::Waiting { after_ms: None },
            "NotFound",
            "it does not exist",
        )))?;
        (self.record.place, self.record.revision) = (Some(resource.id.clone()), Some(self.subject.revision()));
        (self.record.version, self.record.drift) = (None, None);
        Ok(live)
    }

    fn sight(&mut self, resource: &Resource) -> Result<Option<Object>, Halt> {
        Ok(self.situation.seen.clone().map_or_else(|| self.api.get(resource.id.path()), |seen| Ok(Some(seen)))?)
    }

    pub(super) fn adoption(&self) -> Adoption {
        if self.record.inherited && self.record.place.is_none() {
            Adoption::IfNothingIsUnset
        } else if self.record.inherited || self.subject.modes.adopt.unwrap_or(self.situation.adopt) {
            Adoption::Any
        } else {
            Adoption::Never
        }
    }

    /// Whoever may create one of our custom resources in a namespace may manage its org there.
    fn admit_secret(&mut self) -> Result<(), Interrupt> {
        let Some(resource) = self.subject.resource.as_ref().ok().filter(|_| !self.subject.is_admitted(&self.record))
        else {
            return Ok(());
        };
        let (org, namespace) =
            (&resource.id.org, aileron_manifest::json::text(&self.subject.object["metadata"]["namespace"]));
        let releases = Address::new(API_VERSION, "releases", namespace, "");
        self.record.admitted = self.situation.has_neighbour
            || cluster::list(&mut self.api, &releases, "")?.iter().any(|it| it["status"]["aileron"]["org"] == **org);
        if self.record.admitted {
            return Ok(());
        }
        let message = format!(
            "the namespace is not admitted to the org {org}; an administrator admits it with `kubectl annotate \
             namespace {namespace} aileron.cpln.io/org={org}`"
        );
        Err(Interrupt::Report(Report::new(State::Contested, "NotAdmitted", message)))
    }

    /// Whether other clusters can see that it is the object's, as far as that is ever written.
    fn is_claimed(&self, resource: &Resource, live: &Object) -> bool {
        self.subject.owner.owns(live)
            || resource.id.kind.has_deployments
            || is_built_in(live)
            || self.subject.modes.management() != Management::Full
    }

    /// The guards that need no request.
    fn admit(&mut self) -> Result<Resource, Report> {
        let stalled = |reason, message| Report::new(State::Blocked { stalled: true }, reason, message);
        let mut resource = self.subject.resource.clone().map_err(|cause| stalled("Invalid", cause))?;
        let id = &resource.id;
        if id.kind.has_secret_data && !resource.fields.contains_key("data") && !self.subject.is_observer() {
            return Err(stalled("Invalid", "the Secret has no data".to_owned()));
        }
        if let Some(place) = self.record.place.as_ref().filter(|place| *place != id) {
            let (from, to) = (place.path(), id.path());
            let message =
                format!("it has synced to {from}, so it cannot become {to}; undo that, and add another object");
            return Err(stalled("Moved", message));
        }
        self.subject.precinct.grant_for(id).map_err(|cause| stalled("Forbidden", cause))?;
        if let Some(judgement) = &self.subject.judgement {
            judgement.refusal().map_or(Ok(()), Err)?;
            judgement.transformed.iter().for_each(|fields| resource.fields.clone_from(fields));
        }
        if self.record.output_lost {
            return Err(Report::of_failure(&Failure::OutputLost(id.kind.returned_once_field())));
        }
        if !self.subject.asks_to_take_over() {
            self.record.taken_over_at = None;
        }
        if let Some(rival) =
            self.subject.claim(&self.record).beaten_by(&self.situation.rivals).filter(|_| !self.subject.is_observer())
        {
            self.record.disown();
            let conflict = Report::of_failure(&Failure::OtherOwner(format!("the object {}", rival.object)));
            return Err(Report { state: State::Blocked { stalled: true }, ..conflict });
        }
        if self.situation.has_token { Ok(resource) } else { Err(self.token_missing(id, "")) }
    }

    /// The live resource, once it matches.
    fn converge(&mut self, resource: &Resource) -> Result<Object, Halt> {
        let revision = self.subject.revision();
        let take_over = self.subject.claim(&self.record).taking_over;
        if self.record.revision.as_ref() == Some(&revision) {
            if self.record.modes == self.subject.compared_under()
                && let Some(live) = self.sight(resource)?.filter(|live| self.record.is_of(live))
                && self.is_claimed(resource, &live)
            {
                return Ok(live);
            }
            if self.subject.modes.drift() != Drift::Correct
                && let Some(live) = self.tolerate(resource, &revision)?
            {
                return Ok(live);
            }
        }
        self.record.drift = None;
        self.require_gvc(resource)?;
        let mut task = Task { take_over, adoption: self.adoption(), ..self.task(resource.clone(), Goal::Present) };
        let first = match self.run(&task) {
            Err(Halt::Fail(Failure::OutputLost(_))) if !self.saved_output()?.is_null() => {
                task.has_output = true;
                self.run(&task)?
            }
            first => first?,
        };
        self.record.regenerated = self.subject.regeneration().or(self.record.regenerated.take());
        self.announce(&task, &first, &revision);
        if take_over {
            self.record.taken_over_at = Some(self.situation.now);
        }
        self.record.kept = self.subject.is_kept();
        self.record.place = Some(resource.id.clone());
        if let Some(value) = first.returned_once {
            // Before any other request, which might hang until the process is killed.
            self.save(value);
            return Err(Halt::Report(Report::new(
                State::Waiting { after_ms: Some(0) },
                "Progressing",
                "it was created",
            )));
        }
        let last = match first.verdict {
            Verdict::Unchanged => first,
            // Reading back is not enough: the record must name a version that is known to match.
            _ => self.run(&Task { preview: true, follows_write: true, adoption: Adoption::Any, ..task })?,
        };
        let live = last.live.ok_or(Halt::Fail(Failure::Vanished))?;
        let matches = last.changes.iter().all(|it| last.data_unseen && it.path.0[0].name() == Some("data"));
        self.record.remember(&resource.id, &live, matches.then_some(revision));
        if !matches {
            // Once may be a console edit in that very moment.
            let stalled = ready_condition(self.subject.status())["reason"] == "NotConverging";
            let message = format!("the server does not keep what is written to {}", field_names(&last.changes));
            return Err(Halt::Report(Report::new(State::Failed { stalled }, "NotConverging", message)));
        }
        Ok(live)
    }

    /// Looks before writing when the GVC is known to be in doubt, so that waiting costs no failed writes.
    fn require_gvc(&mut self, resource: &Resource) -> Result<(), Halt> {
        let Some(gvc) = resource.id.parent() else { return Ok(()) };
        let was_waiting = ready_condition(self.subject.status())["reason"] == "WaitingForGvc";
        if (was_waiting || self.situation.pending.contains(&gvc.path())) && self.api.get(gvc.path())?.is_none() {
            return Err(Halt::Fail(Failure::NoGvc(gvc.name)));
        }
        Ok(())
    }

    pub(super) fn run(&mut self, task: &Task) -> Result<Outcome, Halt> {
        let outcome = attempt(task, &mut self.api).map_err(Halt::Send)?;
        // Even if it cannot be made to match, a resource that carries our tag is ours.
        if let Some(live) =
            outcome.live.as_ref().filter(|live| self.subject.owner.owns(live) && !self.record.is_of(live))
        {
            self.record.remember(&task.resource.id, live, None);
        }
        match outcome.verdict {
            Verdict::Failed(failure) => {
                // Otherwise each retry would start another round of quick tries.
                if matches!(failure, Failure::Contended(_)) {
                    self.memory = outcome.memory;
                }
                Err(Halt::Fail(failure))
            }
            Verdict::Waiting { reason, after_ms } => {
                self.memory = outcome.memory;
                Err(Halt::Report(Report::new(State::Waiting { after_ms: Some(after_ms) }, "Progressing", reason)))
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
        let is_drift = self.subject.record().revision.as_deref() == Some(revision);
        let fields = field_names(&outcome.changes);
        let is_own_note = |change: &aileron_manifest::change::Change| {
            change
                .path
                .0
                .last()
                .and_then(|key| key.name())
                .is_some_and(|key| [tags::OWNER, tags::UNSAVED].contains(&key))
        };
        match outcome.verdict {
            Verdict::Updated if !outcome.changes.is_empty() && outcome.changes.iter().all(is_own_note) => {}
            Verdict::Created if task.recorded_id.is_some() => {
                self.event(true, "Recreated", format!("created {link} again, because something else deleted it"));
            }
            Verdict::Created => self.event(false, "Created", format!("created {link}")),
            Verdict::Updated if is_drift => self.event(false, "DriftCorrected", format!("restored {fields} of {link}")),
            Verdict::Updated => self.event(false, "Updated", format!("updated {fields} of {link}")),
            _ => {}
        }
        outcome.warnings.iter().for_each(|warning| self.event(true, "Incomplete", warning.clone()));
    }

    /// Mirrors the live resource's status, and judges whether it is up.
    fn observe(&mut self, resource: &Resource, mut live: Object) -> Result<Report, Halt> {
        let id = &resource.id;
        let was_settled = self.record.seen.is_some();
        let is_blind = is_blind_to(&live, self.situation.socket_up);
        let has_news = self.situation.nudged || is_blind || self.record.health != Some(health_fingerprint(&live));
        let judged = if !id.kind.has_deployments {
            Health::Ready
        } else if was_settled && !has_news {
            if self.subject.status()["phase"] == "Suspended" { Health::Suspended } else { Health::Ready }
        } else {
            let deployments = self.api.list(format!("{}/deployment", id.path()))?;
            self.actions.push(Action::Children(children::of_workload(self.subject, &id.org, &deployments)));
            let judged = health(id, &live, &deployments);
            // It may have come up since it was read, and the next poll would take that for news.
            if judged == Health::Ready && !was_settled {
                live = self.api.get(id.path())?.filter(|again| self.record.is_of(again)).unwrap_or(live);
            }
            self.record.health = Some(health_fingerprint(&live));
            judged
        };
        self.record.seen = Some(fingerprint(&live));
        let status = live.remove("status").unwrap_or_default();
        if id.kind.stores_data {
            self.actions.push(Action::Children(children::of_volume_set(self.subject, &id.org, &status)));
        }
        self.platform_status = Some(if let Value::Object(status) = status { status } else { Object::new() });
        Ok(match judged {
            Health::Ready if self.subject.is_observer() => {
                Report::new(State::Ready, "Observed", "it exists, and is only observed")
            }
            Health::Ready if self.record.drift.is_some() => {
                Report::new(State::Ready, "Drifted", "it differs from the object, and is left so")
            }
            Health::Ready if self.subject.modes.management() == Management::CreateOnly => {
                Report::new(State::Ready, "Created", "it exists, and is never changed")
            }
            Health::Ready => Report::new(State::Ready, "Synced", "it matches the object"),
            Health::Suspended => Report::new(State::Suspended, "Suspended", "it is suspended in every location"),
            Health::NotReady(why) => Report::new(State::Waiting { after_ms: None }, "Progressing", why),
            Health::Failing(why) => Report::new(State::Unhealthy, "Unhealthy", why),
        })
    }

    fn explain(&mut self, failure: &Failure) -> Report {
        match (failure, self.situation.pending.first()) {
            // A refusal may only mean that what it refers to is not there yet.
            (Failure::Refused { status: 400 | 404, .. }, Some(link)) => Report::new(
                State::Waiting { after_ms: None },
                "WaitingForDependency",
                format!("waiting for {link}: {failure}"),
            ),
            (Failure::OtherOwner(_) | Failure::Unowned, _) => {
                self.record.disown();
                Report::of_failure(failure)
            }
            _ => Report::of_failure(failure),
        }
    }
}

pub(super) fn field_names(changes: &[aileron_manifest::change::Change]) -> String {
    let paths: Vec<_> = changes.iter().map(|change| &change.path).collect();
    if paths.is_empty() { "fields".to_owned() } else { first_few(&paths) }
}
