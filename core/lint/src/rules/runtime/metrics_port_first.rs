use super::{has_direct_ports, http_ports, is_public};
use crate::prelude::*;

const WEB_PORTS: [f64; 7] = [80.0, 443.0, 3000.0, 5000.0, 8000.0, 8080.0, 8443.0];

pub static RULE: Rule = Rule {
    name: "metrics-port-first",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A public workload's first port is the one for metrics.",
    reason: "The endpoint only serves the first port. The metrics are then public, and the application is not. A usual \
             web port such as 8080 is taken to serve both.",
    example: Example {
        wrong: "
kind: workload
name: web
spec:
  type: standard
  containers:
    - {name: web, image: 'web:1', ports: [{number: 9464}, {number: 3000}], metrics: {port: 9464, path: /m}}
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
",
        change: ("{number: 9464}, {number: 3000}", "{number: 3000}, {number: 9464}"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let Some(first) = workload.ports().next() else { return };
    let Some(number) = first.number() else { return };
    let is_scraped = workload.containers().any(|container| container.get("metrics.port").number() == Some(number));
    if !is_scraped || WEB_PORTS.contains(&number) || !is_public(workload) || has_direct_ports(workload) {
        return;
    }
    if let Some(other) = http_ports(workload).find(|port| port.number().is_some_and(|other| other != number)) {
        let message = format!("the public endpoint will serve the metrics port {first}, and not port {other}");
        report.add(first, message, "list the application's port first");
    }
}
