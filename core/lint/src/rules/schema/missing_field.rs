use super::limits;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-field",
    level: Level::Error,
    kinds: &[],
    summary: "A required field is missing.",
    reason: "The platform refuses the resource.",
    example: Example {
        wrong: "
kind: volumeset
name: data
spec: {fileSystemType: shared}
",
        change: ("{fileSystemType: shared}", "{fileSystemType: shared, initialCapacity: 10}"),
    },
    check: Check::Field(Selector::Container, check),
};

fn check(visit: &Visit, report: &mut Report) {
    limits::check_required(visit, report, |field| !field.unverified);
}
