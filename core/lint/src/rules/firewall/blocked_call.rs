use std::collections::HashSet;

use aileron_model::link::ResourceId;

use crate::manifest::INTERNAL_DOMAIN;
use crate::prelude::*;
use crate::set::{in_different_gvcs, may_be_same};

pub static RULE: Rule = Rule {
    name: "blocked-call",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload is given the address of another, whose firewall does not let it in.",
    reason: "All traffic is denied unless it is allowed, also between workloads. The rule looks for \
             `NAME.GVC.cpln.local` in variables and arguments.",
    example: Example {
        wrong: "
kind: workload
name: db
gvc: prod
spec:
  type: stateful
  containers: [{name: db, image: 'db:1', ports: [{number: 5432, protocol: tcp}]}]
  firewallConfig: {internal: {inboundAllowType: none}}
---
kind: workload
name: api
gvc: prod
spec:
  type: standard
  containers: [{name: api, image: 'api:1', env: [{name: DB_HOST, value: db.prod.cpln.local}]}]
",
        change: ("inboundAllowType: none", "inboundAllowType: same-gvc"),
    },
    check: Check::Set(check),
};

fn check(workload: &Manifest, set: &Set, report: &mut Report) {
    let mut seen = HashSet::new();
    for &(at, text) in &workload.internal_texts {
        for (name, gvc) in internal_hosts(text).filter(|host| seen.insert(*host)) {
            let id = ResourceId { name: name.to_owned(), gvc: Some(gvc.to_owned()), ..workload.id.clone() };
            let Some(called) = set.find(&id) else { continue };
            if called.id != workload.id && !admits(called, workload.id) {
                let help =
                    "set its `firewallConfig.internal.inboundAllowType`, or add this one to `inboundAllowWorkload`";
                report.add(at, format!("the firewall of {} does not let this workload in", called.id), help);
            }
        }
    }
}

/// The workload and GVC of each `NAME.GVC.cpln.local` in a text.
pub fn internal_hosts(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '.';
    text.split(move |c| !is_in_name(c)).filter_map(|host| host.strip_suffix(INTERNAL_DOMAIN)?.split_once('.'))
}

pub fn admits(called: &Manifest, caller: &ResourceId) -> bool {
    let firewall = called.get("spec.firewallConfig.internal");
    let (scope, mut listed) = (firewall.get("inboundAllowType"), firewall.get("inboundAllowWorkload").items());
    let is_in_scope = match scope.text() {
        None | Some("none" | "workload-list") => false,
        Some("same-gvc") => !in_different_gvcs(called.id, caller),
        Some(_) => true,
    };
    is_in_scope || listed.any(|link| called.resolve(link).is_some_and(|id| may_be_same(&id, caller)))
}
