//! The status of a Guardrail or Plugin.

use aileron_manifest::json::{list, text};
use aileron_protocol::operator::{PolicyStatusTask, StatusUpdate};
use aileron_protocol::policy::{self, Capabilities};
use aileron_protocol::{Host, HostError};
use serde_json::{Value, json};

use crate::meta::ObjectMeta;
use crate::parse;
use crate::status::{Report, State, conditions, event, stalled, timestamp, waiting};

const MOST_NAMED: usize = 20;

/// The status that the object should have, unless it has it.
pub fn policy_status(host: &Host, task: PolicyStatusTask) -> Result<Option<StatusUpdate>, HostError> {
    let PolicyStatusTask { object, state, problems, mut violators } = task;
    let object: Value = parse(&object, "a policy")?;
    let (last, generation) = (&object["status"], ObjectMeta::of(&object).generation.unwrap_or(1));
    let report = match &state {
        // It was in force before a restart, and objects wait for it in the meantime.
        policy::State::Loading if last["observedGeneration"] == generation => return Ok(None),
        policy::State::Loading => waiting("Loading", "it is being loaded"),
        policy::State::Broken(why) => stalled("LoadFailed", why),
        // It may predate this release. Dropping it would let everything through, and failing it would stop everything.
        policy::State::Ready(_) if !problems.is_empty() => {
            stalled("UnknownField", format!("it is in force, but {}", problems.join("; ")))
        }
        policy::State::Ready(_) => Report::new(State::Ready, "Loaded", "it is in force"),
    };
    violators.sort();
    violators.dedup();
    let (excepted, violators): (Vec<_>, Vec<_>) = violators.into_iter().partition(|(_, by)| by.is_some());
    let mut status = json!({
        "observedGeneration": generation,
        "phase": report.phase(),
        "conditions": conditions(last, &report, generation, &timestamp(host.now() / 1000)),
        "violations": violators.len(),
        "violatingObjects": Vec::from_iter(violators.iter().take(MOST_NAMED).map(|(name, _)| name)),
    });
    let mut events = Vec::from_iter(report.news(last));
    let mut exceptions = Vec::new();
    for (written, index) in list(&object["spec"]["exceptions"]).iter().zip(0..) {
        let (reason, expires) = (text(&written["reason"]), text(&written["expires"]));
        let is_expired = aileron_policy::expiry(expires).is_none_or(|time| time <= host.now());
        let was_in_force =
            |old: &Value| old["reason"] == reason && old["expires"] == expires && old["expired"] == false;
        if is_expired && list(&last["exceptions"]).iter().any(was_in_force) {
            events.push(event(true, "ExceptionExpired", format!("an exception expired at {expires}: {reason}")));
        }
        let objects = excepted.iter().filter(|(_, by)| *by == Some(index)).count();
        exceptions.push(json!({"reason": reason, "expires": expires, "expired": is_expired, "objects": objects}));
    }
    if !exceptions.is_empty() {
        (status["excepted"], status["exceptions"]) = (excepted.len().into(), exceptions.into());
    }
    if let policy::State::Ready(Capabilities { code, .. }) = state
        && !code.is_empty()
    {
        status["digest"] = code.as_str().into();
    }
    Ok((status != *last).then(|| StatusUpdate { status: status.to_string(), events }))
}
