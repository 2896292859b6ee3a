//! Has the host call the policies, round after round, until every resource has all its answers.

use std::cell::LazyCell;

use aileron_manifest::redact::Secrets;
use aileron_manifest::resource::Resource;
use aileron_protocol::policy::{Call, Hook, LoadedPolicy, PolicySet};
use aileron_protocol::{Host, HostError};

use crate::{Evaluated, Policy, PolicyEvaluation};

impl PolicyEvaluation {
    /// With no answers yet.
    pub fn new(PolicySet { policies, imposed, namespace, now }: PolicySet) -> Result<PolicyEvaluation, HostError> {
        let mut evaluation =
            PolicyEvaluation { imposed: imposed as usize, namespace, now, ..PolicyEvaluation::default() };
        for LoadedPolicy { outline, state } in policies {
            let outline = serde_json::from_str(&outline).map_err(|_| HostError("a policy is damaged".to_owned()))?;
            evaluation.policies.push(Policy { outline, state });
        }
        Ok(evaluation)
    }

    /// Makes the calls that `attempt` asks for, until it asks for none. The answers stay, for later questions on the
    /// same resources.
    pub async fn settle<T>(
        &mut self,
        host: &Host,
        mut attempt: impl FnMut(&PolicyEvaluation) -> Result<T, Vec<Call>>,
    ) -> Result<T, HostError> {
        loop {
            let calls = match attempt(self) {
                Ok(result) => return Ok(result),
                Err(calls) => calls,
            };
            let slots: Vec<usize> = calls.iter().map(|call| call.slot as usize).collect();
            for (slot, answers) in slots.into_iter().zip(host.call_policies(calls).await?) {
                if self.answers.len() <= slot {
                    self.answers.resize(slot + 1, Vec::new());
                }
                self.answers[slot].extend(answers);
            }
        }
    }

    /// What the policies make of each resource. `secrets` gives those of the whole input.
    pub async fn evaluate_all(
        &mut self,
        host: &Host,
        resources: &[&Resource],
        secrets: impl Fn() -> Secrets,
    ) -> Result<Vec<Evaluated>, HostError> {
        self.answers.clear();
        let mut results: Vec<Option<Evaluated>> = vec![None; resources.len()];
        let attempt = |evaluation: &PolicyEvaluation| {
            let mut calls = Vec::new();
            for (slot, result) in results.iter_mut().enumerate().filter(|(_, result)| result.is_none()) {
                match evaluation.evaluate(slot, resources[slot]) {
                    Ok(evaluated) => *result = Some(evaluated),
                    Err(needed) => calls.extend(needed),
                }
            }
            // What a plugin prints is dropped if it is shown a value that is secret elsewhere in the input.
            let secrets = LazyCell::new(|| {
                let mut secrets = secrets();
                for (resource, result) in resources.iter().zip(&results) {
                    if let Some(stage) = result.as_ref().and_then(|evaluated| evaluated.stages.last()) {
                        secrets.add(&resource.id, &stage.fields);
                    }
                }
                secrets
            });
            for call in calls.iter_mut().filter(|call| !call.is_secret && !matches!(call.hook, Hook::Guardrails(_))) {
                call.is_secret = secrets.recur_in(&call.manifest);
            }
            if calls.is_empty() { Ok(()) } else { Err(calls) }
        };
        self.settle(host, attempt).await?;
        Ok(results.into_iter().flatten().collect())
    }
}
