//! Management and drift modes, the brake and outputs, each with the exact remote calls.

use std::time::Duration;

use aileron_tests::eventually;
use serde_json::json;

use super::{SPEC, Stage, object};
use crate::NO_WRITES;

fn identity(name: &str, annotations: &str, description: &str) -> String {
    object("identity", &format!("{name}, annotations: {{{annotations}}}"), &format!("description: {description}"))
}

impl Stage {
    /// Every request since the last call, reads too.
    fn take_calls(&self) -> Vec<String> {
        let requests = self.world.sandbox.requests();
        self.world.sandbox.clear_requests();
        let calls = requests.into_iter().filter(|it| it.path.starts_with("/org/"));
        calls
            .map(|it| {
                format!("{} {}", if it.dry_run { "dry-run" } else { &it.method }, it.path.replace("/org/o/gvc/g/", ""))
            })
            .collect()
    }

    fn edit_in_console(&self, name: &str) {
        self.world.console("PATCH", &format!("gvc/g/identity/{name}"), json!({"description": "console"}));
        self.world.sandbox.clear_requests();
    }

    fn exported(&self, secret: &str, key: &str) -> String {
        self.kubectl(&format!("get secret {secret} --ignore-not-found -o go-template={{{{if(.data)}}}}{{{{.data.{key}|base64decode}}}}{{{{end}}}}"))
    }
}

/// Nothing is looked at again unless a test asks for it.
const STILL: &str = "--interval-seconds=3600";

#[test]
fn each_management_mode_makes_only_its_own_calls() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start(STILL);
    let step = |mode: &str, name: &str, description: &str, reason: &str| {
        stage.apply(&identity(name, &format!("aileron.cpln.io/management: {mode}"), description));
        stage.expect(&format!("identity {name}"), reason);
        stage.take_calls()
    };
    let delete = |name: &str| {
        stage.kubectl(&format!("delete identity {name} --timeout=2m"));
        stage.take_calls()
    };
    assert_eq!(step("full", "f", "one", "Synced"), ["GET identity/f", "POST identity", "GET identity/f"]);
    assert_eq!(
        step("full", "f", "two", "Synced"),
        ["GET identity/f", "dry-run identity/f", "PATCH identity/f", "GET identity/f"]
    );

    assert_eq!(step("create-only", "c", "one", "Created"), ["GET identity/c", "POST identity", "GET identity/c"]);
    assert_eq!(step("create-only", "c", "two", "Created"), ["GET identity/c"]);
    assert_eq!(delete("c"), NO_WRITES);

    assert_eq!(step("observe", "c", "three", "Observed"), ["GET identity/c"]);
    assert_eq!(delete("c"), NO_WRITES);
    assert_eq!(stage.world.stored("gvc/g/identity/c")["description"], "one");

    assert_eq!(step("paused", "f", "three", "Paused"), NO_WRITES);
    stage.kubectl("delete identity f --wait=false");
    stage.settle(Duration::from_millis(300));
    assert_eq!(stage.take_calls(), NO_WRITES);
    stage.kubectl("annotate identity f aileron.cpln.io/management-");
    stage.expect_gone("identity f");
    // The rest is the search for what needs it.
    let mut calls = stage.take_calls();
    calls.retain(|call| !call.starts_with("GET ") && !call.ends_with("/-query"));
    assert_eq!(calls, ["DELETE identity/f"]);

    // The namespace's holds where the object has none.
    stage.kubectl("annotate namespace default aileron.cpln.io/management=observe");
    stage.apply(&identity("missing", "", "one"));
    stage.expect("identity missing", "NotFound");
    assert!(stage.take_calls().iter().all(|call| call == "GET identity/missing"));
    stage.apply(&identity("c", "aileron.cpln.io/management: full, aileron.cpln.io/adopt: 'false'", "one"));
    stage.world.console("POST", "gvc/g/identity", json!({"name": "stranger"}));
    stage.apply(&identity("stranger", "aileron.cpln.io/management: full, aileron.cpln.io/adopt: 'false'", "one"));
    stage.expect("identity stranger", "Conflict");
    assert_eq!(stage.world.take_writes(), ["POST gvc/g/identity"]);
}

#[test]
fn drift_is_corrected_reported_or_pulled() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start(STILL);
    let drift = |mode: &str| {
        stage.apply(&identity(mode, &format!("aileron.cpln.io/drift: {mode}"), "git"));
        stage.expect(&format!("identity {mode}"), "Synced");
        stage.edit_in_console(mode);
        stage.kubectl(&format!("annotate identity {mode} aileron.cpln.io/reconcile-now=1"));
    };
    drift("correct");
    stage.expect_event("correct", "DriftCorrected");
    assert_eq!(stage.world.stored("gvc/g/identity/correct")["description"], "git");
    assert_eq!(
        stage.take_calls(),
        ["GET identity/correct", "dry-run identity/correct", "PATCH identity/correct", "GET identity/correct"]
    );

    drift("report");
    let is_drifted =
        |it: &serde_json::Value| it["type"] == "Drifted" && it["message"].to_string().contains("description");
    eventually("it is reported", || {
        stage.cluster.get("identity report")["status"]["conditions"].as_array().unwrap().iter().any(is_drifted)
    });
    assert_eq!(stage.take_calls(), ["GET identity/report", "dry-run identity/report"]);
    stage.kubectl("patch identity report --type=merge -p {\"description\":\"edited\"}");
    stage.expect("identity report", "Synced");
    assert_eq!(
        stage.take_calls(),
        ["GET identity/report", "dry-run identity/report", "PATCH identity/report", "GET identity/report"]
    );

    drift("pull");
    eventually("it is pulled", || stage.cluster.get("identity pull")["description"] == "console");
    stage.expect("identity pull", "Synced");
    assert_eq!(stage.take_calls(), ["GET identity/pull", "dry-run identity/pull", "GET identity/pull"]);

    stage.kubectl("annotate identity correct aileron.cpln.io/interval=1s");
    stage.settle(Duration::from_millis(300));
    stage.edit_in_console("correct");
    eventually("its own interval passes", || stage.world.stored("gvc/g/identity/correct")["description"] == "git");
}

