use super::limits;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "empty-text",
    level: Level::Error,
    kinds: &[],
    summary: "A field is set to empty text.",
    reason: "The platform refuses that in all but a few fields, such as a description and a variable's value.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1', args: [--prefix, '']}]
",
        change: ("--prefix, ''", "--prefix="),
    },
    check: Check::Field(Selector::Text, check),
};

fn check(visit: &Visit, report: &mut Report) {
    if !visit.field.unverified {
        limits::check_blank(visit, report);
    }
}
