//! What becomes of the remote resource when its object is deleted, and when the finalizer goes. In any doubt, it stays.

use aileron_manifest::modes::Management;
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_manifest::tags::RELEASE_DELETE;
use aileron_model::link::ResourceId;
use aileron_reconcile::reconcile::{Failure, Goal, Task, Verdict, attempt, retag};
use serde_json::json;

use super::dependents::Needed;
use super::{Ending, Pass};
use crate::meta::seconds;
use crate::release::inheritance::awaited_owner;
use crate::requeue;
use crate::status::{Report, State, stalled, waiting};

const WAY_OUT: &str = ". The annotation `cpln.io/resource-policy: keep` lets the object go and leaves the resource";

pub(crate) const HELD: &str = "DeletionHeld";

/// How many quick looks a deletion gets before it counts as blocked.
const QUICK_TRIES: u32 = 8;

/// How long an object waits for what needs its resource to be deleted or edited too, as when a folder is deleted or
/// applied one object after another. Then it goes, and its resource stays.
const GRACE_SECONDS: u64 = 10;

impl Pass<'_> {
    pub(super) async fn finalize(&mut self) -> Ending {
        let (managed, observed) = (self.managed, self.observed);
        let Some(id) = managed.place(&self.record).filter(|_| managed.is_protected()) else {
            return Ending::Release("Released");
        };
        // Removing a CRD, as people do to upgrade, deletes every object of its kind. That is no wish to delete data.
        if observed.definition_terminating {
            return self.leave(&id, "Orphaned", "its CustomResourceDefinition is being deleted");
        }
        let blocked = |reason, message: String| Ending::Report(stalled(reason, message + WAY_OUT));
        match (managed.modes.management(), managed.namespace_config.grant_for(&id)) {
            (Management::Full, Ok(_)) => {}
            (Management::Paused, _) if !managed.is_kept() => return Ending::Report(Report::paused()),
            (Management::Full, Err(cause)) if self.record.id.is_some() && !managed.is_kept() => {
                return blocked("Forbidden", cause);
            }
            (Management::Full, Err(cause)) => return self.leave(&id, "Orphaned", &cause),
            (mode, _) => return self.leave(&id, "Kept", &format!("its management mode is `{}`", mode.word())),
        }
        if managed.is_kept() {
            return self.keep(&id, "its resource policy is `keep`").await;
        }
        // Moving an object to another namespace or name must not take its resource down in between.
        let heir = self.facts.rivals.iter().find(|rival| !rival.terminating && !rival.bystander);
        if let Some(rival) = managed.claim(&self.record).beaten_by(&self.facts.rivals).or(heir) {
            return self.leave(&id, "Orphaned", &format!("the object {} names it too", rival.object));
        }
        let resource = match &managed.resource {
            Ok(resource) => Resource { id: id.clone(), ..resource.clone() },
            Err(cause) => {
                return blocked("Invalid", format!("nothing is deleted while the object is invalid: {cause}"));
            }
        };
        if !observed.has_token {
            return Ending::Report(self.token_missing(&id, WAY_OUT));
        }
        // Once, before anything is asked of the API.
        if self.facts.needed.is_none() && self.facts.memory.deleting.is_none() {
            match Box::pin(awaited_owner(self.api.host, &managed.object)).await {
                Ok(None) => {}
                Ok(Some(owner)) => {
                    let message = format!("waiting to hear from {owner}, which may want it kept{WAY_OUT}");
                    return Ending::Report(waiting("Deleting", message));
                }
                Err(report) => return Ending::Report(report),
            }
        }
        self.delete(resource).await
    }

    async fn delete(&mut self, resource: Resource) -> Ending {
        let task = self.task(resource, Goal::Pruned);
        let is_cleared = task.memory.deleting.is_some() || self.facts.needed == Some(Needed::No);
        // A tenant can annotate its objects, but not its namespace.
        let (modes, whose) = match &self.managed.namespace_config {
            config if config.grants.is_some() => (&config.modes, "its namespace"),
            _ => (&self.managed.modes, "it or its namespace"),
        };
        let delete_limit = self.observed.delete_limit.filter(|_| !modes.bypasses_delete_limit());
        let task = Task { preview: !is_cleared, delete_limit, ..task };
        let (id, outcome) = (&task.resource.id, Box::pin(attempt(&task, self.api)).await);
        if let Verdict::Failed(held @ Failure::DeleteLimit) = &outcome.verdict {
            let message = format!("{held}; `{RELEASE_DELETE}: \"true\"` on {whose} releases it{WAY_OUT}");
            return Ending::Report(stalled(HELD, message));
        }
        let link = id.path();
        if outcome.memory.deleting.is_some() && task.memory.deleting.is_none() {
            self.event(false, "Deleting", format!("deleting {link}, because its object was deleted"));
        }
        self.memory = outcome.memory;
        let report = match outcome.verdict {
            Verdict::Deleted if task.preview => return self.unless_needed(id).await,
            Verdict::Kept(reason) => return self.keep(id, &reason).await,
            Verdict::Failed(Failure::OtherOwner(other)) => {
                return self.leave(id, "Orphaned", &format!("it belongs to {other}"));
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
                return Ending::Release("Deleted");
            }
        };
        Ending::Report(report)
    }

    async fn unless_needed(&mut self, id: &ResourceId) -> Ending {
        let deleted_at = self.managed.meta().deletion_timestamp.and_then(seconds);
        let is_late = deleted_at.is_some_and(|since| self.facts.now.saturating_sub(since) >= GRACE_SECONDS);
        let after_ms = if is_late { None } else { Some(requeue::SHORTEST_WAIT_MS) };
        let deleting = |reason| Report::new(State::Waiting { after_ms }, "Deleting", reason);
        Ending::Report(match self.facts.needed.clone() {
            None | Some(Needed::No) => return Ending::FindDependents,
            Some(Needed::Yes(reason)) if is_late => return self.keep(id, &reason).await,
            Some(Needed::Yes(reason)) => deleting(reason),
            Some(Needed::ForNow(other)) => deleting(format!("waiting for {other} to go first")),
            Some(Needed::Unknown(cause)) => {
                Report::new(State::Failed { stalled: false }, "ApiError", format!("{cause}{WAY_OUT}"))
            }
        })
    }

    /// Takes the owner tag off, so that anyone may adopt the resource. Keeping does not depend on that working.
    async fn keep(&mut self, id: &ResourceId, why: &str) -> Ending {
        if self.observed.has_token
            && let Err(failure) = self.untag(id).await
        {
            self.event(true, "Incomplete", format!("the owner tag may still be on {}: {failure}", id.path()));
        }
        self.leave(id, "Kept", why)
    }

    async fn untag(&mut self, id: &ResourceId) -> Result<(), Failure> {
        if let Some(live) = self.api.get(id.path()).await?.filter(|live| self.managed.owner.owns(live)) {
            let mut marks = json!({tags::OWNER: null});
            if self.managed.is_kept() {
                marks[tags::RESOURCE_POLICY] = "keep".into();
            }
            self.api.send(retag(id, &live, marks)).await?.accepted()?;
        }
        Ok(())
    }

    fn leave(&mut self, id: &ResourceId, reason: &'static str, why: &str) -> Ending {
        // Unless it was asked for, a resource that outlives its object comes as a surprise.
        self.event(!self.managed.is_kept(), reason, format!("left {} as it is: {why}", id.path()));
        Ending::Release(reason)
    }
}
