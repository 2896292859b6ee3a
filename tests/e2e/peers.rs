//! The real `cpln` and `kubectl`, reading what Aileron writes.

use aileron_sandbox::Options;
use aileron_tests::{Ran, World, program, run};
use serde_json::{Value, json};

use crate::{NO_WRITES, repository};

/// What one YAML version or another would take for something else, or mangle.
const TRICKY: [&str; 22] = [
    "on",
    "no",
    "Y",
    "off",
    "1.10",
    "0755",
    "1e3",
    "2024-01-01",
    "2024-01-01T10:00:00Z",
    "12:30",
    "0x1F",
    "0o7",
    "1_000",
    "~",
    "null",
    ".inf",
    "=",
    "a: b #c",
    " x\n",
    "x\n\ty\n",
    "é\u{85}\u{2028}😀",
    "128Mi",
];

fn tricky_manifest() -> Value {
    let tags: Value = TRICKY.iter().map(|text| (*text, *text)).collect();
    json!({"kind": "gvc", "name": "on", "tags": tags})
}

fn cpln(world: &World, arguments: &str, input: &str) -> Option<Ran> {
    Some(run(world.command(program("cpln")?).args(arguments.split_whitespace()), input).exits(0))
}

fn shop() -> (World, String) {
    let world = World::named("demo", "g", Options::default());
    let rendered =
        run(world.command(aileron_tests::binary("aileron")).arg("render").arg(repository("examples/shop")), "");
    (world, rendered.exits(0).stdout)
}

#[test]
fn cpln_applies_what_we_render_and_leaves_us_nothing_to_write() {
    let (world, shop) = shop();
    let manifests = shop + &world.aileron("render -", &tricky_manifest().to_string()).stdout;
    world.write("rendered.yaml", &manifests);
    let Some(_) = cpln(&world, "apply --file rendered.yaml", "") else { return };
    assert_eq!(world.take_writes().len(), 8);
    assert_eq!(world.stored("gvc/on")["tags"], tricky_manifest()["tags"]);
    world.aileron("apply -", &manifests).exits(0);
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn cpln_reads_back_what_we_apply_and_we_read_its_dumps() {
    let (world, shop) = shop();
    world.aileron("apply -", &shop).exits(0);
    let Some(revealed) = cpln(&world, "secret reveal shop-db -o json", "") else { return };
    assert_eq!(revealed.json()["data"], json!({"username": "shop", "password": "only-an-example"}));
    let workload = cpln(&world, "workload get db --gvc shop -o json", "").unwrap().json();
    assert_eq!(workload["spec"]["identityLink"], "/org/demo/gvc/shop/identity/shop");
    for format in ["yaml", "json-slim"] {
        let dump = cpln(&world, &format!("workload get --gvc shop -o {format}"), "").unwrap().stdout;
        world.aileron("plan - --gvc shop", &dump).exits(0).says("Plan: 2 unchanged.");
    }
}

#[test]
fn kubectl_reads_our_yaml_as_we_mean_it() {
    let Some(kubectl) = program("kubectl") else { return };
    let world = World::default();
    let objects = world.aileron("render - --to crd", &tricky_manifest().to_string()).exits(0).stdout;
    let as_kubectl_prints = |format| {
        run(world.command(&kubectl).args(["label", "--local", "-f", "-", "seen=yes", "-o", format]), &objects).exits(0)
    };
    assert_eq!(as_kubectl_prints("json").json()["tags"], tricky_manifest()["tags"]);
    let back = world.aileron("render - -o json", &as_kubectl_prints("json").stdout).exits(0).json();
    assert_eq!(back, json!([tricky_manifest()]));
}
