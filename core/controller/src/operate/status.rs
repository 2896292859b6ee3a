//! An object's status, derived from how its reconcile ended.

use std::time::{Duration, SystemTime};

use aileron_model::Object;
use serde_json::{Value, json};

use super::object::ManagedObject;
use super::record::Record;
use aileron_manifest::json::list;
use aileron_manifest::tags;
use aileron_reconcile::reconcile::Failure;

/// An event's note may have 1,024 bytes.
const LONGEST_MESSAGE: usize = 1000;
/// The keys of a status that are the operator's, and not the platform's.
const OWN_KEYS: [&str; 6] = ["observedGeneration", "phase", "conditions", "operator", "aileron", "bootstrapConfig"];

/// How a reconcile ended.
pub struct Report {
    pub state: State,
    pub reason: &'static str,
    pub message: String,
    /// The remote resource matches the object, though it may not be up.
    pub synced: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    Suspended,
    /// Nothing is known of the resource, and nobody need be told.
    Paused,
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
        Report { state, reason, message, synced: false }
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
        !self.is_settled() && !matches!(self.state, State::Waiting { .. } | State::Paused)
    }

    fn is_stalled(&self) -> bool {
        matches!(self.state, State::Contested | State::Blocked { stalled: true } | State::Failed { stalled: true })
    }
}

/// The Ready condition of a status, or null.
pub fn ready_condition(status: &Value) -> &Value {
    list(&status["conditions"]).iter().find(|it| it["type"] == "Ready").unwrap_or(&Value::Null)
}

/// A crashing workload's message changes with every restart, which is no news.
pub(super) fn already_says(status: &Value, report: &Report) -> bool {
    let ready = ready_condition(status);
    ready["reason"] == report.reason && (report.synced || ready["message"] == report.message)
}

/// The whole status. Without a fresh `platform` status, the last one stays.
pub(super) fn status(
    managed: &ManagedObject,
    report: &Report,
    record: &Record,
    platform: Option<Object>,
    now: u64,
) -> Value {
    let last = managed.status();
    let mut platform = platform.or_else(|| last.as_object().cloned()).unwrap_or_default();
    platform.retain(|key, _| !OWN_KEYS.contains(&key.as_str()));
    let now = timestamp(now);

    let mut status = Value::from(platform);
    status["observedGeneration"] = managed.generation().into();
    status["phase"] = report.phase().into();
    let mut conditions = conditions(last, report, managed.generation(), &now);
    if let Some(fields) = &record.drift {
        let drifted = Report::new(State::Ready, "Drifted", format!("the resource differs in {fields}"));
        conditions.push(condition(last, &drifted, managed.generation(), &now, ("Drifted", true)));
    }
    status["conditions"] = conditions.into();
    status["operator"] = upstream_fields(&last["operator"], report, managed.upstream_generation(), &now);
    status["aileron"] = json!(record);
    status
}

/// As kstatus reads them: Reconciling or Stalled is there only while true, and never both.
pub fn conditions(last: &Value, report: &Report, generation: u64, now: &str) -> Vec<Value> {
    let other = (!report.is_settled()).then(|| (if report.is_stalled() { "Stalled" } else { "Reconciling" }, true));
    [("Ready", report.is_settled())]
        .into_iter()
        .chain(other)
        .map(|it| condition(last, report, generation, now, it))
        .collect()
}

fn condition(last: &Value, report: &Report, generation: u64, now: &str, (name, is_true): (&str, bool)) -> Value {
    let value = if is_true { "True" } else { "False" };
    let same = list(&last["conditions"]).iter().find(|it| it["type"] == name && it["status"] == value);
    json!({
        "type": name,
        "status": value,
        "reason": report.reason,
        "message": report.message,
        "observedGeneration": generation,
        "lastTransitionTime": same.and_then(|it| it["lastTransitionTime"].as_str()).unwrap_or(now),
    })
}

fn upstream_fields(last: &Value, report: &Report, generation: u64, now: &str) -> Value {
    let mut fields = json!({"downstreamOnly": false, "lastProcessedGeneration": generation});
    let last_synced = if report.synced { Some(generation) } else { last["lastSyncedGeneration"].as_u64() };
    if let Some(generation) = last_synced {
        fields["lastSyncedGeneration"] = generation.into();
    }
    if report.is_trouble() && !report.synced {
        fields["validationError"] = report.message.as_str().into();
    } else if !report.is_settled() {
        fields["healthStatusMessage"] = report.message.as_str().into();
    }
    if matches!(report.state, State::Failed { .. }) {
        let earlier = last["syncRetries"].as_u64().filter(|_| last["lastProcessedGeneration"] == generation);
        fields["syncRetries"] = earlier.map_or(0, |retries| retries.saturating_add(1)).into();
        fields["lastSyncTime"] = now.into();
    }
    fields
}

pub fn timestamp(seconds: u64) -> String {
    const YEAR_9999: u64 = 253_402_300_799;
    humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.min(YEAR_9999))).to_string()
}
