//! Ownership is visible, and respected.

use aileron_protocol::report::Action;
use serde_json::json;

use super::command::{Chart, apply, delete, told, uninstall, upgrade, with_action};
use super::org::Org;

const GROUP: &str = "{kind: group, name: a, description: one}";
const WORKLOAD: &str = "{kind: workload, name: w, description: one}";
const OTHER: &str = "{kind: identity, name: other}";
const OWNER: &str = "aileron.cpln.io/owner";
const POLICY: &str = "cpln.io/resource-policy";

fn tagged(manifest: &str, tags: &str) -> String {
    manifest.replace('}', &format!(", tags: {{{tags}}}}}"))
}

fn kept(manifest: &str) -> String {
    tagged(manifest, "cpln.io/resource-policy: keep")
}

#[test]
fn plain_apply_changes_another_owners_resource_only_with_take_over_and_never_lifts_its_keep() {
    for mark in [
        "aileron.cpln.io/owner: v1/release/theirs",
        "aileron.cpln.io/owner: v1/cluster/c/n/a",
        "cpln/release: cpln-helm-release-theirs-v1",
        "cpln/managedByTerraform: 'true'",
    ] {
        let mut org = Org::with(&tagged(GROUP, &format!("{mark}, {POLICY}: keep")));
        let (tags, changed) = (org.get("group/a")["tags"].clone(), GROUP.replace("one", "two"));
        apply(GROUP).succeeds(&mut org);
        for refused in [apply(&changed), apply(&changed).flag("--dry-run")] {
            let told = refused.fails(&mut org);
            assert!(told.contains("it belongs to") && told.contains("--take-over"), "{told}");
        }
        assert_eq!(org.take_writes(), [""; 0], "{mark}");
        apply(&changed).flag("--take-over").succeeds(&mut org);
        assert_eq!([&org.get("group/a")["description"], &org.get("group/a")["tags"]], [&json!("two"), &tags]);
    }
}

#[test]
fn a_release_adopts_what_matches_says_so_in_the_plan_and_claims_it_at_once() {
    let mut org = Org::with(GROUP);
    let plan = apply(GROUP).release("r").flag("--dry-run").succeeds(&mut org);
    assert_eq!(told(&plan), "Update group a: it exists already, and is adopted");
    assert_eq!(org.take_writes(), [""; 0]);
    apply(GROUP).release("r").succeeds(&mut org);
    assert_eq!(org.take_writes(), ["PATCH /org/o/group/a"]);
    assert_eq!(org.get("group/a")["tags"][OWNER], "v1/release/r");
    assert!(apply(GROUP).release("second").fails(&mut org).contains("it belongs to release r"));
}

#[test]
fn a_release_adopts_what_differs_only_with_take_over() {
    for manifest in [GROUP, WORKLOAD] {
        let (mut org, changed) = (Org::with(manifest), manifest.replace("one", "two"));
        assert!(upgrade(&Chart::of(&changed)).fails(&mut org).contains("--take-over overwrites it"));
        for _ in 0..2 {
            assert!(apply(&changed).release("r").fails(&mut org).contains("--take-over overwrites it"));
        }
        assert_eq!(org.take_writes(), [""; 0]);
        apply(&changed).release("r").flag("--take-over").succeeds(&mut org);
        assert_eq!(org.take_writes().len(), 1);
    }
}

#[test]
fn an_adopted_workload_is_neither_written_to_nor_deleted() {
    let mut org = Org::with(WORKLOAD);
    assert!(told(&apply(WORKLOAD).release("r").succeeds(&mut org)).contains("adopted with no write"));
    apply(WORKLOAD).release("r").succeeds(&mut org);
    let pruned = apply(OTHER).release("r").flag("--prune").succeeds(&mut org);
    assert_eq!(with_action(&pruned, Action::Kept), ["workload g/w"]);
    assert_eq!(org.get("workload/w")["version"], 1);
    apply(OTHER).release("r").flag("--prune").flag("--take-over").succeeds(&mut org);
    assert!(!org.has("workload/w"));
}

#[test]
fn an_adopted_workload_is_claimed_by_its_next_update() {
    let mut org = Org::with(WORKLOAD);
    upgrade(&Chart::of(WORKLOAD)).succeeds(&mut org);
    assert_eq!(org.take_writes(), [""; 0]);
    upgrade(&Chart::of(&WORKLOAD.replace("one", "two"))).succeeds(&mut org);
    assert_eq!(org.get("workload/w")["tags"][OWNER], "v1/release/r");
    uninstall().succeeds(&mut org);
    assert!(!org.has("workload/w"));
}

#[test]
fn a_keep_is_live_at_once_and_only_the_release_that_set_it_lifts_it() {
    let mut org = Org::new();
    for (manifest, policy) in [(GROUP, json!(null)), (&kept(GROUP), json!("keep")), (GROUP, json!(null))] {
        apply(manifest).release("r").succeeds(&mut org);
        assert_eq!(org.get("group/a")["tags"][POLICY], policy);
    }
}

#[test]
fn a_keep_that_someone_else_set_outlives_adoption_take_over_and_pruning() {
    for (tags, flag) in [("", "--prune"), ("aileron.cpln.io/owner: v1/release/theirs, ", "--take-over")] {
        let mut org = Org::with(&tagged(GROUP, &format!("{tags}{POLICY}: keep")));
        for manifest in [GROUP, GROUP, &GROUP.replace("one", "two"), OTHER] {
            apply(manifest).release("r").flag("--prune").flag(flag).succeeds(&mut org);
            assert_eq!(org.get("group/a")["tags"][POLICY], "keep", "{flag} {manifest}");
        }
    }
}

#[test]
fn another_owners_resource_is_deleted_only_with_take_over() {
    let mut org = Org::with(&tagged(GROUP, "aileron.cpln.io/owner: v1/release/theirs"));
    assert!(delete(GROUP).fails(&mut org).contains("--release theirs"));
    delete(GROUP).flag("--take-over").succeeds(&mut org);
    assert!(!org.has("group/a"));
}

#[test]
fn what_another_release_has_taken_over_is_not_pruned() {
    let mut org = Org::new();
    apply(WORKLOAD).release("r").succeeds(&mut org);
    apply(WORKLOAD).release("heir").flag("--take-over").succeeds(&mut org);
    apply(OTHER).release("r").flag("--prune").flag("--take-over").succeeds(&mut org);
    uninstall().succeeds(&mut org);
    assert_eq!(org.get("workload/w")["tags"][OWNER], "v1/release/heir");
}
