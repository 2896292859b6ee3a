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
    let mut dropped = |key: &str, at: Cursor| {
        report.add(at, format!("`{key}` has no effect on a {workload_type} workload"), "remove it").on_key();
    };
    if workload_type == "cron" {
        for container in workload.containers() {
            for key in ["readinessProbe", "livenessProbe"].into_iter().filter(|key| container.get(key).exists()) {
                dropped(key, container.get(key));
            }
        }
        for scaling in workload.options().map(|options| options.get("autoscaling")) {
            let is_fixed = scaling.get("metric").is("disabled") || scaling.get("maxScale").number() == Some(1.0);
            if scaling.exists() && !is_fixed {
                dropped("autoscaling", scaling);
            }
        }
    }
    let unavailable = workload.get("spec.rolloutOptions.maxUnavailableReplicas");
    if workload_type == "stateful" && unavailable.exists() {
        dropped("maxUnavailableReplicas", unavailable);
    }
}
