//! Input that must not turn a safeguard off.

use aileron_tests::argocd::sidecar;
use aileron_tests::{World, policy, run};

use crate::{NO_WRITES, applied, secret};

const ENCRYPTED: &str = "ENC[AES256_GCM,data:c2VjcmV0,iv:aXY=,tag:dGFn,type:str]";

fn write_chart(world: &World) {
    world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write("c/templates/s.yaml", secret("from-chart", "{{ .Values.password | sha256sum }}"));
    world.write("c/values.yaml", "password: plain");
}

#[test]
fn settings_under_a_similar_name_are_read_or_refused() {
    let guarded = |name: &str| {
        let world = World::default();
        world.write("p.yaml", policy("Guardrail", "never", "validations: [{expression: 'false', message: Denied.}]"));
        world.write("app/deep/s.yaml", secret("s", "x"));
        world.write(name, "policy: [p.yaml]");
        world
    };
    guarded("aileron.yml").aileron("lint app", "").exits(1).says("Denied.");
    for name in [".aileron.yaml", "app/aileron.yaml.txt", "app/deep/aileorn.yaml"] {
        guarded(name).aileron("lint app", "").exits(2).says(name).says("rename the file");
    }

    let world = guarded("aileron.yaml");
    world.write("aileron.yaml.bak", "policy: []");
    world.write("aileron.yaml~", "policy: []");
    world.write("app/aileron.yml", "{kind: identity, name: aileron}");
    world.aileron("lint app", "").exits(1).says("app/aileron.yml:1").says("Denied.");
    world.write("aileron.yml", "policy: []");
    world.aileron("lint app", "").exits(2).says("aileron.yaml and aileron.yml are both");
}

#[test]
fn argo_cd_reads_its_parameters_from_aileron_yml() {
    let world = World::default();
    world.write("repo/app/aileron.yml", "{org: from-yml, argocd: {set: {name: chosen}}}");
    world.write("repo/app/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write("repo/app/templates/s.yaml", secret("'{{ .Values.name }}'", "x"));
    sidecar(&world, "/generate", "app", &[]).exits(0).says("from-yml").says("name: chosen");
}

#[test]
fn encrypted_values_are_refused_wherever_they_come_from() {
    let (world, file) = (World::default(), format!("password: {ENCRYPTED}\nsops:\n  mac: {ENCRYPTED}\n"));
    write_chart(&world);
    world.write("v.yaml", &file);
    let refused = |flags: &str, place: &str| {
        world.aileron(&format!("release install r c {flags}"), "").exits(2).says(place).says("sops -d");
    };
    world.aileron("release install r c -f v.yaml", "").exits(2).says("v.yaml:3:3: `sops.age` is missing");
    world.write("bare.yaml", format!("password: {ENCRYPTED}"));
    refused("-f bare.yaml", "bare.yaml: `password`");
    refused(&format!("--set password={ENCRYPTED}"), "--set: ");
    refused("--set-file password=v.yaml", "--set-file");
    world.write("c/values.yaml", &file);
    refused("", "c/values.yaml: `password`");
    assert_eq!(world.take_writes(), NO_WRITES);

    world.aileron("template r c --set password=plain", "").exits(0);
    world.write("whole.json", serde_json::json!({"password": file}).to_string());
    world.aileron("template r c -f whole.json", "").exits(0);
}

#[test]
fn a_release_in_utf_16_keeps_its_resources() {
    let world = World::default();
    write_chart(&world);
    run(world.command("tar").args(["-czf", "c.tgz", "c"]), "").exits(0);
    let archive = run(world.command("base64").arg("c.tgz"), "").exits(0).stdout.replace('\n', "");
    let holder =
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: c}}, binaryData: {{c: '{archive}'}}}}\n");
    world.write("in/a.yaml", holder + &secret("s", "x"));
    let release = policy("Release", "db", "chart: {configMap: {name: c, key: c}}");
    world.write("in/b.yaml", &release);
    world.aileron("apply in --release shop", "").exits(0);
    world.take_writes();

    let units = "\u{feff}".encode_utf16().chain(release.encode_utf16());
    world.write("in/b.yaml", units.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    world.aileron("apply in --release shop --prune", "").exits(0);
    assert_eq!(world.stored("secret/from-chart")["name"], "from-chart");
}

#[test]
fn a_pin_stays_out_of_the_api_and_an_export_needs_none() {
    let manifests = "[{kind: gvc, name: h}, {kind: identity, name: i, gvc: g},
        {kind: identity, name: i, gvc: h, tags: {aileron.cpln.io/object-name: other}}]";
    let world = applied("apply -", manifests);
    assert!(!world.stored("gvc/h/identity/i").to_string().contains("object-name"));
    world.aileron("export --to crd", "").exits(0).says("name: i.g").says("name: i.h");
}
