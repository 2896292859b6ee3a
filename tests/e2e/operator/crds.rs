use aileron_tests::{Cluster, World, repository};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::outside;

fn documents(text: &str) -> Vec<Value> {
    serde_yaml::Deserializer::from_str(text).map(|document| Value::deserialize(document).unwrap()).collect()
}

fn printed() -> String {
    World::default().aileron("crds", "").exits(0).stdout
}

#[test]
fn the_charts_copy_is_current() {
    let copy = std::fs::read_to_string(repository("charts/aileron-operator/crds.yaml")).unwrap();
    assert!(copy == printed(), "run `make generate`");
}

/// Adds each place where `ours` would refuse or prune what `theirs` accepts.
fn narrower(path: &str, ours: &Value, theirs: &Value, found: &mut Vec<String>) {
    let widens = ours["type"] == "number" && theirs["type"] == "integer";
    let prunes = ours["type"] == "object" && ours["x-kubernetes-preserve-unknown-fields"] != true;
    if prunes || !ours["type"].is_null() && ours["type"] != theirs["type"] && !widens {
        found.push(format!("{path}: {} for {}", ours["type"], theirs["type"]));
    }
    for (name, child) in theirs["properties"].as_object().into_iter().flatten() {
        narrower(&format!("{path}.{name}"), &ours["properties"][name], child, found);
    }
    if let Some(items) = theirs.get("items") {
        narrower(&format!("{path}[]"), &ours["items"], items, found);
    }
}

#[test]
fn they_have_upstreams_names_and_accept_all_that_upstreams_do() {
    let Some(folder) = outside::required("upstream-crds") else { return };
    let (ours, mut found) = (documents(&printed()), Vec::new());
    let files = std::fs::read_dir(folder).unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let theirs: Vec<Value> = files.flat_map(|text| documents(&text)).collect();
    assert_eq!((ours.len(), theirs.len()), (30, 24));
    for theirs in &theirs {
        let ours = ours.iter().find(|it| it["metadata"]["name"] == theirs["metadata"]["name"]).unwrap();
        for pointer in ["/spec/names/kind", "/spec/names/plural", "/spec/scope", "/spec/versions/0/name"] {
            assert_eq!(ours.pointer(pointer), theirs.pointer(pointer));
        }
        let [mine, other] = [ours, theirs].map(|it| &it["spec"]["versions"][0]["schema"]["openAPIV3Schema"]);
        narrower(ours["spec"]["names"]["kind"].as_str().unwrap(), mine, other, &mut found);
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn they_install_with_kubectl_explain_themselves_and_prune_nothing() {
    let Some(cluster) = Cluster::start() else { return };
    assert_eq!(cluster.kubectl("apply -f -", &printed()).stderr, "");
    cluster.wait_for_crds();
    aileron_tests::eventually("kubectl explains a field", || {
        cluster.run("kubectl explain workloads.spec.type", "").stdout.contains("One of: serverless")
    });

    let future = json!({"apiVersion": "cpln.io/v1", "kind": "workload", "metadata": {"name": "future"}, "org": "o",
        "new": 1, "spec": {"type": "new", "containers": [{"cpu": 0.5, "new": {"a": [{"b": null}]}}]}});
    let refused = outside::optional("valid-but-refused.yaml").map(|path| std::fs::read_to_string(path).unwrap());
    for mut written in documents(&refused.unwrap_or_default()).into_iter().filter(|it| !it.is_null()).chain([future]) {
        let mut stored = cluster.kubectl("create --dry-run=server -o json -f -", &written.to_string()).json();
        for object in [&mut written, &mut stored] {
            object.as_object_mut().unwrap().retain(|key, _| key != "metadata" && key != "status");
        }
        assert_eq!(stored, written);
    }

    cluster.kubectl("apply -f -", &super::object("gvc", "new", ""));
    assert_eq!(cluster.get("gvc new")["status"], json!({"observedGeneration": -1}));
    let table = cluster.kubectl("get cpln", "").stdout;
    assert_eq!(table.split_whitespace().take(5).collect::<Vec<_>>(), ["NAME", "ORG", "READY", "REASON", "AGE"]);
}
