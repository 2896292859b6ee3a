use super::limits;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-length",
    level: Level::Error,
    kinds: &[],
    summary: "Text or a list is too short or too long.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: policy
name: readers
targetKind: secret
target: all
bindings:
  - {permissions: [view], principalLinks: []}
",
        change: ("[]", "[//group/viewers]"),
    },
    check: Check::Field(Selector::VerifiedLimit, limits::check_length),
};
