use std::collections::HashSet;

use aileron_model::link::{ResourceId, UNSTATED_GVC};

use super::hosts::{Host, calls, hosts, lines_with};
use crate::manifest::INTERNAL_DOMAIN;
use crate::prelude::*;
use crate::spelling::nearest;

/// Keeps suggestions from costing the square of a very large set.
const MAX_NAMES_COMPARED: usize = 100;

pub static RULE: Rule = Rule {
    name: "unresolved-host",
    level: Level::Warning,
    kinds: &["workload", "gvc"],
    summary: "A `.cpln.local` host names a workload that none of the manifests defines.",
    reason: "Such a name resolves even if it is misspelt, so calls time out and the network gets the blame. Declare a \
             workload that exists under `lint.external` in `aileron.yaml`, or with `--external`. A host that is put \
             together from variables is not checked.",
    example: Example {
        wrong: "
kind: workload
name: db
gvc: prod
spec:
  type: stateful
  containers: [{name: db, image: 'db:1', ports: [{number: 5432, protocol: tcp}]}]
  firewallConfig: {internal: {inboundAllowType: same-gvc}}
---
kind: workload
name: api
gvc: prod
spec:
  type: standard
  containers:
    - {name: api, image: 'api:1', env: [{name: DB_HOST, value: 'db.prd.cpln.local'}]}
",
        change: ("db.prd", "db.prod"),
    },
    check: Check::Set(check),
};

fn check<'a>(manifest: &Manifest<'a>, set: &Set<'_, 'a>, report: &mut Report) {
    let mut seen = HashSet::new();
    for call in calls(manifest) {
        let Some(id) = manifest.id.resolve(&call.link()) else { continue };
        if set.find(&id).is_some() || manifest.settings.is_declared(&id) || !seen.insert(call.link()) {
            continue;
        }
        let (advice, rest) = match meant(&id, set) {
            Some(meant) => (format!("did you mean {meant}?"), " If the workload"),
            None => ("check the workload's name and its GVC".to_owned(), ". If it"),
        };
        let help = format!("{advice}{rest} exists already, add its link to `lint.external` in aileron.yaml");
        report
            .add(
                call.at,
                "this host names no workload among the manifests; if there is none, calls will time out",
                help,
            )
            .unresolved = Some((id, advice));
    }
    for &(at, text) in &manifest.internal_texts {
        let lacks_gvc = |host: Host| host.name.strip_suffix(INTERNAL_DOMAIN).is_some_and(|rest| !rest.contains('.'));
        if lines_with(text, INTERNAL_DOMAIN).flat_map(hosts).any(lacks_gvc) {
            report.add(at, "this host has no GVC in it, so calls will time out", "write `NAME.GVC.cpln.local`");
        }
    }
}

/// The workload of that name in another GVC, or else one of a like name.
fn meant<'a>(id: &ResourceId, set: &Set<'_, 'a>) -> Option<&'a ResourceId> {
    let in_any_gvc = ResourceId { gvc: Some(UNSTATED_GVC.to_owned()), ..id.clone() };
    if let Some(namesake) = set.find(&in_any_gvc) {
        return Some(namesake.id);
    }
    let names = set.peer_names(id).chain(set.peer_names(&in_any_gvc)).take(MAX_NAMES_COMPARED);
    let name = nearest(&id.name, names)?.to_owned();
    Some(set.find(&ResourceId { name, ..id.clone() })?.id)
}
