//! `aileron export`, Terraform and Pulumi.

mod manifests;
mod pulumi;
mod state;
mod terraform;

use std::path::PathBuf;

use aileron_sandbox::Options;
use aileron_tests::World;

use crate::corpus;

/// Text that any of the languages could take for code.
const HOSTILE: &str = "${var.x} $${y} %{if true} {z} {{w}} `${t}` \"q\" \\n \\ */ é\u{2028}\u{feff}\n\tend$";

/// A whole number, a fraction and a list's item that Terraform has marked.
const SENSITIVE_NUMBERS: &str = "
- kind: volumeset
  name: data
  tags: {aileron.cpln.io/sensitive-fields: 'spec.initialCapacity, spec.autoscaling.scalingFactor'}
  spec:
    initialCapacity: 4711
    performanceClass: general-purpose-ssd
    autoscaling: {maxCapacity: 5000, minFreePercentage: 10, scalingFactor: 1.375}
- kind: identity
  name: tunnel
  tags: {aileron.cpln.io/sensitive-fields: 'networkResources[store].ports'}
  networkResources: [{name: store, agentLink: //agent/edge, FQDN: db.example.com, ports: [54321]}]
";

/// Apps that all have one identity, and each a policy for it.
fn apps_of_one_identity(count: usize) -> String {
    let app = |n| {
        format!(
            "- {{kind: policy, name: p{n}, targetKind: secret, target: all, bindings: [{{permissions: [reveal], principalLinks: [//gvc/g/identity/i]}}]}}
- {{kind: workload, name: w{n}, spec: {{type: standard, identityLink: //identity/i, containers: [{{name: c, image: 'a:1'}}]}}}}\n"
        )
    };
    format!("- {{kind: identity, name: i}}\n{}", (0..count).map(app).collect::<String>())
}

#[test]
fn a_program_grows_no_faster_than_the_apps_that_share_an_identity() {
    let world = World::default();
    for form in ["terraform", "pulumi-python", "pulumi-typescript", "pulumi-go", "pulumi-csharp"] {
        let [small, large] = [20, 200]
            .map(|count| world.aileron(&format!("render - --to {form}"), &apps_of_one_identity(count)).exits(0).stdout);
        assert!(large.len() <= 11 * small.len(), "{form}: {} bytes, then {}", small.len(), large.len());
        assert_eq!(small.replace('_', "").matches("grants1").count(), 21, "{small}");
    }
}

/// With a name and a firewall that the provider insists on.
fn every_kind() -> String {
    let text = include_str!("../every-kind.yaml").replace("name: ci}", "name: cicd}").replace("/ci]", "/cicd]");
    let awkward = serde_json::json!({"kind": "workload", "name": "awkward", "gvc": "app", "description": "${x}", "spec": {
        "type": "standard",
        "containers": [{"name": "main", "image": "app:1", "args": [HOSTILE], "env": [{"name": "__proto__", "value": HOSTILE}]}],
    }});
    format!("{}- {awkward}\n", text.replace("1.32.1,", "1.32.1, firewall: [{sourceCIDR: 10.0.0.0/8}],"))
}

fn with_every_kind(options: Options) -> World {
    let world = World::named("o", "app", options);
    world.aileron("apply - --rule all=off", &every_kind()).exits(0);
    world.take_writes();
    world
}

/// Each corpus file's name and text, with a world in which it is applied.
fn applied_corpus(options: Options) -> impl Iterator<Item = (String, String, World)> {
    applied_files(corpus::files(), options)
}

fn applied_files(files: Vec<(PathBuf, String)>, options: Options) -> impl Iterator<Item = (String, String, World)> {
    files.into_iter().map(move |(path, text)| {
        let world = corpus::world(options.clone());
        world.aileron("apply -", &text).exits(0);
        world.take_writes();
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), text, world)
    })
}

fn read(world: &World, path: &str) -> String {
    std::fs::read_to_string(world.folder().join(path)).unwrap()
}
