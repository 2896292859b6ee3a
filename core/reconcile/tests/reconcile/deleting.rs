use aileron_manifest::owner::Owner;
use aileron_reconcile::reconcile::{Goal, Task, Verdict};

use crate::script::{NOT_FOUND, play, task};

const GET: &str = "GET /org/o/gvc/g/volumeset/v";
const DELETE: &str = "DELETE /org/o/gvc/g/volumeset/v";

fn volume_set() -> Task {
    Task { deletes_data: true, ..task(Goal::Absent, "{kind: volumeset, name: v}") }
}

#[test]
fn a_deletion_is_done_when_the_resource_is_gone_or_another_has_its_name() {
    let (mut task, live) = (volume_set(), "{name: v, id: a}");
    task.memory = play(&task, &[(GET, 200, live), (DELETE, 202, ""), (GET, 200, live)]).outcome.memory;
    assert!(matches!(play(&task, &[(GET, 200, live)]).outcome.verdict, Verdict::Waiting { .. }));
    assert_eq!(play(&task, &[(GET, 404, NOT_FOUND)]).outcome.verdict, Verdict::Deleted);
    assert_eq!(play(&task, &[(GET, 200, "{name: v, id: b}")]).outcome.verdict, Verdict::Deleted);
}

#[test]
fn what_is_kept_protected_or_built_in_gets_no_delete() {
    let kept = task(Goal::Absent, "{kind: volumeset, name: v, tags: {cpln.io/resource-policy: keep}}");
    assert!(matches!(play(&kept, &[]).outcome.verdict, Verdict::Kept(_)));
    assert!(matches!(play(&task(Goal::Absent, "{kind: org, name: o}"), &[]).outcome.verdict, Verdict::Kept(_)));
    for fields in [
        "tags: {cpln.io/resource-policy: keep}",
        "tags: {helm.sh/resource-policy: keep}",
        "tags: {cpln/protected: true}",
        "origin: builtin",
    ] {
        let played = play(&Task { take_over: true, ..volume_set() }, &[(GET, 200, &format!("{{name: v, {fields}}}"))]);
        assert!(matches!(played.outcome.verdict, Verdict::Kept(_)), "{fields}");
    }
}

#[test]
fn a_misspelt_live_policy_or_another_owner_stops_the_delete() {
    let failure = |tags| play(&volume_set(), &[(GET, 200, &format!("{{name: v, tags: {{{tags}}}}}"))]).failure();
    assert!(failure("cpln.io/resource-policy: kep").contains("the only value it takes is `keep`"));
    assert_eq!(failure("aileron.cpln.io/owner: v1/release/r"), "it belongs to release r");
}

#[test]
fn pruning_needs_the_tag_on_a_fresh_read() {
    let task = Task { goal: Goal::Pruned, owner: Some(Owner::release("r")), take_over: true, ..volume_set() };
    for live in ["{name: v}", "{name: v, tags: {aileron.cpln.io/owner: v1/release/other}}"] {
        assert!(matches!(play(&task, &[(GET, 200, live)]).outcome.verdict, Verdict::Kept(_)));
    }
}

#[test]
fn a_gvc_stays_unless_it_is_seen_to_be_empty() {
    let task = task(Goal::Absent, "{kind: gvc, name: g}");
    let get = ("GET /org/o/gvc/g", 200, "{name: g}");
    let (list, query) = ("GET /org/o/gvc/g/identity", "POST /org/o/gvc/g/identity/-query");
    let (empty, one) = ("{items: []}", "{items: [{name: i}]}");
    for calls in [&[get, (list, 200, one)][..], &[get, (list, 200, empty), (query, 200, one)]] {
        assert_eq!(play(&task, calls).failure(), "deleting it would also delete identity g/i");
    }
    assert!(play(&task, &[get, (list, 403, "{message: no}")]).failure().contains("403"));
}
