//! What a field or a rule is, in words. The rule reference in the manual is made here too.

mod fields;
mod rules;

use aileron_lint::{GROUPS, all_rules, nearest, rule_named};
use aileron_model::kind::KINDS;

pub use fields::{facts, type_of};
pub(crate) use rules::reference;

const WIDTH: usize = 100;

/// Why there is nothing to explain.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]

pub(crate) enum ExplainError {
    #[error("`{0}` is not a rule, a kind or a field; {1}")]
    UnknownTopic(String, String),
    #[error("`{within}` has no field `{name}`; {help}")]
    UnknownField { within: String, name: String, help: String },
}

/// Explains a rule, a group of rules, a kind or a field's path. With no topic, lists what there is.
pub(crate) fn explain(topic: Option<&str>) -> Result<String, ExplainError> {
    let Some(topic) = topic else {
        let kinds: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
        let groups: String = GROUPS.iter().map(|group| format!("\n{}", rules::group(group))).collect();
        return Ok(format!("Kinds:\n{}{groups}", wrap(&kinds.join(", "), 2)));
    };
    if let Some(rule) = rule_named(topic) {
        return Ok(rules::rule(rule));
    }
    if let Some(group) = GROUPS.iter().find(|group| group.name == topic) {
        return Ok(rules::group(group));
    }
    fields::explain(topic).unwrap_or_else(|| {
        let names = all_rules().map(|rule| rule.name).chain(KINDS.iter().map(|kind| kind.name));
        let first_word = topic.split('.').next().unwrap_or_default();
        let help = nearest(first_word, names).map(|meant| format!("did you mean `{meant}`?"));
        let help = help.unwrap_or_else(|| "a path looks like `workload.spec.containers.cpu`".to_owned());
        Err(ExplainError::UnknownTopic(topic.to_owned(), help))
    })
}

/// A paragraph, with each line indented and ended.
fn wrap(text: &str, indent: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("{:indent$}{word}", "")),
        }
    }
    lines.join("\n") + "\n"
}
