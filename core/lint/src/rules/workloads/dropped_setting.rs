use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "dropped-setting",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A setting is one that the platform drops for this type of workload.",
    reason: "It drops probes and autoscaling from a cron workload, and `maxUnavailableReplicas` from a stateful one, \
             without a word. Settings that ask for nothing, such as a scale of exactly one, are not reported.",
    example: Example {
        wrong: "
kind: workload
name: db
spec:
  type: stateful
  containers: [{name: db, image: 'db:1'}]
  rolloutOptions: {minReadySeconds: 5, maxUnavailableReplicas: 2}
",
        change: (", maxUnavailableReplicas: 2", ""),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let Some(workload_type) = workload.workload_type() else { return };
    let mut dropped = |key: &str, at: At| {
        report.add(at, format!("`{key}` has no effect on a {workload_type} workload"), "remove it").on_key();
    };
    if workload_type == "cron" {
        for (container, key) in workload.containers().flat_map(|it| [(it, "readinessProbe"), (it, "livenessProbe")]) {
            if container.get(key).exists() {
                dropped(key, container.get(key));
            }
        }
        let asks_to_scale =
            |it: &At| it.exists() && !it.get("metric").is("disabled") && it.get("maxScale").number() != Some(1.0);
        workload
            .options()
            .map(|it| it.get("autoscaling"))
            .filter(asks_to_scale)
            .for_each(|it| dropped("autoscaling", it));
    }
    let unavailable = workload.get("spec.rolloutOptions.maxUnavailableReplicas");
    if workload_type == "stateful" && unavailable.exists() {
        dropped("maxUnavailableReplicas", unavailable);
    }
}
