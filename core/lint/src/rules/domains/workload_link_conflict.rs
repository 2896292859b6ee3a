use crate::prelude::*;
use crate::set::may_be_same;

pub static RULE: Rule = Rule {
    name: "workload-link-conflict",
    level: Level::Error,
    kinds: &["domain"],
    summary: "A domain with a `workloadLink` has settings that exclude it.",
    reason: "It needs a port, each port needs exactly one route, to that workload, and the challenge cannot be \
             `http01`.",
    example: Example {
        wrong: "
kind: domain
name: db.example.com
spec:
  workloadLink: //gvc/prod/workload/db
  ports: [{routes: [{workloadLink: //gvc/prod/workload/api}]}]
",
        change: ("workload/api", "workload/db"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    let Some(workload) = domain.resolve(domain.get("spec.workloadLink")) else { return };
    // Then the mistake may as well be this link, which `gvc-link-conflict` says.
    if domain.get("spec.gvcLink").is_filled() {
        return;
    }
    let challenge = domain.get("spec.certChallengeType");
    if challenge.is("http01") {
        report.add(challenge, "`http01` cannot stand beside `workloadLink`", "use `dns01`");
    }
    let help = format!("give each port one route, to {workload}");
    if !domain.get("spec.ports").is_filled() {
        let help = format!("add a port with one route, to {workload}");
        report.add(domain.get("spec.workloadLink"), "`workloadLink` needs a port", help);
    }
    for routes in
        domain.get("spec.ports").items().map(|port| port.get("routes")).filter(|routes| routes.items().len() != 1)
    {
        report.add(routes, format!("the port has {} routes", routes.items().len()), &help);
    }
    for link in super::routes(domain).map(|route| route.get("workloadLink")) {
        if let Some(other) = domain.resolve(link).filter(|other| !may_be_same(other, &workload)) {
            report.add(link, format!("the domain's `workloadLink` rules out a route to {other}"), &help);
        }
    }
}
