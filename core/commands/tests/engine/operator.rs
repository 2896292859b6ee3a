//! What the operator's jobs are given, and what they end with.

use aileron_commands::{query, start};
use aileron_protocol::operator::{
    Admission, ObservedState, OperatorConfig, Plan, ReconcileTask, ValidationConfig, WatchedObject,
};
use aileron_protocol::{Completion, Effect, JobError, Output, Task};
use serde_json::{Value, json};

use crate::driver::{drive, no_effect};

pub fn config() -> OperatorConfig {
    let [management, drift, namespace] = ["full", "correct", "aileron"].map(str::to_owned);
    OperatorConfig { management, drift, namespace, interval_ms: 1000, ..OperatorConfig::default() }
}

/// With no policies and lint's own levels.
pub fn validation_in(namespace: &Value) -> ValidationConfig {
    let namespace = query::configure_namespace(&config(), Some(&namespace.to_string()), &[]).unwrap().document;
    ValidationConfig { rules: Vec::new(), namespace, policies: Default::default() }
}

/// In a namespace with no annotations.
pub fn validation() -> ValidationConfig {
    validation_in(&json!({"metadata": {"name": "n"}}))
}

pub fn observed() -> ObservedState {
    ObservedState { interval_ms: 30_000, adopt: true, has_token: true, ..ObservedState::default() }
}

pub fn reconcile(
    object: &WatchedObject,
    observed: &ObservedState,
    now_seconds: u64,
    perform: impl FnMut(Effect) -> Completion,
) -> Result<Plan, JobError> {
    let task = ReconcileTask { object: object.clone(), answers: Vec::new(), observed: observed.clone() };
    let Output::Plan(plan) = drive(start(Task::Reconcile(task)), now_seconds * 1000, perform).0? else { panic!() };
    Ok(plan)
}

pub fn admit(review: &str) -> Admission {
    let job = start(Task::Admit((review.into(), validation())));
    let Ok(Output::Admission(admission)) = drive(job, 0, no_effect).0 else { panic!() };
    admission
}