#[test]
fn the_brake_holds_deletes_through_a_restart_until_someone_decides() {
    let Some(stage) = Stage::new() else { return };
    let operator = stage.start("--delete-limit=2/1h");
    stage.apply(&["a", "b", "c", "d", "e"].map(|name| object("identity", name, "")).concat());
    stage.kubectl("wait identities --all --for=condition=Ready");
    stage.world.take_writes();
    stage.kubectl("delete identity a b --timeout=2m");
    stage.kubectl("delete identity c d e --wait=false");
    for name in ["c", "d", "e"] {
        stage.expect(&format!("identity {name}"), "DeletionHeld");
    }
    assert_eq!(stage.world.take_writes().len(), 2);

    drop(operator);
    let _operator = stage.start("--delete-limit=2/1h");
    stage.settle(Duration::from_secs(1));
    assert_eq!(stage.world.take_writes(), NO_WRITES);
    stage.kubectl("annotate identity c cpln.io/resource-policy=keep");
    stage.expect_gone("identity c");
    stage.kubectl("annotate identity d aileron.cpln.io/release-delete=true");
    stage.expect_gone("identity d");
    stage.expect("identity e", "DeletionHeld");
    stage.kubectl("annotate namespace default aileron.cpln.io/release-delete=true");
    stage.expect_gone("identity e");
    assert_eq!(
        stage.world.take_writes(),
        ["PATCH gvc/g/identity/c", "DELETE gvc/g/identity/d", "DELETE gvc/g/identity/e"]
    );
}

#[test]
fn outputs_go_only_where_the_object_owns_and_a_key_is_made_once() {
    let Some(stage) = Stage::new() else { return };
    let operator = stage.start("");
    let exporting = |name: &str, what: &str, to: &str| {
        format!("{name}, annotations: {{aileron.cpln.io/export: '{what}', aileron.cpln.io/export-to: {to}}}")
    };
    stage.kubectl("create secret generic theirs --from-literal=token=precious");
    stage.apply(
        &[
            object("workload", &exporting("web", "url=status.endpoint", "configmap/address"), SPEC),
            object(
                "agent",
                &exporting("edge", "token=status.bootstrapConfig.registrationToken", "secret/edge-token"),
                "",
            ),
            object("serviceaccount", &exporting("robot", "token=new-key", "secret/robot-key"), ""),
            object("serviceaccount", &exporting("thief", "token=new-key", "secret/theirs"), ""),
            object("serviceaccount", &exporting("careless", "token=new-key", "configmap/open"), ""),
        ]
        .concat(),
    );
    let endpoint = stage.expect("workload web", "Synced")["status"]["endpoint"].clone();
    assert!(endpoint.is_string() && stage.cluster.get("configmap address")["data"]["url"] == endpoint);
    stage.expect("serviceaccount.cpln.io thief", "ExportFailed");
    stage.expect("serviceaccount.cpln.io careless", "Invalid");
    stage.expect("serviceaccount.cpln.io robot", "Synced");
    eventually("the agent's token is there", || !stage.exported("edge-token", "token").is_empty());
    assert_eq!(stage.exported("theirs", "token"), "precious");
    let key = stage.exported("robot-key", "token");
    assert!(!key.is_empty() && !operator.log().contains(&key));
    stage.settle(Duration::from_secs(1));
    let made: Vec<_> = stage.world.take_writes().into_iter().filter(|it| it.contains("-addKey")).collect();
    assert_eq!(made, ["POST serviceaccount/robot/-addKey"]);

    stage.kubectl("delete secret robot-key");
    eventually("there is another key", || {
        ![String::new(), key.clone()].contains(&stage.exported("robot-key", "token"))
    });
    assert_eq!(stage.world.stored("serviceaccount/robot")["keys"].as_array().unwrap().len(), 1);
}

#[test]
fn a_key_is_revoked_once_no_export_asks_for_it() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("");
    let export = |what: &str, to: &str| {
        let metadata =
            format!("robot, annotations: {{aileron.cpln.io/export: '{what}', aileron.cpln.io/export-to: secret/{to}}}");
        stage.apply(&object("serviceaccount", &metadata, ""));
    };
    let expect_keys = |wanted: &str| {
        eventually(&format!("the keys are {wanted}"), || {
            let keys = stage.world.stored("serviceaccount/robot")["keys"].as_array().cloned().unwrap_or_default();
            let descriptions = Vec::from_iter(keys.iter().map(|key| key["description"].as_str().unwrap()));
            descriptions.join(" ").replace("aileron: default/", "") == wanted
        })
    };
    export("a=new-key,b=new-key", "one");
    expect_keys("one/a one/b");
    stage.world.console("POST", "serviceaccount/robot/-addKey", json!({"description": "mine"}));
    export("a=new-key", "one");
    expect_keys("one/a mine");
    export("a=new-key", "two");
    expect_keys("mine two/a");
    stage.apply(&object("serviceaccount", "robot", ""));
    expect_keys("mine");
    export("a=new-key", "one");
    expect_keys("mine one/a");
}
