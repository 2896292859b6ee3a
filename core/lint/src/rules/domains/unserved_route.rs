use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "unserved-route",
    level: Level::Warning,
    kinds: &["domain"],
    summary: "A route leads to a workload that will not answer.",
    reason: "The workload does not listen on the route's port, or its firewall lets nobody in from outside.",
    example: Example {
        wrong: "
kind: workload
name: web
gvc: prod
spec:
  containers: [{name: web, image: 'web:1', ports: [{number: 8080}]}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
---
kind: domain
name: example.com
spec:
  ports: [{routes: [{workloadLink: //gvc/prod/workload/web, port: 80}]}]
",
        change: ("port: 80}", "port: 8080}"),
    },
    check: Check::Set(check),
};

fn check(domain: &Manifest, set: &Set, report: &mut Report) {
    for destination in super::destinations(domain) {
        let (link, port) = (destination.get("workloadLink"), destination.get("port"));
        let Some(workload) = set.target(domain, link, "workload") else { continue };
        let is_public = workload.get("spec.firewallConfig.external.inboundAllowCIDR").is_filled();
        if workload.ports().next().is_none() {
            report.add(link, format!("{} has no port", workload.id), "add one to a container's `ports`");
        } else if port.number().is_some() && !workload.ports().any(|own| own.number() == port.number()) {
            let first = workload.ports().next().unwrap_or_default();
            let help = format!("use one of its ports, such as {first}");
            report.add(port, format!("{} does not listen on port {port}", workload.id), help);
        } else if !is_public && !domain.id.name.ends_with(".internal") {
            let help = "add the clients' addresses, or `0.0.0.0/0`, to its `firewallConfig.external.inboundAllowCIDR`";
            report.add(link, format!("the firewall of {} lets nobody in from outside", workload.id), help);
        }
    }
}
