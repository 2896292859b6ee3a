//! `docs/migration.md`, word for word.

use aileron_tests::{Cluster, World, repository, run};
use serde_json::{Value, json};

use super::{SPEC, Stage, TOKEN, labelled_secret, object, token_secret};

/// Everything that must come through, as the upstream operator leaves it: finalizers, status, and remote resources.
fn seed(stage: &Stage) {
    let finalizer = "finalizers: [cpln.io/sync-protection]";
    let secret = labelled_secret(&format!("s, {finalizer}"), "type: dictionary, stringData: {a: b}");
    let objects = [("gvc", "g", ""), ("workload", "w", SPEC), ("secret", "s", "")];
    stage.apply(
        &(token_secret("o", TOKEN)
            + &secret
            + &objects.map(|(kind, name, rest)| object(kind, &format!("{name}, {finalizer}"), rest)).concat()),
    );
    let status = json!({"status": {"phase": "Ready", "conditions": [{"type": "Ready", "status": "True"}],
        "operator": {"lastSyncedGeneration": 1, "lastProcessedGeneration": 1, "downstreamOnly": false}}});
    for what in ["gvc g", "workload w", "secrets.cpln.io s"] {
        stage.kubectl(&format!("patch {what} --subresource=status --type=merge -p {status}"));
    }
    let secret = json!({"name": "s", "type": "dictionary", "data": {"a": "b"}, "tags": {"cpln.io/org": "o"}});
    stage.world.console("POST", "secret", secret);
    stage.world.console(
        "POST",
        "gvc/g/workload",
        json!({"name": "w", "spec": {"containers": [{"name": "main", "image": "app:1", "ports": [{"number": 80}]}]}}),
    );
    stage.world.take_writes();
}

fn uids(stage: &Stage) -> Vec<Value> {
    let objects = ["gvc g", "workload w", "secret s", "secret o -n controlplane", "crd workloads.cpln.io"];
    objects.iter().map(|what| stage.cluster.get(what)["metadata"]["uid"].take()).collect()
}

#[test]
fn the_procedure_loses_nothing_and_the_takeover_restarts_no_workload() {
    let Some(cluster) = Cluster::start() else { return };
    let stage = Stage { cluster, world: World::default() };
    // Its webhook has no pod behind it here, so the objects go in while it looks away.
    stage.kubectl("label namespace default skip-webhook=true");
    let chart = repository("tests/e2e/operator/upstream-like-chart");
    run(stage.cluster.command("helm install cpln-operator").arg(chart), "").exits(0);
    stage.cluster.wait_for_crds();
    seed(&stage);
    stage.kubectl("label namespace default skip-webhook-");
    let (before, create_secret) = (uids(&stage), "kubectl create secret generic other --dry-run=server");
    aileron_tests::eventually("the dead webhook blocks Secrets", || stage.cluster.run(create_secret, "").code != 0);

    let script = crate::manual::blocks("docs/migration.md").concat();
    run(
        stage.cluster.command("bash -e -c").arg(script).current_dir(repository("")).env("IMAGE", "example.com/op:1"),
        "",
    )
    .exits(0);
    stage.cluster.run(create_secret, "").exits(0);
    stage.cluster.run("helm uninstall cpln-operator", "").exits(1).says("not found");

    let _operator = stage.start("--adopt=false");
    for what in ["gvc g", "workload w", "secrets.cpln.io s"] {
        stage.expect(what, "Synced");
    }
    assert!(uids(&stage) == before && before.iter().all(Value::is_string));
    let mut claims = stage.world.take_writes();
    claims.sort();
    assert_eq!(claims, ["PATCH gvc/g", "PATCH secret/s"]);
    assert_eq!(stage.world.stored("secret/s")["data"], json!({"a": "b"}));
    stage.kubectl("delete secret s --timeout=1m");
    stage.expect_gone("secrets.cpln.io s");
    assert_eq!(stage.world.take_writes(), ["DELETE secret/s"]);
}
