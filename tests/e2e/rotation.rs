//! A changed secret reaches its readers.

use aileron_tests::{Ran, World};
use serde_json::json;

use crate::{NO_WRITES, applied, secret};

/// A workload whose container has these fields.
fn reader(name: &str, fields: &str) -> String {
    let container = format!("{{name: main, image: 'app:1', ports: [{{number: 80}}], {fields}}}");
    format!(
        "---\n{{kind: workload, name: {name}, spec: {{identityLink: //identity/app, containers: [{container}]}}}}\n"
    )
}

const BY_ENV: &str = "env: [{name: A, value: 'cpln://secret/s'}]";

/// The secret `s`, and a workload for each way to read it or not.
fn app(payload: &str) -> String {
    [
        "---\n{kind: gvc, name: g, spec: {env: [{name: SHARED, value: 'cpln://secret/s'}]}}\n".to_owned(),
        "---\n{kind: identity, name: app}\n".to_owned(),
        reader("by-env", BY_ENV),
        reader("by-volume", "volumes: [{path: /run/s, uri: 'cpln://secret/s.payload'}]"),
        reader("by-env-from", "envFrom: [{secretRef: {name: s}}]"),
        reader("heir", "inheritEnv: true"),
        reader("overrider", "inheritEnv: true, env: [{name: SHARED, value: own}]"),
        reader("bystander", "env: [{name: A, value: 'cpln://secret/other'}]"),
        secret("s", payload),
        secret("other", "the-same"),
    ]
    .concat()
}

const READERS: [&str; 4] = ["by-env", "by-env-from", "by-volume", "heir"];

/// The workloads written since the last call. The secret's write, if any, must have come first.
fn redeployed(world: &World) -> Vec<String> {
    let writes = world.take_resource_writes();
    assert!(!writes.iter().skip(1).any(|write| write.ends_with(" secret/s")), "{writes:?}");
    let mut names: Vec<_> = writes.iter().filter_map(|it| Some(it.split_once("/workload/")?.1.to_owned())).collect();
    names.sort();
    names
}

