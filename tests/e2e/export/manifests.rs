use std::os::unix::fs::PermissionsExt;

use aileron_sandbox::Options;
use aileron_tests::{World, run};
use serde_json::json;

use super::{applied_corpus, read, with_every_kind};
use crate::{DATABASE, NO_WRITES, applied, secret, workload};

#[test]
fn what_is_exported_plans_no_change_in_either_form() {
    let worlds = applied_corpus(Options::default()).map(|(name, _, world)| (name, world));
    for (name, world) in worlds.chain([("every kind".to_owned(), with_every_kind(Options::default()))]) {
        let own = world.sandbox.links().len() - World::default().sandbox.links().len() + 1;
        for flags in ["--reveal", "--reveal --to crd", "--defaults", "--to crd"] {
            let exported = world.aileron(&format!("export {flags}"), "").exits(0).stdout;
            let plan = world.aileron("plan - --exit-code --rule all=off -o json", &exported);
            assert_eq!(plan.code, 0, "{name} {flags}: {plan:?}");
            assert!(plan.json().as_array().unwrap().len() >= own, "{name} {flags}");
        }
        assert_eq!(world.take_writes(), NO_WRITES);
    }
}

#[test]
fn it_reads_as_someone_would_have_written_it() {
    let world = applied("apply - --release shop", &workload("web", "//image/web:1", "identityLink: //identity/app"));
    let ran = world
        .aileron("export //workload/web", "")
        .exits(0)
        .says("something else manages workload g/web (release shop)");
    let expected = json!([{"kind": "workload", "name": "web", "gvc": "g", "spec": {
        "containers": [{"name": "main", "image": "//image/web:1", "ports": [{"number": 80}]}],
        "identityLink": "//gvc/g/identity/app",
    }}]);
    assert_eq!(world.aileron("render - -o json", &ran.stdout).json(), expected);
    world.aileron("export //workload/web --defaults --keep", "").says("cpu: 50m").says("cpln.io/resource-policy: keep");
}

