//! The binaries, as users run them, against the sandbox and the real programs around them.
#![allow(clippy::unwrap_used, clippy::panic)]

mod apply;
mod canary;
mod cel;
mod charts;
mod compat;
mod convert;
mod corpus;
mod delete;
mod dist;
mod doctor;
mod editors;
mod environments;
mod export;
mod folders;
mod generate;
mod gitops;
mod help;
mod images;
mod input;
mod limits;
mod lint;
mod manual;
mod namespaces;
mod operator;
mod outside;
mod pacing;
mod peers;
mod plan;
mod plugins;
mod policy;
mod predicting;
mod readiness;
mod release;
mod reports;
mod rotation;
mod safeguards;
mod safety;
mod sandbox;
mod secrecy;
mod variables;
mod yaml;

use aileron_sandbox::Options;
use aileron_tests::{World, repository};

/// A world in which `command` has run on these manifests. Its pages hold one item, so that every list is paged.
fn applied(command: &str, manifests: &str) -> World {
    let world = World::with(Options { page_size: 1, ..Options::default() });
    world.aileron(command, manifests).exits(0);
    world.take_writes();
    world
}

/// A YAML document for a workload with one container.
fn workload(name: &str, image: &str, more_spec: &str) -> String {
    format!(
        "---\n{{kind: workload, name: {name}, spec: {{containers: [{{name: main, image: '{image}', ports: [{{number: 80}}]}}], {more_spec}}}}}\n"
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
