use serde_json::json;

use crate::cluster::{Cluster, FINALIZER};

fn provider() -> Cluster {
    let object = "{apiVersion: aileron.cpln.io/v1alpha1, kind: ProviderConfig, metadata: {name: p},
        spec: {org: o, credentials: {secret: s}, namespaces: [n], kinds: [group]}}";
    let mut cluster = Cluster { api: (200, json!({})), ..Cluster::new("providerconfigs", object) };
    cluster.task.config.is_namespaced = true;
    cluster
}

#[test]
fn its_status_tells_whether_the_token_works() {
    for (status, reason) in
        [(200, "CredentialsWork"), (403, "CredentialsWork"), (401, "Unauthorized"), (503, "ApiError")]
    {
        assert_eq!(Cluster { api: (status, json!({})), ..provider() }.reconcile(), reason);
    }
    let mut cluster = provider();
    cluster.task.has_token = false;
    assert_eq!(cluster.reconcile(), "TokenMissing");
    cluster.task.config.is_namespaced = false;
    assert_eq!(cluster.reconcile(), "Unused");
    cluster.object["spec"]["kinds"] = json!(["gruop"]);
    assert_eq!(cluster.reconcile(), "Invalid");
}

#[test]
fn it_is_held_while_in_use() {
    let mut cluster = provider();
    cluster.reconcile();
    cluster.delete();
    cluster.task.is_in_use = true;
    assert_eq!((&*cluster.reconcile(), cluster.finalizers()), ("InUse", &json!([FINALIZER])));
    cluster.task.is_in_use = false;
    cluster.reconcile();
    assert_eq!((cluster.finalizers(), cluster.requeue_ms), (&json!([]), None));
}

#[test]
fn a_shard_has_a_finalizer_of_its_own_and_writes_no_status() {
    let mut cluster = provider();
    (cluster.task.config.shard, cluster.task.is_in_use) = ("east".to_owned(), true);
    assert_eq!((&*cluster.reconcile(), cluster.requeue_ms), ("", Some(1000)));
    assert_eq!(*cluster.finalizers(), json!(["aileron.cpln.io/used-by-east"]));
    cluster.task.is_in_use = false;
    cluster.reconcile();
    assert_eq!(*cluster.finalizers(), json!([]));
}