#[test]
fn links_select_a_resource_a_kind_a_gvc_or_the_org() {
    let world = applied("apply -", &(secret("aileron", "x") + DATABASE));
    world.aileron("apply -", &workload("web", "web:1", "")).exits(0);
    let names = |arguments: &str| {
        let exported = world.aileron(&format!("export {arguments}"), "").exits(0).stdout;
        exported.lines().filter_map(|line| line.strip_prefix("name: ")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names(""), "aileron g own data web db");
    assert_eq!(
        [names("--gvc own"), names("//gvc/own"), names("/org/o/gvc/own //gvc/own/workload/db")],
        ["own data db"; 3]
    );
    assert_eq!([names("workload"), names("workload --gvc own"), names("//gvc/g/workload")], ["web db", "db", "web"]);
    assert_eq!([names("gvc"), names("group/superusers"), names("org")], ["g own", "superusers", "o"]);
    for (arguments, message) in [
        ("worklod", "\"worklod\" is not a kind"),
        ("//secret/..", "is not a kind"),
        ("//secret/gone", "secret gone does not exist"),
        ("workload --gvc typo", "gvc typo does not exist"),
        ("/org/other/secret/s", "is not in the org o"),
        ("policy", "nothing to export"),
        ("-n apps", "--namespace is for --to crd"),
    ] {
        assert_eq!(world.aileron(&format!("export {arguments}"), "").exits(2).says(message).stdout, "");
    }

    world.aileron("export --out-dir out --reveal", "").exits(0).says("Wrote 6 files");
    let listed = run(world.command("sh").args(["-c", "cd out; find * -type f | sort | xargs"]), "").stdout;
    let expected = "gvc/g/gvc.yaml gvc/g/workload/web.yaml gvc/own/gvc.yaml gvc/own/volumeset/data.yaml gvc/own/workload/db.yaml secret/aileron.yml\n";
    assert_eq!(listed, expected);
    assert_eq!(world.folder().join("out/secret/aileron.yml").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    world.aileron("plan out --exit-code", "").exits(0).says("6 unchanged");
    world.write("mine/secret/aileron.yml", "precious");
    world.aileron("export --out-dir mine", "").exits(2).says("mine/secret/aileron.yml: it exists");
    assert!(read(&world, "mine/secret/aileron.yml") == "precious" && !world.folder().join("mine/gvc").exists());
}

#[test]
fn without_reveal_no_credential_is_read_or_can_be_overwritten() {
    let sink = "{elastic: {generic: {host: h, index: i, type: t, username: u, password: canary-inline}}}";
    let other = "{opentelemetry: {endpoint: e, headers: {Authorization: canary-header}}}";
    let manifests = format!(
        "{}---\n{{kind: org, name: o, spec: {{extraLogging: [{sink}, {other}]}}}}",
        secret("db", "canary-data")
    );
    let world = applied("apply - --rule all=off", &manifests);
    for form in ["cpln", "crd", "terraform", "pulumi-python", "pulumi-typescript", "pulumi-go", "pulumi-csharp"] {
        world.aileron(&format!("export --to {form} --out-dir {form}"), "").exits(0).says("--reveal");
    }
    assert!(world.sandbox.requests().iter().all(|request| !request.path.contains("-reveal")));
    run(world.command("grep").args(["-r", "canary", "."]), "").exits(1);
    assert!(read(&world, "terraform/main.tf").contains("ignore_changes = [opaque]"));
    assert!(!read(&world, "terraform/main.tf").contains("cpln_org_logging"));
    let edited = read(&world, "cpln/org.yaml").replace("- elastic:", "- fluentd: {host: new}\n    - elastic:");
    world.write("cpln/org.yaml", edited);
    for form in ["cpln", "crd"] {
        world.console("PATCH", "secret/db", json!({"description": "edited"}));
        world.console("PATCH", "", json!({"description": "edited"}));
        world.aileron(&format!("apply {form} --rule all=off"), "").exits(0);
        assert_eq!(world.stored("secret/db")["data"]["payload"], "canary-data");
        assert!(world.sandbox.stored("/org/o").unwrap().to_string().contains("canary-inline"));
    }
    world.aileron("export --reveal", "").says("canary-data").says("canary-inline");
    assert!(!world.aileron("export --reveal --to terraform", "").stdout.contains("canary"));
}

#[test]
fn five_thousand_resources_take_a_request_for_each_page_and_a_failed_one_fails_all() {
    let world = World::default();
    let manifests: String = (0..5000).map(|index| format!("---\n{{kind: identity, name: i{index}}}\n")).collect();
    world.aileron("apply - --concurrency 64", &manifests).exits(0);
    world.take_writes();
    let ran = world.aileron("export", "").exits(0).says("read 4");
    assert_eq!(ran.stdout.matches("kind: identity").count(), 5000);
    assert!(
        world.sandbox.requests().len() <= 5000 / Options::default().page_size + 20,
        "{}",
        world.sandbox.requests().len()
    );
    world.fault("path=/policy,status=403");
    assert_eq!(world.aileron("export", "").exits(2).says("cannot read /org/o/policy").stdout, "");
}

#[test]
fn a_secret_that_only_sounds_like_a_releases_record_is_exported() {
    let names = ["cpln-helm-releaser", "cpln-helm-release-notes-v2", "cpln-helm-release-db-0a1b2c3d-v2"];
    let world = World::default();
    for name in names {
        world.console("POST", "secret", json!({"name": name, "type": "opaque", "data": {"payload": "x"}}));
    }
    let exported = world.aileron("export secret", "").exits(0).stdout;
    assert_eq!(names.map(|name| exported.contains(name)), [true, true, false]);
}

#[test]
fn plan_lists_what_is_in_no_manifest() {
    let web = workload("web", "web:1", "");
    let world = applied("apply - --release r", &(web.clone() + &workload("old", "old:1", "")));
    world.aileron("apply -", DATABASE).exits(0);
    world.console("POST", "gvc/g/identity", json!({"name": "stray"}));
    world.aileron("plan - --exit-code", &web).exits(0);
    let ran = world.aileron("plan - --unmanaged --exit-code --release r --prune", &web).exits(1);
    ran.says("? identity g/stray in no manifest").says("1 to delete, 1 unchanged, 1 in no manifest.");
    assert_eq!(world.aileron("plan - --unmanaged -o json", &web).exits(0).json()[1]["action"], "unmanaged");
    world.aileron("plan - --unmanaged --exit-code", DATABASE).exits(0);
    world.aileron("plan - --unmanaged", "{kind: gvc, name: new}").exits(0).says("Plan: 1 to create.");
}
