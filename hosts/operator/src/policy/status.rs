//! The leader keeps each policy's status current.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use aileron_runtime::output;
use aileron_runtime::policy::Loaded;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::operator::{PolicyStatusTask, StatusUpdate};
use kube::api::DynamicObject;

use super::load::written;
use super::{Lane, PolicyHost};
use crate::cluster::Collection;
use crate::error::{Error, unless_gone};
use crate::lock::lock;
use crate::mirror::Mirror;
use crate::operator::Operator;

/// Violations come and go with every reconcile, so they are gathered at this pace.
const PACE: Duration = Duration::from_secs(2);

/// Each with the exception that covers it.
type Violators = Vec<(String, Option<u32>)>;

pub async fn report(operator: Arc<Operator>) {
    let mut changes = operator.policies.subscribe();
    loop {
        let policies = current(&operator);
        let mut violators: HashMap<String, Violators> = HashMap::new();
        for (key, entry) in operator.store().entries().take_while(|_| !policies.is_empty()) {
            for found in &entry.summary.violations {
                violators.entry(found.rule.clone()).or_default().push((key.to_string(), found.exception));
            }
        }
        for Reported { kind, object, loaded } in policies {
            let violators = violators.remove(&loaded.rule).unwrap_or_default();
            let result = write(&operator, &Collection::policies()[kind], &object, &loaded, violators).await;
            if let Some(error) = result.err().filter(|error| !error.is_conflict()) {
                tracing::warn!(policy = loaded.rule, "{error}");
            }
        }
        _ = tokio::time::timeout(PACE, changes.changed()).await;
    }
}

struct Reported {
    kind: usize,
    object: Arc<DynamicObject>,
    loaded: Arc<Loaded>,
}

/// Those whose latest generation has been taken in.
fn current(operator: &Operator) -> Vec<Reported> {
    let objects = operator.policies.objects.each_ref().map(Mirror::by_name);
    let mut reported = Vec::new();
    for (&(kind, ref name), entry) in lock(&operator.policies.entries).iter() {
        if let Some(object) = objects[kind].get(name)
            && written(object) == entry.written
        {
            reported.push(Reported { kind, object: object.clone(), loaded: entry.loaded.clone() });
        }
    }
    reported
}

async fn write(
    operator: &Operator,
    collection: &Collection,
    object: &DynamicObject,
    loaded: &Loaded,
    violators: Violators,
) -> Result<(), Error> {
    let problems = loaded.problems().iter().map(|problem| problem.message.clone()).collect();
    let (object_json, state) = (serde_json::to_string(object)?, loaded.state());
    let task = Task::PolicyStatus(PolicyStatusTask { object: object_json, state, problems, violators });
    let host =
        PolicyHost { store: &operator.policies, in_force: &operator.policies.in_force(), lane: Lane::Reconciling };
    if let Some(StatusUpdate { status, events }) = output!(Status, operator.engine.run(task, &host).await?) {
        unless_gone(operator.cluster.set_status(collection, &object.metadata, serde_json::from_str(&status)?).await)?;
        for event in events {
            operator.publish(&collection.0.kind, collection, &object.metadata, event).await;
        }
    }
    Ok(())
}
