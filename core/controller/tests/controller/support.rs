//! Runs the operator's jobs.

use aileron_protocol::operator::{Admission, ObservedState, Plan, ReconcileTask, WatchedObject};
use aileron_protocol::{Completion, Effect, Host, HostError, Job};
use serde_json::Value;

pub use crate::driver::{NOT_FOUND, answered, body_of, describe_request, no_effect, reply};
pub use crate::given::*;

pub fn drive<T>(work: impl AsyncFnOnce(&Host) -> T, now: u64, perform: impl FnMut(Effect) -> Completion) -> T {
    crate::driver::drive(Job::new(work), now, perform).0
}

pub fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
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
