//! Ownership is visible, and respected.

use aileron_tests::World;
use serde_json::{Value, json};

use super::{OWNER, PRUNE};
use crate::{NO_WRITES, applied, secret, workload};

const KEEP: &str = "cpln.io/resource-policy";

/// A world with the secret `licence`, which someone made in the console.
fn with_licence(tags: Value) -> World {
    let world = World::default();
    let licence = json!({"name": "licence", "type": "opaque", "tags": tags, "data": {"payload": "bought"}});
    world.console("POST", "secret", licence);
    world.take_writes();
    world
}

#[test]
fn a_plain_apply_changes_nothing_of_another_owners_without_a_takeover_and_never_lifts_its_keep() {
    for (key, value, owner) in [
        (OWNER, "v1/release/billing", "release billing"),
        (OWNER, "v1/cluster/blue/billing/licence", "the object billing/licence in cluster blue"),
        ("cpln/managedByTerraform", "true", "Terraform"),
    ] {
        let world = with_licence(json!({key: value, KEEP: "keep"}));
        for command in ["plan -", "apply -"] {
            let ran = world.aileron(command, &secret("licence", "trial")).exits(1);
            ran.says(&format!("it belongs to {owner}")).says("--take-over");
        }
        world.aileron("apply -", &secret("licence", "bought")).exits(0).says("1 unchanged");
        assert_eq!(world.take_writes(), NO_WRITES);

        world.aileron("apply - --take-over", &secret("licence", "trial")).exits(0);
        let stored = world.stored("secret/licence");
        assert_eq!([&stored["data"]["payload"], &stored["tags"][KEEP]], ["trial", "keep"], "{owner}");
    }
}

#[test]
fn a_release_neither_overwrites_nor_later_prunes_what_someone_made_by_hand() {
    let world = with_licence(json!({}));
    let before = world.stored("secret/licence");
    let ours = secret("ours", "x");
    world.aileron(PRUNE, &(secret("licence", "trial") + &ours)).exits(1).says("belongs to no release; --take-over");
    world.aileron(PRUNE, &ours).exits(0);
    world.aileron("release uninstall shop", "").exits(0);
    assert_eq!(world.stored("secret/licence"), before);
}

#[test]
fn what_matches_is_adopted_in_plain_sight_and_is_then_refused_to_others() {
    let (world, licence) = (with_licence(json!({})), secret("licence", "bought"));
    world.aileron("plan - --release shop", &licence).exits(0).says("is adopted");
    assert_eq!(world.take_writes(), NO_WRITES);
    world.aileron(PRUNE, &licence).exits(0).says("is adopted");
    assert_eq!(world.take_resource_writes(), ["PATCH secret/licence"]);
    world.aileron("apply - --release blog", &licence).exits(1).says("it belongs to release shop");
    assert_eq!(world.stored("secret/licence")["tags"][OWNER], "v1/release/shop");
}

#[test]
fn an_adopted_workload_is_not_restarted_and_is_not_pruned_on_a_claim_that_nobody_can_see() {
    let (site, rest) = (workload("site", "site:1", ""), workload("other", "other:1", ""));
    let world = applied("apply -", &site);
    world.aileron(PRUNE, &(site + &rest)).exits(0).says("adopted with no write");
    world.aileron(PRUNE, &rest).exits(0).says("--take-over deletes it");
    assert_eq!(world.take_resource_writes(), ["POST gvc/g/workload"]);
    assert_eq!(world.stored("gvc/g/workload/site")["version"], 1);

    world.aileron(&format!("{PRUNE} --take-over"), &rest).exits(0);
    assert!(world.stored("gvc/g/workload/site").is_null());
}

#[test]
fn a_release_lifts_only_a_keep_that_it_has_set() {
    let group = |name: &str, fields: &str| format!("---\n{{kind: group, name: {name}, {fields}}}\n");
    let world = applied(PRUNE, &(group("ours", &format!("tags: {{{KEEP}: keep}}")) + &group("theirs", "")));
    world.console("PATCH", "group/theirs", json!({"tags": {KEEP: "keep"}}));
    world.aileron(PRUNE, &["ours", "theirs"].map(|name| group(name, "description: edited")).concat()).exits(0);
    let [ours, theirs] = ["group/ours", "group/theirs"].map(|path| world.stored(path));
    assert_eq!(ours["tags"].get(KEEP), None);
    assert_eq!([&theirs["description"], &theirs["tags"][KEEP]], ["edited", "keep"]);
}
