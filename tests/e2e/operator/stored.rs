//! Objects as a released operator left them, with their status.

use aileron_tests::eventually;
use serde_json::{Value, json};

use super::blueprints::{blueprint, instance};
use super::{SPEC, Stage, labelled_secret, object};
use crate::compat::{frozen, remote_state, restore};

const OBJECTS: [&str; 4] = ["workload web", "identity app", "secret login", "secrets.cpln.io login"];

fn freeze() -> String {
    let stage = Stage::new().unwrap();
    let _operator = stage.start("--cluster-id=frozen");
    stage.world.console("POST", "gvc/g/identity", json!({"name": "app"}));
    stage.apply(
        &(object("workload", "web", SPEC)
            + &object("identity", "app", "")
            + &labelled_secret("login", "stringData: {a: b}")),
    );
    stage.expect("workload web", "Synced");
    stage.settle(std::time::Duration::from_secs(1));
    sample(&stage, OBJECTS.map(|what| stage.cluster.get(what)).into())
}

/// One instance is pinned to the first of two revisions.
fn freeze_revisions() -> String {
    let stage =
        Stage::for_blueprints("{kind: identity, name: '{{ .Release.Name }}', description: '{{ .Values.note }}'}")
            .unwrap();
    let _operator = stage.start("--cluster-id=frozen");
    let noting =
        |note: &str| blueprint("Disk", "gb", &format!("values: {{note: {note}}}, rollout: {{minReadySeconds: 0}}"));
    stage.apply(&noting("first"));
    let first = stage.expect("blueprint disk", "Served")["status"]["latestRevision"].take();
    let pinned = format!("pinned, annotations: {{aileron.cpln.io/revision: {first}}}");
    stage.apply_when_known(&(instance("Disk", &pinned, "gb: 1") + &instance("Disk", "moved", "gb: 1")));
    stage.expect("disk moved", "Synced");
    stage.apply(&noting("second"));
    stage.expect("blueprint disk", "Served");
    stage.settle(std::time::Duration::from_secs(1));
    let lists = [
        "configmaps -n controlplane",
        "crds -l aileron.cpln.io/blueprint",
        "blueprints",
        "disks",
        "releases",
        "identities",
    ];
    sample(&stage, lists.into_iter().flat_map(|what| stage.cluster.list(what)).collect())
}

fn sample(stage: &Stage, mut objects: Vec<Value>) -> String {
    for object in &mut objects {
        if let Some(annotations) = object["metadata"].get_mut("annotations").and_then(Value::as_object_mut) {
            annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        }
    }
    format!("{:#}\n", json!({"objects": objects, "remote": remote_state(&stage.world)}))
}

impl Stage {
    /// Puts a sample's resources into the sandbox, and its objects, owners first, into the cluster.
    fn restore(&self, mut text: String) {
        let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
        let before = parse(&text);
        restore(&self.world, &before["remote"]);
        // Both servers give out ids afresh.
        for (link, resource) in before["remote"].as_object().unwrap() {
            text =
                text.replace(&resource["id"].to_string(), &self.world.sandbox.stored(link).unwrap()["id"].to_string());
        }
        for index in 0..before["objects"].as_array().unwrap().len() {
            let mut object = parse(&text)["objects"][index].take();
            let metadata = object["metadata"].as_object_mut().unwrap();
            let uid = metadata.remove("uid").unwrap().to_string();
            metadata.remove("resourceVersion");
            let create = "create --field-manager=aileron-operator -o json -f -";
            let mut created = self.cluster.kubectl(create, &object.to_string()).json();
            text = text.replace(&uid, &created["metadata"]["uid"].to_string());
            if object["kind"] == "CustomResourceDefinition" {
                self.cluster.wait_for_crds();
            } else if object["status"].is_object() {
                created["status"] = object["status"].take();
                self.cluster.kubectl("replace --subresource=status -f -", &created.to_string());
            }
        }
    }
}

#[test]
fn an_instance_carries_on_and_no_workload_restarts_until_it_is_changed() {
    let Some(stage) = Stage::for_blueprints("") else { return };
    stage.restore(frozen("self-service.json", String::new));
    let password = stage.cluster.get("secret orders-connection -n shop")["data"]["password"].take();
    let _operator = stage.start("--cluster-id=frozen");
    stage.follow_backup_page(2);
    eventually("it is on a revision", || stage.cluster.get("blueprint postgres")["status"]["updatedInstances"] == 1);
    stage.settle(std::time::Duration::from_secs(1));
    stage.expect("postgresqlinstance orders -n shop", "Synced");
    assert_eq!(stage.world.take_writes(), crate::NO_WRITES);
    assert!(
        password.is_string() && stage.cluster.get("secret orders-connection -n shop")["data"]["password"] == password
    );
    assert_eq!(stage.cluster.list("releases -n shop").len(), 1);

    stage.kubectl("label postgresqlinstance orders -n shop cost=a");
    eventually("the labels are tags", || stage.world.stored("gvc/g/workload/orders")["tags"]["cost"] == "a");
}

#[test]
fn they_stay_in_sync_and_write_only_the_claim_on_what_they_adopted() {
    let Some(stage) = Stage::new() else { return };
    stage.restore(frozen("cluster.json", freeze));
    // Only its record says that the identity is its own.
    let _operator = stage.start("--cluster-id=frozen --adopt=false");
    eventually("it is claimed", || {
        stage.world.stored("gvc/g/identity/app")["tags"]["aileron.cpln.io/owner"].is_string()
    });
    stage.settle(std::time::Duration::from_secs(1));
    for what in ["workload web", "identity app", "secrets.cpln.io login"] {
        stage.expect(what, "Synced");
    }
    assert_eq!(stage.world.take_writes(), ["PATCH gvc/g/identity/app"]);
    assert_eq!(
        stage.world.stored("gvc/g/identity/app")["tags"]["aileron.cpln.io/owner"],
        "v1/cluster/frozen/default/app"
    );
    stage.kubectl("delete identity app --timeout=2m");
    assert_eq!(stage.world.take_writes(), ["DELETE gvc/g/identity/app"]);
}

#[test]
fn a_blueprint_keeps_its_revisions_and_their_names() {
    let Some(stage) = Stage::for_blueprints("") else { return };
    stage.kubectl("delete configmap chart -n controlplane");
    stage.restore(frozen("revisions.json", freeze_revisions));
    let before = stage.cluster.get("blueprint disk")["status"]["revisions"].take();
    let _operator = stage.start("--cluster-id=frozen");
    stage.settle(std::time::Duration::from_secs(2));
    for what in ["disk pinned", "disk moved"] {
        stage.expect(what, "Synced");
    }
    assert_eq!(
        (&stage.expect("blueprint disk", "Served")["status"]["revisions"], before.as_array().unwrap().len()),
        (&before, 2)
    );
    assert_eq!(stage.world.take_writes(), crate::NO_WRITES);
}
