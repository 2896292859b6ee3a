//! Runs the operator's jobs through the engine's entry point.

use aileron_commands::start;
use aileron_protocol::operator::{Admission, ObservedState, Plan, ReconcileTask, WatchedObject};
use aileron_protocol::{Completion, Effect, JobError, Output, Task};

use crate::driver::{drive, no_effect};
pub use crate::given::*;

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
