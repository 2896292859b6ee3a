//! Reconciles a custom resource or a labelled Secret, and says what is then to be done in the cluster.
//! [`aileron_reconcile::reconcile`] makes every write and delete.
//!
//! Guards come in a fixed order: the status object, deletion, a pause, admission of a Secret, validity, place, grants,
//! lint and policy, rivals, token, finalizer, and then work.

mod children;
mod claim;
mod denied;
mod dependents;
mod drift;
mod finalize;
mod object;
mod outputs;
mod record;
mod rotation;
mod snapshot;
mod summary;
mod sync;

use aileron_manifest::resource::Resource;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_policy as policy;
use aileron_protocol::operator::{Action, ObservedState, Plan, ReconcileTask, WatchedObject};
use aileron_protocol::policy::Answer;
use aileron_protocol::{Host, HostError};
use aileron_reconcile::reconcile::{Api, Goal, Memory, Task};
use serde_json::{Value, json};

use self::claim::Claim;
use self::dependents::Needed;
pub use self::dependents::find_dependents;
use self::object::ManagedObject;
use self::record::Record;
pub use self::rotation::find_stale_readers;
use self::snapshot::Snapshot;
pub use self::summary::{fingerprints, summarize};
use crate::status::{Report, State, already_says, condition, conditions, event, ready_condition, timestamp};
use crate::validation::{Validation, ValidationConfig};
use crate::{finalizer, parse, requeue, upstream};

/// How long a status object outlives a request to delete it. When a namespace goes, its Secret follows within this
/// time, and needs the record in the status object to prove what it owns.
const SECRET_STATUS_GRACE_SECONDS: u64 = 20;
/// The keys of a status that are the operator's, and not the platform's.
const OWN_KEYS: [&str; 6] = ["observedGeneration", "phase", "conditions", "operator", "aileron", "bootstrapConfig"];

/// The JSON of an [`ObservedState`], parsed, and what the reconcile has found out since.
struct Facts {
    /// Seconds since 1970, at its start.
    now: u64,
    rivals: Vec<Claim>,
    seen: Option<Object>,
    memory: Memory,
    /// Whether anything needs the resource, once the host has been asked.
    needed: Option<Needed>,
    /// A Release in the namespace admits it to this org.
    admitted_org: Option<String>,
}

/// What the policies say of an object, for its [`reconcile`].
pub async fn evaluate_policies(host: &Host, watched: WatchedObject) -> Result<Vec<Vec<Answer>>, HostError> {
    let (managed, mut config) = ManagedObject::read(watched)?;
    if let Some(resource) = managed.unevaluated() {
        config.policies.settle(host, |policies| policies.evaluate(0, resource)).await?;
    }
    Ok(config.policies.answers)
}

/// Brings the object's resource to what it says, or deletes that if the object is being deleted.
pub async fn reconcile(host: &Host, task: ReconcileTask) -> Result<Plan, HostError> {
    let ReconcileTask { object: watched, answers, mut observed } = task;
    let WatchedObject { object, secret_status, cluster_id, validation: given } = watched;
    let mut config = ValidationConfig::read(given)?;
    config.policies.answers = answers;
    let mut read = async |object: Option<String>| {
        let mut managed = ManagedObject::new(object.as_deref(), secret_status.as_deref(), &cluster_id, &config)?;
        if let Some(resource) = managed.unevaluated() {
            managed.validation = Some(Validation::of(host, resource, &mut config, 0).await?);
            managed.is_let_through = Box::pin(denied::is_let_through(host, &managed, &mut config)).await?;
        }
        Ok::<_, HostError>(managed)
    };
    let mut facts = Facts {
        now: host.now() / 1000,
        rivals: observed.rivals.iter().map(|claim| parse(claim, "a claim")).collect::<Result<_, _>>()?,
        // Without either of these, it only reads more.
        seen: observed.seen.take().and_then(|item| serde_json::from_str(&item).ok()),
        memory: observed.memory.take().and_then(|memory| serde_json::from_str(&memory).ok()).unwrap_or_default(),
        needed: None,
        admitted_org: None,
    };
    let (mut managed, mut has_added_finalizer) = (read(object).await?, false);
    loop {
        if let Some(plan) = tidy_secret_status(&managed, facts.now) {
            discard_snapshot(host, &managed, &observed).await?;
            return Ok(plan);
        }
        // The status stays as it is, or a restart would rewrite that of every object that a plugin matches.
        if managed.namespace_config.is_unknown || managed.is_waiting_for_policy() {
            return Ok(plan(Vec::new(), None, "WaitingForPolicy", &Memory::default()));
        }
        let mut pass = Pass::new(host, &managed, &observed, &mut facts);
        let ending = if managed.is_terminating() { Box::pin(pass.finalize()).await } else { pass.sync().await };
        match ending {
            Ending::Report(report) => return Ok(pass.report(&report)),
            Ending::Release(reason) => {
                discard_snapshot(host, &managed, &observed).await?;
                pass.actions.extend(finalizer::release_actions(managed.secret_status.is_some()));
                return Ok(plan(pass.actions, None, reason, &Memory::default()));
            }
            Ending::AddFinalizer if has_added_finalizer => {
                let cause = "the finalizer does not stay on the object; does an admission webhook remove it?";
                return Err(HostError(cause.to_owned()));
            }
            Ending::AddFinalizer => {
                (managed, has_added_finalizer) = (read(Some(host.add_finalizer().await?)).await?, true)
            }
            // The resource is read again afterwards, since it may have changed in the meantime.
            Ending::FindDependents => {
                facts.needed = Some(parse(&host.find_dependents().await?, "a list of dependents")?)
            }
        }
    }
}

