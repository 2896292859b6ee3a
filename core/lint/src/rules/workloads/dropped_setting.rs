use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "dropped-setting",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A setting is one that the platform drops or ignores for this type of workload.",
    reason: "It drops probes from a cron workload and does not scale one. It drops `maxUnavailableReplicas` from a \
             stateful workload, most of `rolloutOptions` from a vm, and `spot` from all, without a word. Settings \
             that ask for nothing, such as a scale of exactly one, are not reported.",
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
    let rollout_keys: &[&str] = match workload_type {
        "stateful" => &["maxUnavailableReplicas"],
        "vm" => &["maxSurgeReplicas", "scalingPolicy", "rolloutOnReferenceChange"],
        _ => &[],
    };
    for key in rollout_keys {
        let setting = workload.get("spec.rolloutOptions").get(key);
        if setting.exists() {
            dropped(key, setting);
        }
    }
    for spot in workload.options().map(|options| options.get("spot")).filter(|spot| spot.is_true()) {
        dropped("spot", spot);
    }
}
