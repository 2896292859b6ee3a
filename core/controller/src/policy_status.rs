//! The status of a Guardrail or Plugin.

use aileron_protocol::operator::PolicyStatusTask;
use aileron_protocol::policy::{self, Capabilities};
use aileron_protocol::{Host, HostError};
use serde_json::{Value, json};

use crate::meta::ObjectMeta;
use crate::parse;
use crate::status::{Report, State, conditions, stalled, timestamp, waiting};

const MOST_NAMED: usize = 20;

/// The status that the object should have, unless it has it.
pub fn policy_status(host: &Host, task: PolicyStatusTask) -> Result<Option<String>, HostError> {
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
