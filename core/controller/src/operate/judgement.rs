//! What lint and the policies make of one Kubernetes object, for the webhook and for reconciling alike.

use aileron_lint::{Finding, Level, Settings, Subject, check_alone};
use aileron_model::Object;
use serde::{Deserialize, Serialize};

use super::status::{Report, State};
use crate::platform::Precinct;
use aileron_manifest::modes::{Management, Modes};
use aileron_manifest::redact::Secrets;
use aileron_manifest::resource::Resource;
use aileron_policy::{Action, Cause, Objection, PolicyEvaluation};
use aileron_protocol::policy::Call;

/// The reasons with which a judgement stalls an object.
pub(super) const REFUSALS: [&str; 5] = ["Forbidden", "LintError", "Denied", "PolicyFailed", "PolicyUnavailable"];
/// A status keeps this many findings of each policy.
const MOST_RECORDED: usize = 5;

/// What objects are held to.
#[derive(Debug, Default)]
pub struct Standards {
    /// Lint's rules.
    pub lint: Settings,
    /// The Guardrails and Plugins.
    pub screening: PolicyEvaluation,
    /// What holds in the object's namespace.
    pub precinct: Precinct,
}

#[derive(Debug, Default)]
pub(super) struct Judgement {
    /// The fields to send, if plugins changed them.
    pub transformed: Option<Object>,
    /// Lint's findings, one line each.
    pub lint: Vec<(Action, String)>,
    objections: Vec<Objection>,
    /// How it oversteps its namespace's grants.
    trespass: Option<String>,
}

/// A policy's finding, as a status keeps it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Violation {
    pub rule: String,
    pub action: Action,
    pub message: String,
}

/// Lint knows of the object's own annotation, but not of its namespace's.
fn lint_unless_observed(resource: &Resource, standards: &Standards) -> Vec<Finding> {
    let modes = Modes::of(&resource.fields).unwrap_or_default().over(&standards.precinct.modes);
    if modes.management() == Management::Observe { Vec::new() } else { lint_alone(resource, &standards.lint) }
}

impl Judgement {
    /// The error is the calls whose answers must be added to this slot first.
    pub fn of(resource: &Resource, standards: &Standards, slot: usize) -> Result<Judgement, Vec<Call>> {
        let mut screened = standards.screening.screen(slot, resource)?;
        let mut judgement = match screened.stages.is_empty() {
            _ if screened.is_unfinished => Judgement::default(),
            true => Judgement::without_policy(resource, standards),
            false => {
                let mut sent = resource.clone();
                let trail = screened.apply_to(&mut sent);
                let mut findings = lint_unless_observed(&sent, standards);
                trail.iter().for_each(|trail| trail.explain(&mut findings, sent.id.kind.schema()));
                let trespass = standards.precinct.permit(&sent).err();
                let lint = lines(findings, &sent);
                Judgement { transformed: Some(sent.fields), lint, objections: Vec::new(), trespass }
            }
        };
        judgement.objections = screened.objections;
        Ok(judgement)
    }

    pub fn without_policy(resource: &Resource, standards: &Standards) -> Judgement {
        let (lint, trespass) =
            (lines(lint_unless_observed(resource, standards), resource), standards.precinct.permit(resource).err());
        Judgement { lint, trespass, ..Judgement::default() }
    }

    /// For an object that cannot be read, whose place is only a guess.
    pub fn without_trespass(self) -> Judgement {
        Judgement { trespass: None, ..self }
    }

    /// Every finding with this effect, one line each.
    pub fn lines(&self, action: Action) -> Vec<String> {
        let of_policy = self.objections.iter().filter(|it| it.action == action).map(Objection::line);
        let trespass = self.trespass.iter().filter(|_| action == Action::Deny).cloned();
        trespass.chain(of_policy).chain(self.lint.iter().filter(|it| it.0 == action).map(|it| it.1.clone())).collect()
    }

    fn worst_cause(&self) -> Option<Cause> {
        self.objections.iter().filter(|it| it.action == Action::Deny).map(|it| it.cause).max()
    }

    pub fn is_waiting(&self) -> bool {
        self.worst_cause() == Some(Cause::Loading)
    }

    /// Why nothing may be written, if that is so.
    pub fn refusal(&self) -> Option<Report> {
        let errors = Some(self.lines(Action::Deny)).filter(|errors| !errors.is_empty())?;
        let ([forbidden, lint, denied, failed, unavailable], blocked) = (REFUSALS, State::Blocked { stalled: true });
        let (state, reason) = match self.worst_cause() {
            _ if self.trespass.is_some() => (blocked, forbidden),
            None => (blocked, lint),
            Some(Cause::Verdict) => (blocked, denied),
            // A busy machine can make a sound plugin miss its time limit.
            Some(Cause::Failure) => (State::Failed { stalled: true }, failed),
            Some(Cause::Broken | Cause::Loading) => (blocked, unavailable),
        };
        Some(Report::new(state, reason, errors.join("\n")))
    }

    pub fn violations(&self) -> Vec<Violation> {
        let of_each = self.objections.chunk_by(|a, b| a.rule == b.rule).flat_map(|it| it.iter().take(MOST_RECORDED));
        of_each.map(|it| Violation { rule: it.rule.clone(), action: it.action, message: it.line() }).collect()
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
