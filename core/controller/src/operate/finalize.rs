//! What becomes of the remote resource when its object is deleted. In any doubt, it stays.

use aileron_model::link::ResourceId;
use serde_json::json;

use super::deletion::{self, Needed};
use super::object::deleted_at;
use super::status::{Report, State};
use super::{Ending, Pass};
use aileron_manifest::modes::{Management, RELEASE_DELETE};
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_protocol::api::{Method, Request};
use aileron_reconcile::reconcile::{Failure, Goal, Stop, Task, Verdict, attempt};

const WAY_OUT: &str = ". The annotation `cpln.io/resource-policy: keep` lets the object go and leaves the resource";

pub(super) const HELD: &str = "DeletionHeld";

/// How many quick looks a deletion gets before it counts as blocked.
const QUICK_TRIES: u32 = 8;

/// How long an object waits for what needs its resource to be deleted or edited too, as when a folder is deleted or
/// applied one object after another. Then it goes, and its resource stays.
const GRACE_SECONDS: u64 = 10;

impl Pass<'_> {
    pub(super) fn finalize(&mut self) -> Result<Ending, Request> {
        let (subject, situation) = (self.subject, self.situation);
        let Some(id) = subject.place(&self.record).filter(|_| subject.is_protected()) else {
            return Ok(Ending::Release("Released"));
        };
        // Removing a CRD, as people do to upgrade, deletes every object of its kind. That is no wish to delete data.
        if situation.definition_terminating {
            return Ok(self.leave(&id, "Orphaned", "its CustomResourceDefinition is being deleted"));
        }
        let blocked = |reason, message: String| {
            Ok(Ending::Report(Report::new(State::Blocked { stalled: true }, reason, message + WAY_OUT)))
        };
        match (subject.modes.management(), subject.precinct.grant_for(&id)) {
            (Management::Full, Ok(_)) => {}
            (Management::Paused, _) if !subject.is_kept() => return Ok(Ending::Report(Report::paused())),
            (Management::Full, Err(cause)) if self.record.id.is_some() && !subject.is_kept() => {
                return blocked("Forbidden", cause);
            }
            (Management::Full, Err(cause)) => return Ok(self.leave(&id, "Orphaned", &cause)),
            (mode, _) => return Ok(self.leave(&id, "Kept", &format!("its management mode is `{}`", mode.word()))),
        }
        if subject.is_kept() {
            return self.keep(&id, "its resource policy is `keep`");
        }
        // Moving an object to another namespace or name must not take its resource down in between.
        let heir = situation.rivals.iter().find(|rival| !rival.terminating && !rival.bystander);
        if let Some(rival) = subject.claim(&self.record).beaten_by(&situation.rivals).or(heir) {
            return Ok(self.leave(&id, "Orphaned", &format!("the object {} names it too", rival.object)));
        }
        let resource = match &subject.resource {
            Ok(resource) => Resource { id: id.clone(), ..resource.clone() },
            Err(cause) => {
                return blocked("Invalid", format!("nothing is deleted while the object is invalid: {cause}"));
            }
        };
        if !situation.has_token {
            return Ok(Ending::Report(self.token_missing(&id, WAY_OUT)));
        }
        self.delete(resource)
    }

    fn delete(&mut self, resource: Resource) -> Result<Ending, Request> {
        let task = self.task(resource, Goal::Pruned);
        let is_cleared = task.memory.deleting.is_some() || self.situation.needed == Some(Needed::No);
        let task = Task { preview: !is_cleared, ..task };
        let (id, outcome) = match attempt(&task, &mut self.api) {
            Err(request) if request.method == Method::Delete && self.situation.braked => {
                let message = format!(
                    "the brake on deletes holds it; `{RELEASE_DELETE}: \"true\"` on it or its namespace releases it{WAY_OUT}"
                );
                return Ok(Ending::Report(Report::new(State::Blocked { stalled: true }, HELD, message)));
            }
            outcome => (&task.resource.id, outcome?),
        };
        let link = id.path();
        if outcome.memory.deleting.is_some() && task.memory.deleting.is_none() {
            self.event(false, "Deleting", format!("deleting {link}, because its object was deleted"));
        }
        self.memory = outcome.memory;
        let report = match outcome.verdict {
            Verdict::Deleted if task.preview => return self.unless_needed(id),
            Verdict::Kept(reason) => return self.keep(id, &reason),
            Verdict::Failed(Failure::OtherOwner(other)) => {
                return Ok(self.leave(id, "Orphaned", &format!("it belongs to {other}")));
            }
            Verdict::Waiting { reason, .. } if self.memory.waits > QUICK_TRIES => {
                Report::new(State::Obstructed, "DeletionBlocked", reason + WAY_OUT)
            }
            Verdict::Waiting { reason, after_ms } => {
                Report::new(State::Waiting { after_ms: Some(after_ms) }, "Deleting", reason)
            }
            // What is in the way is usually being deleted too.
            Verdict::Failed(failure @ (Failure::Occupied(_) | Failure::Refused { status: 400, .. })) => {
                Report::new(State::Obstructed, "DeletionBlocked", format!("{failure}{WAY_OUT}"))
            }
            Verdict::Failed(failure) => {
                let report = Report::of_failure(&failure);
                Report::new(report.state, report.reason, report.message + WAY_OUT)
            }
            _ => {
                self.event(false, "Deleted", format!("{link} is gone"));
                return Ok(Ending::Release("Deleted"));
            }
        };
        Ok(Ending::Report(report))
    }

    fn unless_needed(&mut self, id: &ResourceId) -> Result<Ending, Request> {
        let waited = deleted_at(&self.subject.object).map_or(0, |since| self.situation.now.saturating_sub(since));
        let is_late = waited >= GRACE_SECONDS;
        Ok(Ending::Report(match &self.situation.needed {
            None | Some(Needed::No) => return Ok(Ending::Survey),
            Some(Needed::Yes(reason)) if is_late => return self.keep(id, reason),
            Some(Needed::Yes(reason)) => deletion::waiting(reason.clone()),
            Some(Needed::ForNow(other)) if is_late => {
                Report::new(State::Waiting { after_ms: None }, "Deleting", format!("waiting for {other} to go first"))
            }
            Some(Needed::ForNow(other)) => deletion::waiting(format!("waiting for {other} to go first")),
            Some(Needed::Unknown(cause)) => {
                Report::new(State::Failed { stalled: false }, "ApiError", format!("{cause}{WAY_OUT}"))
            }
        }))
    }

    /// Takes the owner tag off, so that anyone may adopt the resource. Keeping does not depend on that working.
    fn keep(&mut self, id: &ResourceId, why: &str) -> Result<Ending, Request> {
        if self.situation.has_token {
            match self.untag(id) {
                Err(Stop::Send(request)) => return Err(request),
                Err(Stop::Fail(failure)) => {
                    self.event(true, "Incomplete", format!("the owner tag may still be on {}: {failure}", id.path()));
                }
                Ok(()) => {}
            }
        }
        Ok(self.leave(id, "Kept", why))
    }

    fn untag(&mut self, id: &ResourceId) -> Result<(), Stop> {
        if let Some(live) = self.api.get(id.path())?.filter(|live| self.subject.owner.owns(live)) {
            let mut marks = json!({tags::OWNER: null});
            if self.subject.is_kept() {
                marks[tags::RESOURCE_POLICY] = "keep".into();
            }
            self.api.send(Request::retag(id, &live, marks))?.accepted()?;
        }
        Ok(())
    }

    fn leave(&mut self, id: &ResourceId, reason: &'static str, why: &str) -> Ending {
        // Unless it was asked for, a resource that outlives its object comes as a surprise.
        self.event(!self.subject.is_kept(), reason, format!("left {} as it is: {why}", id.path()));
        Ending::Release(reason)
    }
}
