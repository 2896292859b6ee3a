//! One reconcile: the host of its job, which ends in a plan.

mod actions;

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use aileron_runtime::wit::api::{Method, Reply, Request};
use aileron_runtime::wit::operator::{DependentsTask, ObservedState, Plan, ReconcileTask};
use aileron_runtime::wit::policy::Answer;
use aileron_runtime::wit::{Completion, Effect, Task};
use aileron_runtime::{Host, output};
use serde_json::json;
use tokio::time::Instant;

use crate::delete_limit::Recent;
use crate::error::{Error, unexpected};
use crate::lock::lock;
use crate::operator::Operator;
use crate::org::{Login, Org};
use crate::policy::{InForce, Lane};
use crate::store::{Entry, Key, Objects, Slot, Store, Stored, Wake};
use crate::survey;

/// For how long one listing of an org stands for what needs what.
const DEPENDENTS_LIFE: Duration = Duration::from_millis(500);

pub struct Reconcile<'a> {
    operator: &'a Arc<Operator>,
    org: &'a Arc<Org>,
    key: &'a Key,
    policies: &'a Arc<InForce>,
    login: Option<Arc<Login>>,
    /// As they were at the start, and then as our own writes leave them.
    objects: Mutex<Objects>,
    /// From when the engine is told the count until its delete is sent.
    recent_deletes: Mutex<Option<Recent<'a>>>,
}

/// What the caches say about an object. [`Reconcile::run`] adds the rest.
pub fn observe(
    operator: &Operator,
    org: &Org,
    key: &Key,
    Entry { summary, .. }: &Entry,
    store: &Store,
    wake: Wake,
    memory: Option<String>,
) -> ObservedState {
    let rivals = summary.link.iter().flat_map(|link| store.claimants(link)).filter(|(other, _)| *other != key);
    let is_pending = |link: &&String| store.claimants(link).map(|(_, entry)| entry.summary.synced).max() == Some(false);
    let rotations = store.rotations(summary);
    let rotated = store.rotated(summary).take_while(|_| rotations != summary.rotations);
    ObservedState {
        interval_ms: operator.settings.interval().as_millis() as u32,
        namespace: operator.namespaces.config.namespace.clone(),
        adopt: operator.settings.adopt,
        delete_limit: operator.settings.delete_limit.map(|limit| limit.most),
        has_token: false,
        rotations,
        rotated: rotated.filter_map(|secret| Some((secret.link.clone()?, secret.rotation))).collect(),
        definition_terminating: false,
        has_neighbour: store.has_neighbour(key, summary),
        rivals: rivals.map(|(_, rival)| rival.summary.claim.clone()).collect(),
        pending: summary.needs.iter().filter(is_pending).cloned().collect(),
        is_unheard: wake.seen.is_none() && !org.socket_up.load(Ordering::Relaxed),
        seen: wake.seen,
        nudged: wake.nudged,
        outage: wake.outage.map(|cause| cause.to_string()),
        memory,
    }
}

