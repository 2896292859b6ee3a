use aileron_tests::World;

use crate::{DATABASE, NO_WRITES, applied, secret, workload};

const PRUNE: &str = "apply - --release r --prune";

fn released(manifests: &str) -> World {
    applied("apply - --release r", manifests)
}

#[test]
fn pruning_deletes_what_left_the_release_and_nothing_else() {
    let kept = "---\n{kind: identity, name: kept, tags: {cpln.io/resource-policy: keep}}\n";
    let world = released(&(workload("stays", "a", "") + &workload("left", "a", "") + kept));
    world.aileron("apply -", &workload("untagged", "a", "")).exits(0);
    world.aileron("apply - --release other", &workload("theirs", "a", "")).exits(0);
    assert_eq!(world.stored("gvc/g/workload/left")["tags"]["aileron.cpln.io/owner"], "v1/release/r");
    world.take_writes();

    let stays = workload("stays", "a", "");
    world.aileron("plan - --release r --prune --exit-code", &stays).exits(1).says("- workload g/left to delete");
    assert_eq!(world.take_writes(), NO_WRITES);
    world.aileron(PRUNE, &stays).exits(0).says("1 deleted, 1 unchanged, 1 kept");
    assert_eq!(world.take_resource_writes(), ["DELETE gvc/g/workload/left"]);
}

#[test]
fn a_volume_set_and_its_gvc_are_pruned_only_on_request() {
    let world = released(&(secret("s", "x") + DATABASE));
    world.aileron(PRUNE, &secret("s", "x")).exits(0).says("--prune-volume-sets").says("gvc own kept");
    assert_eq!(world.take_resource_writes(), ["DELETE gvc/own/workload/db"]);
    world.aileron(&format!("{PRUNE} --prune-volume-sets"), &secret("s", "x")).exits(0);
    assert_eq!(world.take_resource_writes(), ["DELETE gvc/own/volumeset/data", "DELETE gvc/own"]);
}

#[test]
fn empty_broken_or_failed_input_prunes_nothing() {
    let world = released(&secret("old", "x"));
    world.aileron(PRUNE, "# nothing\n").exits(2);
    world.aileron(PRUNE, &(secret("new", "x") + "---\nkind: [")).exits(2);
    world.aileron(PRUNE, &secret("Refused_Name", "x")).exits(1).says("nothing was sent");
    world.aileron(&format!("{PRUNE} --rule all=off"), &secret("Refused_Name", "x")).exits(1).says("nothing is pruned");
    world.write("decrypted.yaml", "");
    world.aileron(&format!("{PRUNE} decrypted.yaml"), &secret("new", "x")).exits(1).says("decrypted.yaml is empty");
    world.fault("path=/policy/-query,status=400");
    world
        .aileron(PRUNE, &secret("new", "x"))
        .exits(1)
        .says("nothing is pruned: cannot search for what has left the release");
    assert_eq!(world.stored("secret/old")["name"], "old");
}

#[test]
fn another_releases_resource_is_neither_changed_nor_deleted_without_a_takeover() {
    let world = released(&secret("s", "x"));
    world.aileron("apply - --release other", &secret("s", "y")).exits(1).says("it belongs to release r");
    world.aileron("delete -", &secret("s", "x")).exits(1).says("it belongs to release r");
    assert_eq!(world.take_resource_writes(), NO_WRITES);
    world.aileron("apply - --release other --take-over", &secret("s", "y")).exits(0);
    world.aileron("delete - --release other", &secret("s", "y")).exits(0).says("1 deleted");
}
