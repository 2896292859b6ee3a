use super::SECRET_URI;
use super::hosts::lines_with;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "reference-in-text",
    level: Level::Warning,
    kinds: &["workload", "gvc"],
    summary: "A `cpln://secret/` reference is only part of a variable's value, or is in an argument.",
    reason: "The platform only resolves a reference that is the whole value of a variable. Other values and arguments \
             can then use that variable as `$(NAME)`.",
    example: Example {
        wrong: "
kind: gvc
name: prod
spec:
  env:
    - {name: AUTHORIZATION, value: 'Bearer cpln://secret/api.token'}
",
        change: (
            "'Bearer cpln://secret/api.token'}",
            "'Bearer $(TOKEN)'}\n    - {name: TOKEN, value: 'cpln://secret/api.token'}",
        ),
    },
    check: Check::Resource(check),
};

fn check(manifest: &Manifest, report: &mut Report) {
    let values = manifest.variables().map(|variable| variable.get("value")).filter(|value| !is_one_reference(*value));
    let arguments = manifest.containers().flat_map(|container| container.get("args").items());
    for at in values.chain(arguments) {
        if lines_with(at.text().unwrap_or_default(), SECRET_URI).next().is_some() {
            let message = "the reference to a secret here will not be replaced by its value";
            report.add(at, message, "make it the whole value of another variable, and write `$(NAME)` here");
        }
    }
}

/// A slip in the secret's name or key is for the rules on links. These signs show that more text follows.
fn is_one_reference(value: Cursor) -> bool {
    let Some(rest) = value.text().and_then(|text| text.strip_prefix(SECRET_URI)) else { return false };
    let key = rest.split_once('.').map_or("", |(_, key)| key);
    !rest.trim_end().contains([':', '@', ' ', ',', ';', '?', '&', '\n']) && !key.contains('/')
}
