use crate::prelude::*;
use crate::rules::workload_parts::probes_of;

/// The platform's proxies listen on these.
pub const RESERVED_PORTS: [u16; 11] = [8012, 8022, 9090, 9091, 15000, 15001, 15006, 15020, 15021, 15090, 41000];

pub static RULE: Rule = Rule {
    name: "reserved-port",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A port is one that the platform keeps for itself.",
    reason: "Its proxies listen on 8012, 8022, 9090, 9091, 15000, 15001, 15006, 15020, 15021, 15090 and 41000, so no \
             container can, and no probe, load balancer or firewall can name one.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  containers: [{name: api, image: 'api:1', ports: [{number: 9090}]}]
",
        change: ("9090", "9092"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let mut ports: Vec<Cursor> = workload.ports().collect();
    for container in workload.containers() {
        ports.push(container.get("metrics.port"));
        for probe in probes_of(container) {
            ports.extend(["httpGet.port", "tcpSocket.port", "grpc.port"].map(|keys| probe.get(keys)));
        }
    }
    let spec = workload.get("spec");
    ports.extend(spec.get("firewallConfig.external.outboundAllowPort").items().map(|port| port.get("number")));
    ports.extend(spec.get("loadBalancer.direct.ports").items().map(|port| port.get("containerPort")));
    ports.push(spec.get("sandbox.appPort"));
    for port in ports {
        if RESERVED_PORTS.iter().any(|reserved| port.number() == Some(f64::from(*reserved))) {
            report.add(port, format!("port {port} is reserved by the platform"), "use another port");
        }
    }
}
