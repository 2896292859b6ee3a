//! `aileron test`: resources through the policies, against what their author expects.

mod suite;

use aileron_lint::{Level, Settings};
use aileron_manifest::change::{Change, Side};
use aileron_manifest::diff::diff;
use aileron_manifest::resource::{Resource, lint_alone};
use aileron_manifest::wording::first_few;
use aileron_model::Object;
use aileron_model::path::FieldPath;
use aileron_protocol::policy::Call;
use aileron_protocol::report::CaseOutcome;

use crate::{Action, Evaluated, PolicyEvaluation, Stage, Violation};
pub use suite::Suite;
use suite::{Case, Finding};

pub(super) const KIND: &str = "Test";

impl Suite {
    /// The error is the calls whose answers are needed first.
    pub fn run(&self, evaluation: &PolicyEvaluation) -> Result<Vec<CaseOutcome>, Vec<Call>> {
        // One for the input, one for its output, and one for each transform's own output.
        let slots = evaluation.policies.len() + 2;
        let (mut outcomes, mut calls) = (Vec::new(), Vec::new());
        for (index, case @ Case { name, origin, .. }) in self.cases.iter().enumerate() {
            match case.run(evaluation, index * slots) {
                Ok(failures) => outcomes.push(CaseOutcome { name: name.clone(), origin: origin.clone(), failures }),
                Err(mut needed) => calls.append(&mut needed),
            }
        }
        if calls.is_empty() { Ok(outcomes) } else { Err(calls) }
    }
}

impl Case {
    fn run(&self, evaluation: &PolicyEvaluation, first_slot: usize) -> Result<Vec<String>, Vec<Call>> {
        let mut context = evaluation.context(&self.input);
        context.namespace = context.namespace.or_else(|| self.namespace.clone());
        let all = evaluation.in_order(&self.input, &context);
        let with = |fields: &Object| Resource { fields: fields.clone(), ..self.input.clone() };
        let evaluate = |through: &[usize], slot, fields: &Object| {
            evaluation.evaluate_through(through, first_slot + slot, &with(fields), context.clone())
        };
        let first = evaluate(&all, 0, &self.input.fields)?;
        let output = first.stages.last().map_or(&self.input.fields, |stage| &stage.fields);

        let mut found = Vec::new();
        for Violation { rule, action, path, message, .. } in &first.violations {
            found.push(Finding::new(rule, *action, path, message));
        }
        found.extend(self.new_lint_errors(&with(output)));
        let mut failures = self.compare_findings(found);
        failures.extend(self.compare_output(output));

        let mut not_idempotent = Vec::new();
        for (number, Stage { policy, plugin, fields }) in first.stages.iter().enumerate() {
            if let Some(effect) = self.second_effect(fields, evaluate(&[*policy], 2 + number, fields)?) {
                not_idempotent.push(format!("plugin {plugin} is not idempotent: on its own output, {effect}"));
            }
        }
        if !first.stages.is_empty() && !first.is_unfinished {
            let effect = self.second_effect(output, evaluate(&all, 1, output)?);
            // A plugin that is not idempotent by itself makes the chain so too, which need not be said.
            if let Some(effect) = effect.filter(|_| not_idempotent.is_empty()) {
                failures.push(format!("the chain of plugins is not idempotent: on its own output, {effect}"));
            }
        }
        failures.append(&mut not_idempotent);
        Ok(failures)
    }

    /// What transforms did to their own `output`, if anything.
    fn second_effect(&self, output: &Object, mut again: Evaluated) -> Option<String> {
        if again.is_unfinished {
            return Some(again.violations.pop()?.message);
        }
        let changes = diff(output, &again.stages.last()?.fields, &self.input.id);
        let paths: Vec<_> = changes.into_iter().map(|change| change.path).collect();
        (!paths.is_empty()).then(|| format!("{} changed again", first_few(&paths)))
    }

    /// An input may be as small as its case needs, so only what the transforms broke counts.
    fn new_lint_errors(&self, output: &Resource) -> Vec<Finding> {
        let settings = Settings::default();
        let errors = |resource| lint_alone(resource, &settings).into_iter().filter(|found| found.level == Level::Error);
        let before: Vec<_> = errors(&self.input).map(|error| (error.rule.name, error.path)).collect();
        let new = errors(output).filter(|error| !before.contains(&(error.rule.name, error.path.clone())));
        new.map(|error| Finding::new(error.rule.name, Action::Deny, &error.path, &error.message)).collect()
    }

    fn compare_findings(&self, mut found: Vec<Finding>) -> Vec<String> {
        // The most exact go first, so that a vague one does not take what they need.
        let mut expected: Vec<&Finding> = self.findings.iter().collect();
        expected.sort_by_key(|Finding { path, message, action, .. }| {
            std::cmp::Reverse((path.is_some(), message.as_ref().map(String::len), action.is_some()))
        });
        let mut failures = Vec::new();
        for wanted in expected {
            match found.iter().position(|finding| wanted.is_met_by(finding)) {
                Some(index) => drop(found.remove(index)),
                None => failures.push(format!("missing finding: {wanted}")),
            }
        }
        failures.extend(found.iter().map(|finding| format!("unexpected finding: {finding}")));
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

impl Finding {
    fn new(rule: &str, action: Action, path: &FieldPath, message: &str) -> Finding {
        let path = Some(path.to_string()).filter(|path| !path.is_empty());
        Finding { rule: rule.to_owned(), action: Some(action), path, message: Some(message.to_owned()) }
    }

    fn is_met_by(&self, found: &Finding) -> bool {
        self.rule == found.rule
            && (self.action.is_none() || self.action == found.action)
            && (self.path.is_none() || self.path == found.path)
            && found.message.as_deref().unwrap_or_default().contains(self.message.as_deref().unwrap_or_default())
    }
}
