//! Many environments in one org: their names, their deletion and their expiry.

use aileron_tests::{World, binary, eventually, run};
use serde_json::json;

use super::{edit, links_with, quick, ship};
use crate::{NO_WRITES, secret};

const DATA: &str = "{kind: volumeset, name: data, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}}";

fn has_expired(world: &World, name: &str) -> bool {
    let listed = ship(world, "env list -o json").exits(0).json();
    listed.as_array().unwrap().iter().any(|row| row["name"] == name && row["expired"] == true)
}

#[test]
fn two_environments_may_not_write_the_same_resource() {
    let world = quick("");
    world.write("manifests/mail.yaml", secret("mail", "a-key"));
    ship(&world, "deploy staging")
        .exits(2)
        .says("manifests/mail.yaml:2:")
        .says("staging and review-* would both write secret mail")
        .says("`shared`");
    ship(&world, "lint --env review-4").exits(1).says("${{ env.name }}");
    ship(&world, "lint --env production").exits(0);
    edit(&world, "aileron.yaml", "  staging: {org: o, gvc: staging}\n", "");
    ship(&world, "deploy review-4").exits(2).says("any other review-*");
    edit(&world, "aileron.yaml", "pr-${{ env.suffix }}", "pr");
    ship(&world, "deploy review-4").exits(2).says("a `gvc` of its own");
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn what_is_shared_is_created_if_missing_and_changed_by_its_owner_alone() {
    let world = quick("");
    edit(&world, "aileron.yaml", "expires: 1s", "expires: 1s, shared: [//secret/mail]");
    let payload = || world.stored("secret/mail")["data"]["payload"].take();
    world.write("manifests/mail.yaml", secret("mail", "first-key"));
    ship(&world, "deploy review-1").exits(0);
    ship(&world, "deploy staging").exits(0);
    world.write("manifests/mail.yaml", secret("mail", "second-key"));
    ship(&world, "deploy review-2").exits(0);
    ship(&world, "env delete review-1").exits(0);
    assert_eq!(payload(), "first-key");
    ship(&world, "deploy staging").exits(0);
    assert_eq!(payload(), "second-key");

    edit(&world, "aileron.yaml", "gvc: staging", "gvc: staging, shared: [//secret/mail]");
    for command in ["deploy staging", "env delete review-2", "env delete staging"] {
        ship(&world, command).exits(0);
        assert_eq!(payload(), "second-key", "{command}");
    }
}

#[test]
fn an_environment_is_deleted_with_none_of_its_files() {
    let world = quick("");
    world.write("manifests/data.yaml", DATA);
    for name in ["review-1", "review-2", "staging"] {
        ship(&world, &format!("deploy {name}")).exits(0);
    }
    std::fs::remove_dir_all(world.folder().join("manifests")).unwrap();
    world.aileron("env delete review-1", "").exits(0);
    world.aileron("env delete review-1", "").exits(0).says("not deployed");
    // It was deployed without `expires`, so an edit alone does not make its data disposable.
    edit(&world, "aileron.yaml", "gvc: staging", "gvc: staging, expires: 1s");
    world.aileron("env delete staging", "").exits(0).says("it stores data");
    let elsewhere = tempfile::tempdir().unwrap();
    run(world.command(binary("aileron")).current_dir(&elsewhere).args(["env", "delete", "review-2"]), "").exits(0);
    assert_eq!(
        links_with(&world, "/gvc/"),
        ["/org/o/gvc/g", "/org/o/gvc/staging", "/org/o/gvc/staging/volumeset/data"]
    );
    assert_eq!(links_with(&world, "review"), NO_WRITES);
    world.aileron("env delete staging --delete-volume-sets", "").exits(0);
    assert_eq!(links_with(&world, "staging"), NO_WRITES);
}

#[test]
fn only_what_both_the_record_and_the_project_let_expire_does() {
    let world = quick("");
    world.write("manifests/data.yaml", DATA);
    ship(&world, "deploy review-old").exits(0);
    edit(&world, "aileron.yaml", "gvc: staging", "gvc: staging, expires: 1s");
    ship(&world, "deploy staging").exits(0);
    eventually("its time is up", || has_expired(&world, "staging"));
    edit(&world, "aileron.yaml", "gvc: staging, expires: 1s", "gvc: staging");
    edit(&world, "aileron.yaml", "expires: 1s", "expires: 5d");
    ship(&world, "deploy review-new").exits(0);
    world.take_writes();
    ship(&world, "env expire --dry-run").exits(0).says("review-old");
    assert_eq!(world.take_writes(), NO_WRITES);
    let deleted = ship(&world, "env expire -o json").exits(0).json();
    assert!(deleted.as_array().unwrap().iter().all(|entry| entry["action"] == json!("delete")));
    assert_eq!(
        links_with(&world, "volumeset/"),
        ["/org/o/gvc/pr-new/volumeset/data", "/org/o/gvc/staging/volumeset/data"]
    );
}

#[test]
fn a_release_that_only_has_an_environments_name_is_not_deleted() {
    let world = quick("");
    world.aileron("apply - --release shop-review-tools", "{kind: identity, name: tool}").exits(0);
    ship(&world, "env delete review-tools").exits(2).says("not deployed as an environment");
    assert_eq!(links_with(&world, "identity/tool").len(), 1);
}

#[test]
fn the_check_for_collisions_does_not_pass_over_an_environment_that_it_cannot_read() {
    let world = quick("");
    edit(&world, "aileron.yaml", "expires: 1s", "expires: 1s, overlays: [gone]");
    ship(&world, "deploy staging").exits(2).says("review-* is in the same org").says("gone");
    ship(&world, "deploy production").exits(0);
}
