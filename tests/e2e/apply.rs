use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use aileron_sandbox::Options;
use aileron_tests::{World, binary, eventually, run};
use serde_json::{Value, json};

use crate::{DATABASE, NO_WRITES, secret, workload};

#[test]
fn references_decide_the_order_and_a_second_apply_writes_nothing() {
    let world = World::default();
    world.aileron("apply -", DATABASE).exits(0).says("Result: 3 created.");
    assert_eq!(world.take_writes(), ["POST gvc", "POST gvc/own/volumeset", "POST gvc/own/workload"]);
    world.aileron("apply -", DATABASE).exits(0).says("Result: 3 unchanged.");
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn all_seventeen_kinds_apply_in_both_forms_and_delete() {
    let (world, manifests) = (World::default(), include_str!("every-kind.yaml"));
    let applied = world.aileron("apply - -o json", manifests).exits(0).json();
    let kinds: std::collections::HashSet<&Value> = applied.as_array().unwrap().iter().map(|it| &it["kind"]).collect();
    assert_eq!(kinds.len(), 17);
    world.take_writes();
    let objects = world.aileron("render - --to crd", manifests).exits(0).stdout;
    world.aileron("apply -", &objects).exits(0);
    assert_eq!(world.take_writes(), NO_WRITES);
    world.aileron("delete - --delete-volume-sets", &objects).exits(0).says("2 kept");
    assert_eq!(
        world.sandbox.links().iter().filter(|it| it.matches('/').count() > 2).collect::<Vec<_>>(),
        ["/org/o/auditctx/audit", "/org/o/gvc/g"]
    );
}

#[test]
fn only_what_differs_is_written_and_what_was_removed_is_unset() {
    for merge_tags in [false, true] {
        let world = World::with(Options { merge_tags, ..Options::default() });
        let manifests = |fields| format!("{}---\n{{kind: gvc, name: g, {fields}}}", secret("s", "x"));
        world
            .aileron(
                "apply -",
                &manifests("tags: {a: b, cpln/relaxGracePeriodMax: true}, spec: {env: [{name: A, value: b}]}"),
            )
            .exits(0);
        world.take_writes();
        world.aileron("apply -", &manifests("spec: {}")).exits(0).says("1 updated, 1 unchanged");
        assert_eq!(world.take_writes(), [if merge_tags { "PATCH gvc/g" } else { "PUT gvc/g" }]);
        assert_eq!((&world.stored("gvc/g")["tags"], world.stored("gvc/g")["spec"].get("env")), (&json!({}), None));
    }
}

#[test]
fn a_console_edit_is_corrected_except_in_ignored_fields() {
    let world = World::default();
    let manifest = workload("w", "app:git", "")
        .replace("spec", "tags: {aileron.cpln.io/ignore-fields: 'spec.containers[*].image'}, spec");
    world.aileron("apply -", &manifest).exits(0);
    world.console(
        "PATCH",
        "gvc/g/workload/w",
        json!({"spec": {"$patch/containers": [{"name": "main", "image": "app:ci"}]}}),
    );
    world.aileron("apply -", &manifest).exits(0).says("1 unchanged");
    world.console("PATCH", "gvc/g/workload/w", json!({"description": "edited"}));
    world.aileron("apply -", &manifest).exits(0).says("1 updated");
    let stored = world.stored("gvc/g/workload/w");
    assert_eq!([&stored["description"], &stored["spec"]["containers"][0]["image"]], ["w", "app:ci"]);
}

#[test]
fn a_failure_skips_its_dependents_and_nothing_else() {
    let world = World::default();
    world.fault("method=POST,path=/volumeset,status=400,message=too small");
    let ran = world.aileron("apply -", &(secret("s", "x") + DATABASE)).exits(1);
    ran.says("! volumeset own/data failed: the API answered 400: too small (<stdin>:10)")
        .says("? workload own/db skipped: volumeset own/data failed")
        .says("Result: 2 created, 1 failed, 1 skipped.");
}

#[test]
fn an_immutable_field_is_named_and_nothing_is_written() {
    let world = World::default();
    world.aileron("apply -", &workload("w", "a", "type: standard")).exits(0);
    world.take_writes();
    world.aileron("apply -", &workload("w", "a", "")).exits(1).says(r#"`spec.type` (from "standard" to "serverless")"#);
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn a_missing_gvc_is_named() {
    World::default()
        .aileron("apply - --gvc nowhere", &workload("w", "a", ""))
        .exits(1)
        .says("its GVC `nowhere` does not exist");
}

#[test]
fn rate_limits_errors_and_lost_replies_are_ridden_out() {
    let world = World::default();
    for fault in
        ["method=GET,status=429,times=1", "method=GET,status=503,times=1", "method=POST,effect=lose-reply,times=1"]
    {
        world.fault(fault);
    }
    world.aileron("apply -", &workload("w", "a", "")).exits(0).says("1 created");
    world.fault("method=PUT,dry-run=false,effect=lose-reply,times=1");
    world.aileron("apply -", &workload("w", "b", "")).exits(0).says("1 updated");
    assert_eq!(world.stored("gvc/g/workload/w")["version"], 2);
}

#[test]
fn a_refused_token_stops_the_run_early() {
    let world = World::with(Options { token: Some("another".into()), ..Options::default() });
    let manifests: String = (0..50).map(|n| secret(&format!("s{n}"), "x")).collect();
    world.aileron("apply - --concurrency 1", &manifests).exits(2).says("401").says("1 failed, 49 skipped");
    assert_eq!(world.sandbox.requests().len(), 1);
}

#[test]
fn an_agents_bootstrap_token_is_saved_privately_and_not_printed() {
    let (world, agent) = (World::default(), "{kind: agent, name: a}");
    world.write("a-file", "");
    world.aileron("apply - --outputs a-file/folder", agent).exits(1).says("not created");
    assert_eq!(world.take_writes(), NO_WRITES);

    let ran = world.aileron("apply -", agent).exits(0);
    let path = world.folder().join(ran.stdout.split("was saved in ").nth(1).unwrap().lines().next().unwrap());
    let saved: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!((&saved["version"], &saved["link"]), (&json!(1), &json!("/org/o/agent/a")));
    assert!(!format!("{ran:?}").contains(saved["value"]["registrationToken"].as_str().unwrap()));
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(std::fs::read_to_string(path.with_file_name(".gitignore")).unwrap(), "*\n");
}

#[test]
fn an_interrupt_ends_with_a_summary_and_prunes_nothing() {
    let world = World::default();
    world.aileron("apply - --release r", &secret("old", "x")).exits(0);
    world.write("w.yaml", workload("w", "sandbox-fail", ""));
    let mut command = world.command(binary("aileron"));
    command
        .args(["apply", "w.yaml", "--ready", "--release", "r", "--prune"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(stderr.next().unwrap().unwrap().starts_with("waiting for"));
    run(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())), "").exits(0);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stdout).unwrap().contains("created, not ready: interrupted"));
    assert_eq!(world.stored("secret/old")["name"], "old");
}

#[test]
fn a_second_interrupt_ends_a_command_whose_result_nobody_reads() {
    let world = World::default();
    let group = |number| format!("---\n{{kind: group, name: g{number}, description: {}}}\n", "x".repeat(200));
    world.write("groups.yaml", (0..1000).map(group).collect::<String>());
    let mut command = world.command(binary("aileron"));
    command.args(["plan", "groups.yaml", "-o", "json"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    // The result is larger than a pipe holds, so from its first byte on the command is printing.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    eventually("it has ended", || {
        run(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())), "").exits(0);
        child.try_wait().unwrap().is_some()
    });
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
