use std::time::Duration;

use aileron_tests::eventually;

use super::{Stage, labelled_secret, object};

const CONTAINER: &str = "name: main, image: 'app:1', ports: [{number: 80}]";
const BY_ENV: &str = "env: [{name: A, value: 'cpln://secret/s.a'}]";

fn reader(metadata: &str, fields: &str) -> String {
    object(
        "workload",
        metadata,
        &format!("spec: {{identityLink: //identity/app, containers: [{{{CONTAINER}, {fields}}}]}}"),
    )
}

#[test]
fn a_changed_secret_redeploys_its_readers_once_and_names_the_others() {
    let Some(stage) = Stage::new() else { return };
    let operator = stage.start("");
    let grant = "targetKind: secret, target: all, \
                 bindings: [{permissions: [reveal], principalLinks: [//gvc/g/identity/app]}]";
    let objects = [
        object("gvc", "g", "spec: {env: [{name: SHARED, value: 'cpln://secret/s.a'}]}"),
        object("identity", "app", ""),
        object("policy", "app", grant),
        labelled_secret("s", "stringData: {a: one}"),
    ];
    stage.apply(&objects.concat());
    stage.expect("secrets.cpln.io s", "Synced");
    stage.expect("gvc g", "Synced");
    let readers = [
        ("by-env", BY_ENV),
        ("by-env-from", "envFrom: [{secretRef: {name: s}}]"),
        ("heir", "inheritEnv: true"),
        ("paused", BY_ENV),
        ("bystander", ""),
    ];
    stage.apply(&readers.map(|(name, fields)| reader(name, fields)).concat());
    stage.world.aileron("apply -", &reader("foreign", BY_ENV)).exits(0);
    for (name, _) in readers {
        stage.expect(&format!("workload {name}"), "Synced");
    }
    stage.kubectl("annotate workload paused aileron.cpln.io/management=paused");
    stage.settle(Duration::from_secs(1));
    stage.world.take_writes();

    stage.apply(&labelled_secret("s", "stringData: {a: two}"));
    for name in ["by-env", "by-env-from", "heir"] {
        assert!(stage.expect_event(name, "Redeployed").ends_with("to read the new data of secret s"));
    }
    assert!(stage.expect_event("s", "StaleReaders").contains("workload g/foreign"));
    stage.settle(Duration::from_secs(1));
    let mut writes = stage.world.take_writes();
    writes.sort();
    let patches = ["by-env", "by-env-from", "heir"].map(|name| format!("PATCH gvc/g/workload/{name}"));
    assert_eq!(writes, [&patches[..], &["PUT secret/s".to_owned()]].concat());

    // What was owed during the pause outlasts a restart, which itself redeploys nothing.
    drop(operator);
    let _restarted = stage.start("");
    stage.kubectl("annotate workload paused aileron.cpln.io/management-");
    eventually("it is redeployed", || stage.world.stored("gvc/g/workload/paused")["version"] == 2);
    stage.settle(Duration::from_secs(1));
    assert_eq!(stage.world.take_writes(), ["PATCH gvc/g/workload/paused"]);
}

#[test]
fn one_commit_that_changes_a_secret_and_its_reader_restarts_it_once() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("");
    let both = |data: &str| {
        labelled_secret("s", &format!("stringData: {{a: {data}}}"))
            + &reader("web", &format!("args: [{data}], {BY_ENV}"))
    };
    stage.apply(&both("one"));
    stage.expect("secrets.cpln.io s", "Synced");
    stage.expect("workload web", "Progressing");
    stage.settle(Duration::from_secs(1));
    stage.world.take_writes();
    // kubectl applies one object after the other, seconds apart on a busy machine. Both must be in before this ends.
    stage.world.fault("method=PUT,path=/secret/s,dry-run=false,delay=10s");
    stage.apply(&both("two"));
    eventually("it is written", || stage.world.stored("gvc/g/workload/web")["version"] != 1);
    stage.settle(Duration::from_secs(2));
    assert_eq!(stage.world.take_writes(), ["PUT secret/s", "PUT gvc/g/workload/web"]);
}
