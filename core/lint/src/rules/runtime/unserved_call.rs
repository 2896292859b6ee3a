use std::collections::HashSet;

use super::hosts::calls;
use super::listens_on;
use super::placement::{gvc_locations, options_in, runs};
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "unserved-call",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload is given the address of another, which will not answer there.",
    reason: "Only declared ports can be reached, and a replica only has its own host name under `replicaDirect`. \
             Within a GVC a call stays in its location, and gets 503 where the other workload is scaled to zero or \
             suspended.",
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
    - {name: api, image: 'api:1', env: [{name: DB_URL, value: 'postgres://db.prod.cpln.local:5433/shop'}]}
",
        change: ("5433", "5432"),
    },
    check: Check::Set(check),
};

fn check<'a>(workload: &Manifest<'a>, set: &Set<'_, 'a>, report: &mut Report) {
    let mut seen = HashSet::new();
    for call in calls(workload) {
        let Some(called) = call.target(workload, set) else { continue };
        if !seen.insert((called.id, call.port, call.is_to_replica)) {
            continue;
        }
        if call.is_to_replica && !called.get("spec.loadBalancer.replicaDirect").is_true() {
            let message = format!("the replicas of {} have no host names of their own", called.id);
            report.add(call.at, message, "set its `loadBalancer.replicaDirect`, or call `NAME.GVC.cpln.local`");
        } else if call.port.is_some_and(|port| is_closed(called, port)) {
            let message = format!("{} does not declare the port in this address, so calls will fail", called.id);
            report.add(call.at, message, "use one of its ports, or add this one to its `ports`");
        } else if !call.is_to_replica
            && let Some(location) = unserved_location(workload, called, set)
        {
            let message =
                format!("calls from {} will get 503, since {} does not run there", Quoted(location), called.id);
            report.add(call.at, message, "run both in the same locations, or give that one a GVC of its own");
        }
    }
}

/// The proxy of a serverless workload also answers on port 80.
fn is_closed(called: &Manifest, port: u16) -> bool {
    let is_proxied = port == 80 && called.is_type(&["serverless"]);
    !is_proxied && !listens_on(called, port)
}

/// A location where the caller runs and the other does not, although it runs somewhere.
fn unserved_location<'a>(caller: &Manifest<'a>, called: &Manifest<'a>, set: &Set<'_, 'a>) -> Option<&'a str> {
    if caller.id.gvc != called.id.gvc || !called.get("spec.localOptions").is_filled() {
        return None;
    }
    let mut locations = gvc_locations(caller, set);
    let count = locations.len();
    locations.retain(|location| !runs(called, options_in(called, location)));
    if locations.len() == count {
        return None;
    }
    locations.into_iter().find(|location| runs(caller, options_in(caller, location)))
}
