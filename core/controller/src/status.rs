//! An object's status, derived from how its reconcile ended.

use std::time::{Duration, SystemTime};

use aileron_manifest::json::list;
use aileron_manifest::tags;
use aileron_protocol::operator::Event;
use aileron_reconcile::reconcile::Failure;
use serde_json::{Value, json};

/// An event's note may have 1,024 bytes.
const LONGEST_MESSAGE: usize = 1000;

/// The reason of an object whose resource cannot be looked at.
pub(crate) const UNCHECKED: &str = "Unchecked";
/// The reason of one that lacks a ConfigMap, a Secret or its Blueprint.
pub(crate) const WAITING_FOR_INPUT: &str = "WaitingForInput";

/// How a reconcile ended.
pub(crate) struct Report {
    pub state: State,
    pub reason: &'static str,
    pub message: String,
    /// The remote resource matches the object, though it may not be up.
    pub synced: bool,
    /// Though it is not settled, there is nothing to do until a list shows its resource.
    pub is_watched: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Ready,
    Suspended,
    /// Nothing is known of the resource, and nobody need be told.
    Paused,
    /// It was ready, but the API cannot be asked whether it still is.
    Unknown,
    /// On its way. Without a time, it is looked at again after longer and longer pauses.
    Waiting {
        after_ms: Option<u32>,
    },
    /// The same, but someone may have to clear the way.
    Obstructed,
    /// A workload that crashes. It is not stalled, since many do until their database is up.
    Unhealthy,
    /// Only a change in the cluster helps, so there is no retry.
    Blocked {
        stalled: bool,
    },
    /// It is someone else's, until they let go.
    Contested,
    /// A request failed, and is retried with backoff.
    Failed {
        stalled: bool,
    },
}

impl Report {
    pub fn new(state: State, reason: &'static str, message: impl Into<String>) -> Report {
        let mut message = message.into();
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
        Report { state, reason, message, synced: false, is_watched: false }
    }

    pub fn of_failure(failure: &Failure) -> Report {
        let (state, reason) = match failure {
            Failure::OtherOwner(_) | Failure::Unowned => {
                let message = format!("{failure}; the annotation `{}: \"true\"` takes it over", tags::TAKE_OVER);
                return Report::new(State::Contested, "Conflict", message);
            }
            Failure::WouldUnset(_) => {
                let message = format!(
                    "{failure}, which cpln-operator's CRDs may have dropped. Apply the manifest again, or add the \
                     annotation `{}: \"true\"` to let it",
                    tags::TAKE_OVER
                );
                return Report::new(State::Contested, "WouldUnset", message);
            }
            Failure::Redrawn(_) => {
                let message = format!(
                    "{failure}; give the live value in the chart's values or, to replace it, change the annotation `{}`",
                    tags::REGENERATE
                );
                return Report::new(State::Contested, "Redrawn", message);
            }
            Failure::NotRemoved(_) => (State::Failed { stalled: true }, "NotConverging"),
            Failure::NoGvc(_) => (State::Waiting { after_ms: None }, "WaitingForGvc"),
            Failure::OutputLost(_) => (State::Blocked { stalled: true }, "OutputLost"),
            Failure::Immutable(_) => (State::Failed { stalled: true }, "Immutable"),
            Failure::Refused { status: 401 | 403, .. } => (State::Failed { stalled: true }, "Unauthorized"),
            Failure::Refused { status: 429, message } if message.to_lowercase().contains("quota") => {
                (State::Failed { stalled: true }, "Rejected")
            }
            Failure::Refused { status: 408 | 429 | 500.., .. }
            | Failure::Unreachable(_)
            | Failure::Garbled
            | Failure::NoOrg(_)
            | Failure::Vanished
            | Failure::Contended(_) => (State::Failed { stalled: false }, "ApiError"),
            _ => (State::Failed { stalled: true }, "Rejected"),
        };
        Report::new(state, reason, failure.to_string())
    }

    pub fn token_missing(org: &str, way_out: &str) -> Report {
        let message = format!(
            "there is no token: the Secret controlplane/{org} needs the key `token` and the label \
             `app.kubernetes.io/managed-by: cpln-operator`{way_out}"
        );
        Report::new(State::Blocked { stalled: false }, "TokenMissing", message)
    }

