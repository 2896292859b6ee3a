use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "replica-direct",
    level: Level::Error,
    kinds: &["workload"],
    summary: "`replicaDirect` is on for a workload that is not stateful.",
    reason: "Only a stateful workload's replicas have lasting names, so the platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: db
spec:
  type: standard
  containers: [{name: db, image: 'db:1'}]
  loadBalancer: {replicaDirect: true}
",
        change: ("standard", "stateful"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let direct = workload.get("spec.loadBalancer.replicaDirect");
    if direct.is_true() && workload.workload_type().is_some_and(|kind| kind != "stateful") {
        report.add(direct, "`replicaDirect` is only for stateful workloads", "remove it, or use `type: stateful`");
    }
}
