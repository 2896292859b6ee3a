use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "stuck-rollout",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A rollout may neither add a replica nor take one away.",
    reason: "With `maxSurgeReplicas` and `maxUnavailableReplicas` both 0, no new version can start.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  rolloutOptions: {maxSurgeReplicas: 0%, maxUnavailableReplicas: 0}
",
        change: ("maxSurgeReplicas: 0%", "maxSurgeReplicas: 25%"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let is_zero = |at: Cursor| at.number() == Some(0.0) || at.is_one_of(&["0", "0%"]);
    let rollout = workload.get("spec.rolloutOptions");
    let surge = rollout.get("maxSurgeReplicas");
    if is_zero(surge) && is_zero(rollout.get("maxUnavailableReplicas")) && !workload.is_type(&["stateful", "vm"]) {
        report.add(surge, "`maxSurgeReplicas` and `maxUnavailableReplicas` are both 0", "raise one of them");
    }
}
