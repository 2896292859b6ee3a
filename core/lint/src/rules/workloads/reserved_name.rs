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

fn check(workload: &Manifest, report: &mut Report) {
    if workload.id.name.ends_with("-headless") {
        report.add(workload.name, "a workload's name cannot end in `-headless`", "choose another name");
    }
    for name in workload.containers().map(|container| container.get("name")) {
        let has_prefix = |text: &str| text.starts_with("cpln-") || text.starts_with("debugger-");
        if name.text().is_some_and(has_prefix) || name.is_one_of(&["istio-proxy", "queue-proxy", "istio-validation"]) {
            report.add(name, format!("the container name {name} is reserved"), "choose another name");
        }
    }
}
