//! One object's task: sleeps until there is reason to look, waits its turn, and reconciles.

use std::sync::Arc;
use std::time::Duration;

use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::policy::Answer;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

use crate::error::Error;
use crate::operator::Operator;
use crate::policy::{InForce, Lane, PolicyHost};
use crate::reconcile::{self, Reconcile};
use crate::store::{Entry, Key, Objects, Wake};

const LONGEST_RETRY: Duration = Duration::from_secs(30);
/// How long a workload lets a secret that it reads go first.
const SECRET_PATIENCE: Duration = Duration::from_secs(20);

/// What the task carries from one reconcile to the next.
#[derive(Default)]
struct Carried {
    /// The versions of its objects after our own last write, whose echo from the watch is no news.
    handled: Option<[Option<u64>; 2]>,
    due: Option<Instant>,
    memory: Option<String>,
    /// The `rotations` that the last reconcile was told of. If it failed, its own timer tries again.
    rotations: Option<u64>,
    /// Failures in a row to carry out a plan in the cluster.
    failures: u32,
}

/// Ends when the object leaves the store.
pub async fn run(operator: Arc<Operator>, key: Key, mut inbox: watch::Receiver<Wake>) {
    operator.wait_for_start().await;
    let mut carried = Carried::default();
    loop {
        tokio::select! {
            woken = inbox.wait_for(|wake| wake.changed || wake.forced) => if woken.is_err() { return },
            () = sleep_until(carried.due.unwrap_or_else(Instant::now)), if carried.due.is_some() => {}
        }
        // One commit may change both, and the workload should restart only once.
        let deadline = Instant::now() + SECRET_PATIENCE;
        while operator.store().reads_rotating_secret(&key) && Instant::now() < deadline {
            sleep(Duration::from_millis(100)).await;
        }
        // Boxed, so that the thousands of sleeping tasks stay small.
        if Box::pin(turn(&operator, &key, &mut inbox, &mut carried)).await.is_none() {
            return;
        }
    }
}

async fn turn(
    operator: &Arc<Operator>,
    key: &Key,
    inbox: &mut watch::Receiver<Wake>,
    carried: &mut Carried,
) -> Option<()> {
    let (org, link, digest, objects) = {
        let store = operator.store();
        let entry = store.get(key)?;
        let is_forced = inbox.borrow().forced;
        let reads_changed_secret = !entry.summary.reads.is_empty()
            && store.rotations(&entry.summary) != carried.rotations.unwrap_or(entry.summary.rotations);
        if !is_forced && !reads_changed_secret && !has_work(entry, carried) {
            entry.take_wake();
            carried.due = carried.due.or(own_interval(operator, entry).map(|interval| Instant::now() + interval));
            return Some(());
        }
        let Entry { summary, objects, .. } = entry;
        (operator.org(&summary.org), summary.link.clone(), summary.policy.clone(), objects.clone())
    };
    // Before it takes one of its org's places, so that a slow plugin only holds up what it matches.
    let policies = operator.policies.in_force();
    let evaluation = async {
        let _permit = policies.admit(digest.as_deref()).await;
        evaluate(operator, &objects, &policies).await
    };
    let answers = tokio::select! {
        biased;
        () = until_policies_change(operator, key, &digest, inbox) => {
            operator.store().get(key)?.force();
            return Some(());
        }
        answers = evaluation => answers,
    };
    // An edit that comes while routine work is queued takes the object out of that queue.
    let routine = tokio::select! {
        biased;
        () = async { _ = inbox.wait_for(|wake| wake.urgent).await } => None,
        permit = org.admit(false) => Some(permit),
    };
    let _permit = match routine {
        Some(permit) => permit,
        None => org.admit(true).await,
    };
    let _link = org.lock_link(link.as_deref().unwrap_or_default()).await;
    let _work = operator.work.read().await;
    inbox.has_changed().ok()?;

    if !Arc::ptr_eq(&objects.namespace_config, &operator.namespaces.of(&key.namespace)) {
        operator.resummarize(key);
        return Some(());
    }

    let (reconcile, observed) = {
        let store = operator.store();
        let entry = store.get(key)?;
        // An edit while it waited may have moved it to another org or resource, whose turn this is not. And the
        // policies' answers only hold for what they saw.
        let is_outdated = !Arc::ptr_eq(&policies, &operator.policies.in_force())
            || entry.summary.policy.is_some() && entry.objects.versions() != objects.versions();
        if entry.summary.link != link || entry.summary.org != org.name || is_outdated {
            entry.force();
            return Some(());
        }
        let mut wake = entry.take_wake();
        wake.nudged |= carried.failures > 0;
        let observed = reconcile::observe(operator, &org, key, entry, &store, wake, carried.memory.take());
        carried.rotations = Some(observed.rotations);
        (Reconcile::new(operator, &org, key, &policies, entry.objects.clone()), observed)
    };
    let started = Instant::now();
    // Boxed, so that the thousands of turns that wait for a place stay small.
    let (reason, pause) = match Box::pin(async { reconcile.run(answers?, observed).await }).await {
        Ok(plan) => {
            (carried.failures, carried.memory) = (0, Some(plan.memory));
            (plan.reason, plan.requeue_after_ms.map(|ms| Duration::from_millis(ms.into())))
        }
        Err(error) => {
            if !error.is_conflict() {
                tracing::warn!(object = %key, "{error}");
            }
            carried.failures += 1;
            ("ClusterError".to_owned(), Some(Duration::from_millis(50 << carried.failures.min(10)).min(LONGEST_RETRY)))
        }
    };
    tracing::debug!(object = %key, reason, "reconciled");
    operator.metrics.reconciled(&key.kind.kind, &key.namespace, &reason, started.elapsed());
    carried.handled = Some(reconcile.objects().versions());
    let pause = pause.or_else(|| own_interval(operator, operator.store().get(key)?));
    carried.due = pause.map(|pause| Instant::now() + pause.mul_f64(1.0 + fastrand::f64() / 10.0));
    Some(())
}

/// Ends when other policies than those of `digest` apply to the object. None do once it is being deleted, so a delete
/// never waits behind a slow one.
async fn until_policies_change(
    operator: &Operator,
    key: &Key,
    digest: &Option<String>,
    inbox: &mut watch::Receiver<Wake>,
) {
    let is_unchanged = || operator.store().get(key).is_some_and(|entry| entry.summary.policy == *digest);
    while is_unchanged() && inbox.changed().await.is_ok() {}
}

/// What the policies say of an object.
async fn evaluate(operator: &Operator, objects: &Objects, in_force: &Arc<InForce>) -> Result<Vec<Vec<Answer>>, Error> {
    if in_force.set.policies.is_empty() {
        return Ok(Vec::new());
    }
    let host = PolicyHost { store: &operator.policies, in_force, lane: Lane::Reconciling };
    let task = Task::EvaluatePolicies(operator.watched(objects, in_force));
    Ok(output!(Answers, Box::pin(operator.engine.run(task, &host)).await?))
}

/// For a settled object that its org's lists leave out.
fn own_interval(operator: &Operator, Entry { summary, .. }: &Entry) -> Option<Duration> {
    let ms = summary.interval_ms.filter(|_| summary.settled.is_some())?;
    Some(if ms == 0 { operator.settings.interval() } else { Duration::from_millis(ms.into()) })
}

fn has_work(entry: &Entry, carried: &Carried) -> bool {
    let is_due = carried.due.is_some_and(|due| due <= Instant::now());
    is_due || entry.summary.settled.is_none() && carried.handled != Some(entry.objects.versions())
}