fn plan(actions: Vec<Action>, requeue_after_ms: Option<u32>, reason: &str, memory: &Memory) -> Plan {
    Plan { actions, requeue_after_ms, reason: reason.to_owned(), memory: json!(memory).to_string() }
}

/// Before the status goes, which is all that tells of it.
async fn discard_snapshot(host: &Host, managed: &ManagedObject, observed: &ObservedState) -> Result<(), HostError> {
    let holder = managed.secret_status.as_ref().unwrap_or(&managed.object);
    if holder["status"]["aileron"]["hasSnapshot"] != true {
        return Ok(());
    }
    Snapshot::of(host, managed, &observed.namespace).discard().await.map_err(|report| HostError(report.message))
}

/// Clears away a status object whose Secret is gone, unlabelled or replaced, or that someone has deleted.
fn tidy_secret_status(managed: &ManagedObject, now: u64) -> Option<Plan> {
    let (owner, deleted_at) = (managed.secret_status_owner(), managed.secret_status_deleted_at());
    let mut actions = Vec::new();
    if !managed.object.is_null() {
        let is_replaced = owner.is_some_and(|uid| uid.as_str() != managed.meta().uid);
        let is_overdue = deleted_at.is_some_and(|time| time + SECRET_STATUS_GRACE_SECONDS <= now);
        if is_replaced || is_overdue && !managed.is_terminating() {
            let again = Some(requeue::SECRET_STATUS_REPLACED_MS);
            return Some(plan(vec![Action::DeleteSecretStatus], again, "Released", &Memory::default()));
        }
        return None;
    }
    if owner.is_some() {
        if let Some(id) = managed.abandoned_place() {
            let message = format!("{} is no longer managed: its Secret has lost its label, or is gone", id.path());
            actions.push(Action::Event(event(true, "Orphaned", message)));
        }
        actions.extend(finalizer::release_actions(true));
    } else if deleted_at.is_some() {
        // One that is not ours is left alone until someone deletes it.
        actions.push(Action::DeleteSecretStatus);
    }
    Some(plan(actions, None, "Released", &Memory::default()))
}

/// One run through an object.
struct Pass<'a> {
    managed: &'a ManagedObject,
    observed: &'a ObservedState,
    facts: &'a mut Facts,
    api: Api<'a>,
    record: Record,
    memory: Memory,
    /// The live resource's `status`, if it was read.
    platform_status: Option<Object>,
    /// It comes after the status, which tells of the drift if the edit is refused.
    pulled: Option<Action>,
    actions: Vec<Action>,
}

enum Ending {
    /// The next pass has the object with its finalizer.
    AddFinalizer,
    /// The next pass knows whether anything needs the resource.
    FindDependents,
    Report(Report),
    /// The object may go.
    Release(&'static str),
}

impl<'a> Pass<'a> {
    fn new(host: &'a Host, managed: &'a ManagedObject, observed: &'a ObservedState, facts: &'a mut Facts) -> Pass<'a> {
        let mut record = managed.record();
        // What an object is created with is no request to regenerate: a cluster may be rebuilt from Git at any time.
        if record.is_new {
            record.regenerated = managed.regeneration();
        }
        let (memory, platform_status, pulled, actions) = Default::default();
        Pass { managed, observed, facts, api: Api::new(host, 1), record, memory, platform_status, pulled, actions }
    }

