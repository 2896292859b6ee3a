use crate::prelude::*;
use crate::spelling::{nearest, one_of};

const CHECKS: [&str; 4] = ["exec", "grpc", "tcpSocket", "httpGet"];

pub static RULE: Rule = Rule {
    name: "probe-check",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A probe does not have exactly one check.",
    reason: "The platform takes one of `exec`, `grpc`, `tcpSocket` and `httpGet`.",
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
    // A cron workload's probes are dropped unread.
    if workload.is_type(&["cron"]) {
        return;
    }
    let probes =
        workload.containers().flat_map(|container| [container.get("readinessProbe"), container.get("livenessProbe")]);
    for probe in probes.filter(|probe| probe.is_object()) {
        let mut checks = probe.entries().filter(|(key, value)| {
            value.value.is_some_and(|check| !check.is_number()) && nearest(key, CHECKS).is_some()
        });
        match (checks.next(), checks.next()) {
            (None, _) => _ = report.add(probe, "the probe has no check", format!("add {}", one_of(&CHECKS))),
            (Some((first, _)), Some((second, at))) => {
                report.add(at, format!("the probe has both `{first}` and `{second}`"), "keep one").on_key();
            }
            _ => {}
        }
    }
}
