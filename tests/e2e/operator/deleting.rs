use aileron_tests::{binary, run};
use serde_json::json;

use super::{Stage, labelled_secret, object};
use crate::{DATABASE, NO_WRITES};

#[test]
fn a_namespace_goes_in_order_and_leaves_a_gvc_that_holds_what_is_not_ours() {
    let Some(stage) = Stage::new() else { return };
    let operator = stage.start("");
    stage.world.aileron("apply -", &crate::secret("adopted", "x")).exits(0);
    stage.kubectl("create namespace doomed");
    stage
        .apply(&stage.world.aileron("render - --to crd -n doomed", &(crate::secret("adopted", "x") + DATABASE)).stdout);
    for what in ["workload db", "volumeset data", "secrets.cpln.io adopted"] {
        stage.expect(&format!("{what} -n doomed"), "Synced");
    }
    stage.kubectl("annotate volumeset data -n doomed aileron.cpln.io/delete-data=true");
    stage.world.console("POST", "gvc/own/identity", json!({"name": "theirs"}));

    stage.kubectl("delete namespace doomed --wait=false");
    stage.expect_gone("namespace doomed");
    let mut left = stage.world.sandbox.links();
    left.retain(|link| link.contains("/own") || link.contains("/secret/"));
    left.sort();
    assert_eq!(left, ["/org/o/gvc/own", "/org/o/gvc/own/identity/theirs"]);
    for link in ["gvc/own/workload/db", "gvc/own/volumeset/data", "secret/adopted"] {
        assert!(operator.line(&format!("deleting /org/o/{link}, because its object was deleted")).is_some(), "{link}");
    }
}

#[test]
fn keep_needs_no_token_and_anything_doubtful_deletes_nothing() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("");
    stage.apply(&["deleted", "misspelt", "tokenless"].map(|name| object("identity", name, "")).concat());
    stage.kubectl("wait identities --all --for=condition=Ready");
    stage.kubectl("delete identity deleted");
    stage.expect_event("deleted", "Deleting");
    stage.world.take_writes();

    stage.kubectl("annotate identity misspelt cpln.io/resource-policy=kep");
    stage.kubectl("delete identity misspelt --wait=false");
    stage.expect("identity misspelt", "Invalid");
    stage.kubectl("delete secret o -n controlplane");
    stage.expect("identity tokenless", "TokenMissing");
    stage.kubectl("delete identity tokenless --wait=false");
    assert!(stage.expect("identity tokenless", "TokenMissing")["status"].to_string().contains("resource-policy: keep"));

    stage.kubectl("annotate identities --all --overwrite cpln.io/resource-policy=keep");
    stage.expect_gone("identity misspelt");
    stage.expect_gone("identity tokenless");
    assert_eq!(stage.world.take_writes(), NO_WRITES);
}

#[test]
fn removing_the_crds_or_the_chart_and_releasing_touch_nothing_remote() {
    let Some(stage) = Stage::new() else { return };
    let operator = stage.start("");
    stage.apply(
        &(object("identity", "i", "") + &object("gvc", "own", "") + &labelled_secret("s", "stringData: {a: b}")),
    );
    for what in ["identity i", "gvc own", "secrets.cpln.io s"] {
        stage.expect(what, "Synced");
    }
    stage.world.take_writes();
    stage.kubectl("delete crd identities.cpln.io --timeout=2m");
    assert!(stage.expect_event("i", "Orphaned").contains("CustomResourceDefinition"));
    drop(operator);

    stage.cluster.run("helm uninstall aileron-operator -n controlplane", "").exits(0);
    assert_eq!(stage.cluster.list("crd").len(), 29);
    assert!(stage.cluster.get("secret o -n controlplane")["data"]["token"].is_string());
    let release = |flags: &str| {
        let mut command = std::process::Command::new(binary("aileron-operator"));
        command.env_clear().env("KUBECONFIG", stage.cluster.path("admin.kubeconfig"));
        run(command.arg("release").args(flags.split_whitespace()), "")
    };
    stage.kubectl("label secret s app.kubernetes.io/managed-by-");
    release("--kinds gcv").exits(2).says("`gcv` is not a kind");
    assert_eq!(release("--dry-run --kinds gvc").exits(0).stdout, "would release gvc default/own\n");
    assert_eq!(release("").exits(0).stdout, "released gvc default/own\nreleased secret default/s\n");
    stage.kubectl("delete gvc/own secret/s secrets.cpln.io/s --ignore-not-found --timeout=1m");
    assert_eq!(stage.world.take_writes(), NO_WRITES);
}
