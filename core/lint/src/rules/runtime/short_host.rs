use std::collections::HashSet;

use aileron_model::link::ResourceId;

use super::hosts::{Host, hosts, lines_with};
use super::{SECRET_URI, listens_on};
use crate::prelude::*;

/// How the name of a variable ends whose whole value is a host.
const HOST_ENDINGS: [&str; 6] = ["HOST", "HOSTS", "HOSTNAME", "_ADDR", "_ADDRESS", "_SERVER"];

pub static RULE: Rule = Rule {
    name: "short-host",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload is given the bare name of another as a host.",
    reason: "Bare names resolve for some workloads and not for others, and only `NAME.GVC.cpln.local` always does. The \
             rule looks for the name in a URL, before one of that workload's ports, and as the value of a variable \
             such as `DB_HOST`.",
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
    - {name: api, image: 'api:1', env: [{name: DB_URL, value: 'postgres://db:5432/shop'}]}
",
        change: ("//db:", "//db.prod.cpln.local:"),
    },
    check: Check::Set(check),
};

fn check<'a>(workload: &Manifest<'a>, set: &Set<'_, 'a>, report: &mut Report) {
    let mut seen = HashSet::new();
    let mut check_host = |at: Cursor, host: Host| {
        if host.name.contains('.') || host.name == "localhost" || host.name == workload.id.name {
            return;
        }
        let Some(called) = set.find(&ResourceId { name: host.name.to_owned(), ..workload.id.clone() }) else { return };
        // `postgres:17` is an image.
        let is_address = host.is_in_url || host.port.is_some_and(|port| listens_on(called, port));
        if is_address && seen.insert(called.id) {
            let gvc = called.id.stated_gvc().or(workload.id.stated_gvc()).unwrap_or("GVC");
            let message = format!("the bare name of {} may not resolve as a host", called.id);
            report.add(at, message, format!("write `{}.{gvc}.cpln.local`", called.id.name));
        }
    };
    for variable in workload.variables() {
        let (name, value) = (variable.get("name").text().unwrap_or_default(), variable.get("value"));
        if HOST_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            check_host(value, Host { name: value.text().unwrap_or_default(), port: None, is_in_url: true });
        }
    }
    for (at, text) in workload.texts().filter(|(_, text)| !text.starts_with(SECRET_URI)) {
        for host in lines_with(text, ":").flat_map(hosts) {
            if host.is_in_url || host.port.is_some() {
                check_host(at, host);
            }
        }
    }
}
