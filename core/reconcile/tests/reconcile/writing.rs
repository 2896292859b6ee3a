use aileron_manifest::owner::Owner;
use aileron_reconcile::reconcile::{Goal, Task, Verdict};
use serde_json::json;

use crate::script::{ECHO, NOT_FOUND, play, task};
use crate::yaml;

const GET: &str = "GET /org/o/gvc/g/workload/w";
const DRY_RUN: &str = "PUT /org/o/gvc/g/workload/w?dryRun=true";
const PUT: &str = "PUT /org/o/gvc/g/workload/w";
const REVEAL: &str = "GET /org/o/secret/s/-reveal";
const SECRET_DRY_RUN: &str = "PUT /org/o/secret/s?dryRun=true";

fn workload(fields: &str) -> Task {
    task(Goal::Present, &format!("{{kind: workload, name: w, {fields}}}"))
}

fn secret(fields: &str) -> Task {
    task(Goal::Present, &format!("{{kind: secret, name: s, type: opaque, {fields}}}"))
}

fn as_release(task: Task) -> Task {
    Task { owner: Some(Owner::release("r")), ..task }
}

/// The body that replaces `live`.
fn body_over(task: &Task, live: &str) -> serde_json::Value {
    play(task, &[(GET, 200, live), (DRY_RUN, 200, ECHO), (PUT, 200, "")]).bodies.remove(2)
}

#[test]
fn a_missing_resource_is_posted_as_the_user_wrote_it() {
    let task = workload("spec: {containers: [{cpu: '0.5', args: , new: null}]}");
    let played = play(&task, &[(GET, 404, NOT_FOUND), ("POST /org/o/gvc/g/workload", 201, "")]);
    assert_eq!(played.outcome.verdict, Verdict::Created);
    assert_eq!(
        played.bodies[1],
        yaml("{kind: workload, name: w, spec: {containers: [{cpu: '0.5', new: null}]}, tags: {}}")
    );
}

#[test]
fn an_equal_resource_costs_one_read() {
    let played = play(&workload("description: w"), &[(GET, 200, "{name: w, tags: {cpln/deployTimestamp: t}}")]);
    assert_eq!(played.outcome.verdict, Verdict::Unchanged);
}

#[test]
fn of_two_forced_redeploys_the_later_one_stands() {
    let live = "{name: w, tags: {cpln/deployTimestamp: '2026-02-01'}}";
    let older = workload("tags: {cpln/deployTimestamp: '2026-01-01'}");
    assert_eq!(play(&older, &[(GET, 200, live)]).outcome.verdict, Verdict::Unchanged);
    let newer = workload("tags: {cpln/deployTimestamp: '2026-03-01'}");
    assert_eq!(body_over(&newer, live)["tags"], json!({"cpln/deployTimestamp": "2026-03-01"}));
}

#[test]
fn the_dry_run_decides() {
    let live = "{name: w, spec: {unknownDefault: 1}}";
    // The second dry run leaves out `spec`, and so shows that the server does not merge.
    let played = play(&workload("spec: {}"), &[(GET, 200, live), (DRY_RUN, 200, live), (DRY_RUN, 200, ECHO)]);
    assert_eq!(played.outcome.verdict, Verdict::Unchanged);
    let played =
        play(&workload("spec: {}"), &[(GET, 200, live), (DRY_RUN, 200, "{name: w, spec: {}}"), (PUT, 200, "")]);
    assert_eq!(played.changes(), ["spec.unknownDefault: 1 > -"]);
}

#[test]
fn a_failed_read_is_never_taken_for_absence() {
    for (status, body) in [(0, "timed out"), (403, "{}"), (500, ""), (404, ""), (200, ""), (200, "{}"), (302, "")] {
        assert!(matches!(play(&workload(""), &[(GET, status, body)]).outcome.verdict, Verdict::Failed(_)), "{status}");
    }
}

