use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "route-match",
    level: Level::Error,
    kinds: &["domain"],
    summary: "A route's ways of matching exclude one another.",
    reason: "It matches paths by `prefix` or `regex`, and hosts by `hostPrefix` or `hostRegex`. Matching hosts needs \
             one of `acceptAllHosts` and `acceptAllSubdomains`, and a domain cannot have both.",
    example: Example {
        wrong: "
kind: domain
name: example.com
spec:
  ports:
    - routes: [{hostPrefix: api., workloadLink: //gvc/prod/workload/api}]
",
        change: ("spec:\n", "spec:\n  acceptAllSubdomains: true\n"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    let (hosts, subdomains) = (domain.get("spec.acceptAllHosts"), domain.get("spec.acceptAllSubdomains"));
    if hosts.is_true() && subdomains.is_true() {
        report.add(subdomains, "the domain has both `acceptAllHosts` and `acceptAllSubdomains`", "keep one");
    }
    for route in super::routes(domain) {
        for [one, other] in [["prefix", "regex"], ["hostPrefix", "hostRegex"]] {
            if route.get(one).is_filled() && route.get(other).is_filled() {
                report.add(route.get(other), format!("the route has both `{one}` and `{other}`"), "keep one").on_key();
            }
        }
        let host = super::host(route);
        if host.is_filled() && !hosts.is_true() && !subdomains.is_true() {
            let help = "set `acceptAllSubdomains` or `acceptAllHosts` in `spec`";
            report.add(host, "the route matches hosts, but the domain serves only its own name", help);
        }
    }
}
