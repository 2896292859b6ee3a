use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "canary-weights",
    level: Level::Error,
    kinds: &["domain"],
    summary: "The weights of a route's canaries add up to more than 100.",
    reason: "The platform refuses it. Each weight is a percentage of the route's requests.",
    example: Example {
        wrong: "
kind: domain
name: example.com
spec:
  ports:
    - routes:
        - workloadLink: //gvc/prod/workload/web
          canaries:
            - {workloadLink: //gvc/prod/workload/blue, weight: 60}
            - {workloadLink: //gvc/prod/workload/green, weight: 50}
",
        change: ("50", "40"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    for route in super::routes(domain) {
        let canaries = route.get("canaries");
        let weights = canaries.items().filter_map(|canary| canary.get("weight").number());
        // One that is too much by itself has its own finding.
        let total: f64 = weights.filter(|weight| *weight <= 100.0).sum();
        if total > 100.0 {
            report.add(canaries, format!("the weights add up to {total}"), "use at most 100 in all").on_key();
        }
    }
}
