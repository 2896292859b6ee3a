use std::time::Duration;

use serde_json::json;

use super::{Stage, object};
use crate::NO_WRITES;

const OWNER: &str = "aileron.cpln.io/owner";
const TAKE_OVER: &str = "annotations: {aileron.cpln.io/take-over: 'true'}";

#[test]
fn an_unowned_resource_is_adopted_and_its_claim_and_keep_are_written_at_once() {
    let Some(stage) = Stage::new() else { return };
    stage.world.aileron("apply -", "{kind: identity, name: i}").exits(0);
    stage.world.take_writes();
    let kept = "i, annotations: {cpln.io/resource-policy: keep}";
    stage.apply(&object("identity", kept, ""));
    let refusing = stage.start("--cluster-id=blue --adopt=false");
    assert!(
        stage.expect("identity i", "Conflict")["status"]["operator"]["validationError"]
            .to_string()
            .contains("adopting")
    );
    drop(refusing);

    let _operator = stage.start("--cluster-id=blue");
    stage.expect("identity i", "Synced");
    stage.expect_event("i", "Adopted");
    assert_eq!(stage.world.take_writes(), ["PATCH gvc/g/identity/i"]);
    let tags = || stage.world.stored("gvc/g/identity/i")["tags"].take();
    assert_eq!(tags(), json!({OWNER: "v1/cluster/blue/default/i", "cpln.io/resource-policy": "keep"}));

    stage.kubectl("delete identity i");
    assert_eq!(tags(), json!({"cpln.io/resource-policy": "keep"}));
    stage.world.aileron("apply - --release anyone", "{kind: identity, name: i}").exits(0);
}

#[test]
fn another_clusters_resource_is_a_conflict_and_is_taken_over_only_once() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("--cluster-id=blue");
    let green = json!({"tags": {OWNER: "v1/cluster/green/default/i"}});
    stage.world.console("POST", "gvc/g/identity", json!({"name": "i", "tags": green["tags"]}));
    stage.world.take_writes();
    stage.apply(&object("identity", "i", ""));
    stage.expect("identity i", "Conflict");
    assert!(stage.expect_event("i", "Conflict").starts_with("it belongs to the object default/i in cluster green"));
    stage.kubectl("delete identity i");
    assert_eq!(stage.world.take_writes(), NO_WRITES);

    stage.apply(&object("identity", &format!("i, {TAKE_OVER}"), ""));
    stage.expect("identity i", "Synced");
    stage.expect_event("i", "TakenOver");
    assert_eq!(stage.world.take_writes(), ["PATCH gvc/g/identity/i"]);

    stage.world.console("PATCH", "gvc/g/identity/i", green);
    stage.world.take_writes();
    stage.expect("identity i", "Conflict");
    stage.settle(Duration::from_secs(1));
    stage.kubectl("delete identity i");
    assert_eq!(stage.world.take_writes(), NO_WRITES);
}

#[test]
fn of_two_objects_for_one_resource_one_owns_it_and_neither_deletes_it_under_the_other() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("--interval-seconds=3600");
    stage.kubectl("create namespace other");
    let second = |more| object("identity", &format!("i, namespace: other, {more}"), "description: second");
    let description = || stage.world.stored("gvc/g/identity/i")["description"].take();
    stage.apply(&object("identity", "i", "description: first"));
    stage.expect("identity i", "Synced");
    stage.apply(&second(""));
    stage.expect("identity i -n other", "Conflict");
    stage.kubectl("delete identity i -n other");
    assert_eq!(description(), "first");

    stage.apply(&second(TAKE_OVER));
    stage.expect("identity i -n other", "Synced");
    stage.expect("identity i", "Conflict");
    assert_eq!(description(), "second");

    stage.world.take_writes();
    stage.kubectl("delete identity i -n other");
    stage.expect("identity i", "Synced");
    assert_eq!((description(), stage.world.take_writes()), (json!("first"), vec!["PATCH gvc/g/identity/i".to_owned()]));
}

#[test]
fn an_export_is_adopted_with_tags_alone_and_no_write_to_a_workload() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("");
    stage.world.aileron("apply -", include_str!("../every-kind.yaml")).exits(0);
    stage.world.take_writes();
    let contents = || {
        let mut state = crate::compat::remote_state(&stage.world);
        for resource in state.as_object_mut().unwrap().values_mut() {
            let is_content = |key: &str| !["tags", "version", "lastModified", "status", "health"].contains(&key);
            resource.as_object_mut().unwrap().retain(|key, _| is_content(key));
        }
        state
    };
    let before = contents();
    for flags in ["--keep", "--reveal"] {
        stage.apply(&stage.world.aileron(&format!("export --to crd {flags}"), "").exits(0).stdout);
        stage.settle(std::time::Duration::from_secs(1));
        stage.kubectl("wait cpln --all --for=condition=Ready --timeout=2m");
        stage.expect("secrets.cpln.io keys", if flags == "--keep" { "Observed" } else { "Synced" });
        let writes = stage.world.take_writes();
        assert!(writes.iter().all(|it| it.starts_with("PATCH ") && !it.contains("/workload/")), "{writes:?}");
        assert_eq!(contents(), before);
    }
}
