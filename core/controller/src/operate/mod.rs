//! The operator's decisions: from a Kubernetes object and its situation to the next request, or to what to do in the
//! cluster. It replays as [`aileron_reconcile::reconcile`] does, and calls that for every write and delete.
//!
//! Guards come in a fixed order: the companion, deletion, a pause, admission of a Secret, validity, place, grants, lint and policy, rivals,
//! token, finalizer, and then work.

mod admission;
mod children;
mod claim;
mod deletion;
mod drift;
mod finalize;
mod judgement;
mod object;
mod outputs;
mod policy_status;
mod record;
pub mod status;
mod survey;
mod sync;

use aileron_model::link::ResourceId;
use serde_json::Value;

pub use admission::{Admission, Review, Unanswered};
use aileron_manifest::resource::Resource;
use aileron_policy as policy;
use aileron_protocol::api::{Reply, Request};
use aileron_reconcile::reconcile::{Api, Goal, Memory, Task};
pub use children::Child;
pub use claim::Claim;
pub use deletion::{Needed, needed};
pub use judgement::Standards;
pub use judgement::lint_alone;
pub use object::FINALIZER;
pub use object::Subject;
pub use outputs::Export;
pub use policy_status::policy_status;
use record::Record;
use status::{Report, State};
pub use survey::{Sighting, Summary, sightings, survey};

/// How long a companion outlives a request to delete it. When a namespace goes, its Secret follows within this time,
/// and needs the record in the companion to prove what it owns.
const COMPANION_GRACE_SECONDS: u64 = 20;

/// Everything besides the object that a decision depends on.
#[derive(Clone, Debug, Default)]
pub struct Situation {
    /// Seconds since the Unix epoch.
    pub now: u64,
    /// How often drift is looked for, in milliseconds.
    pub interval_ms: u32,
    /// Resources that exist already, with no owner, may be adopted.
    pub adopt: bool,
    /// The org's token is at hand.
    pub has_token: bool,
    /// The org's status socket is connected.
    pub socket_up: bool,
    /// The object's CRD is being deleted, or is gone.
    pub definition_terminating: bool,
    /// The brake on deletes has refused this object's.
    pub braked: bool,
    /// What came of [`Move::Survey`].
    pub needed: Option<Needed>,
    /// Its namespace has a custom resource for its org.
    pub has_neighbour: bool,
    /// The other objects that name the same resource.
    pub rivals: Vec<Claim>,
    /// Those of [`Summary::needs`] whose own objects have not synced yet.
    pub pending: Vec<String>,
    /// The resource as a list just showed it.
    pub seen: Option<aileron_model::Object>,
    /// The status socket said that its deployments changed.
    pub nudged: bool,
    /// From the last [`Plan`] for this object. Losing it is harmless.
    pub memory: Memory,
}

/// What the host does next.
#[derive(Debug, PartialEq)]
pub enum Move {
    /// Add the finalizer, and call again with the object as it then is.
    Protect,
    /// Find out with [`needed`] whether anything needs its resource, and call again with that and with no replies.
    Survey,
    /// Send this, and call again with its reply added.
    Send(Request),
    /// Carry this out.
    Done(Plan),
}

/// The end of a reconcile.
#[derive(Debug, Default, PartialEq)]
pub struct Plan {
    /// To be done in order, stopping at a failure.
    pub actions: Vec<Action>,
    /// When to look again, if not only on a change, in milliseconds.
    pub again_after_ms: Option<u32>,
    /// The reason on the Ready condition, or what became of a deleted object.
    pub reason: &'static str,
    /// For the next [`Situation`].
    pub memory: Memory,
}

