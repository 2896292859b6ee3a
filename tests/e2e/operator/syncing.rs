use std::time::Duration;

use aileron_tests::eventually;
use serde_json::json;

use super::{SPEC, Stage, TOKEN, object, token_secret, true_conditions};
use crate::NO_WRITES;

#[test]
fn all_sixteen_kinds_converge_when_applied_together_and_then_go_quiet() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("");
    let objects = stage.world.aileron("render - --to crd -o json", include_str!("../every-kind.yaml")).exits(0).json();
    let reversed: String = objects.as_array().unwrap().iter().rev().map(|object| format!("---\n{object}\n")).collect();
    stage.apply(&reversed);
    eventually("each Secret has its companion", || stage.cluster.list("secrets.cpln.io").len() == 4);
    stage.kubectl("wait cpln --all --for=condition=Ready --timeout=2m");
    stage
        .world
        .aileron("plan - -o json", include_str!("../every-kind.yaml"))
        .exits(0)
        .json()
        .as_array()
        .unwrap()
        .iter()
        .for_each(|entry| assert_eq!(entry["action"], "unchanged", "{entry}"));
    assert_eq!(
        stage.world.stored("mk8s/cluster")["tags"]["aileron.cpln.io/owner"].as_str().unwrap().split('/').count(),
        5
    );
    let idle = stage.idle_requests(Duration::from_secs(1));
    assert!(!idle.iter().any(|path| path.ends_with("/-reveal") || path.ends_with("/deployment")), "{idle:?}");

    let saved = stage.cluster.list("secrets -l aileron.cpln.io/output-of");
    assert!(saved.len() == 1 && saved[0]["data"]["registrationToken"].is_string(), "{saved:?}");
    assert!(!stage.kubectl("get agents,events -o yaml").contains("registrationToken"));
}

#[test]
fn the_object_wins_over_the_console_and_is_never_rewritten() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("");
    stage.apply(&object("identity", "i", "description: git, tags: {a: b}"));
    let before = stage.expect("identity i", "Synced");
    assert_eq!(before["metadata"]["finalizers"], json!(["cpln.io/sync-protection"]));
    assert_eq!(
        (&before["status"]["phase"], &before["status"]["operator"]["lastSyncedGeneration"]),
        (&json!("Ready"), &json!(1))
    );

    stage.world.console("PATCH", "gvc/g/identity/i", json!({"description": "console"}));
    assert_eq!(stage.expect_event("i", "DriftCorrected"), "restored description of /org/o/gvc/g/identity/i");
    stage.world.console("DELETE", "gvc/g/identity/i", json!({}));
    stage.expect_event("i", "Recreated");
    assert_eq!(stage.world.stored("gvc/g/identity/i")["description"], "git");
    let after = stage.expect("identity i", "Synced");
    assert_eq!(
        [&after["metadata"]["generation"], &after["metadata"]["annotations"]],
        [&json!(1), &before["metadata"]["annotations"]]
    );

    stage.apply(&object("identity", "i", "description: git"));
    stage.expect("identity i", "Synced");
    assert_eq!(stage.world.stored("gvc/g/identity/i")["tags"].get("a"), None);

    stage.world.take_writes();
    for moved in
        [object("identity", "i", "gvc: other"), object("identity", "i, annotations: {cpln.io/name-replacement: j}", "")]
    {
        stage.apply(&moved);
        assert_eq!(true_conditions(&stage.expect("identity i", "Moved")), ["Stalled"]);
    }
    stage.kubectl("delete identity i");
    assert_eq!(stage.world.take_writes(), ["DELETE gvc/g/identity/i"]);
}

#[test]
fn an_object_waits_for_its_token_and_its_gvc_and_wakes_without_a_poll() {
    let Some(stage) = Stage::new() else { return };
    stage.kubectl("delete secret o -n controlplane");
    let _operator = stage.start("--interval-seconds=3600");
    stage.apply(&object("identity", "i", "gvc: later"));
    let waiting = stage.expect("identity i", "TokenMissing");
    assert!(waiting["status"]["operator"]["validationError"].as_str().unwrap().contains("controlplane/o"));
    assert_eq!(waiting["metadata"].get("finalizers"), None);

    stage.world.sandbox.set_token(Some(TOKEN.to_owned()));
    stage.apply(&token_secret("o", "an-expired-token"));
    assert_eq!(true_conditions(&stage.expect("identity i", "Unauthorized")), ["Stalled"]);
    stage.apply(&token_secret("o", TOKEN));
    assert_eq!(true_conditions(&stage.expect("identity i", "WaitingForGvc")), ["Reconciling"]);
    stage.apply(&object("gvc", "later", ""));
    stage.expect("identity i", "Synced");
}

