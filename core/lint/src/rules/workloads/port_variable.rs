use crate::prelude::*;
use crate::rules::workload_parts::ports_of;

pub static RULE: Rule = Rule {
    name: "port-variable",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A serverless container's `PORT` is not its port.",
    reason: "The platform sets `PORT` itself, and refuses one that differs.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  containers:
    - {name: api, image: 'api:1', ports: [{number: 8080}], env: [{name: PORT, value: '3000'}]}
",
        change: ("'3000'", "'8080'"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    if !workload.is_type(&["serverless"]) {
        return;
    }
    // The platform stops looking at the first container without a port.
    for container in workload.containers() {
        let Some(port) = ports_of(container).next().filter(|port| port.number().is_some()) else { return };
        for variable in container.get("env").items().filter(|variable| variable.get("name").is("PORT")) {
            let value = variable.get("value");
            if !value.exists() || value.text().is_some_and(|text| text != port.to_string()) {
                let help = "remove it; the platform sets it";
                report.add(value, format!("`PORT` is not the container's port, {port}"), help);
            }
        }
    }
}