/// Something to do in the cluster.
#[derive(Debug, PartialEq)]
pub enum Action {
    /// Create this Secret, which holds a value that the server returns only once.
    Save(Value),
    /// Publish an event on the object, and log it.
    Event(Event),
    /// Make these the object's children. A failure here does not stop later actions.
    Children(Vec<Child>),
    /// Apply this as the Secret's companion.
    Companion(Value),
    /// Replace the status of the object or, for a Secret, of its companion.
    Status(Value),
    /// Apply this JSON patch to the object.
    Edit(Value),
    /// Remove the finalizer from the object. A Secret that lost its label is out of sight, but still has it.
    Release,
    /// Remove the companion's finalizer, and delete it.
    DropCompanion,
}

/// A Kubernetes event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// Warning rather than Normal.
    pub warning: bool,
    /// One CamelCase word.
    pub reason: &'static str,
    /// What happened.
    pub message: String,
}

/// The next move for `subject`, given the replies to the requests that it has asked for so far.
pub fn operate(subject: &Subject, situation: &Situation, replies: &[Reply]) -> Move {
    if let Some(plan) = tidy_companion(subject, situation.now) {
        return Move::Done(plan);
    }
    // The status stays as it is, or a restart would rewrite that of every object that a plugin matches.
    if subject.precinct.is_unknown || subject.is_waiting_for_policy() {
        return Move::Done(Plan { reason: "WaitingForPolicy", ..Plan::default() });
    }
    let mut pass = Pass {
        subject,
        situation,
        api: Api::new(replies),
        record: subject.record(),
        memory: Memory::default(),
        platform_status: None,
        pulled: None,
        actions: Vec::new(),
    };
    // What an object is created with is no request to regenerate: a cluster may be rebuilt from Git at any time.
    if pass.record.is_new {
        pass.record.regenerated = subject.regeneration();
    }
    let ending = if subject.is_terminating() { pass.finalize() } else { pass.sync() };
    match ending {
        Ok(Ending::Report(report)) => Move::Done(pass.report(&report)),
        Ok(Ending::Release(reason)) => {
            pass.actions.push(Action::Release);
            pass.actions.extend(subject.companion.is_some().then_some(Action::DropCompanion));
            Move::Done(Plan { actions: pass.actions, reason, ..Plan::default() })
        }
        Ok(Ending::Protect) => Move::Protect,
        Ok(Ending::Survey) => Move::Survey,
        Err(request) => Move::Send(request),
    }
}

/// Clears away a companion whose Secret is gone, unlabelled or replaced, or that someone has deleted.
fn tidy_companion(subject: &Subject, now: u64) -> Option<Plan> {
    let actions = match subject.companion_owner() {
        // One that is not ours is left alone until someone deletes it.
        None if subject.object.is_null() => {
            Vec::from_iter(subject.companion_deleted_at().map(|_| Action::DropCompanion))
        }
        Some(_) if subject.object.is_null() => {
            let event = subject.abandoned_place().map(|id| {
                let message = format!("{} is no longer managed: its Secret has lost its label, or is gone", id.path());
                Action::Event(Event { warning: true, reason: "Orphaned", message })
            });
            event.into_iter().chain([Action::Release, Action::DropCompanion]).collect()
        }
        Some(owner) if *owner != subject.object["metadata"]["uid"] => vec![Action::DropCompanion],
        _ if !subject.is_terminating() && subject.companion_deleted_at()? + COMPANION_GRACE_SECONDS <= now => {
            vec![Action::DropCompanion]
        }
        _ => return None,
    };
    let again_after_ms = (!subject.object.is_null()).then_some(100);
    Some(Plan { actions, again_after_ms, reason: "Released", ..Plan::default() })
}

/// One run through an object.
struct Pass<'a> {
    subject: &'a Subject,
    situation: &'a Situation,
    api: Api<'a>,
    record: Record,
    memory: Memory,
    /// The live resource's `status`, if it was read.
    platform_status: Option<aileron_model::Object>,
    /// It comes after the status, which tells of the drift if the edit is refused.
    pulled: Option<Action>,
    actions: Vec<Action>,
}

