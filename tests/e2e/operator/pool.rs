//! The tests' own pool of clusters. If it leaked, other tests could pass on what an earlier one had left.

use aileron_tests::{Cluster, World};
use serde_json::Value;

use super::{Stage, TOKEN, object, token_secret};

#[test]
fn a_cluster_that_is_used_again_shows_nothing_of_the_test_before() {
    let state = |cluster: &Cluster| {
        let kinds = "cpln,secrets,namespaces,events,validatingwebhookconfigurations,clusterrolebindings";
        let mut objects = cluster.list(&format!("{kinds} -A"));
        objects.extend(cluster.list("leases -n controlplane"));
        // The API server has events of its own.
        objects.retain(|object| object["involvedObject"]["apiVersion"] == "cpln.io/v1" || object["kind"] != "Event");
        let summary = |object: &Value| {
            let (metadata, policy) = (&object["metadata"], &object["webhooks"][0]["failurePolicy"]);
            format!("{} {} {} {policy}", object["kind"], metadata["name"], metadata["annotations"])
        };
        objects.iter().map(summary).collect::<Vec<_>>()
    };
    let Some(cluster) = Cluster::with_chart() else { return };
    let (before, stage) = (state(&cluster), Stage { cluster, world: World::default() });
    let operator = stage.start("--leader-elect");
    stage.kubectl("create namespace left");
    stage.apply(&(token_secret("o", TOKEN) + &object("identity", "i, namespace: left", "")));
    stage.expect("identity i -n left", "Synced");
    drop(operator);
    // Its finalizer now holds the namespace for ever.
    stage.kubectl("delete namespace left --wait=false");
    stage.kubectl("annotate namespace default aileron.cpln.io/org=o");
    stage.kubectl("delete validatingwebhookconfiguration aileron-operator");
    assert!(stage.cluster.operator_writes() > 0);
    assert_ne!(state(&stage.cluster), before);
    drop(stage);

    // The pool gives out first what came back last.
    let cluster = Cluster::with_chart().unwrap();
    assert_eq!(state(&cluster), before);
    assert_eq!(cluster.operator_requests(), [""; 0]);
}
