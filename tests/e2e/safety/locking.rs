//! One kind of release, with one history, and one writer at a time.

use std::process::Stdio;
use std::thread::JoinHandle;

use aileron_sandbox::Options;
use aileron_tests::{Ran, World, binary, eventually, run};
use serde_json::json;

use super::{OWNER, PRUNE, image, statuses, write_chart};
use crate::{NO_WRITES, applied, workload};

const GVC_TOKEN: &str = "a-token-for-one-gvc";
const SITE: &str =
    "{kind: workload, name: site, spec: {type: standard, containers: [{name: main, image: 'site:{{ .Values.tag }}'}]}}";

fn in_background(world: &World, arguments: &str, input: &str) -> JoinHandle<Ran> {
    let (mut command, input) = (world.command(binary("aileron")), input.to_owned());
    command.args(arguments.split_whitespace());
    std::thread::spawn(move || run(&mut command, &input))
}

/// The same, once it has the lock or has had it.
fn holding_the_lock(world: &World, arguments: &str, input: &str) -> JoinHandle<Ran> {
    let running = in_background(world, arguments, input);
    eventually("it has the lock", || !world.locks().is_empty() || running.is_finished());
    running
}

fn with_gvc_token() -> World {
    World::with(Options { gvc_tokens: vec![format!("{GVC_TOKEN}=g").parse().unwrap()], ..Options::default() })
}

fn as_gvc_token(world: &World, arguments: &str, input: &str) -> Ran {
    run(world.command(binary("aileron")).env("CPLN_TOKEN", GVC_TOKEN).args(arguments.split_whitespace()), input)
}

/// The workloads of one commit: `site`, and one that no other commit has.
fn commit(name: &str) -> String {
    workload("site", &format!("site:{name}"), "") + &workload(name, "job:1", "")
}

fn workloads(world: &World) -> Vec<String> {
    let links = world.sandbox.links();
    let mut names: Vec<String> =
        links.iter().filter_map(|link| link.strip_prefix("/org/o/gvc/g/workload/")).map(str::to_owned).collect();
    names.sort();
    names
}

#[test]
fn a_second_run_waits_for_the_first_and_neither_prunes_the_others_work_midway() {
    let (world, command) = (World::default(), format!("{PRUNE} --ready"));
    world.fault("method=POST,path=/workload,dry-run=false,delay=3s,times=1");
    let earlier = holding_the_lock(&world, &command, &commit("earlier"));
    world.aileron(&command, &commit("later")).exits(0);
    earlier.join().unwrap().exits(0);
    assert_eq!(workloads(&world), ["later", "site"]);
    assert_eq!(image(&world, "site"), "site:later");
    assert_eq!(statuses(&world), ["superseded", "deployed"]);
    assert!(world.locks().is_empty());
}

