use std::time::Duration;

use aileron_tests::eventually;
use serde_json::json;

use super::{Stage, TOKEN, labelled_secret, object};

const COMPANION: &str = "secrets.cpln.io s";

#[test]
fn a_labelled_secret_syncs_is_revealed_only_when_it_moved_and_leaks_nowhere() {
    let Some(stage) = Stage::new() else { return };
    stage.kubectl("annotate namespace default aileron.cpln.io/org=o");
    let operator = stage.start("--rule=invalid-pem=off");
    stage.kubectl("create secret generic unlabelled --from-literal=a=canary");
    let tls = "type: kubernetes.io/tls, stringData: {tls.crt: canary-cert, tls.key: canary-key}";
    stage.apply(
        &(labelled_secret("s", "stringData: {a: canary-1}")
            + &labelled_secret("tls", tls)
            + &labelled_secret("empty", "")),
    );
    assert_eq!(stage.expect(COMPANION, "Synced")["metadata"]["annotations"]["cpln.io/sync-health-status"], "Healthy");
    stage.expect("secrets.cpln.io tls", "Synced");
    assert_eq!(stage.world.stored("secret/tls")["data"], json!({"cert": "canary-cert", "key": "canary-key"}));
    assert_eq!(
        stage.expect("secrets.cpln.io empty", "Invalid")["status"]["conditions"][0]["message"],
        "the Secret has no data"
    );
    assert_eq!(stage.world.stored("secret/o"), json!(null));
    assert!(stage.idle_requests(Duration::from_secs(1)).iter().all(|path| path == "/org/o/secret"));

    stage.world.console("PATCH", "secret/s", json!({"data": {"a": "canary-console"}}));
    assert_eq!(stage.expect_event("s", "DriftCorrected"), "restored data.a of /org/o/secret/s");
    stage.world.fault("method=PUT,status=400,message=canary-2 is refused");
    stage.apply(&labelled_secret("s", "stringData: {a: canary-2}"));
    stage.expect(COMPANION, "Rejected");
    let public = stage.kubectl("get cpln,events -o yaml")
        + &operator.log()
        + &stage.world.fetch(&format!("{}/metrics", operator.url("metrics"))).1;
    assert!(public.contains("(sensitive) is refused") && !public.contains("canary") && !public.contains(TOKEN));
    stage.world.sandbox.clear_faults();
    eventually("the retry works", || stage.world.stored("secret/s")["data"]["a"] == "canary-2");

    let requests = stage.cluster.operator_requests();
    let mut reads =
        requests.iter().filter(|it| it.contains(" /api/v1/") && it.contains("/secrets") && !it.starts_with("patch "));
    assert!(
        reads.all(|read| read.contains("labelSelector=app.kubernetes.io%2Fmanaged-by%3Dcpln-operator")),
        "{requests:?}"
    );

    drop(operator);
    let _restarted = stage.start("");
    stage.expect(COMPANION, "Synced");
    stage.world.take_writes();
    stage.kubectl("delete secret s empty");
    assert_eq!(stage.world.take_writes(), ["DELETE secret/s"]);
    stage.expect_gone(COMPANION);
    stage.expect_gone("secrets.cpln.io empty");

    stage.kubectl("label secret tls app.kubernetes.io/managed-by-");
    stage.expect_gone("secrets.cpln.io tls");
    stage.expect_event("tls", "Orphaned");
    assert_eq!(stage.cluster.get("secret tls")["metadata"].get("finalizers"), None);
    assert_eq!(stage.world.stored("secret/tls")["name"], "tls");
}

#[test]
fn manage_kinds_covers_secrets_and_leaves_no_finalizer_on_the_rest() {
    let Some(stage) = Stage::new() else { return };
    stage.apply(
        &(labelled_secret("s", "stringData: {a: b}") + &object("identity", "i", "") + &object("gvc", "managed", "")),
    );
    let _operator = stage.start("--manage-kinds=gvc,workload");
    stage.expect("gvc managed", "Synced");
    stage.settle(Duration::from_secs(1));
    assert_eq!(stage.world.take_writes(), ["POST gvc"]);
    assert!(stage.cluster.list("secrets,identities").iter().all(|it| it["metadata"].get("finalizers").is_none()));
}
