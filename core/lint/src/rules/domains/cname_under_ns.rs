use aileron_model::link::ResourceId;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "cname-under-ns",
    level: Level::Warning,
    kinds: &["domain"],
    summary: "A domain in `cname` mode is below one in `ns` mode.",
    reason: "The platform serves that whole zone. Its documentation says that it refuses this; its validator does not.",
    example: Example {
        wrong: "
kind: domain
name: apps.example.com
spec: {dnsMode: ns}
---
kind: domain
name: api.apps.example.com
spec: {dnsMode: cname}
",
        change: ("api.apps.example.com", "api.example.com"),
    },
    check: Check::Set(check),
};

fn check(domain: &Manifest, set: &Set, report: &mut Report) {
    if super::is_delegated(domain) {
        return;
    }
    let name = &domain.id.name;
    let parents =
        name.match_indices('.').map(|(dot, _)| ResourceId { name: name[dot + 1..].to_owned(), ..domain.id.clone() });
    // An apex in `ns` mode is the mistake, and not what is below it.
    let is_zone = |parent: &Manifest| super::is_delegated(parent) && super::apex(&parent.id.name) != parent.id.name;
    // A name that is too long has its own finding.
    if let Some(zone) = parents.take(127).filter_map(|id| set.find(&id)).find(|parent| is_zone(parent)) {
        let message = format!("a `cname` domain cannot be below {}, which is in `ns` mode", zone.id);
        let help = "use `dnsMode: ns`, or a name outside that zone";
        report.add(domain.get("spec.dnsMode").or(domain.name), message, help);
    }
}
