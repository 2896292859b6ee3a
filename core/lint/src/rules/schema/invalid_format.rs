use super::limits;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-format",
    level: Level::Error,
    kinds: &[],
    summary: "A name or other text does not have the form that its field takes.",
    reason: "The platform refuses it. Most names are lower-case letters, digits and `-`, with a letter first and no \
             `-` last.",
    example: Example {
        wrong: "
kind: agent
name: Head_Office
",
        change: ("Head_Office", "head-office"),
    },
    check: Check::Field(Selector::VerifiedLimit, limits::check_pattern),
};