enum Ending {
    Protect,
    Survey,
    Report(Report),
    /// The object may go.
    Release(&'static str),
}

impl Pass<'_> {
    fn task(&self, resource: Resource, goal: Goal) -> Task {
        Task {
            owner: Some(self.subject.owner.clone()),
            recorded_id: self.record.id.clone(),
            management: self.subject.modes.management(),
            is_apart: self.subject.precinct.is_apart,
            lifts_keep: self.record.kept,
            deletes_data: self.subject.modes.deletes_data(),
            regenerates: self.subject.regeneration().is_some_and(|text| self.record.regenerated != Some(text)),
            memory: self.situation.memory.clone(),
            ..Task::new(resource, goal)
        }
    }

    fn token_missing(&self, id: &ResourceId, way_out: &str) -> Report {
        match self.subject.precinct.grant_for(id) {
            Ok(Some(grant)) => Report::new(
                State::Blocked { stalled: false },
                "TokenMissing",
                format!("{} has no token{way_out}", grant.account()),
            ),
            _ => Report::token_missing(&id.org, way_out),
        }
    }

    fn event(&mut self, warning: bool, reason: &'static str, message: String) {
        self.actions.push(Action::Event(Event { warning, reason, message }));
    }

    /// Every ending but a release comes through here, so the status is derived in one place.
    fn report(mut self, report: &Report) -> Plan {
        let (subject, situation) = (self.subject, self.situation);
        if !report.is_settled() {
            self.record.seen = None;
        }
        if report.is_trouble() && !status::already_says(subject.status(), report) {
            self.event(true, report.reason, report.message.clone());
        }
        if !subject.is_terminating() {
            self.record_violations();
        }
        // The upstream operator left an agent's token in the status that is about to be replaced.
        if let Some(value) = subject.returned_once_in_status() {
            self.save(value.clone());
        }
        let status = status::status(subject, report, &self.record, self.platform_status, situation.now);
        self.actions.extend(subject.companion_to_apply(report).map(Action::Companion));
        let retries = status["operator"]["syncRetries"].as_u64().unwrap_or_default();
        self.actions.extend((status != *subject.status()).then_some(Action::Status(status)));
        self.actions.extend(self.pulled);

        let backoff = |step: u64, longest: u32| (1000u32 << step.min(12)).min(longest);
        let again_after_ms = match report.state {
            State::Ready | State::Suspended | State::Paused | State::Blocked { .. } => None,
            State::Waiting { after_ms: Some(after_ms) } => Some(after_ms),
            State::Waiting { after_ms: None } | State::Obstructed | State::Unhealthy => {
                let last = subject.status();
                let is_same_wait = status::ready_condition(last)["reason"] == report.reason
                    && last["observedGeneration"] == subject.generation();
                self.memory.looks = if is_same_wait { situation.memory.looks.saturating_add(1) } else { 0 };
                Some(backoff(self.memory.looks.into(), situation.interval_ms))
            }
            State::Contested => Some(situation.interval_ms),
            State::Failed { stalled: false } => Some(backoff(retries, situation.interval_ms)),
            // Sending a refused request every interval would only use up the rate limit.
            State::Failed { stalled: true } => Some(backoff(retries, situation.interval_ms.saturating_mul(10))),
        };
        let grace = subject.companion_deleted_at().map(|_| COMPANION_GRACE_SECONDS as u32 * 1000);
        let again_after_ms = again_after_ms.into_iter().chain(grace).min();
        Plan { actions: self.actions, again_after_ms, reason: report.reason, memory: self.memory }
    }

    fn record_violations(&mut self) {
        let (before, now) = (self.subject.record().violations, self.subject.violations());
        for warning in now.iter().filter(|it| it.action == policy::Action::Warn && !before.contains(it)) {
            self.event(true, "PolicyWarning", warning.message.clone());
        }
        self.record.violations = now;
    }

    fn save(&mut self, value: Value) {
        self.actions.insert(0, Action::Save(self.subject.secret_holding(&value)));
        let message = format!("a value that is returned only once is in the Secret {}*", self.subject.secret_prefix());
        self.event(false, "Saved", message);
    }
}