#[test]
fn a_preview_without_the_right_to_write_still_shows_the_change() {
    let task = Task { preview: true, ..workload("description: new") };
    let played = play(&task, &[(GET, 200, "{name: w}"), (DRY_RUN, 403, "{}")]);
    assert_eq!(played.changes(), [r#"description: "w" > "new""#]);
    assert_eq!((played.outcome.verdict, played.outcome.warnings.len()), (Verdict::Updated, 1));
}

#[test]
fn an_update_carries_the_version_and_the_tags_that_are_not_the_users() {
    let live = "{name: w, version: 7, tags: {old: x, cpln/deployTimestamp: t, aileron.cpln.io/owner: v1/release/r}}";
    assert_eq!(
        body_over(&Task { take_over: true, ..workload("tags: {aileron.cpln.io/owner: forged}") }, live),
        yaml(
            "{kind: workload, name: w, version: 7, tags: {cpln/deployTimestamp: t, aileron.cpln.io/owner: v1/release/r}}"
        )
    );
}

#[test]
fn losing_a_race_means_reading_again_but_not_for_ever() {
    let mut task = workload("description: new");
    let calls = [(GET, 200, "{name: w}"), (DRY_RUN, 200, ECHO), (PUT, 409, "{message: stale}")];
    for _ in 0..6 {
        let outcome = play(&task, &calls).outcome;
        assert!(matches!(outcome.verdict, Verdict::Waiting { .. }));
        task.memory = outcome.memory;
    }
    assert_eq!(play(&task, &calls).failure(), "something else keeps changing it: stale");
}

#[test]
fn what_is_being_deleted_is_waited_for_and_does_not_fail_a_preview() {
    let calls = [(GET, 200, "{name: w}"), (DRY_RUN, 409, "{message: going}")];
    let verdict = |preview| play(&Task { preview, ..workload("description: new") }, &calls).outcome.verdict;
    assert_eq!(verdict(false), Verdict::Waiting { reason: "going".to_owned(), after_ms: 100 });
    assert_eq!(verdict(true), Verdict::Updated);
}

#[test]
fn an_immutable_field_is_named_whether_or_not_the_server_objects() {
    for (status, body) in [(405, "{message: no}"), (200, "{name: w, spec: {type: cron}}")] {
        let calls = [(GET, 200, "{name: w, spec: {type: stateful}}"), (DRY_RUN, status, body)];
        let failure = play(&workload("spec: {type: cron}"), &calls).failure();
        assert!(failure.starts_with(r#"`spec.type` (from "stateful" to "cron") cannot change"#), "{failure}");
    }
}

#[test]
fn a_release_leaves_another_owners_resource_alone_unless_it_takes_over() {
    for (tags, owner) in [
        ("aileron.cpln.io/owner: v1/release/other", "release other"),
        ("aileron.cpln.io/owner: v2/future", "the owner \"v2/future\""),
        ("cpln/release: x", "the release recorded in \"x\""),
        ("cpln/managedByTerraform: 'true'", "Terraform"),
    ] {
        let (task, live) = (as_release(workload("description: new")), format!("{{name: w, tags: {{{tags}}}}}"));
        assert_eq!(play(&task, &[(GET, 200, &live)]).failure(), format!("it belongs to {owner}"));
        let taken = body_over(&Task { take_over: true, ..task }, &live);
        assert_eq!(taken["tags"], json!({"aileron.cpln.io/owner": "v1/release/r"}));
    }
}

#[test]
fn ignored_fields_keep_their_live_values() {
    let live = "{name: w, spec: {defaultOptions: {suspend: true},
        containers: [{name: b, image: ci-b}, {name: a, image: ci-a, env: [{name: BUILD, value: '7'}]}, {name: gone}]}}";
    let containers = "[{name: a, image: git, minCpu: 50m}, {name: b, image: git}, {name: new, image: git}]";
    let spec_ignoring = |paths: &str| {
        let task = workload(&format!(
            "tags: {{aileron.cpln.io/ignore-fields: '{paths}'}}, spec: {{containers: {containers}}}"
        ));
        body_over(&task, live)["spec"].take()
    };
    assert_eq!(
        spec_ignoring("spec.containers[*].image")["containers"],
        yaml("[{name: a, image: ci-a, minCpu: 50m}, {name: b, image: ci-b}, {name: new, image: git}]")
    );
    assert_eq!(
        spec_ignoring("spec.containers[0].image, spec.containers[a].env[BUILD], spec.containers.a.minCpu")["containers"]
            [0],
        yaml("{name: a, image: ci-a, env: [{name: BUILD, value: '7'}]}")
    );
    let spec = spec_ignoring("spec.defaultOptions.suspend spec.job.schedule");
    assert_eq!((&spec["defaultOptions"], spec.get("job")), (&json!({"suspend": true}), None));
}

#[test]
fn a_secret_without_data_blanks_nothing_and_creates_nothing() {
    let live = "{name: s, type: opaque, data: {payload: live}}";
    let calls = [(REVEAL, 200, live), (SECRET_DRY_RUN, 200, ECHO), ("PUT /org/o/secret/s", 200, "")];
    assert_eq!(play(&secret("description: new"), &calls).bodies[2]["data"], json!({"payload": "live"}));
    assert_eq!(play(&secret(""), &[(REVEAL, 404, NOT_FOUND)]).failure(), "it has no data");
    let unreadable = [(REVEAL, 403, "{message: denied}"), ("GET /org/o/secret/s", 200, "{name: s}")];
    assert_eq!(play(&secret(""), &unreadable).failure(), "the API answered 403: denied");
}

#[test]
fn a_changed_secret_is_written_though_the_dry_run_shows_no_data() {
    let live = "{name: s, type: opaque, data: {payload: old}}";
    let calls =
        [(REVEAL, 200, live), (SECRET_DRY_RUN, 200, "{name: s, type: opaque}"), ("PUT /org/o/secret/s", 200, "")];
    assert_eq!(play(&secret("data: {payload: new}"), &calls).changes(), ["data.payload: *** > ***"]);
}

#[test]
fn a_refusal_does_not_repeat_the_secret() {
    let calls = [(REVEAL, 404, NOT_FOUND), ("POST /org/o/secret", 400, "{message: 'hunter2 is not PEM'}")];
    assert_eq!(
        play(&secret("data: {payload: hunter2}"), &calls).failure(),
        "the API answered 400: (sensitive) is not PEM"
    );
}

#[test]
fn a_refusal_does_not_repeat_live_data_that_was_sent_back() {
    let live = "{name: s, type: opaque, data: {payload: live-hunter2}}";
    let calls = [(REVEAL, 200, live), (SECRET_DRY_RUN, 400, "{message: bad live-hunter2}")];
    assert_eq!(play(&secret("description: new"), &calls).failure(), "the API answered 400: bad (sensitive)");
}

#[test]
fn ignoring_every_tag_does_not_cancel_keep() {
    let task = workload("tags: {aileron.cpln.io/ignore-fields: tags, cpln.io/resource-policy: keep}");
    assert_eq!(
        body_over(&task, "{name: w, tags: {a: b}}")["tags"],
        json!({"a": "b", "cpln.io/resource-policy": "keep"})
    );
}

#[test]
fn an_agent_whose_reply_was_lost_says_that_its_token_is_gone() {
    let task = task(Goal::Present, "{kind: agent, name: a}");
    let lost = play(&task, &[("GET /org/o/agent/a", 404, NOT_FOUND), ("POST /org/o/agent", 409, "{}")]);
    let failure = play(&task, &[("GET /org/o/agent/a", 200, &lost.bodies[1].to_string())]).failure();
    assert!(failure.starts_with("it was created, but its bootstrapConfig is returned only once"), "{failure}");
}
