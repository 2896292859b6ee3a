use super::diagnosis::{Diagnosis, diagnose};
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "misplaced-field",
    level: Level::Error,
    kinds: &[],
    summary: "A field stands in the wrong place.",
    reason: "The platform refuses unknown fields. The cause is often a wrong indent.",
    example: Example {
        wrong: "
kind: gvc
name: prod
spec:
  org: acme
  endpointNamingFormat: org
",
        change: ("spec:\n  org: acme", "org: acme\nspec:"),
    },
    check: Check::Field(Selector::Unknown, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let Some(Diagnosis::Misplaced(parent)) = diagnose(visit) else { return };
    let help =
        if parent.is_empty() { "move it to the top level".to_owned() } else { format!("move it into `{parent}`") };
    report.add(visit.at, format!("`{}` does not belong here", visit.key), help).on_key();
}
