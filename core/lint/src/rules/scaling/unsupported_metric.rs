use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "unsupported-metric",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A workload scales on something that its type cannot.",
    reason: "Only serverless workloads scale on `concurrency`, and they cannot on `latency`, `keda` or `multi`.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions: {autoscaling: {metric: concurrency}}
",
        change: ("concurrency", "rps"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let Some(workload_type) = workload.workload_type() else { return };
    let (refused, help): (&[&str], _) = match workload_type {
        "serverless" => (&["latency", "keda"], "use `concurrency`, `rps`, `cpu` or `memory`, or `type: standard`"),
        "standard" | "stateful" => (&["concurrency"], "use `rps`, `cpu`, `memory`, `latency` or `keda`"),
        _ => return,
    };
    for autoscaling in workload.options().map(|options| options.get("autoscaling")) {
        let (metric, multi) = (autoscaling.get("metric"), autoscaling.get("multi"));
        if metric.is_one_of(refused) {
            report.add(metric, format!("a {workload_type} workload cannot scale on {metric}"), help);
        }
        if multi.is_filled() && workload_type == "serverless" {
            report.add(multi, "a serverless workload cannot scale on several metrics", help).on_key();
        }
    }
}
