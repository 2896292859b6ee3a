//! What lint and the policies make of one Kubernetes object, for the webhook and for reconciling alike.

use aileron_lint::{Finding, Level, Settings};
use aileron_manifest::modes::{Management, Modes};
use aileron_manifest::redact::Secrets;
use aileron_manifest::resource::{Resource, lint_alone};
use aileron_model::Object;
use aileron_policy::{Action, Cause, PolicyEvaluation};
use aileron_protocol::{Host, HostError, operator};
use serde::{Deserialize, Serialize};

use crate::parse;
use crate::status::{Report, State};
use crate::tenancy::NamespaceConfig;

/// The reasons with which a validation stalls an object.
pub(crate) const REFUSALS: [&str; 5] = ["Forbidden", "LintError", DENIED, "PolicyFailed", "PolicyUnavailable"];
pub(crate) const DENIED: &str = "Denied";
/// A status keeps this many findings of each policy.
const MOST_RECORDED: usize = 5;

/// What objects are held to.
#[derive(Debug, Default)]
pub(crate) struct ValidationConfig {
    /// Lint's rules.
    pub lint: Settings,
    /// The Guardrails and Plugins.
    pub policies: PolicyEvaluation,
    /// What holds in the object's namespace.
    pub namespace_config: NamespaceConfig,
}

#[derive(Debug, Default)]
pub(crate) struct Validation {
    /// The fields to send, if plugins changed them.
    pub transformed: Option<Object>,
    /// Lint's findings, one line each.
    pub lint: Vec<(Action, String)>,
    policy_violations: Vec<aileron_policy::Violation>,
    /// How it oversteps its namespace's grants.
    pub grant_violation: Option<String>,
}

/// A policy's finding, as a status keeps it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Violation {
    pub rule: String,
    pub action: Action,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exception: Option<u32>,
}

impl ValidationConfig {
    pub fn read(config: operator::ValidationConfig) -> Result<ValidationConfig, HostError> {
        let mut lint = Settings::default();
        lint.assign(&config.rules).map_err(|error| HostError(error.to_string()))?;
        let namespace_config = parse(&config.namespace, "a namespace's config")?;
        Ok(ValidationConfig { lint, policies: PolicyEvaluation::new(config.policies)?, namespace_config })
    }
}

/// Lint knows of the object's own annotation, but not of its namespace's.
fn lint_unless_observed(resource: &Resource, config: &ValidationConfig) -> Vec<Finding> {
    let modes = Modes::of(&resource.fields).unwrap_or_default().over(&config.namespace_config.modes);
    if modes.management() == Management::Observe { Vec::new() } else { lint_alone(resource, &config.lint) }
}

impl Validation {
    /// The policies' answers go to this slot.
    pub async fn of(
        host: &Host,
        resource: &Resource,
        config: &mut ValidationConfig,
        slot: usize,
    ) -> Result<Self, HostError> {
        let mut evaluated = config.policies.settle(host, |policies| policies.evaluate(slot, resource)).await?;
        let mut validation = if evaluated.is_unfinished {
            Validation::default()
        } else if evaluated.stages.is_empty() {
            Validation::without_policy(resource, config)
        } else {
            let mut sent = resource.clone();
            let trail = evaluated.apply_to(&mut sent);
            let mut findings = lint_unless_observed(&sent, config);
            if let Some(trail) = trail {
                trail.explain(&mut findings, sent.id.kind.schema());
            }
            let (grant_violation, lint) = (config.namespace_config.permit(&sent).err(), lines(findings, &sent));
            Validation { transformed: Some(sent.fields), lint, policy_violations: Vec::new(), grant_violation }
        };
        validation.policy_violations = evaluated.violations;
        Ok(validation)
    }

    pub fn without_policy(resource: &Resource, config: &ValidationConfig) -> Validation {
        let (lint, grant_violation) =
            (lines(lint_unless_observed(resource, config), resource), config.namespace_config.permit(resource).err());
        Validation { lint, grant_violation, ..Validation::default() }
    }

    /// Every finding with this effect, one line each.
    pub fn lines(&self, action: Action) -> Vec<String> {
        let of_grant = self.grant_violation.iter().filter(|_| action == Action::Deny).cloned();
        let of_policy = self.policy_violations.iter().filter(|violation| violation.action == action);
        let of_lint = self.lint.iter().filter(|(level, _)| *level == action).map(|(_, line)| line.clone());
        of_grant.chain(of_policy.map(aileron_policy::Violation::line)).chain(of_lint).collect()
    }

    fn worst_cause(&self) -> Option<Cause> {
        self.policy_violations
            .iter()
            .filter(|violation| violation.action == Action::Deny)
            .map(|violation| violation.cause)
            .max()
    }

    pub fn is_waiting(&self) -> bool {
        self.worst_cause() == Some(Cause::Loading)
    }

    /// Why nothing may be written, if that is so.
    pub fn refusal(&self) -> Option<Report> {
        let errors = Some(self.lines(Action::Deny)).filter(|errors| !errors.is_empty())?;
        let ([forbidden, lint, denied, failed, unavailable], blocked) = (REFUSALS, State::Blocked { stalled: true });
        let (state, reason) = match self.worst_cause() {
            _ if self.grant_violation.is_some() => (blocked, forbidden),
            None => (blocked, lint),
            Some(Cause::Verdict) => (blocked, denied),
            // A busy machine can make a sound plugin miss its time limit.
            Some(Cause::Failure) => (State::Failed { stalled: true }, failed),
            Some(Cause::Broken | Cause::Loading) => (blocked, unavailable),
        };
        Some(Report::new(state, reason, errors.join("\n")))
    }

    /// If nothing but policies' verdicts refuses it, the rule and field of each. A message may quote a value that changes.
    pub fn denials(&self) -> Option<Vec<String>> {
        let is_sound = self.grant_violation.is_none() && self.lint.iter().all(|(action, _)| *action != Action::Deny);
        let denying = self.policy_violations.iter().filter(|violation| violation.action == Action::Deny);
        (is_sound && self.worst_cause() == Some(Cause::Verdict))
            .then(|| denying.map(|found| format!("{} {}", found.rule, found.path)).collect())
    }

    pub fn violations(&self) -> Vec<Violation> {
        let of_each =
            self.policy_violations.chunk_by(|a, b| a.rule == b.rule).flat_map(|same| same.iter().take(MOST_RECORDED));
        of_each
            .map(|found| Violation {
                rule: found.rule.clone(),
                action: found.action,
                message: found.line(),
                exception: found.exception,
            })
            .collect()
    }
}

fn lines(findings: Vec<Finding>, resource: &Resource) -> Vec<(Action, String)> {
    let secrets = std::cell::LazyCell::new(|| Secrets::of([resource]));
    let line = |Finding { rule, level, message, help, path, .. }| {
        let place = if path.0.is_empty() { String::new() } else { format!("{path}: ") };
        let text = secrets.mask(&format!("{place}{message}; {help}"));
        // Kubernetes drops a warning that holds a control character.
        let line = format!("{text} [{}]", rule.name).replace(char::is_control, " ");
        (if level == Level::Error { Action::Deny } else { Action::Warn }, line)
    };
    findings.into_iter().map(line).collect()
}
