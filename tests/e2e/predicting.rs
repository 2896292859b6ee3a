//! `plan` says what `apply` would meet.

use aileron_tests::World;
use serde_json::{Value, json};

use crate::{DATABASE, NO_WRITES, applied, secret, workload};

const READER: &str = "---
kind: workload
name: web
spec:
  identityLink: //identity/app
  containers: [{name: main, image: 'app:1', ports: [{number: 80}], env: [{name: A, value: 'cpln://secret/s'}]}]
";

fn planned(world: &World, manifest: &str) -> Value {
    world.aileron("plan - -o json", manifest).exits(0).json()[0].take()
}

#[test]
fn a_missing_gvc_fails_the_plan_in_the_words_of_apply() {
    let world = World::default();
    for command in ["plan", "apply"] {
        let ran = world.aileron(&format!("{command} - --gvc nowhere"), &workload("web", "app:1", ""));
        ran.exits(1).says("its GVC `nowhere` does not exist");
    }
    world.aileron("plan -", DATABASE).exits(0).says("3 to create");
}

#[test]
fn a_missing_secret_fails_the_plan_and_what_exists_gives_no_warning() {
    let world = applied("apply -", "{kind: identity, name: app}");
    world
        .aileron("plan -", READER)
        .exits(1)
        .says("secret s does not exist, so it will not start")
        .says("not in the org either: define it [");
    assert_eq!(world.take_writes(), NO_WRITES);
    for command in ["apply -", "plan - --exit-code"] {
        world.aileron(command, READER).exits(0).says("note: secret s does not exist");
    }

    world.aileron("apply -", &secret("s", "x")).exits(0);
    world.aileron("lint -", READER).exits(0).says("unresolved-link");
    for command in ["plan -", "apply -"] {
        let ran = world.aileron(command, READER).exits(0);
        assert!(!format!("{ran:?}").contains("unresolved-link"), "{ran:?}");
    }
}

#[test]
fn a_secret_that_the_token_may_not_view_is_not_called_missing() {
    let world = applied("apply -", "{kind: identity, name: app}");
    world.fault("path=/secret/s,status=403");
    assert_eq!(planned(&world, READER)["action"], "create");
}

#[test]
fn the_plan_says_which_changes_restart_a_workload() {
    let with_tag = |manifest: &str| manifest.replace("spec:", "tags: {team: a}, spec:");
    let job = workload("w", "app:1", "type: cron, job: {schedule: '0 3 * * *'}");
    let (idle, web) = (workload("w", "app:1", "defaultOptions: {suspend: true}"), workload("w", "app:1", ""));
    for (before, after, note) in [
        (&web, web.replace("app:1", "app:2"), Some("this restarts it")),
        (&web, with_tag(&web), Some("this restarts it, although its `spec` stays the same")),
        (&web, web.clone(), None),
        (&job, with_tag(&job), None),
        (&idle, with_tag(&idle), None),
    ] {
        let entry = planned(&applied("apply -", before), &after);
        assert_eq!((entry["restarts"] == true, &entry["warnings"]), (note.is_some(), &json!(Vec::from_iter(note))));
    }
}

#[test]
fn the_plan_warns_of_the_measured_traps() {
    let renamed = DATABASE.replace("volumeset/data", "volumeset/new").replace("name: data", "name: new");
    let world = applied("apply -", DATABASE);
    world.aileron("plan -", &renamed).exits(0).says("the data stays behind in volumeset own/data");

    let in_east = |suspend| {
        let options = format!("localOptions: [{{location: //location/aws-us-east-2, suspend: {suspend}}}]");
        workload("w", "app:1", &options)
    };
    let world = applied("apply -", &in_east(false));
    world.aileron("plan -", &in_east(true)).exits(0).says("resuming aws-us-east-2 alone cuts it off");
}

#[test]
fn an_org_that_is_hidden_behind_404_is_told_from_one_that_is_not_there() {
    let (world, group) = (World::default(), "{kind: group, name: team}");
    world.fault("method=GET,status=404");
    world.aileron("plan -", group).exits(0).says("1 to create");
    world.aileron("plan -", &secret("s", "x")).exits(2).says("the endpoint has no org `o`");
    world.fault("method=PUT,status=404");
    world.aileron("plan -", group).exits(2).says("the endpoint has no org `o`");
    assert_eq!(world.take_writes(), NO_WRITES);
}
