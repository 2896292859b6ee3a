use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "duplicate-container",
    level: Level::Error,
    kinds: &["workload"],
    summary: "Two containers have the same name.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: api, image: 'api:1'}
    - {name: api, image: 'redis:7'}
",
        change: ("{name: api, image: 'redis:7'}", "{name: cache, image: 'redis:7'}"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for name in duplicates(workload.containers().map(|container| container.get("name")), |name| name.text()) {
        report.add(name, format!("another container is named {name} too"), "give each container its own name");
    }
}
