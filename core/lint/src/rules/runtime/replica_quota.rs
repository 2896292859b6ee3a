use crate::prelude::*;

const DEFAULT_QUOTA: usize = 5;

pub static RULE: Rule = Rule {
    name: "replica-quota",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload may have more replicas than its quota allows.",
    reason: "An org starts with a quota of 5 replicas for a workload. If yours has been raised, say so as `replicas` \
             under `lint.quotas` in `aileron.yaml`. Each location is counted by itself.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions: {autoscaling: {metric: rps, minScale: 2, maxScale: 8}}
",
        change: ("maxScale: 8", "maxScale: 5"),
    },
    check: Check::Set(check),
};

/// It needs no other resource. It runs with those that do so that the operator, which knows no quotas, leaves it out.
fn check(workload: &Manifest, _: &Set, report: &mut Report) {
    let stated = workload.settings.replica_quota();
    let (quota, which) = stated.map_or((DEFAULT_QUOTA, "default quota"), |quota| (quota, "quota"));
    for options in workload.scaling_options() {
        let most = options.get("autoscaling.maxScale");
        if most.number().is_some_and(|most| most > quota as f64) {
            let message = format!("the workload will not get {most} replicas under the {which} of {quota}");
            report.add(most, message, "have the quota raised, and then set `lint.quotas.replicas` in aileron.yaml");
            return;
        }
    }
}
