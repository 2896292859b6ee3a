use std::collections::HashSet;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "network-resource",
    level: Level::Error,
    kinds: &["identity"],
    summary: "A network resource has no single address, or no name of its own.",
    reason: "The platform takes either `IPs` or an `FQDN`. It takes each name once, whether as a `name` or as an \
             `FQDN`, even within one resource.",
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
        // One that is there but empty breaks a limit of the schema.
        if addresses.is_filled() && host.is_filled() {
            report.add(addresses, "the resource has both `IPs` and an `FQDN`", "keep one").on_key();
        } else if !addresses.exists() && !host.exists() {
            report.add(resource, "the resource has no address", "add `IPs` or an `FQDN`");
        }
    }
    let mut taken = HashSet::new();
    for resource in tunnelled.chain(identity.get("nativeNetworkResources").items()) {
        let (name, host) = (resource.get("name"), resource.get("FQDN"));
        // The platform puts an `FQDN` in lower case before it compares, and leaves a name as it is.
        if host.text().is_some_and(|text| !taken.insert(text.to_lowercase())) {
            let message = format!("{host} is already the name or the `FQDN` of a network resource");
            report.add(host, message, "list the host once, with all of its ports");
        }
        if name.text().is_some_and(|text| !taken.insert(text.to_owned())) {
            let message = format!("{name} is already the name or the `FQDN` of a network resource");
            report.add(name, message, "choose another name");
        }
    }
}
