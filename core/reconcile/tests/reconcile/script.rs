//! Plays the API's side of one attempt, asserting each call.

use aileron_manifest::change::Side;
use aileron_protocol::api::{Reply, Request};
use aileron_protocol::{Completion, Effect, Job};
use aileron_reconcile::reconcile::{Api, Goal, Outcome, Task, Verdict, attempt};
use serde_json::Value;

pub use crate::driver::{NOT_FOUND, describe_request, reply};
use crate::driver::{answered, body_of, drive};
use crate::resource;

/// The reply of a server that stores just what it is sent.
pub const ECHO: &str = "echo";

pub fn task(goal: Goal, manifest: &str) -> Task {
    Task::new(resource(manifest), goal)
}

pub struct Played {
    pub outcome: Outcome,
    /// The body of each call, or null.
    pub bodies: Vec<Value>,
}

/// Each call is `METHOD path`, the status, and the reply's body as YAML. Status 0 is no reply.
pub fn play(task: &Task, calls: &[(&str, u16, &str)]) -> Played {
    let (mut calls, mut bodies) = (calls.iter(), Vec::new());
    let outcome = attempt_with(task, |request| {
        let Some((call, status, body)) = calls.next() else { panic!("one call too many: {request:?}") };
        assert_eq!(describe_request(request), *call);
        bodies.push(body_of(request));
        if *body == ECHO { answered(*status, body_of(request)) } else { reply(*status, body) }
    });
    assert_eq!(calls.next(), None, "it ended early: {outcome:?}");
    Played { outcome, bodies }
}

pub fn attempt_with(task: &Task, mut answer: impl FnMut(&Request) -> Reply) -> Outcome {
    let perform = |effect| {
        let Effect::Api(request) = effect else { panic!("it asks for {effect:?}") };
        Completion::Reply(answer(&request))
    };
    drive(Job::new(async |host| attempt(task, Api::new(host, 1)).await), 0, perform).0
}

impl Played {
    pub fn failure(&self) -> String {
        match &self.outcome.verdict {
            Verdict::Failed(failure) => failure.to_string(),
            other => panic!("did not fail: {other:?}"),
        }
    }

    pub fn changes(&self) -> Vec<String> {
        self.outcome.changes.iter().map(describe).collect()
    }
}

pub fn describe(change: &aileron_manifest::change::Change) -> String {
    let side = |side: &Side| match side {
        Side::Absent => "-".to_owned(),
        Side::Hidden => "***".to_owned(),
        Side::Value(value) => value.to_string(),
    };
    format!("{}: {} > {}", change.path, side(&change.before), side(&change.after))
}
