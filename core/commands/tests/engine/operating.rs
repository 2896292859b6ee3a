//! The operator's decisions in the cases that a real cluster and the sandbox do not readily produce.

use aileron_controller::operate::{Action, Move, Needed, Plan, Situation, Subject, operate, survey};
use serde_json::{Value, json};

use crate::script::{NOT_FOUND, describe_request, reply};
use crate::{object, yaml};

const GET: &str = "GET /org/o/group/a";
const DRY_RUN: &str = "PUT /org/o/group/a?dryRun=true";
const PUT: &str = "PUT /org/o/group/a";
const PATCH: &str = "PATCH /org/o/group/a";
const UNCLAIMED: &str = "{name: a, id: x, version: 2, description: git}";
const LIVE: &str = "{name: a, id: x, version: 3, description: git, tags: {aileron.cpln.io/owner: v1/cluster/c/n/a}}";
const STALE: &str = "{name: a, id: x, version: 4, description: other, tags: {aileron.cpln.io/owner: v1/cluster/c/n/a}}";

/// `status.aileron` in format 1. Every later release must read it.
const RECORD: &str =
    "{formatVersion: 1, owner: v1/cluster/c/n/a, place: {kind: group, org: o, gvc: null, name: a}, id: x,
    version: 3, revision: '01848da1406ecef8', seen: 'c7324df28de3ac94'}";

fn group(status: Value) -> Value {
    let mut group = yaml(
        "{apiVersion: cpln.io/v1, kind: group, org: o, description: git,
          metadata: {name: a, namespace: n, uid: u, generation: 1, finalizers: [cpln.io/sync-protection]}}",
    );
    group["status"] = status;
    group
}

fn terminating(mut object: Value) -> Value {
    object["metadata"]["deletionTimestamp"] = "1970-01-01T00:00:00Z".into();
    object
}

fn subject(object: &Value) -> Subject {
    Subject::new(Some(object.to_string().as_bytes()), None, "c", &Default::default())
}

fn situation() -> Situation {
    Situation { interval_ms: 30_000, adopt: true, has_token: true, needed: Some(Needed::No), ..Situation::default() }
}

fn play(subject: &Subject, situation: &Situation, calls: &[(&str, u16, &str)]) -> Plan {
    let mut replies = Vec::new();
    for (call, status, body) in calls {
        let Move::Send(request) = operate(subject, situation, &replies) else { panic!("ended before {call}") };
        assert_eq!(describe_request(&request), *call);
        replies.push(reply(*status, body));
    }
    match operate(subject, situation, &replies) {
        Move::Done(plan) => plan,
        other => panic!("not done: {other:?}"),
    }
}

fn status_in(plan: &Plan) -> Value {
    plan.actions
        .iter()
        .find_map(|it| if let Action::Status(status) = it { Some(status.clone()) } else { None })
        .unwrap()
}

fn synced() -> Value {
    group(status_in(&play(&subject(&group(Value::Null)), &situation(), &[(GET, 200, LIVE)])))
}

#[test]
fn the_record_is_stored_in_format_1() {
    assert_eq!(synced()["status"]["aileron"], yaml(RECORD));
}

#[test]
fn the_finalizer_comes_before_any_request() {
    let mut unprotected = group(Value::Null);
    unprotected["metadata"]["finalizers"] = json!([]);
    assert_eq!(operate(&subject(&unprotected), &situation(), &[]), Move::Protect);
}

#[test]
fn a_version_that_is_known_to_match_costs_no_request_and_no_write() {
    let later = Situation { now: 1_000_000, seen: Some(object(LIVE)), ..situation() };
    let plan = play(&subject(&synced()), &later, &[]);
    assert_eq!((plan.actions, plan.again_after_ms), (vec![], None));
    assert!(survey(&subject(&synced())).settled.is_some());
}

#[test]
fn a_stale_list_is_never_what_a_write_is_decided_on() {
    let stale = Situation { seen: Some(object(STALE)), ..situation() };
    assert_eq!(play(&subject(&synced()), &stale, &[(GET, 200, LIVE)]).actions, []);
}

