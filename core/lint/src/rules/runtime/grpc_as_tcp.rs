use super::has_direct_ports;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "grpc-as-tcp",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A port that a probe checks with gRPC is declared as `tcp`.",
    reason: "gRPC calls from other workloads fail on such a port. One behind a direct load balancer is not reported.",
    example: Example {
        wrong: "
kind: workload
name: search
spec:
  type: standard
  containers:
    - {name: search, image: 'search:1', ports: [{number: 50051, protocol: tcp}], readinessProbe: {grpc: {port: 50051}}}
",
        change: ("protocol: tcp", "protocol: grpc"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for container in workload.containers() {
        let probed = ["readinessProbe.grpc.port", "livenessProbe.grpc.port"].map(|keys| container.get(keys).number());
        for port in container.get("ports").items() {
            let (number, protocol) = (port.get("number"), port.get("protocol"));
            let is_grpc = number.number().is_some() && probed.contains(&number.number());
            if is_grpc && protocol.is("tcp") && !has_direct_ports(workload) {
                report.add(protocol, format!("gRPC calls to port {number} will fail"), "use `protocol: grpc`");
            }
        }
    }
}
