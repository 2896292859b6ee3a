//! A host that carries out each effect at once, and what the operator's jobs are given.

use aileron_controller::configure_namespace;
use aileron_protocol::api::{Reply, Request, Response};
use aileron_protocol::operator::{
    Admission, ObservedState, OperatorConfig, Plan, ReconcileTask, ValidationConfig, WatchedObject,
};
use aileron_protocol::{Completion, Effect, Host, HostError, Job};
use serde_json::{Value, json};

pub const NOT_FOUND: &str = "{status: 404, message: not found}";

/// Runs a job to its end, from this time in milliseconds. The clock moves only when the job waits for nothing else.
pub fn drive<T>(work: impl AsyncFnOnce(&Host) -> T, mut now: u64, mut perform: impl FnMut(Effect) -> Completion) -> T {
    let (mut job, mut completions) = (Job::new(work), Vec::new());
    loop {
        let (step, end) = job.step(now, completions, false);
        if let Some(result) = end {
            return result;
        }
        if step.effects.is_empty() {
            now = step.wake_at.unwrap();
        }
        completions = step.effects.into_iter().map(|(number, effect)| (number, perform(effect))).collect();
    }
}

pub fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}

/// For a job that is to need nothing from its host.
pub fn no_effect(effect: Effect) -> Completion {
    panic!("it asks for {effect:?}")
}

pub fn answered(status: u16, body: impl ToString) -> Reply {
    Reply::Answered(Response { status, body: body.to_string().into() })
}

/// Null if it has none.
pub fn body_of(request: &Request) -> Value {
    request.body.as_deref().map_or(Value::Null, |body| body.parse().unwrap())
}

pub fn describe_request(request: &Request) -> String {
    format!("{} {}", format!("{:?}", request.method).replace("Method::", "").to_uppercase(), request.path)
}

pub fn reply(status: u16, body: &str) -> Reply {
    match (status, body) {
        (0, reason) => Reply::Unanswered(reason.to_owned()),
        (_, "") => answered(status, ""),
        _ => answered(status, yaml(body)),
    }
}

pub fn config() -> OperatorConfig {
    let [management, drift, namespace] = ["full", "correct", "aileron"].map(str::to_owned);
    OperatorConfig { management, drift, namespace, interval_ms: 1000, ..OperatorConfig::default() }
}

/// With no policies and lint's own levels.
pub fn validation_in(namespace: &Value) -> ValidationConfig {
    let namespace = configure_namespace(&config(), Some(&namespace.to_string()), &[]).unwrap().document;
    ValidationConfig { rules: Vec::new(), namespace, policies: Default::default() }
}

/// In a namespace with no annotations.
pub fn validation() -> ValidationConfig {
    validation_in(&json!({"metadata": {"name": "n"}}))
}

/// In the cluster `c`.
pub fn watched(object: &Value) -> WatchedObject {
    WatchedObject {
        object: Some(object.to_string()),
        secret_status: None,
        cluster_id: "c".into(),
        validation: validation(),
    }
}

pub fn observed() -> ObservedState {
    ObservedState { interval_ms: 30_000, adopt: true, has_token: true, ..ObservedState::default() }
}

pub fn reconcile(
    object: &WatchedObject,
    observed: &ObservedState,
    now_seconds: u64,
    perform: impl FnMut(Effect) -> Completion,
) -> Result<Plan, HostError> {
    let task = ReconcileTask { object: object.clone(), answers: Vec::new(), observed: observed.clone() };
    drive(async |host| aileron_controller::reconcile(host, task).await, now_seconds * 1000, perform)
}

pub fn admit(review: &str) -> Admission {
    drive(async |host| aileron_controller::admit(host, review.as_bytes(), validation()).await, 0, no_effect).unwrap()
}
