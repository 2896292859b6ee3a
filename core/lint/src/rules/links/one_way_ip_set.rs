use crate::prelude::*;
use crate::set::may_be_same;

pub static RULE: Rule = Rule {
    name: "one-way-ip-set",
    level: Level::Warning,
    kinds: &["ipset", "workload", "gvc"],
    summary: "An IP set and a load balancer do not name each other.",
    reason: "The load balancer only gets the set's addresses when each links to the other.",
    example: Example {
        wrong: "
kind: ipset
name: fixed
spec: {link: //gvc/prod}
---
kind: gvc
name: prod
spec:
  loadBalancer: {dedicated: true}
",
        change: ("{dedicated: true}", "{dedicated: true, ipSet: //ipset/fixed}"),
    },
    check: Check::Set(check),
};

fn check(manifest: &Manifest, set: &Set, report: &mut Report) {
    let Some(link) = link_field(manifest).map(|field| manifest.get(field)) else { return };
    let Some(other) = manifest.resolve(link).and_then(|id| set.find(&id)) else { return };
    let is_pair = (manifest.id.kind.name == "ipset") != (other.id.kind.name == "ipset");
    let Some(field) = link_field(other) else { return };
    if is_pair && !other.resolve(other.get(field)).is_some_and(|back| may_be_same(&back, manifest.id)) {
        let help = format!("set `{field}` of {} to this {}", other.id, manifest.id.kind.name);
        report.add(link, format!("{} does not link back", other.id), help);
    }
}

fn link_field(manifest: &Manifest) -> Option<&'static str> {
    match manifest.id.kind.name {
        "ipset" => Some("spec.link"),
        "workload" => Some("spec.loadBalancer.direct.ipSet"),
        "gvc" => Some("spec.loadBalancer.ipSet"),
        _ => None,
    }
}