    fn task(&self, resource: Resource, goal: Goal) -> Task {
        Task {
            owner: Some(self.managed.owner.clone()),
            recorded_id: self.record.id.clone(),
            management: self.managed.modes.management(),
            is_apart: self.managed.namespace_config.is_apart,
            lifts_keep: self.record.kept,
            deletes_data: self.managed.modes.deletes_data(),
            regenerates: self.managed.regeneration().is_some_and(|text| self.record.regenerated != Some(text)),
            memory: self.facts.memory.clone(),
            ..Task::new(resource, goal)
        }
    }

    fn token_missing(&self, id: &ResourceId, way_out: &str) -> Report {
        let Ok(Some(grant)) = self.managed.namespace_config.grant_for(id) else {
            return Report::token_missing(&id.org, way_out);
        };
        let message = format!("{} has no token{way_out}", grant.account());
        Report::new(State::Blocked { stalled: false }, "TokenMissing", message)
    }

    fn event(&mut self, warning: bool, reason: &'static str, message: String) {
        self.actions.push(Action::Event(event(warning, reason, message)));
    }

    /// Every ending but a release comes through here, so the status is derived in one place.
    fn report(mut self, report: &Report) -> Plan {
        let (managed, observed) = (self.managed, self.observed);
        if !report.is_settled() && !report.is_watched {
            self.record.seen = None;
        }
        if report.is_trouble() && !already_says(managed.status(), report) {
            self.event(true, report.reason, report.message.clone());
        }
        if !managed.is_terminating() {
            self.record_violations();
        }
        if let Some(value) = upstream::returned_once(&managed.object) {
            self.save(value.clone());
        }
        let status = self.status(report);
        if managed.is_secret()
            && let Some(secret_status) = upstream::secret_status(&managed.object, managed.status_holder(), report)
        {
            self.actions.push(Action::ApplySecretStatus(secret_status.to_string()));
        }

        if status != *managed.status() {
            self.actions.push(Action::Status(status.to_string()));
        }
        self.actions.extend(self.pulled);

        let last = managed.status();
        if matches!(report.state, State::Waiting { after_ms: None } | State::Obstructed | State::Unhealthy) {
            let is_same_wait =
                ready_condition(last)["reason"] == report.reason && last["observedGeneration"] == managed.generation();
            self.memory.looks = if is_same_wait { self.facts.memory.looks.saturating_add(1) } else { 0 };
        }
        let delay =
            requeue::with_backoff(report.state, self.memory.looks, upstream::retries(&status), observed.interval_ms);
        let grace = managed.secret_status_deleted_at().map(|_| SECRET_STATUS_GRACE_SECONDS as u32 * 1000);
        plan(self.actions, delay.into_iter().chain(grace).min(), report.reason, &self.memory)
    }

    /// The whole status. Without a fresh one from the platform, its last fields stay.
    fn status(&mut self, report: &Report) -> Value {
        let (managed, now) = (self.managed, timestamp(self.facts.now));
        let (last, generation) = (managed.status(), managed.generation());
        let mut platform = self.platform_status.take().or_else(|| last.as_object().cloned()).unwrap_or_default();
        platform.retain(|key, _| !OWN_KEYS.contains(&key.as_str()));
        let mut status = Value::from(platform);
        status["observedGeneration"] = generation.into();
        status["phase"] = report.phase().into();
        let mut conditions = conditions(last, report, generation, &now);
        if let Some(fields) = &self.record.drift {
            let drifted = Report::new(State::Ready, "Drifted", format!("the resource differs in {fields}"));
            conditions.push(condition(last, &drifted, generation, &now, ("Drifted", true)));
        }
        status["conditions"] = conditions.into();
        let generation =
            if managed.is_secret() { upstream::secret_generation(&managed.object).unwrap_or(1) } else { generation };
        let most_retries = requeue::most_retries(report.state, self.observed.interval_ms);
        status[upstream::STATUS_KEY] =
            upstream::status_fields(&last[upstream::STATUS_KEY], report, generation, &now, most_retries);
        self.record.home = managed.home(&self.record);
        status["aileron"] = json!(self.record);
        status
    }

    fn record_violations(&mut self) {
        let before = self.managed.record().violations;
        let now = self.managed.validation.as_ref().map(Validation::violations).unwrap_or_default();
        for warning in now.iter().filter(|found| found.action == policy::Action::Warn && !before.contains(found)) {
            self.event(true, "PolicyWarning", warning.message.clone());
        }
        self.record.violations = now;
    }

    fn save(&mut self, value: Value) {
        self.actions.insert(0, Action::Save(self.managed.secret_holding(&value).to_string()));
        let message = format!("a value that is returned only once is in the Secret {}*", self.managed.secret_prefix());
        self.event(false, "Saved", message);
    }
}
