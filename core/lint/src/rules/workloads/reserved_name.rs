use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "reserved-name",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A workload or container has a name that the platform keeps for itself.",
    reason: "A workload's name cannot end in `-headless`. A container's cannot start with `cpln-` or `debugger-`, or \
             be that of one of the platform's proxies.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: cpln-api, image: 'api:1'}]
",
        change: ("cpln-api", "api"),
    },
    check: Check::Resource(check),
};

/// Whether the platform keeps this name for a container of its own.
pub fn is_reserved_container(name: &str) -> bool {
    name.starts_with("cpln-")
        || name.starts_with("debugger-")
        || ["istio-proxy", "queue-proxy", "istio-validation"].contains(&name)
}

fn check(workload: &Manifest, report: &mut Report) {
    if workload.id.name.ends_with("-headless") {
        report.add(workload.name, "a workload's name cannot end in `-headless`", "choose another name");
    }
    for name in workload.containers().map(|container| container.get("name")) {
        if name.text().is_some_and(is_reserved_container) {
            report.add(name, format!("the container name {name} is reserved"), "choose another name");
        }
    }
}
