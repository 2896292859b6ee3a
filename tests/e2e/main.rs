//! The binaries, as users run them, against the sandbox and the real programs around them.
#![allow(clippy::unwrap_used, clippy::panic)]

mod apply;
mod corpus;
mod delete;
mod input;
mod operator;
mod peers;
mod plan;
mod release;
mod sandbox;

use aileron_tests::repository;

/// A YAML document for a workload with one container.
fn workload(name: &str, image: &str, more_spec: &str) -> String {
    format!(
        "---\n{{kind: workload, name: {name}, spec: {{containers: [{{name: main, image: '{image}'}}], {more_spec}}}}}\n"
    )
}

fn secret(name: &str, payload: &str) -> String {
    format!("---\n{{kind: secret, name: {name}, type: opaque, data: {{payload: '{payload}'}}}}\n")
}

/// A database in its own GVC, listed in an order that would fail.
const DATABASE: &str = "---
kind: workload
name: db
spec:
  type: stateful
  containers: [{name: main, image: 'postgres:18', volumes: [{path: /data, uri: 'cpln://volumeset/data'}]}]
---
{kind: volumeset, name: data, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}}
---
{kind: gvc, name: own}
";

const NO_WRITES: [&str; 0] = [];