fn restarting(ran: &Ran) -> Vec<String> {
    let mut entries = ran.json().as_array().unwrap().clone();
    entries.retain(|entry| entry["restarts"] == true);
    let mut names: Vec<_> = entries.iter().map(|entry| entry["name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn each_way_of_reading_is_planned_and_redeployed_once() {
    for release in ["", "--release r"] {
        let apply = format!("apply - {release}");
        let world = applied(&format!("{apply} --take-over"), &app("canary-one"));
        let plan = world.aileron(&format!("plan - {release} -o json"), &app("canary-two")).exits(0);
        assert_eq!((restarting(&plan), world.take_writes()), (READERS.map(String::from).into(), vec![]));

        world.aileron(&apply, &app("canary-two")).exits(0).says("redeployed, to read the new data of secret s");
        assert_eq!(redeployed(&world), READERS);
        world.aileron(&apply, &app("canary-two")).exits(0);
        assert_eq!(world.take_writes(), NO_WRITES);
        world.aileron(&apply, &app("canary-one")).exits(0);
        assert_eq!(redeployed(&world), READERS);
    }
}

#[test]
fn a_change_that_leaves_the_data_alone_redeploys_nothing() {
    let world = applied("apply -", &app("one"));
    world.aileron("apply -", &app("one").replace("name: s, type", "name: s, description: new, type")).exits(0);
    assert_eq!(world.take_writes(), ["PUT secret/s"]);
}

#[test]
fn a_reader_that_changes_too_is_written_once() {
    let world = applied("apply -", &(secret("s", "one") + &reader("web", BY_ENV)));
    let next = secret("s", "two") + &reader("web", BY_ENV).replace("app:1", "app:2");
    world.aileron("apply -", &next).exits(0);
    assert_eq!(world.take_writes(), ["PUT secret/s", "PUT gvc/g/workload/web"]);
    world.aileron("apply -", &next).exits(0).says("2 unchanged");
}

#[test]
fn the_next_run_redeploys_what_a_failed_one_did_not() {
    let world = applied("apply -", &app("one"));
    world.fault("method=PATCH,path=/workload/heir,status=400");
    world.aileron("apply -", &app("two")).exits(1);
    world.sandbox.clear_faults();
    world.take_writes();
    world.aileron("apply -", &app("two")).exits(0);
    assert_eq!(redeployed(&world), ["heir"]);
}

#[test]
fn another_inputs_reader_is_named_and_then_redeployed_by_its_own_apply() {
    let world = applied("apply -", &(secret("s", "one") + &reader("theirs", BY_ENV)));
    for command in ["plan -", "apply -"] {
        world
            .aileron(command, &secret("s", "two"))
            .exits(0)
            .says("old value until `cpln workload force-redeployment`: workload g/theirs");
    }
    assert_eq!(world.take_writes(), ["PUT secret/s"]);
    for expected in [&["theirs"][..], &[]] {
        world.aileron("apply -", &reader("theirs", BY_ENV)).exits(0);
        assert_eq!(redeployed(&world), expected);
    }
}

#[test]
fn a_member_that_has_left_the_input_is_still_the_releases_to_redeploy() {
    let world = applied("apply - --release r", &(secret("s", "one") + &reader("web", BY_ENV)));
    world.aileron("apply - --release r", &secret("s", "two")).exits(0);
    assert_eq!(redeployed(&world), ["web"]);
}

#[test]
fn a_release_of_a_chart_redeploys_each_reader_once_also_on_rollback() {
    let world = World::default();
    world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    let template = app("{{ .Values.payload }}").replace("---\n{kind: gvc", "# {kind: gvc");
    world.write("c/templates/all.yaml", template);
    world.console("PATCH", "gvc/g", json!({"spec": {"env": [{"name": "SHARED", "value": "cpln://secret/s"}]}}));
    world.aileron("release install r c --set payload=one", "").exits(0);
    world.take_writes();
    for (command, expected) in [
        ("release upgrade r c --set payload=two", &READERS[..]),
        ("release upgrade r c --set payload=two", &[]),
        ("release rollback r 1", &READERS),
    ] {
        world.aileron(command, "").exits(0);
        assert_eq!(redeployed(&world), expected, "{command}");
    }
}

#[test]
fn what_was_deployed_by_other_means_is_not_restarted() {
    let world = applied("apply -", &app("one"));
    // As an older Aileron would have rotated it, with no tag.
    world.console("PATCH", "secret/s", json!({"data": {"payload": "two"}}));
    world.take_writes();
    world.aileron("apply -", &app("two")).exits(0);
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn the_tags_tell_nothing_of_the_data_and_are_no_part_of_an_export() {
    let world = applied("apply -", &app("one"));
    world.aileron("apply -", &app("two")).exits(0);
    let time = world.stored("secret/s")["tags"]["aileron.cpln.io/data-changed"].as_str().unwrap().replace("v1/", "");
    assert!(time.parse::<u64>().is_ok());
    assert_eq!(
        world.stored("gvc/g/workload/heir")["tags"],
        json!({"aileron.cpln.io/deployed-with": format!("v1/s={time}")})
    );
    for form in ["cpln", "crd", "terraform"] {
        let exported = world.aileron(&format!("export --reveal --to {form}"), "").exits(0).says("heir");
        assert!(!exported.stdout.contains(&time), "{form}");
    }
}

#[test]
fn such_a_member_is_planned_and_outlasts_a_failure_but_is_not_named_when_it_is_pruned() {
    let world = applied("apply - --release r", &(secret("s", "one") + &reader("web", BY_ENV)));
    assert_eq!(restarting(&world.aileron("plan - --release r -o json", &secret("s", "two")).exits(0)), ["web"]);
    world.fault("method=PATCH,path=/workload/web,status=400,times=1");
    world.aileron("apply - --release r", &secret("s", "two")).exits(1);
    world.take_writes();
    for expected in [&["web"][..], &[]] {
        world.aileron("apply - --release r", &secret("s", "two")).exits(0);
        assert_eq!(redeployed(&world), expected);
    }
    let pruned = world.aileron("apply - --release r --prune", &secret("s", "three")).exits(0).says("1 deleted");
    assert!(!pruned.stdout.contains("old value"), "{pruned:?}");
}

#[test]
fn readers_are_named_after_a_lost_reply_and_when_the_secret_is_created_again() {
    let world = applied("apply -", &(secret("s", "one") + &reader("theirs", BY_ENV)));
    world.fault("method=PUT,dry-run=false,effect=lose-reply,times=1");
    world.aileron("apply -", &secret("s", "two")).exits(0).says("workload g/theirs");
    world.console("DELETE", "secret/s", json!({}));
    world.aileron("apply -", &secret("s", "three")).exits(0).says("workload g/theirs");
}

#[test]
fn defaults_that_a_redeploy_fills_in_cause_no_second_restart() {
    let local = "localOptions: [{location: //location/aws-us-east-2}]";
    for spec in ["defaultOptions: {timeoutSeconds: 30}", "type: standard, defaultOptions: {capacityAI: false}", local] {
        let web = reader("web", BY_ENV).replace("identityLink", &format!("{spec}, identityLink"));
        let world = applied("apply -", &(secret("s", "one") + &web));
        for expected in [&["web"][..], &[]] {
            world.aileron("apply -", &(secret("s", "two") + &web)).exits(0);
            assert_eq!(redeployed(&world), expected, "{spec}");
        }
    }
}

#[test]
fn every_reader_is_named() {
    let readers: String = (1..=8).map(|number| reader(&format!("w{number}"), BY_ENV)).collect();
    let world = applied("apply -", &(secret("s", "one") + &readers));
    world.aileron("apply -", &secret("s", "two")).exits(0).says("workload g/w7, workload g/w8");
}
