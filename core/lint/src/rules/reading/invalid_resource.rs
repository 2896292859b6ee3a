use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-resource",
    level: Level::Error,
    kinds: &[],
    summary: "A document is not a usable resource.",
    reason: "Its kind, name, org or GVC is missing or contradictory, a directive cannot be followed, or the resource \
             is defined twice.",
    example: Example {
        wrong: "
kind: agnet
name: office
",
        change: ("kind: agnet", "kind: agent"),
    },
    check: Check::Reading,
};
