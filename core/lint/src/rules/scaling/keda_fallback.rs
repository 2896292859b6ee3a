use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "keda-fallback",
    level: Level::Error,
    kinds: &["workload"],
    summary: "KEDA has a `fallback`, but no trigger that it could stand in for.",
    reason: "The platform asks for a trigger that is neither `cpu` nor `memory`, and whose `metricType` is \
             `AverageValue`, as it is by default.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions:
    autoscaling:
      metric: keda
      keda: {triggers: [{type: redis, metricType: Value}], fallback: {failureThreshold: 3, replicas: 2}}
",
        change: ("metricType: Value", "metricType: AverageValue"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let is_covered = |trigger: Cursor| {
        !trigger.get("type").is_one_of(&["cpu", "memory"])
            && !trigger.get("metricType").is_one_of(&["Value", "Utilization"])
    };
    for keda in workload.options().map(|options| options.get("autoscaling.keda")) {
        let fallback = keda.get("fallback");
        if fallback.exists() && !keda.get("triggers").items().any(is_covered) {
            let help =
                "add a trigger with `metricType: AverageValue` that is not `cpu` or `memory`, or remove `fallback`";
            report.add(fallback, "`fallback` applies to none of the triggers", help).on_key();
        }
    }
}