impl<'a> Reconcile<'a> {
    pub fn new(
        operator: &'a Arc<Operator>,
        org: &'a Arc<Org>,
        key: &'a Key,
        policies: &'a Arc<InForce>,
        objects: Objects,
    ) -> Reconcile<'a> {
        let (login, objects, recent_deletes) = (org.current_login(), objects.into(), Mutex::default());
        Reconcile { operator, org, key, policies, login, objects, recent_deletes }
    }

    pub fn objects(&self) -> MutexGuard<'_, Objects> {
        lock(&self.objects)
    }

    fn get(&self, slot: Slot) -> Option<Arc<Stored>> {
        self.objects().get(slot).cloned()
    }

    fn uid(&self) -> String {
        self.get(Slot::Object).and_then(|object| object.meta.uid.clone()).unwrap_or_default()
    }

    /// Its ProviderConfig, whose deletes are counted by themselves.
    fn tenant(&self) -> Option<&str> {
        self.operator.namespaces.config.is_namespaced.then_some(&self.org.name)
    }

    /// `answers` are what the policies have said of the object.
    pub async fn run(&self, answers: Vec<Vec<Answer>>, mut observed: ObservedState) -> Result<Plan, Error> {
        observed.has_token = self.login.is_some();
        if self.get(Slot::Object).is_some_and(|object| object.meta.deletion_timestamp.is_some()) {
            observed.definition_terminating = self.operator.cluster.is_definition_terminating(&self.key.kind).await?;
        }
        let object = self.operator.watched(&self.objects(), self.policies);
        let output = self.operator.engine.run(Task::Reconcile(ReconcileTask { object, answers, observed }), self).await;
        *lock(&self.recent_deletes) = None;
        let mut plan = output!(Plan, output?);
        self.carry_out(std::mem::take(&mut plan.actions)).await?;
        Ok(plan)
    }

    /// Whether anything needs the object's resource. One listing of the org serves all that are deleted together.
    async fn dependents(&self) -> Result<String, Error> {
        let mut last = self.org.dependents.lock().await;
        let link = self.operator.store().get(self.key).and_then(|entry| entry.summary.link.clone());
        let link = link.ok_or(Error::Changed)?;
        if let Some((at, by_link)) = &*last
            && at.elapsed() < DEPENDENTS_LIFE
            && let Some(needed) = by_link.get(&link)
        {
            return Ok(needed.clone());
        }
        let mut task = DependentsTask { link: link.clone(), leaving: Vec::new(), wanted: Vec::new() };
        for (_, Entry { summary, .. }) in self.operator.store().entries() {
            match &summary.leaving {
                Some(leaving) => task.leaving.push(leaving.clone()),
                None => task.wanted.extend(summary.link.clone()),
            }
        }
        let found = output!(Dependents, survey::run(self.operator, self.org, Task::FindDependents(task)).await?);
        last.insert((Instant::now(), found.into_iter().collect())).1.get(&link).cloned().ok_or(Error::Changed)
    }

    async fn send(&self, request: Request) -> Result<Reply, Error> {
        if let Some(recent) = lock(&self.recent_deletes).take().filter(|_| request.method == Method::Delete) {
            recent.add(&self.uid(), self.tenant());
        }
        let Some(login) = &self.login else { return Ok(Reply::Unanswered("there is no token".to_owned())) };
        if request.returns_once {
            let probe = json!({"metadata": {"generateName": "probe-"}});
            if let Err(error) = self.operator.cluster.create_secret(&self.key.namespace, &probe, true).await {
                let cause = format!("what is returned only once could not be saved in a Secret: {error}");
                return Ok(Reply::Unanswered(cause));
            }
        }
        self.org.wait_out_backoff().await;
        // It may have been given `keep`, or lost its grant, since the decision began.
        let config = self.operator.namespaces.of(&self.key.namespace);
        let is_regranted = !Arc::ptr_eq(&self.objects().namespace_config, &config);
        if is_regranted || request.method == Method::Delete && self.newer(Slot::Object).is_some() {
            return Err(Error::Changed);
        }
        Ok(self.operator.send(self.org, login, request).await)
    }
}

impl Host for Reconcile<'_> {
    type Error = Error;

    async fn perform(&self, effect: Effect) -> Result<Completion, Error> {
        Ok(match effect {
            Effect::Api(request) => Completion::Reply(self.send(request).await?),
            Effect::Kubernetes(request) => Completion::Reply(self.operator.cluster.call(request).await),
            Effect::CallPolicies(calls) => self.policies.call(Lane::Reconciling, calls).await?,
            Effect::AddFinalizer => {
                self.set_finalizer(Slot::Object, true).await?;
                Completion::Object(self.get(Slot::Object).ok_or(Error::Changed)?.json.to_string())
            }
            Effect::FindDependents => Completion::Dependents(self.dependents().await?),
            Effect::CountDeletes => {
                *lock(&self.recent_deletes) = None;
                let recent = self.operator.delete_limiter.recent().await;
                let uid = self.uid();
                let is_tenants = |org: &str| self.tenant().is_none_or(|tenant| tenant == org);
                let is_held = |(_, entry): (_, &Entry)| entry.summary.is_held && is_tenants(&entry.summary.org);
                let count = recent.count(&uid, self.tenant(), self.operator.store().entries().any(is_held));
                *lock(&self.recent_deletes) = Some(recent);
                Completion::Deletes(count)
            }
            _ => return Err(unexpected()),
        })
    }
}