#[test]
fn a_server_that_does_not_keep_a_write_stalls_the_object_and_is_asked_less_and_less() {
    let calls = [(GET, 200, STALE), (DRY_RUN, 200, LIVE), (PUT, 200, ""), (GET, 200, STALE), (DRY_RUN, 200, LIVE)];
    let mut group = group(Value::Null);
    let pauses = [(); 11].map(|()| {
        let plan = play(&subject(&group), &situation(), &calls);
        group["status"] = status_in(&plan);
        plan.again_after_ms.unwrap() / 1000
    });
    assert_eq!(pauses, [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
    let stalled = &group["status"]["conditions"][1];
    assert_eq!([&stalled["type"], &stalled["reason"]], ["Stalled", "NotConverging"]);
}

#[test]
fn a_refusal_is_a_wait_while_what_it_refers_to_is_on_its_way() {
    let calls = [(GET, 404, NOT_FOUND), ("POST /org/o/group", 400, "{message: no such member}")];
    let waiting = Situation { pending: vec!["/org/o/serviceaccount/ci".into()], ..situation() };
    assert_eq!(play(&subject(&group(Value::Null)), &waiting, &calls).reason, "WaitingForDependency");
    assert_eq!(play(&subject(&group(Value::Null)), &situation(), &calls).reason, "Rejected");
}

#[test]
fn a_long_wait_slows_down_and_an_edit_starts_it_afresh() {
    let calls = [(GET, 404, NOT_FOUND), ("POST /org/o/group", 400, "{}")];
    let mut waiting = Situation { pending: vec!["/org/o/serviceaccount/ci".into()], ..situation() };
    let mut group = group(Value::Null);
    let pauses = [1, 1, 1, 2].map(|generation| {
        group["metadata"]["generation"] = generation.into();
        let plan = play(&subject(&group), &waiting, &calls);
        if !plan.actions.is_empty() {
            group["status"] = status_in(&plan);
        }
        waiting.memory = plan.memory;
        plan.again_after_ms.unwrap()
    });
    assert_eq!(pauses, [1000, 2000, 4000, 1000]);
}

#[test]
fn protection_and_someone_elses_keep_are_left_in_place() {
    let live = LIVE.replace("}}", ", cpln/protected: true, cpln.io/resource-policy: keep}}");
    assert_eq!(play(&subject(&group(Value::Null)), &situation(), &[(GET, 200, &live)]).reason, "Synced");
}

#[test]
fn an_objects_own_keep_is_removed_with_its_annotation() {
    let (mut kept, live) = (group(Value::Null), LIVE.replace("}}", ", cpln.io/resource-policy: keep}}"));
    kept["metadata"]["annotations"] = json!({"cpln.io/resource-policy": "keep"});
    let status = status_in(&play(&subject(&kept), &situation(), &[(GET, 200, &live)]));
    let lifted = LIVE.replace("version: 3", "version: 4");
    let calls = [(GET, 200, &*live), (PATCH, 200, &*lifted), (GET, 200, &*lifted)];
    assert_eq!(play(&subject(&group(status)), &situation(), &calls).reason, "Synced");
}

#[test]
fn what_upstream_synced_is_still_ours_after_a_failed_first_try() {
    let strict = Situation { adopt: false, ..situation() };
    let inherited = group(json!({"operator": {"lastSyncedGeneration": 1}}));
    let failed = group(status_in(&play(&subject(&inherited), &strict, &[(GET, 503, "")])));
    let claiming = [(GET, 200, UNCLAIMED), (PATCH, 200, LIVE), (GET, 200, LIVE)];
    assert_eq!(play(&subject(&failed), &strict, &claiming).reason, "Synced");
    assert_eq!(play(&subject(&group(Value::Null)), &strict, &[(GET, 200, UNCLAIMED)]).reason, "Conflict");
}

/// The reason and pause after the same calls have been answered the same way many times.
fn in_the_end(mut object: Value, calls: &[(&str, u16, &str)]) -> (&'static str, Option<u32>) {
    let mut situation = situation();
    let plans = [(); 20].map(|()| {
        let plan = play(&subject(&object), &situation, calls);
        if plan.actions.iter().any(|action| matches!(action, Action::Status(_))) {
            object["status"] = status_in(&plan);
        }
        situation.memory = plan.memory;
        (plan.reason, plan.again_after_ms)
    });
    plans[19]
}

#[test]
fn a_lasting_409_backs_off_to_the_interval() {
    let creating = [(GET, 404, NOT_FOUND), ("POST /org/o/group", 409, "{}")];
    assert_eq!(in_the_end(group(Value::Null), &creating), ("ApiError", Some(30_000)));
    let deleting = [(GET, 200, LIVE), ("DELETE /org/o/group/a", 409, "{}")];
    assert_eq!(in_the_end(terminating(synced()), &deleting), ("DeletionBlocked", Some(30_000)));
}

#[test]
fn an_agents_token_is_saved_before_any_other_request_and_its_loss_is_not_forgotten() {
    let mut agent = group(Value::Null);
    agent["kind"] = "agent".into();
    let (get, post) = ("GET /org/o/agent/a", "POST /org/o/agent");
    let created = [(get, 404, NOT_FOUND), (post, 201, "{status: {bootstrapConfig: {registrationToken: t}}}")];
    assert!(matches!(play(&subject(&agent), &situation(), &created).actions[0], Action::Save(_)));

    let unsaved = LIVE.replace("}}", ", aileron.cpln.io/unsaved-output: 'true'}}");
    let saved = "GET /api/v1/namespaces/n/secrets?labelSelector=aileron.cpln.io/output-of%3Du";
    for _ in 0..2 {
        let plan = play(&subject(&agent), &situation(), &[(get, 200, &unsaved), (saved, 200, "{items: []}")]);
        assert_eq!(plan.reason, "OutputLost");
        if agent["status"].is_null() {
            agent["status"] = status_in(&plan);
        }
    }
}

#[test]
fn a_deleted_companion_with_no_secret_and_no_owner_is_released() {
    let actions = |companion: Value| {
        play(&Subject::new(None, Some(companion.to_string().as_bytes()), "c", &Default::default()), &situation(), &[])
            .actions
    };
    assert_eq!(actions(yaml("metadata: {}")), []);
    assert_eq!(actions(terminating(yaml("metadata: {}"))), [Action::DropCompanion]);
}

#[test]
fn only_the_recorded_resource_is_deleted() {
    let deleted = terminating(synced());
    let calls = [(GET, 200, LIVE), ("DELETE /org/o/group/a", 202, ""), (GET, 404, NOT_FOUND)];
    assert_eq!(play(&subject(&deleted), &situation(), &calls).reason, "Deleted");

    let namesake = [(GET, 200, "{name: a, id: another}"); 2];
    assert_eq!(play(&subject(&deleted), &situation(), &namesake).reason, "Kept");
    let restored_elsewhere =
        Subject::new(Some(deleted.to_string().as_bytes()), None, "another-cluster", &Default::default());
    assert_eq!(play(&restored_elsewhere, &situation(), &[(GET, 200, LIVE); 2]).reason, "Kept");
}

#[test]
fn a_failed_read_holds_the_finalizer() {
    let plan = play(&subject(&terminating(synced())), &situation(), &[(GET, 503, "")]);
    assert!(plan.reason == "ApiError" && !plan.actions.contains(&Action::Release));
}

#[test]
fn a_token_that_upstream_left_in_an_agents_status_is_saved_before_that_is_replaced() {
    let mut agent = group(json!({"bootstrapConfig": {"registrationToken": "hunter2"}}));
    agent["kind"] = "agent".into();
    let plan = play(&subject(&agent), &Situation { has_token: false, ..situation() }, &[]);
    assert!(matches!(&plan.actions[0], Action::Save(secret) if secret["stringData"]["registrationToken"] == "hunter2"));
    assert!(!format!("{:?}", &plan.actions[1..]).contains("hunter2"));
}

#[test]
fn a_companion_that_someone_deleted_goes_only_after_its_secret_had_time_to_follow() {
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: n, uid: u}}";
    let companion = terminating(yaml("metadata: {ownerReferences: [{kind: Secret, uid: u}]}")).to_string();
    let subject =
        Subject::new(Some(yaml(secret).to_string().as_bytes()), Some(companion.as_bytes()), "c", &Default::default());
    let drops = |now| play(&subject, &Situation { now, ..situation() }, &[]).actions.contains(&Action::DropCompanion);
    assert_eq!([drops(5), drops(60)], [false, true]);
}

#[test]
fn an_object_that_cannot_sync_takes_nothing_from_a_rival_and_still_keeps_the_resource_from_deletion() {
    let stalled = |annotations: &str, description: &str| {
        let mut rival = group(Value::Null);
        rival["metadata"]["namespace"] = "a".into();
        rival["metadata"]["annotations"] = yaml(annotations);
        rival["description"] = description.into();
        subject(&rival)
    };
    let too_long = stalled("{aileron.cpln.io/take-over: 'true'}", &"x".repeat(300));
    assert_eq!(play(&too_long, &situation(), &[]).reason, "LintError");
    for rival in [too_long, stalled("{aileron.cpln.io/lint-ignor: x}", "")] {
        let summary = survey(&rival);
        assert_eq!(summary.link.as_deref(), Some("/org/o/group/a"));
        let beside = Situation { rivals: vec![summary.claim], ..situation() };
        assert!(matches!(operate(&subject(&group(Value::Null)), &beside, &[]), Move::Send(_)));
        assert_eq!(play(&subject(&terminating(group(synced()))), &beside, &[]).reason, "Orphaned");
    }
}
