use aileron_sandbox::Options;
use aileron_tests::World;

use crate::{DATABASE, NO_WRITES, applied, workload};

const WITH_DATA: &str = "delete - --delete-volume-sets";

fn with_database(manifests: &str) -> World {
    applied("apply -", manifests)
}

#[test]
fn the_workload_goes_first_then_its_volume_set_then_the_gvc() {
    let world = with_database(DATABASE);
    world.aileron(&format!("{WITH_DATA} --dry-run"), DATABASE).exits(0).says("Plan: 3 to delete.");
    assert_eq!(world.take_writes(), NO_WRITES);
    world.aileron(WITH_DATA, DATABASE).exits(0).says("Result: 3 deleted.");
    assert_eq!(world.take_writes(), ["DELETE gvc/own/workload/db", "DELETE gvc/own/volumeset/data", "DELETE gvc/own"]);
    world.aileron(WITH_DATA, DATABASE).exits(0).says("3 already gone");
}

#[test]
fn a_kept_volume_set_keeps_its_gvc_even_if_the_manifest_forgot() {
    let world = with_database(&DATABASE.replace("name: data,", "name: data, tags: {cpln.io/resource-policy: keep},"));
    world.aileron(WITH_DATA, DATABASE).exits(0).says("gvc own kept: it still holds volumeset own/data");
    assert_eq!(world.take_writes(), ["DELETE gvc/own/workload/db"]);
}

#[test]
fn a_gvc_that_holds_what_the_manifests_do_not_name_is_not_deleted() {
    let world = with_database(&(workload("theirs", "a", "") + DATABASE));
    world.aileron(WITH_DATA, DATABASE).exits(1).says("deleting it would also delete workload own/theirs");
    assert_eq!(world.stored("gvc/own/workload/theirs")["name"], "theirs");
}

#[test]
fn a_misspelt_policy_stops_everything() {
    let world = with_database(DATABASE);
    let misspelt = DATABASE.replace("name: data,", "name: data, tags: {cpln.io/resource-policy: kep},");
    world.aileron("delete -", &misspelt).exits(2).says("<stdin>:8:63: `cpln.io/resource-policy` is \"kep\"");
    assert!(world.sandbox.requests().is_empty());
}

#[test]
fn a_removal_that_does_not_finish_times_out_and_holds_back_the_rest() {
    let world = World::with(Options { delete_after: std::time::Duration::from_secs(600), ..Options::default() });
    world.aileron("apply -", DATABASE).exits(0);
    world
        .aileron(&format!("{WITH_DATA} --timeout 200ms"), DATABASE)
        .exits(1)
        .says("timed out: it is being deleted")
        .says("2 skipped");
}

#[test]
fn an_update_of_what_is_still_being_deleted_waits_and_creates_it() {
    let world = World::with(Options { delete_after: std::time::Duration::from_secs(3), ..Options::default() });
    world.aileron("apply -", &workload("web", "app:1", "")).exits(0);
    world.console("DELETE", "gvc/g/workload/web", serde_json::json!({}));
    world.aileron("apply -", &workload("web", "app:2", "")).exits(0).says("1 created");
    assert_eq!(world.stored("gvc/g/workload/web")["spec"]["containers"][0]["image"], "app:2");
}
