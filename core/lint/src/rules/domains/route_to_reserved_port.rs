use crate::prelude::*;
use crate::rules::workloads::reserved_port::RESERVED_PORTS;

pub static RULE: Rule = Rule {
    name: "route-to-reserved-port",
    level: Level::Error,
    kinds: &["domain"],
    summary: "A route, canary or mirror leads to a port that the platform keeps for itself.",
    reason: "The platform refuses it. `reserved-port` lists those ports.",
    example: Example {
        wrong: "
kind: domain
name: example.com
spec:
  ports:
    - routes:
        - {workloadLink: //gvc/prod/workload/web, port: 9090}
",
        change: ("9090", "9092"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    for destination in super::destinations(domain) {
        let port = destination.get("port");
        if RESERVED_PORTS.iter().any(|reserved| port.number() == Some(f64::from(*reserved))) {
            report.add(port, format!("port {port} is reserved by the platform"), "use one of the workload's ports");
        }
    }
}
