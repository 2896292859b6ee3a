//! The status of a Guardrail or Plugin.

use serde_json::{Value, json};

use super::status::{Report, State, conditions, timestamp};
use crate::parse;
use aileron_protocol::operator::PolicyStatusTask;
use aileron_protocol::policy::{self, Capabilities};
use aileron_protocol::{Host, HostError};

const MOST_NAMED: usize = 20;

/// The status that the object should have, unless it has it.
pub fn policy_status(host: &Host, task: PolicyStatusTask) -> Result<Option<String>, HostError> {
    let PolicyStatusTask { object, state, mut violators } = task;
    let object: Value = parse(&object, "a policy")?;
    let (last, generation) = (&object["status"], object["metadata"]["generation"].as_u64().unwrap_or(1));
    let report = match &state {
        // It was in force before a restart, and objects wait for it in the meantime.
        policy::State::Loading if last["observedGeneration"] == generation => return Ok(None),
        policy::State::Loading => Report::new(State::Waiting { after_ms: None }, "Loading", "it is being loaded"),
        policy::State::Broken(why) => Report::new(State::Blocked { stalled: true }, "LoadFailed", why),
        policy::State::Ready(_) => Report::new(State::Ready, "Loaded", "it is in force"),
    };
    violators.sort();
    let mut status = json!({
        "observedGeneration": generation,
        "conditions": conditions(last, &report, generation, &timestamp(host.now() / 1000)),
        "violations": violators.len(),
        "violatingObjects": violators[..violators.len().min(MOST_NAMED)],
    });
    if let policy::State::Ready(Capabilities { code, .. }) = state
        && !code.is_empty()
    {
        status["digest"] = code.as_str().into();
    }
    Ok((status != *last).then(|| status.to_string()))
}
