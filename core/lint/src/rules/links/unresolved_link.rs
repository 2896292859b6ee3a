use std::collections::HashSet;

use aileron_model::link::ResourceId;
use aileron_model::schema::{Format, Shape};

use super::invalid_link::refusal;
use super::locations;
use crate::manifest::Reference;
use crate::prelude::*;
use crate::spelling::nearest;

const IN_EVERY_ORG: [(&str, &str); 4] =
    [("group", "superusers"), ("group", "viewers"), ("serviceaccount", "controlplane"), ("auditctx", "cpln")];

/// Keeps suggestions from costing the square of a very large set.
const MAX_NAMES_COMPARED: usize = 100;

pub static RULE: Rule = Rule {
    name: "unresolved-link",
    level: Level::Warning,
    kinds: &[],
    summary: "A link names a resource that none of the manifests defines.",
    reason: "It may be misspelt, or it may exist already. `plan` and `apply` look it up. For `lint`, declare one that \
             exists under `lint.external` in `aileron.yaml`, or with `--external`. What every org has, such as the group `viewers`, needs no \
             declaring, and nor does a GVC that the manifests are in.",
    example: Example {
        wrong: "
kind: agent
name: office
---
kind: identity
name: api
networkResources:
  - {name: db, agentLink: //agent/ofice, FQDN: db.example.com, ports: [5432]}
",
        change: ("//agent/ofice", "//agent/office"),
    },
    check: Check::Set(check),
};

fn check(manifest: &Manifest, set: &Set, report: &mut Report) {
    let mut reported = HashSet::new();
    for reference in &manifest.references {
        let target = &reference.target;
        let is_exempt =
            || is_implicit(target, set) || is_refused(manifest, reference) || manifest.settings.is_declared(target);
        if set.find(target).is_some() || is_exempt() || !reported.insert(target) {
            continue;
        }
        // One missing resource is one finding, however many refer to it.
        let is_reporter =
            |other: &&Manifest| other.settings.runs(RULE.name, other) && !other.settings.is_declared(target);
        if set.referrers(target).find(is_reporter).is_some_and(|first| !std::ptr::eq(first.id, manifest.id)) {
            continue;
        }
        let is_foreign = !target.org.is_empty() && target.org != manifest.id.org;
        let (start, place) = if is_foreign {
            (format!("/org/{}/", target.org), format!(" of the org {}", Quoted(&target.org)))
        } else {
            ("//".to_owned(), String::new())
        };
        let gvc = target.stated_gvc().map(|gvc| format!("gvc/{gvc}/")).unwrap_or_default();
        let link = format!("{start}{gvc}{}/{}", target.kind.name, target.name);
        let meant = nearest(&target.name, set.peer_names(target).take(MAX_NAMES_COMPARED));
        let advice = meant.map_or("define it".to_owned(), |meant| format!("did you mean {}?", Quoted(meant)));
        let first = format!("{advice} {}", if meant.is_some() { "If" } else { "or, if" });
        let help = format!("{first} it exists already, add {} to `lint.external` in aileron.yaml", Quoted(&link));
        let finding = report.add(reference.at, format!("{target}{place} is not among the manifests"), help);
        finding.unresolved = Some((target.clone(), advice));
        // A secret's URI goes on with a key.
        let ending = reference.at.text().and_then(|text| text.rsplit('/').next()).unwrap_or_default();
        finding.fix(meant.and_then(|meant| Fix::guess(ending, &ending.replacen(&target.name, meant, 1))));
    }
}

/// Whether the link itself is wrong, which other rules say.
fn is_refused(manifest: &Manifest, reference: &Reference) -> bool {
    let Shape::Text(Format::Link(kinds)) = &reference.field.shape else { return false };
    let is_wrong_kind = !kinds.is_empty() && !kinds.contains(&reference.target.kind.name);
    is_wrong_kind || refusal(manifest.id, reference.at.text().unwrap_or_default(), kinds).is_some()
}

fn is_implicit(target: &ResourceId, set: &Set) -> bool {
    match (target.kind.name, target.name.as_str()) {
        ("org", _) => true,
        ("gvc", name) => set.uses_gvc(name),
        // A misspelt one has a rule of its own.
        ("location", name) => locations::is_offered(name) || locations::correction(name).is_some(),
        named => IN_EVERY_ORG.contains(&named),
    }
}
