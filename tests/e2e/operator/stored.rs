//! Objects as a released operator left them, with their status.

use serde_json::{Value, json};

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
    let mut objects = OBJECTS.map(|what| stage.cluster.get(what));
    for object in &mut objects {
        if let Some(annotations) = object["metadata"]["annotations"].as_object_mut() {
            annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        }
    }
    format!("{:#}\n", json!({"objects": objects, "remote": remote_state(&stage.world)}))
}

#[test]
fn they_stay_in_sync_and_write_only_the_claim_on_what_they_adopted() {
    let Some(stage) = Stage::new() else { return };
    let mut text = frozen("cluster.json", freeze);
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let before = parse(&text);
    restore(&stage.world, &before["remote"]);
    // Both servers give out ids afresh.
    for (link, resource) in before["remote"].as_object().unwrap() {
        text = text.replace(&resource["id"].to_string(), &stage.world.sandbox.stored(link).unwrap()["id"].to_string());
    }
    for (index, what) in OBJECTS.into_iter().enumerate() {
        let mut object = parse(&text)["objects"][index].take();
        let metadata = object["metadata"].as_object_mut().unwrap();
        let uid = metadata.remove("uid").unwrap().to_string();
        metadata.remove("resourceVersion");
        stage.cluster.kubectl("create -f -", &object.to_string());
        if object["status"].is_object() {
            let patch = json!({"status": object["status"]}).to_string();
            stage
                .cluster
                .kubectl(&format!("patch {what} --subresource=status --type=merge --patch-file=/dev/stdin"), &patch);
        }
        text = text.replace(&uid, &stage.cluster.get(what)["metadata"]["uid"].to_string());
    }
    // Only its record says that the identity is its own.
    let _operator = stage.start("--cluster-id=frozen --adopt=false");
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
