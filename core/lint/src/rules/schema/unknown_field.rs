use super::diagnosis::{Diagnosis, diagnose};
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "unknown-field",
    level: Level::Warning,
    kinds: &[],
    summary: "A field is not one that Aileron knows.",
    reason: "It is sent as written, since the platform adds fields often. If the platform does not know it either, it \
             refuses the resource.",
    example: Example {
        wrong: "
kind: agent
name: office
colour: blue
",
        change: ("colour: blue", "tags: {colour: blue}"),
    },
    check: Check::Field(Selector::Unknown, check),
};

fn check(visit: &Visit, report: &mut Report) {
    if let Some(Diagnosis::Unknown) = diagnose(visit) {
        let help = "remove it, unless the platform has added it since this version of Aileron";
        // In a secret, it may be a line of a value that lost its indent.
        if visit.manifest.id.kind.has_secret_data {
            report.add(visit.at, "the secret has an unknown field", help).on_key().hide_key();
        } else {
            report.add(visit.at, format!("unknown field {}", Quoted(visit.key)), help).on_key();
        }
    }
}
