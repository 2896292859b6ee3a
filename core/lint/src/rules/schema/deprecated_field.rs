use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "deprecated-field",
    level: Level::Off,
    kinds: &[],
    summary: "A field has a successor.",
    reason: "The platform still accepts it, so this rule is off unless you turn it on.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  containers: [{name: api, image: 'api:1', port: 8080}]
",
        change: ("port: 8080", "ports: [{number: 8080}]"),
    },
    check: Check::Field(Selector::Deprecated, check),
};

fn check(visit: &Visit, report: &mut Report) {
    report.add(visit.at, format!("`{}` is deprecated", visit.key), visit.field.description).on_key();
}
