use crate::prelude::*;
use crate::rules::workload_parts::{ports_of, probes_of};
use crate::spelling::{nearest, one_of};

const CHECKS: [&str; 4] = ["exec", "grpc", "tcpSocket", "httpGet"];

pub static RULE: Rule = Rule {
    name: "probe-check",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A probe does not have exactly one check, or its check has no port.",
    reason: "The platform takes one of `exec`, `grpc`, `tcpSocket` and `httpGet`. A check without a port gets one of \
             its container's, and a standard, stateful or vm workload is refused if there is none.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1', readinessProbe: {periodSeconds: 5}}]
",
        change: ("{periodSeconds: 5}", "{periodSeconds: 5, tcpSocket: {port: 8080}}"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let needs_port = workload.is_type(&["standard", "stateful", "vm"]);
    for container in workload.containers() {
        for probe in probes_of(container).filter(|probe| probe.is_object()) {
            let mut checks = probe.entries().filter(|(key, value)| {
                value.value.is_some_and(|check| !check.is_number()) && nearest(key, CHECKS).is_some()
            });
            match (checks.next(), checks.next()) {
                (None, _) => _ = report.add(probe, "the probe has no check", format!("add {}", one_of(&CHECKS))),
                (Some((first, _)), Some((second, at))) => {
                    report.add(at, format!("the probe has both `{first}` and `{second}`"), "keep one").on_key();
                }
                (Some((key @ ("grpc" | "tcpSocket" | "httpGet"), at)), None)
                    if needs_port && !at.get("port").exists() && ports_of(container).next().is_none() =>
                {
                    let message = format!("`{key}` has no port, and its container has none to lend");
                    report.add(at, message, "add `port` to it, or `ports` to the container").on_key();
                }
                _ => {}
            }
        }
    }
}
