use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "unsupported-metric",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A workload scales on something that its type cannot.",
    reason: "The platform refuses `latency` and KEDA on a serverless workload, `concurrency` on a standard one, and \
             all but `disabled` on a vm. Only standard and stateful workloads take `multi`.",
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
        "standard" => (&["concurrency"], "use `rps`, `cpu`, `memory`, `latency` or `keda`"),
        "vm" => (&["concurrency", "cpu", "memory", "rps", "latency", "keda"], "use `metric: disabled`"),
        "cron" => (&[], "remove `autoscaling`"),
        _ => return,
    };
    for autoscaling in workload.options().map(|options| options.get("autoscaling")) {
        let [metric, multi, keda] = ["metric", "multi", "keda"].map(|key| autoscaling.get(key));
        if metric.is_one_of(refused) {
            report.add(metric, format!("a {workload_type} workload cannot scale on {metric}"), help);
        } else if refused.contains(&"keda") && keda.exists() {
            report.add(keda, format!("a {workload_type} workload cannot scale with KEDA"), "remove it").on_key();
        }
        if multi.is_filled() && workload_type != "standard" {
            report.add(multi, format!("a {workload_type} workload cannot scale on several metrics"), help).on_key();
        }
    }
}