    pub fn paused() -> Report {
        Report::new(State::Paused, "Paused", "its management mode is `paused`")
    }

    pub fn unchecked(message: String) -> Report {
        Report { is_watched: true, ..Report::new(State::Unknown, UNCHECKED, message) }
    }

    /// The event for an object of Aileron's own kinds, unless its last status says as much.
    pub fn news(&self, last: &Value) -> Option<Event> {
        let is_warning = self.is_trouble() || self.reason == WAITING_FOR_INPUT;
        let ready = ready_condition(last);
        // A crashing workload's message changes with every restart.
        let is_reworded = is_warning && self.state != State::Unhealthy && ready["message"] != self.message;
        let is_news = (ready["reason"] != self.reason || is_reworded) && self.reason != "Progressing";
        is_news.then(|| event(is_warning, self.reason, self.message.clone()))
    }

    pub fn phase(&self) -> &'static str {
        match self.state {
            State::Ready => "Ready",
            State::Suspended | State::Paused => "Suspended",
            _ if self.is_stalled() || self.state == State::Unhealthy => "Unhealthy",
            _ => "Pending",
        }
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.state, State::Ready | State::Suspended)
    }

    /// Whether someone should be told.
    pub fn is_trouble(&self) -> bool {
        !self.is_settled() && !matches!(self.state, State::Waiting { .. } | State::Paused | State::Unknown)
    }

    fn is_stalled(&self) -> bool {
        matches!(self.state, State::Contested | State::Blocked { stalled: true } | State::Failed { stalled: true })
    }
}

pub(crate) fn event(warning: bool, reason: &str, message: String) -> Event {
    let is_drift = ["DriftCorrected", "Recreated", "Drifted", "DriftPulled"].contains(&reason);
    Event { warning, reason: reason.to_owned(), message, is_drift }
}

/// The Ready condition of a status, or null.
pub(crate) fn ready_condition(status: &Value) -> &Value {
    list(&status["conditions"]).iter().find(|condition| condition["type"] == "Ready").unwrap_or(&Value::Null)
}

/// As kstatus reads them: Reconciling or Stalled is there only while true, and never both.
pub(crate) fn conditions(last: &Value, report: &Report, generation: u64, now: &str) -> Vec<Value> {
    let mut conditions = vec![condition(last, report, generation, now, ("Ready", report.is_settled()))];
    if !report.is_settled() {
        let name = if report.is_stalled() { "Stalled" } else { "Reconciling" };
        conditions.push(condition(last, report, generation, now, (name, true)));
    }
    conditions
}

pub(crate) fn condition(
    last: &Value,
    report: &Report,
    generation: u64,
    now: &str,
    (name, holds): (&str, bool),
) -> Value {
    let value = match (holds, report.state) {
        (true, _) => "True",
        (false, State::Unknown) => "Unknown",
        (false, _) => "False",
    };
    let same = list(&last["conditions"]).iter().find(|old| old["type"] == name && old["status"] == value);
    json!({
        "type": name,
        "status": value,
        "reason": report.reason,
        "message": report.message,
        "observedGeneration": generation,
        "lastTransitionTime": same.and_then(|old| old["lastTransitionTime"].as_str()).unwrap_or(now),
    })
}

pub(crate) fn timestamp(seconds: u64) -> String {
    const YEAR_9999: u64 = 253_402_300_799;
    humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.min(YEAR_9999))).to_string()
}

/// A crashing workload's message changes with every restart, which is no news.
pub(crate) fn already_says(status: &Value, report: &Report) -> bool {
    let ready = ready_condition(status);
    ready["reason"] == report.reason && (report.synced || ready["message"] == report.message)
}

pub(crate) fn stalled(reason: &'static str, message: impl std::fmt::Display) -> Report {
    Report::new(State::Blocked { stalled: true }, reason, message.to_string())
}

pub(crate) fn waiting(reason: &'static str, message: impl Into<String>) -> Report {
    Report::new(State::Waiting { after_ms: None }, reason, message)
}

pub(crate) fn invalid(cause: impl std::fmt::Display) -> Report {
    stalled("Invalid", cause)
}
