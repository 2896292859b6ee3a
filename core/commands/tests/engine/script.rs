//! Plays the API's side of one attempt, asserting each call.

use aileron_manifest::change::Side;
use aileron_protocol::api::{Reply, Request};
use aileron_reconcile::reconcile::{Goal, Outcome, Step, Task, Verdict, decide};
use serde_json::Value;

use crate::{resource, yaml};

pub const NOT_FOUND: &str = "{status: 404, message: not found}";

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
    let (mut replies, mut bodies) = (Vec::new(), Vec::new());
    for (call, status, body) in calls {
        let request = match decide(task, &replies) {
            Step::Send(request) => request,
            Step::Done(outcome) => panic!("ended before {call}: {outcome:?}"),
        };
        assert_eq!(describe_request(&request), *call);
        let sent = request.body.unwrap_or_default();
        replies.push(if *body == ECHO { reply(*status, &sent.to_string()) } else { reply(*status, body) });
        bodies.push(sent);
    }
    match decide(task, &replies) {
        Step::Done(outcome) => Played { outcome: *outcome, bodies },
        Step::Send(request) => panic!("one call too many: {request:?}"),
    }
}

pub fn describe_request(request: &Request) -> String {
    format!("{} {}", format!("{:?}", request.method).to_uppercase(), request.path)
}

pub fn reply(status: u16, body: &str) -> Reply {
    match (status, body) {
        (0, reason) => Reply::Unanswered(reason.to_owned()),
        (_, "") => Reply::Answered { status, body: Vec::new() },
        _ => Reply::Answered { status, body: yaml(body).to_string().into() },
    }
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