#[test]
fn of_two_runs_that_start_together_what_is_live_is_all_of_one() {
    let world = World::with(Options { latency: std::time::Duration::from_millis(20), ..Options::default() });
    for running in ["left", "right"].map(|name| in_background(&world, PRUNE, &commit(name))) {
        running.join().unwrap().exits(0);
    }
    let last = if image(&world, "site") == "site:left" { "left" } else { "right" };
    assert_eq!(workloads(&world), [last, "site"]);
    world.take_writes();
    world.aileron(PRUNE, &commit(last)).exits(0);
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn a_slow_upgrade_cannot_write_over_the_one_that_came_after_it() {
    let world = World::default();
    write_chart(&world, "site.yaml", SITE);
    world.aileron("release install shop c --set tag=1", "").exits(0);
    world.fault("method=PUT,path=/workload/site,dry-run=false,delay=3s,times=1");
    let slow = holding_the_lock(&world, "release upgrade shop c --set tag=2", "");
    world.aileron("release upgrade shop c --set tag=3", "").exits(0);
    slow.join().unwrap().exits(0);
    assert_eq!(image(&world, "site"), "site:3");
    assert_eq!(statuses(&world), ["superseded", "superseded", "deployed"]);
}

#[test]
fn a_held_lock_names_its_holder_to_every_token_and_a_dead_runs_lock_runs_out() {
    let world = with_gvc_token();
    world.write("hung.yaml", commit("hung"));
    world.fault("method=POST,path=/workload,dry-run=false,delay=1h,times=1");
    let mut command = world.command(binary("aileron"));
    command.args(["apply", "hung.yaml", "--release", "shop", "--prune"]).stdout(Stdio::null()).stderr(Stdio::null());
    let mut hung = command.spawn().unwrap();
    eventually("it has written one workload, and hangs on the other", || !workloads(&world).is_empty());
    let holder = world.stored(&world.locks()[0])["tags"]["aileron.cpln.io/lock-holder"].as_str().unwrap().to_owned();
    let (impatient, next) = (format!("{PRUNE} --timeout 1s"), commit("next"));
    let refused = [world.aileron(&impatient, &next), as_gvc_token(&world, &impatient, &next)];
    hung.kill().and_then(|()| hung.wait()).unwrap();
    for ran in refused {
        ran.exits(2).says(&format!("release shop is locked by {holder}"));
    }
    assert!(world.stored("gvc/g/workload/next").is_null());

    world.age_locks();
    // Once it has run out in one place, it has in all.
    assert_eq!(world.aileron(PRUNE, &next).exits(0).stderr.matches("took over the lock").count(), 1);
    assert_eq!(workloads(&world), ["next", "site"]);
    assert_eq!(statuses(&world), ["failed", "deployed"]);
    assert!(world.locks().is_empty());
}

#[test]
fn a_run_that_has_lost_its_lock_prunes_nothing_and_reports_no_success() {
    let world = applied(PRUNE, &workload("old", "old:1", ""));
    // It waits for this workload until the test mends it.
    let running = in_background(&world, &format!("{PRUNE} --ready"), &workload("new", "sandbox-fail", ""));
    eventually("it is waiting", || world.stored("gvc/g/workload/new").is_object());
    let locks = world.locks();
    for lock in &locks {
        world.console("PATCH", lock, json!({"tags": {"aileron.cpln.io/lock": "v1/another-run"}}));
    }
    let mended = json!({"spec": {"$patch/containers": [{"name": "main", "image": "new:1"}]}});
    world.console("PATCH", "gvc/g/workload/new", mended);
    running.join().unwrap().exits(1).says("has lost the lock on release shop");
    assert_eq!(workloads(&world), ["new", "old"]);
    assert_eq!(world.locks(), locks);
}

#[test]
fn an_ordinary_day_with_a_token_for_one_gvc_needs_no_flag() {
    let (world, command) = (with_gvc_token(), format!("{PRUNE} --ready"));
    let site =
        |image: &str| workload("site", image, "identityLink: //identity/site") + "---\n{kind: identity, name: site}\n";
    let job = workload("job", "job:1", "");
    as_gvc_token(&world, &command, &(site("site:1") + &job)).exits(0).says("not in the history of shop");
    assert_eq!(workloads(&world), ["job", "site"]);
    as_gvc_token(&world, &command, &(site("site:2") + &job)).exits(0);
    assert_eq!(image(&world, "site"), "site:2");

    let last = site("site:2");
    as_gvc_token(&world, "plan - --release shop --prune", &last).exits(0).says("- workload g/job to delete");
    as_gvc_token(&world, &command, &last).exits(0);
    assert_eq!(workloads(&world), ["site"]);
    world.take_writes();
    as_gvc_token(&world, &command, &last).exits(0);
    assert_eq!(world.take_writes(), NO_WRITES);

    as_gvc_token(&world, "delete - --release shop", &last).exits(0);
    assert!(!world.sandbox.links().iter().any(|link| link.starts_with("/org/o/gvc/g/")));
}

#[test]
fn a_release_of_plain_manifests_is_listed_planned_rolled_back_and_uninstalled() {
    let world = applied(PRUNE, &commit("first"));
    world.aileron("plan - --release shop --prune --exit-code", &commit("first")).exits(0);
    world.aileron("plan - --release shop --prune --exit-code", &commit("second")).exits(1).says("g/first to delete");
    assert_eq!(world.take_writes(), NO_WRITES);
    world.aileron(PRUNE, &commit("second")).exits(0);
    let listed = world.aileron("release list -o json", "").exits(0).json();
    assert_eq!(json!([listed[0]["name"], listed[0]["revision"], listed[1]]), json!(["shop", 2, null]));

    world.aileron("release rollback shop", "").exits(0);
    assert_eq!(workloads(&world), ["first", "site"]);
    assert_eq!(image(&world, "site"), "site:first");
    assert_eq!(statuses(&world), ["superseded", "superseded", "deployed"]);
    world.aileron("release uninstall shop", "").exits(0);
    assert_eq!(world.sandbox.links(), World::default().sandbox.links());
}

#[test]
fn a_charts_release_is_no_stranger_to_plan_and_apply() {
    let world = World::default();
    write_chart(&world, "site.yaml", SITE);
    world.aileron("release install shop c --set tag=1", "").exits(0);
    world.aileron("plan c --release shop --set tag=1 --exit-code", "").exits(0);
    world.aileron("plan c --release shop --set tag=2", "").exits(0).says("1 to update");
    world.aileron("apply c --release shop --set tag=2", "").exits(0);
    assert_eq!(image(&world, "site"), "site:2");
    world.aileron("release rollback shop", "").exits(0);
    assert_eq!(image(&world, "site"), "site:1");
}

#[test]
fn a_release_that_has_only_its_owner_tags_carries_on() {
    let world = applied("apply -", &commit("old"));
    for name in ["site", "old"] {
        world.console("PATCH", &format!("gvc/g/workload/{name}"), json!({"tags": {OWNER: "v1/release/shop"}}));
    }
    world.take_writes();
    world.aileron(PRUNE, &workload("site", "site:old", "")).exits(0);
    assert_eq!(world.take_resource_writes(), ["DELETE gvc/g/workload/old"]);
    assert_eq!(statuses(&world), ["deployed"]);
}

#[test]
fn one_empty_list_does_not_make_a_release_start_afresh() {
    let world = World::default();
    write_chart(&world, "site.yaml", SITE);
    world.aileron("release install shop c --set tag=7", "").exits(0);
    world.take_writes();
    world.fault("path=/secret/-query,effect=empty-list");
    world.aileron("release install shop c --set tag=1", "").exits(2).says("installed already");
    world.aileron("release upgrade -i shop c", "").exits(0);
    assert_eq!(world.take_writes(), NO_WRITES);
}
