//! `aileron test`: resources through the policies, against what their author expects.

mod suite;

use aileron_lint::{Level, Settings};
use aileron_model::Object;

use crate::evaluate::Stage;
use crate::{Action, PolicyEvaluation};
use aileron_manifest::change::{Change, Side};
use aileron_manifest::diff::diff;
use aileron_manifest::resource::Resource;
use aileron_manifest::resource::lint_alone;
use aileron_manifest::wording::first_few;
use aileron_protocol::policy::Call;
use aileron_protocol::report::CaseOutcome;
pub use suite::Suite;
use suite::{Case, Expected};

pub(super) const KIND: &str = "Test";

/// A finding, as cases name them.
struct Found {
    rule: String,
    action: Action,
    path: String,
    message: String,
}

impl Suite {
    /// The error is the calls whose answers are needed first.
    pub fn run(&self, screening: &PolicyEvaluation) -> Result<Vec<CaseOutcome>, Vec<Call>> {
        // One for the input, one for its output, and one for each transform's own output.
        let slots = screening.policies.len() + 2;
        let (mut outcomes, mut calls) = (Vec::new(), Vec::new());
        for (index, case) in self.cases.iter().enumerate() {
            match case.run(screening, index * slots) {
                Ok(failures) => {
                    outcomes.push(CaseOutcome { name: case.name.clone(), origin: case.origin.clone(), failures })
                }
                Err(mut needed) => calls.append(&mut needed),
            }
        }
        if calls.is_empty() { Ok(outcomes) } else { Err(calls) }
    }
}

impl Case {
    fn run(&self, screening: &PolicyEvaluation, first_slot: usize) -> Result<Vec<String>, Vec<Call>> {
        let mut context = screening.context(&self.input);
        context.namespace = context.namespace.or_else(|| self.namespace.clone());
        let all = screening.in_order(&self.input, &context);
        let with = |fields: &Object| Resource { fields: fields.clone(), ..self.input.clone() };
        let screen = |through: &[usize], slot, fields: &Object| {
            screening.evaluate_through(through, first_slot + slot, &with(fields), context.clone())
        };
        let first = screen(&all, 0, &self.input.fields)?;
        let output = first.stages.last().map_or(&self.input.fields, |stage| &stage.fields);

        let violations = first.violations.iter().map(|it| Found {
            rule: it.rule.clone(),
            action: it.action,
            path: it.path.to_string(),
            message: it.message.clone(),
        });
        let mut failures = self.compare_findings(violations.chain(self.new_lint_errors(&with(output))).collect());
        failures.extend(self.compare_output(output));

        let mut unsteady = Vec::new();
        let mut note = |who: &str, before: &Object, again: super::Evaluated| {
            let changes = again.stages.last().map(|stage| diff(before, &stage.fields, &self.input.id));
            let paths: Vec<_> = changes.into_iter().flatten().map(|change| change.path).collect();
            let complaint = match again.violations.last().filter(|_| again.is_unfinished) {
                Some(violation) => Some(violation.message.clone()),
                None => (!paths.is_empty()).then(|| format!("{} changed again", first_few(&paths))),
            };
            unsteady.extend(complaint.map(|it| format!("{who} is not idempotent: on its own output, {it}")));
        };
        for (number, Stage { policy, plugin, fields }) in first.stages.iter().enumerate() {
            note(&format!("plugin {plugin}"), fields, screen(&[*policy], 2 + number, fields)?);
        }
        if !first.stages.is_empty() && !first.is_unfinished {
            note("the chain of plugins", output, screen(&all, 1, output)?);
        }
        // A plugin that is unsteady by itself is so in the chain too.
        unsteady.truncate(unsteady.iter().filter(|it| it.starts_with("plugin")).count().max(1));
        failures.append(&mut unsteady);
        Ok(failures)
    }

    /// An input may be as small as its case needs, so only what the transforms broke counts.
    fn new_lint_errors(&self, output: &Resource) -> Vec<Found> {
        let settings = Settings::default();
        let errors = |it| lint_alone(it, &settings).into_iter().filter(|finding| finding.level == Level::Error);
        let before: Vec<_> = errors(&self.input).map(|it| (it.rule.name, it.path)).collect();
        let new = errors(output).filter(|it| !before.contains(&(it.rule.name, it.path.clone())));
        let found = |it: aileron_lint::Finding| Found {
            rule: it.rule.name.to_owned(),
            action: Action::Deny,
            path: it.path.to_string(),
            message: it.message,
        };
        new.map(found).collect()
    }

    fn compare_findings(&self, mut found: Vec<Found>) -> Vec<String> {
        // The most exact go first, so that a vague one does not take what they need.
        let mut expected: Vec<&Expected> = self.findings.iter().collect();
        expected.sort_by_key(|it| {
            std::cmp::Reverse((it.path.is_some(), it.message.as_ref().map(String::len), it.action.is_some()))
        });
        let mut failures = Vec::new();
        for wanted in expected {
            match found.iter().position(|it| wanted.is_met_by(it)) {
                Some(index) => drop(found.remove(index)),
                None => failures.push(format!("missing finding: {wanted}")),
            }
        }
        let unexpected = |Found { rule, action, path, message }| {
            let as_expected = Expected {
                rule,
                action: Some(action),
                path: Some(path).filter(|it| !it.is_empty()),
                message: Some(message),
            };
            format!("unexpected finding: {as_expected}")
        };
        failures.extend(found.into_iter().map(unexpected));
        failures
    }

    fn compare_output(&self, output: &Object) -> Vec<String> {
        let spell = |side: &Side| match side {
            Side::Absent => "nothing".to_owned(),
            Side::Hidden => "a secret value".to_owned(),
            Side::Value(value) => value.to_string(),
        };
        let describe = |Change { path, before, after, .. }| match (&before, &after) {
            (Side::Hidden, Side::Hidden) => format!("{path}: the secret values differ"),
            _ => format!("{path}: expected {}, got {}", spell(&before), spell(&after)),
        };
        let changes = self.output.iter().flat_map(|expected| diff(expected, output, &self.input.id));
        changes.map(describe).collect()
    }
}

impl Expected {
    fn is_met_by(&self, found: &Found) -> bool {
        self.rule == found.rule
            && self.action.is_none_or(|action| action == found.action)
            && self.path.as_ref().is_none_or(|path| *path == found.path)
            && self.message.as_ref().is_none_or(|part| found.message.contains(part))
    }
}
