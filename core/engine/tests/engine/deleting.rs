use aileron_engine::prune::Search;
use aileron_engine::read::Reading;
use aileron_engine::reconcile::{Goal, Reply, Task, Verdict};
use aileron_engine::tags::Owner;
use serde_json::{Value, json};

use crate::reading;
use crate::script::{NOT_FOUND, play, task};

const GET: &str = "GET /org/o/gvc/g/volumeset/v";
const DELETE: &str = "DELETE /org/o/gvc/g/volumeset/v";

fn volume_set() -> Task {
    task(Goal::Absent, "{kind: volumeset, name: v}")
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
    let task = Task { goal: Goal::Pruned, owner: Some(Owner::Release("r".into())), take_over: true, ..volume_set() };
    for live in ["{name: v}", "{name: v, tags: {aileron.cpln.io/owner: v1/release/other}}"] {
        assert!(matches!(play(&task, &[(GET, 200, live)]).outcome.verdict, Verdict::Kept(_)));
    }
}

#[test]
fn a_gvc_stays_unless_it_is_seen_to_be_empty() {
    let task = task(Goal::Absent, "{kind: gvc, name: g}");
    let (get, identities) = (("GET /org/o/gvc/g", 200, "{name: g}"), "GET /org/o/gvc/g/identity");
    let with_volume_set = |item: &str| {
        let (empty, items) = ("{items: []}", format!("{{items: [{item}]}}"));
        let lists = [
            (identities, 200, empty),
            ("GET /org/o/gvc/g/volumeset", 200, &items),
            ("GET /org/o/gvc/g/workload", 200, empty),
        ];
        play(&task, &[&[get][..], &lists].concat())
    };
    assert_eq!(with_volume_set("{name: v}").failure(), "deleting it would also delete volumeset g/v");
    let kept = with_volume_set("{name: v, tags: {cpln.io/resource-policy: keep}}");
    assert_eq!(kept.outcome.verdict, Verdict::Kept("it still holds volumeset g/v".into()));
    assert!(play(&task, &[get, (identities, 403, "{message: no}")]).failure().contains("403"));
}

fn search(members: &str) -> Search {
    let Reading { resources: members, gaps, .. } = reading(members);
    Search { owner: Owner::Release("r".into()), members, gaps, default_gvc: Some("stale".into()), include_data: false }
}

/// Replies from a server that ignores the query's terms.
fn replies(search: &Search, live: &[(&str, &str)]) -> Vec<Reply> {
    let reply = |path: &str| {
        let of_kind = live.iter().filter(|(link, _)| link.rsplit('/').nth(1) == path.rsplit('/').nth(1));
        let item = |(link, owner): &(&str, &str)| json!({"tags": {"aileron.cpln.io/owner": owner}, "links": [{"rel": "self", "href": link}]});
        Reply::Answered { status: 200, body: json!({"items": of_kind.map(item).collect::<Value>()}).to_string().into() }
    };
    search.requests().iter().map(|request| reply(&request.path)).collect()
}

#[test]
fn leftovers_are_ours_no_longer_wanted_and_in_a_gvc_that_the_input_speaks_for() {
    let search = search("{kind: workload, name: stays}");
    let live = [
        ("/org/o/gvc/g/workload/stays", "v1/release/r"),
        ("/org/o/gvc/g/workload/left", "v1/release/r"),
        ("/org/o/gvc/g/workload/theirs", "v1/release/rr"),
        ("/org/o/gvc/prod/workload/stays", "v1/release/r"),
        ("/org/o/gvc/g/volumeset/data", "v1/release/r"),
    ];
    let found = search.leftovers(&replies(&search, &live)).unwrap();
    let found: Vec<_> = found.iter().map(|it| format!("{} {}", it.resource.id, it.held.is_some())).collect();
    assert_eq!(found, ["volumeset g/data true", "workload g/left false", "workload prod/stays true"]);
}

/// Why each of these live resources of the release is held, or "" if it is to be pruned.
fn holds(members: &str, links: &[&str]) -> Vec<String> {
    let (search, live) = (search(members), links.iter().map(|link| (*link, "v1/release/r")).collect::<Vec<_>>());
    search.leftovers(&replies(&search, &live)).unwrap().into_iter().map(|it| it.held.unwrap_or_default()).collect()
}

#[test]
fn one_environment_never_prunes_another_under_the_same_release_name() {
    let others = ["/org/o/gvc/prod", "/org/o/gvc/prod/workload/w", "/org/o/gvc/stale/workload/w"];
    assert!(
        holds("{kind: gvc, name: staging}", &others).iter().all(|why| why.starts_with("the input says nothing of"))
    );
    assert_eq!(holds("{kind: agent, name: in-no-gvc}", &others), ["", "", ""]);
}

#[test]
fn what_is_still_needed_or_was_only_skipped_is_held() {
    let members = "- {kind: gvc, name: g, spec: {pullSecretLinks: [//secret/needed]}}
- {kind: policy, name: p, targetLinks: [//secret/granted]}
- {apiVersion: v1, kind: Secret, metadata: {name: unlabelled}}";
    assert_eq!(
        holds(members, &["/org/o/secret/needed", "/org/o/secret/granted", "/org/o/secret/unlabelled"]),
        ["gvc g still needs it", "", "the input has a Secret of its name, which was skipped"]
    );
}

#[test]
fn an_empty_set_or_a_failed_query_prunes_nothing() {
    assert_eq!(search("").requests(), []);
    let search = search("{kind: gvc, name: g}");
    let mut replies = replies(&search, &[("/org/o/secret/s", "v1/release/r")]);
    replies[5] = Reply::Unanswered("timed out".into());
    assert_eq!(search.leftovers(&replies).unwrap_err().to_string(), "could not list the kind group: timed out");
}
