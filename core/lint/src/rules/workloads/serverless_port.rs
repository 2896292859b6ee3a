use crate::prelude::*;
use crate::spelling::nearest;

pub static RULE: Rule = Rule {
    name: "serverless-port",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A serverless workload does not have exactly one port.",
    reason: "The platform refuses it. A workload without a `type` is serverless. An empty `ports` counts as a port.",
    example: Example {
        wrong: "
kind: workload
name: worker
spec:
  containers: [{name: worker, image: 'worker:1'}]
",
        change: ("spec:\n", "spec:\n  type: standard\n"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    // Ports that are there but not as a list are a mistake of their own.
    let is_unclear = |container: Cursor| {
        let is_odd =
            |(key, value): (&str, Cursor)| key != "port" && nearest(key, ["ports"]).is_some() && value.is_filled();
        container.entries().any(is_odd) && container.get("ports").items().len() == 0
    };
    let Some(first) = workload.containers().next() else { return };
    if !workload.is_type(&["serverless"]) || workload.containers().any(is_unclear) {
        return;
    }
    let declared = workload.get("spec.type");
    let subject =
        if declared.exists() { "a serverless workload" } else { "a workload without a `type` is serverless, and" };
    let mut exposing = workload.containers().map(|container| container.get("ports").or(container.get("port")));
    if !exposing.any(Cursor::exists) {
        report.add(
            declared.or(first),
            format!("{subject} needs a port"),
            "add one to `ports`, or use `type: standard`",
        );
    } else if let Some(second) = workload.ports().nth(1) {
        report.add(second, format!("{subject} can have only one port"), "remove the others, or use `type: standard`");
    } else if exposing.any(Cursor::exists) {
        for container in workload.containers().filter(|container| !container.get("port").exists()) {
            let ports = container.get("ports");
            if ports.exists() && !ports.is_filled() {
                let message = format!("{subject} can have `ports` in only one container, even if empty");
                report.add(ports, message, "remove the empty list").on_key();
            }
        }
    }
}