#[test]
fn a_refusal_stalls_with_the_servers_words_until_it_is_mended() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("");
    stage.apply(&object("workload", "w", SPEC));
    stage.expect("workload w", "Synced");
    stage.world.take_writes();
    stage.apply(&object("workload", "w", &SPEC.replace("{containers", "{type: standard, containers")));
    let status = stage.expect("workload w", "Immutable")["status"].take();
    assert_eq!([&status["phase"], &status["operator"]["lastSyncedGeneration"]], [&json!("Unhealthy"), &json!(1)]);
    stage.apply(&object("workload", "w", &format!("{SPEC}, typo: 1")));
    stage.expect("workload w", "Rejected");
    assert!(stage.expect_event("w", "Rejected").contains("typo"));
    stage.apply(&object("workload", "w", SPEC));
    assert_eq!(stage.expect("workload w", "Synced")["status"]["operator"].get("validationError"), None);
    assert_eq!(stage.world.take_writes(), NO_WRITES);
}

#[test]
fn workloads_show_their_health_and_children_over_one_socket() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("--interval-seconds=3600");
    let mount = "spec: {type: stateful, containers: [{name: main, image: a, volumes: [{path: /d, uri: 'cpln://volumeset/v'}]}]}";
    let cron = SPEC.replace("{containers", "{type: cron, job: {schedule: '* * * * *'}, containers");
    let suspended = SPEC.replace("{containers", "{defaultOptions: {suspend: true}, containers");
    let workloads = [("db", mount), ("w", SPEC), ("job", &cron), ("idle", &suspended)];
    stage.apply(&workloads.map(|(name, spec)| object("workload", name, spec)).concat());
    for name in ["db", "w", "job"] {
        stage.expect(&format!("workload {name}"), "Synced");
    }
    assert_eq!(stage.expect("workload idle", "Suspended")["status"]["phase"], "Suspended");
    assert!(stage.cluster.get("workload w")["status"]["endpoint"].is_string());
    stage.apply(&object("volumeset", "v", "spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}"));
    stage.expect("volumeset v", "Synced");
    stage.expect("deployments.cpln.io aws-us-east-2.w", "Ready");
    for kind in [
        "deploymentversions",
        "containerstatuses",
        "jobexecutionstatuses",
        "volumesetstatuslocations",
        "persistentvolumestatuses",
    ] {
        assert_ne!(stage.cluster.list(kind).len(), 0, "{kind}");
    }
    assert_eq!(stage.world.sandbox.open_sockets(), 1);

    // With polls an hour apart, only the socket can tell of this.
    stage.world.console("PATCH", "gvc/g/workload/w", json!({"description": "console"}));
    stage.expect_event("w", "DriftCorrected");
    stage.apply(&object("workload", "w", &SPEC.replace("app:1", "sandbox-fail")));
    let failing = stage.expect("workload w", "Unhealthy");
    assert!(failing["status"]["operator"]["healthStatusMessage"].as_str().unwrap().contains("container main"));

    let versions_of_w =
        || stage.kubectl("get deploymentversions -o name").lines().filter(|it| it.ends_with(".w")).count();
    stage.apply(&object("workload", "w", SPEC));
    stage.expect("workload w", "Synced");
    eventually("old versions are gone", || versions_of_w() == 1);
    stage.kubectl("delete workload w");
    eventually("its children are collected", || versions_of_w() == 0);
}

#[test]
fn health_is_polled_while_the_socket_is_down() {
    for guess in ["list-health=shown", "list-health=absent"] {
        let options = aileron_sandbox::Options { guesses: vec![guess.parse().unwrap()], ..Default::default() };
        let Some(stage) = Stage::with(options) else { return };
        polls_health(&stage);
    }
}

fn polls_health(stage: &Stage) {
    stage.world.fault("path=/register,status=503");
    let _operator = stage.start("");
    stage.apply(&object("workload", "w", SPEC));
    stage.expect("workload w", "Synced");
    let locations = ["//location/aws-us-east-2", "//location/aws-eu-central-1"];
    stage.world.console("PATCH", "gvc/g", json!({"spec": {"staticPlacement": {"locationLinks": locations}}}));
    stage.expect("deployments.cpln.io aws-eu-central-1.w", "Ready");
    assert_eq!(stage.world.sandbox.open_sockets(), 0);
}

#[test]
fn server_side_apply_still_removes_a_field_after_a_status_is_written() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("");
    for (fields, expected) in [("tags: {a: b}", json!("b")), ("", json!(null))] {
        stage.cluster.kubectl("apply --server-side -f -", &object("identity", "i", fields));
        assert_eq!(stage.expect("identity i", "Synced")["tags"]["a"], expected);
        assert_eq!(stage.world.stored("gvc/g/identity/i")["tags"]["a"], expected);
    }
}
