use std::iter::once;

use crate::prelude::*;
use crate::set::in_different_gvcs;

pub static RULE: Rule = Rule {
    name: "routes-across-gvcs",
    level: Level::Error,
    kinds: &["domain"],
    summary: "A port of a domain routes to workloads in more than one GVC.",
    reason: "The platform refuses it. Canaries count, and mirrors do not.",
    example: Example {
        wrong: "
kind: domain
name: example.com
spec:
  ports:
    - routes:
        - {prefix: /, workloadLink: //gvc/prod/workload/web}
        - {prefix: /api, workloadLink: //gvc/staging/workload/api}
",
        change: ("gvc/staging", "gvc/prod"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    for port in domain.get("spec.ports").items() {
        let destinations =
            port.get("routes").items().flat_map(|route| once(route).chain(route.get("canaries").items()));
        let links = destinations.map(|destination| destination.get("workloadLink"));
        let mut targets = links.filter_map(|link| Some((link, domain.resolve(link)?)));
        let Some((_, first)) = targets.next() else { continue };
        for (link, other) in targets.filter(|(_, other)| in_different_gvcs(&first, other)) {
            report.add(link, format!("{other} is not in the same GVC as {first}"), "use one domain for each GVC");
        }
    }
}
