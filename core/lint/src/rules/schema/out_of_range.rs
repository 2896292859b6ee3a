use super::limits;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "out-of-range",
    level: Level::Error,
    kinds: &[],
    summary: "A number is too small or too large.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: volumeset
name: data
spec: {initialCapacity: 5, fileSystemType: shared}
",
        change: ("initialCapacity: 5", "initialCapacity: 10"),
    },
    check: Check::Field(Selector::VerifiedLimit, limits::check_range),
};
