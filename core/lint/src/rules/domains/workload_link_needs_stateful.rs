use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "workload-link-needs-stateful",
    level: Level::Warning,
    kinds: &["domain"],
    summary: "A domain's own `workloadLink` names a workload that is not stateful.",
    reason: "It gives each replica a name, so other types are reached through routes. The platform's documentation \
             says that it refuses them; its validator does not.",
    example: Example {
        wrong: "
kind: workload
name: db
gvc: prod
spec: {type: standard, containers: [{name: db, image: 'db:1'}]}
---
kind: domain
name: db.example.com
spec:
  workloadLink: //gvc/prod/workload/db
  ports: [{routes: [{workloadLink: //gvc/prod/workload/db}]}]
",
        change: ("standard", "stateful"),
    },
    check: Check::Set(check),
};

fn check(domain: &Manifest, set: &Set, report: &mut Report) {
    let link = domain.get("spec.workloadLink");
    let Some(workload) = set.target(domain, link, "workload") else { return };
    if let Some(other) = workload.workload_type().filter(|kind| *kind != "stateful") {
        let help = "remove `workloadLink` from `spec`, and link to the workload in a port's `routes`";
        report.add(link, format!("{} is {other}, not stateful", workload.id), help);
    }
}
