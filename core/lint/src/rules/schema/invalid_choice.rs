use super::limits;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-choice",
    level: Level::Error,
    kinds: &[],
    summary: "A value is not one of those that its field takes.",
    reason: "The platform refuses it. `--fix` mends a difference in letter case.",
    example: Example {
        wrong: "
kind: policy
name: readers
targetKind: secrets
target: all
",
        change: ("secrets", "secret"),
    },
    check: Check::Field(Selector::VerifiedLimit, limits::check_choice),
};
