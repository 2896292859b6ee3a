use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "needs-dedicated-load-balancer",
    level: Level::Warning,
    kinds: &["domain"],
    summary: "A domain uses what only a dedicated load balancer serves, and its GVC has none.",
    reason: "TCP, ports other than 80 and 443, and matching hosts are accepted, and then not served.",
    example: Example {
        wrong: "
kind: gvc
name: prod
spec: {loadBalancer: {dedicated: false}}
---
kind: domain
name: example.com
spec:
  ports: [{number: 8443, routes: [{workloadLink: //gvc/prod/workload/web}]}]
",
        change: ("dedicated: false", "dedicated: true"),
    },
    check: Check::Set(check),
};

fn check(domain: &Manifest, set: &Set, report: &mut Report) {
    let links = super::routes(domain).map(|route| route.get("workloadLink")).chain([domain.get("spec.workloadLink")]);
    let routed = links.filter_map(|link| domain.resolve(link)).find_map(|workload| set.gvc_of(&workload));
    let gvc = routed.or_else(|| set.target(domain, domain.get("spec.gvcLink"), "gvc"));
    let Some(gvc) = gvc.filter(|gvc| !gvc.get("spec.loadBalancer.dedicated").is_true()) else { return };
    let mut needs = |at: Cursor, what: &str| {
        let message = format!("{what} needs a dedicated load balancer, which {} lacks", gvc.id);
        report.add(at, message, "set `spec.loadBalancer.dedicated: true` on the GVC");
    };
    for port in domain.get("spec.ports").items() {
        let number = port.get("number");
        if port.get("protocol").is("tcp") {
            needs(port.get("protocol"), "TCP");
        } else if number.number().is_some_and(|number| number != 80.0 && number != 443.0) {
            needs(number, &format!("port {number}"));
        }
    }
    let mut hosts = super::routes(domain).map(super::host);
    if let Some(host) = hosts.find(|host| host.is_filled()) {
        needs(host, "matching hosts");
    }
}
