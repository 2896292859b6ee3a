use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "network-resource",
    level: Level::Error,
    kinds: &["identity"],
    summary: "A network resource has no single address, or no name of its own.",
    reason: "The platform takes either `IPs` or an `FQDN`, and each name once.",
    example: Example {
        wrong: "
kind: identity
name: api
networkResources:
  - {name: db, agentLink: //agent/office, FQDN: db.example.com, IPs: [10.0.0.5], ports: [5432]}
",
        change: (", IPs: [10.0.0.5]", ""),
    },
    check: Check::Resource(check),
};

fn check(identity: &Manifest, report: &mut Report) {
    let tunnelled = identity.get("networkResources").items();
    for resource in tunnelled.clone().filter(|resource| resource.is_object()) {
        let (addresses, host) = (resource.get("IPs"), resource.get("FQDN"));
        match (addresses.is_filled(), host.is_filled()) {
            (true, true) => _ = report.add(addresses, "the resource has both `IPs` and an `FQDN`", "keep one").on_key(),
            (false, false) => _ = report.add(resource, "the resource has no address", "add `IPs` or an `FQDN`"),
            _ => {}
        }
    }
    let names = tunnelled.chain(identity.get("nativeNetworkResources").items()).map(|resource| resource.get("name"));
    for name in duplicates(names, |name| name.text()) {
        report.add(name, format!("another network resource is named {name} too"), "give each its own name");
    }
}
