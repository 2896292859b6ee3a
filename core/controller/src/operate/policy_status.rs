//! The status of a Guardrail or Plugin.

use serde_json::{Value, json};

use super::status::{Report, State, conditions, timestamp};
use aileron_policy as policy;

const MOST_NAMED: usize = 20;

/// The status that `object` should have, unless it has it. `violators` are the objects that it has findings on.
pub fn policy_status(object: &Value, state: &policy::State, mut violators: Vec<String>, now: u64) -> Option<Value> {
    let (last, generation) = (&object["status"], object["metadata"]["generation"].as_u64().unwrap_or(1));
    let report = match state {
        // It was in force before a restart, and objects wait for it in the meantime.
        policy::State::Loading if last["observedGeneration"] == generation => return None,
        policy::State::Loading => Report::new(State::Waiting { after_ms: None }, "Loading", "it is being loaded"),
        policy::State::Broken(why) => Report::new(State::Blocked { stalled: true }, "LoadFailed", why),
        policy::State::Ready { .. } => Report::new(State::Ready, "Loaded", "it is in force"),
    };
    violators.sort();
    let mut status = json!({
        "observedGeneration": generation,
        "conditions": conditions(last, &report, generation, &timestamp(now)),
        "violations": violators.len(),
        "violatingObjects": violators[..violators.len().min(MOST_NAMED)],
    });
    if let policy::State::Ready { code, .. } = state
        && !code.is_empty()
    {
        status["digest"] = code.as_str().into();
    }
    (status != *last).then_some(status)
}
