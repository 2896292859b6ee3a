use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "duplicate-port",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A port is listed twice in one workload.",
    reason: "The containers of a replica share one network, so the platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: api, image: 'api:1', ports: [{number: 8080}]}
    - {name: proxy, image: 'proxy:1', ports: [{number: 8080}]}
",
        change: ("'proxy:1', ports: [{number: 8080}]", "'proxy:1', ports: [{number: 8081}]"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    // The platform does not look at the deprecated `port` here.
    let listed = workload.containers().flat_map(|container| container.get("ports").items());
    for port in duplicates(listed.map(|port| port.get("number")), |port| port.value?.as_u64()) {
        report.add(port, format!("port {port} is listed already"), "list each port once among all containers");
    }
}
