//! The operator's decisions in the cases that a real cluster and the sandbox do not readily produce.

use aileron_controller::{configure_namespace, fingerprints, summarize};
use aileron_protocol::operator::{Action, DeleteCount, ObservedState, OperatorConfig, Plan, WatchedObject};
use aileron_protocol::{Completion, Effect, HostError};
use serde_json::{Value, json};

use crate::support::{NOT_FOUND, config, describe_request, no_effect, observed, reconcile, reply, watched, yaml};

const GET: &str = "GET /org/o/group/a";
const DRY_RUN: &str = "PUT /org/o/group/a?dryRun=true";
const PUT: &str = "PUT /org/o/group/a";
const PATCH: &str = "PATCH /org/o/group/a";
const DELETE: &str = "DELETE /org/o/group/a";
const NOT_NEEDED: &str = r#""No""#;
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

/// Each call is `METHOD path`, the status, and the reply's body as YAML. Nothing needs the resource.
fn play(object: &WatchedObject, observed: &ObservedState, calls: &[(&str, u16, &str)]) -> Plan {
    play_at(0, object, observed, calls)
}

fn play_at(now: u64, object: &WatchedObject, observed: &ObservedState, calls: &[(&str, u16, &str)]) -> Plan {
    let mut calls = calls.iter();
    let plan = reconcile(object, observed, now, |effect| {
        let request = match effect {
            Effect::Api(request) if request.path.starts_with("/org") => request,
            Effect::Kubernetes(request) if request.path.starts_with("/api") => request,
            Effect::FindDependents => return Completion::Dependents(NOT_NEEDED.to_owned()),
            other => panic!("it asks for {other:?}"),
        };
        let Some((call, status, body)) = calls.next() else { panic!("one call too many: {request:?}") };
        assert_eq!(describe_request(&request), *call);
        Completion::Reply(reply(*status, body))
    });
    assert_eq!(calls.next(), None, "it ended early: {plan:?}");
    plan.unwrap()
}

/// Has the host give these completions in turn, and gives each effect in a few words.
fn effects_of(
    object: &Value,
    observed: &ObservedState,
    completions: Vec<Completion>,
) -> (Vec<String>, Result<Plan, HostError>) {
    let (mut completions, mut effects) = (completions.into_iter(), Vec::new());
    let end = reconcile(&watched(object), observed, 0, |effect| {
        effects.push(match &effect {
            Effect::Api(request) | Effect::Kubernetes(request) => describe_request(request),
            other => format!("{other:?}").replace("Effect::", ""),
        });
        completions.next().unwrap_or_else(|| panic!("it asks for {effect:?}"))
    });
    (effects, end)
}

fn replied(status: u16, body: &str) -> Completion {
    Completion::Reply(reply(status, body))
}

pub fn status_in(plan: &Plan) -> Value {
    let status =
        plan.actions.iter().find_map(|action| if let Action::Status(status) = action { Some(status) } else { None });
    status.unwrap().parse().unwrap()
}

fn synced() -> Value {
    group(status_in(&play(&watched(&group(Value::Null)), &observed(), &[(GET, 200, LIVE)])))
}

#[test]
fn the_record_is_stored_in_format_1() {
    let mut record = synced()["status"]["aileron"].take();
    let later = ["org", "allowed"].map(|key| record.as_object_mut().unwrap().remove(key).unwrap());
    assert_eq!((record, json!(later)), (yaml(RECORD), json!(["o", {"digest": "01848da1406ecef8"}])));
}

#[test]
fn the_finalizer_comes_before_any_request() {
    let mut unprotected = group(Value::Null);
    unprotected["metadata"]["finalizers"] = json!([]);
    let protected = Completion::Object(group(Value::Null).to_string());
    let (effects, plan) = effects_of(&unprotected, &observed(), vec![protected, replied(200, LIVE)]);
    assert_eq!(effects, ["AddFinalizer", GET]);
    assert_eq!(plan.unwrap().reason, "Synced");

    let (_, end) = effects_of(&unprotected, &observed(), vec![Completion::Object(unprotected.to_string())]);
    let cause = "the finalizer does not stay on the object; does an admission webhook remove it?";
    assert_eq!(end, Err(HostError(cause.to_owned())));
}

#[test]
fn adding_the_finalizer_to_a_secret_asks_kubernetes_nothing_twice() {
    let mut secret = yaml(
        "{apiVersion: v1, kind: Secret, type: dictionary, stringData: {a: b}, metadata: {name: s, namespace: n,
          labels: {app.kubernetes.io/managed-by: cpln-operator}, annotations: {cpln.io/org: o}}}",
    );
    let (unprotected, releases) = (secret.clone(), replied(200, "{items: [{status: {aileron: {org: o}}}]}"));
    secret["metadata"]["finalizers"] = json!(["cpln.io/sync-protection"]);
    let completions = vec![releases, Completion::Object(secret.to_string()), replied(503, "")];
    assert_eq!(
        effects_of(&unprotected, &observed(), completions).0,
        ["GET /apis/aileron.cpln.io/v1alpha1/namespaces/n/releases?", "AddFinalizer", "GET /org/o/secret/s/-reveal"]
    );
}

#[test]
fn a_version_that_is_known_to_match_costs_no_request_and_no_write() {
    let later = ObservedState { seen: Some(yaml(LIVE).to_string()), ..observed() };
    let plan = play_at(1_000_000, &watched(&synced()), &later, &[]);
    assert_eq!((plan.actions, plan.requeue_after_ms), (vec![], None));
    assert!(summarize(watched(&synced())).unwrap().settled.is_some());
}

#[test]
fn a_stale_list_is_never_what_a_write_is_decided_on() {
    let stale = ObservedState { seen: Some(yaml(STALE).to_string()), ..observed() };
    assert_eq!(play(&watched(&synced()), &stale, &[(GET, 200, LIVE)]).actions, []);
}

#[test]
fn a_server_that_does_not_keep_a_write_stalls_the_object_and_is_asked_less_and_less() {
    let calls = [(GET, 200, STALE), (DRY_RUN, 200, LIVE), (PUT, 200, ""), (GET, 200, STALE), (DRY_RUN, 200, LIVE)];
    let mut group = group(Value::Null);
    let pauses = [(); 11].map(|()| {
        let plan = play(&watched(&group), &observed(), &calls);
        if !plan.actions.iter().all(|action| matches!(action, Action::Event(_))) {
            group["status"] = status_in(&plan);
        }
        plan.requeue_after_ms.unwrap() / 1000
    });
    assert_eq!(pauses, [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
    let stalled = &group["status"]["conditions"][1];
    assert_eq!([&stalled["type"], &stalled["reason"]], ["Stalled", "NotConverging"]);
}

#[test]
fn a_refusal_is_a_wait_while_what_it_refers_to_is_on_its_way() {
    let calls = [(GET, 404, NOT_FOUND), ("POST /org/o/group", 400, "{message: no such member}")];
    let waiting = ObservedState { pending: vec!["/org/o/serviceaccount/ci".into()], ..observed() };
    assert_eq!(play(&watched(&group(Value::Null)), &waiting, &calls).reason, "WaitingForDependency");
    assert_eq!(play(&watched(&group(Value::Null)), &observed(), &calls).reason, "Rejected");
}

#[test]
fn a_long_wait_slows_down_and_an_edit_starts_it_afresh() {
    let calls = [(GET, 404, NOT_FOUND), ("POST /org/o/group", 400, "{}")];
    let mut waiting = ObservedState { pending: vec!["/org/o/serviceaccount/ci".into()], ..observed() };
    let mut group = group(Value::Null);
    let pauses = [1, 1, 1, 2].map(|generation| {
        group["metadata"]["generation"] = generation.into();
        let plan = play(&watched(&group), &waiting, &calls);
        if !plan.actions.is_empty() {
            group["status"] = status_in(&plan);
        }
        waiting.memory = Some(plan.memory);
        plan.requeue_after_ms.unwrap()
    });
    assert_eq!(pauses, [1000, 2000, 4000, 1000]);
}

#[test]
fn protection_and_someone_elses_keep_are_left_in_place() {
    let live = LIVE.replace("}}", ", cpln/protected: true, cpln.io/resource-policy: keep}}");
    assert_eq!(play(&watched(&group(Value::Null)), &observed(), &[(GET, 200, &live)]).reason, "Synced");
}

#[test]
fn an_objects_own_keep_is_removed_with_its_annotation() {
    let (mut kept, live) = (group(Value::Null), LIVE.replace("}}", ", cpln.io/resource-policy: keep}}"));
    kept["metadata"]["annotations"] = json!({"cpln.io/resource-policy": "keep"});
    let status = status_in(&play(&watched(&kept), &observed(), &[(GET, 200, &live)]));
    let lifted = LIVE.replace("version: 3", "version: 4");
    let calls = [(GET, 200, &*live), (PATCH, 200, &*lifted), (GET, 200, &*lifted)];
    assert_eq!(play(&watched(&group(status)), &observed(), &calls).reason, "Synced");
}

#[test]
fn what_upstream_synced_is_still_ours_after_a_failed_first_try() {
    let strict = ObservedState { adopt: false, ..observed() };
    let inherited = group(json!({"operator": {"lastSyncedGeneration": 1}}));
    let failed = group(status_in(&play(&watched(&inherited), &strict, &[(GET, 503, "")])));
    let claiming = [(GET, 200, UNCLAIMED), (PATCH, 200, LIVE), (GET, 200, LIVE)];
    assert_eq!(play(&watched(&failed), &strict, &claiming).reason, "Synced");
    assert_eq!(play(&watched(&group(Value::Null)), &strict, &[(GET, 200, UNCLAIMED)]).reason, "Conflict");
}

/// The reason and pause after the same calls have been answered the same way many times.
fn in_the_end(mut object: Value, calls: &[(&str, u16, &str)]) -> (String, Option<u32>) {
    let mut observed = observed();
    let plans = [(); 20].map(|()| {
        let plan = play(&watched(&object), &observed, calls);
        if plan.actions.iter().any(|action| matches!(action, Action::Status(_))) {
            object["status"] = status_in(&plan);
        }
        observed.memory = Some(plan.memory);
        (plan.reason, plan.requeue_after_ms)
    });
    plans[19].clone()
}

#[test]
fn a_lasting_409_backs_off_to_the_interval() {
    let creating = [(GET, 404, NOT_FOUND), ("POST /org/o/group", 409, "{}")];
    assert_eq!(in_the_end(group(Value::Null), &creating), ("ApiError".into(), Some(30_000)));
    let deleting = [(GET, 200, LIVE), (GET, 200, LIVE), (DELETE, 409, "{}")];
    assert_eq!(in_the_end(terminating(synced()), &deleting), ("DeletionBlocked".into(), Some(30_000)));
}

#[test]
fn an_agents_token_is_saved_before_any_other_request_and_its_loss_is_not_forgotten() {
    let mut agent = group(Value::Null);
    agent["kind"] = "agent".into();
    let (get, post) = ("GET /org/o/agent/a", "POST /org/o/agent");
    let created = [(get, 404, NOT_FOUND), (post, 201, "{status: {bootstrapConfig: {registrationToken: t}}}")];
    assert!(matches!(play(&watched(&agent), &observed(), &created).actions[0], Action::Save(_)));

    let unsaved = LIVE.replace("}}", ", aileron.cpln.io/unsaved-output: 'true'}}");
    let saved = "GET /api/v1/namespaces/n/secrets?labelSelector=aileron.cpln.io/output-of%3Du";
    for _ in 0..2 {
        let plan = play(&watched(&agent), &observed(), &[(get, 200, &unsaved), (saved, 200, "{items: []}")]);
        assert_eq!(plan.reason, "OutputLost");
        if agent["status"].is_null() {
            agent["status"] = status_in(&plan);
        }
    }
}

#[test]
fn a_deleted_secret_status_with_no_secret_and_no_owner_is_released() {
    let actions = |secret_status: Value| {
        play(
            &WatchedObject { object: None, secret_status: Some(secret_status.to_string()), ..watched(&Value::Null) },
            &observed(),
            &[],
        )
        .actions
    };
    assert_eq!(actions(yaml("metadata: {}")), []);
    assert_eq!(actions(terminating(yaml("metadata: {}"))), [Action::DeleteSecretStatus]);
}

#[test]
fn only_the_recorded_resource_is_deleted() {
    let deleted = terminating(synced());
    let calls = [(GET, 200, LIVE), (GET, 200, LIVE), (DELETE, 202, ""), (GET, 404, NOT_FOUND)];
    assert_eq!(play(&watched(&deleted), &observed(), &calls).reason, "Deleted");

    let namesake = [(GET, 200, "{name: a, id: another}"); 2];
    assert_eq!(play(&watched(&deleted), &observed(), &namesake).reason, "Kept");
    let restored_elsewhere = WatchedObject { cluster_id: "another-cluster".into(), ..watched(&deleted) };
    assert_eq!(play(&restored_elsewhere, &observed(), &[(GET, 200, LIVE); 2]).reason, "Kept");
}

#[test]
fn a_failed_read_holds_the_finalizer() {
    let plan = play(&watched(&terminating(synced())), &observed(), &[(GET, 503, "")]);
    assert!(plan.reason == "ApiError" && !plan.actions.contains(&Action::RemoveFinalizer));
}

#[test]
fn a_token_that_upstream_left_in_an_agents_status_is_saved_before_that_is_replaced() {
    let mut agent = group(json!({"bootstrapConfig": {"registrationToken": "hunter2"}}));
    agent["kind"] = "agent".into();
    let plan = play(&watched(&agent), &ObservedState { has_token: false, ..observed() }, &[]);
    assert!(
        matches!(&plan.actions[0], Action::Save(secret) if yaml(secret)["stringData"]["registrationToken"] == "hunter2")
    );
    assert!(!format!("{:?}", &plan.actions[1..]).contains("hunter2"));
}

#[test]
fn a_secret_status_that_someone_deleted_goes_only_after_its_secret_had_time_to_follow() {
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: n, uid: u}}";
    let secret_status = terminating(yaml("metadata: {ownerReferences: [{kind: Secret, uid: u}]}")).to_string();
    let object = WatchedObject { secret_status: Some(secret_status), ..watched(&yaml(secret)) };
    let drops = |now| play_at(now, &object, &observed(), &[]).actions.contains(&Action::DeleteSecretStatus);
    assert_eq!([drops(5), drops(60)], [false, true]);
}

#[test]
fn an_object_that_cannot_sync_takes_nothing_from_a_rival_and_still_keeps_the_resource_from_deletion() {
    let stalled = |annotations: &str, description: &str| {
        let mut rival = group(Value::Null);
        rival["metadata"]["namespace"] = "a".into();
        rival["metadata"]["annotations"] = yaml(annotations);
        rival["description"] = description.into();
        watched(&rival)
    };
    let too_long = stalled("{aileron.cpln.io/take-over: 'true'}", &"x".repeat(300));
    assert_eq!(play(&too_long, &observed(), &[]).reason, "LintError");
    for rival in [too_long, stalled("{aileron.cpln.io/lint-ignor: x}", "")] {
        let summary = summarize(rival).unwrap();
        assert_eq!(summary.link.as_deref(), Some("/org/o/group/a"));
        let beside = ObservedState { rivals: vec![summary.claim], ..observed() };
        assert_eq!(play(&watched(&group(Value::Null)), &beside, &[(GET, 200, LIVE)]).reason, "Synced");
        assert_eq!(play(&watched(&terminating(group(synced()))), &beside, &[]).reason, "Orphaned");
    }
}

/// The effects from the second read of a deleted object's resource on, under a limit of 3.
fn under_the_limit(object: Value, deletes: Option<Completion>) -> (Vec<String>, String) {
    let mut completions = vec![replied(200, LIVE), Completion::Dependents(NOT_NEEDED.to_owned()), replied(200, LIVE)];
    completions.extend(deletes);
    completions.extend([replied(202, ""), replied(404, NOT_FOUND)]);
    let limited = ObservedState { delete_limit: Some(3), ..observed() };
    let (mut effects, plan) = effects_of(&terminating(object), &limited, completions);
    assert_eq!(effects[..3], [GET, "FindDependents", GET]);
    (effects.split_off(3), plan.unwrap().reason)
}

#[test]
fn a_delete_goes_ahead_if_it_is_counted_or_there_is_room_and_none_is_held() {
    for (recent, is_counted, is_any_held, goes_ahead) in [
        (0, false, false, true),
        (2, false, false, true),
        (3, false, false, false),
        (0, false, true, false),
        (3, true, true, true),
    ] {
        let deletes = DeleteCount { recent, is_counted, is_any_held };
        let (effects, reason) = under_the_limit(synced(), Some(Completion::Deletes(deletes)));
        let expected = if goes_ahead { &["CountDeletes", DELETE, GET][..] } else { &["CountDeletes"] };
        assert_eq!(effects, expected, "{deletes:?}");
        assert_eq!(reason, if goes_ahead { "Deleted" } else { "DeletionHeld" });
    }
}

#[test]
fn a_released_object_is_not_counted_and_a_count_that_fails_deletes_nothing() {
    let mut released = synced();
    released["metadata"]["annotations"] = json!({"aileron.cpln.io/release-delete": "true"});
    assert_eq!(under_the_limit(released, None).0, [DELETE, GET]);
    assert_eq!(under_the_limit(synced(), Some(Completion::Failed("no".into()))).0, ["CountDeletes"]);
}

#[test]
fn damaged_json_from_the_host_is_an_error() {
    let (deleted, damaged) = (terminating(synced()), || "{".to_owned());
    let fails = |object: WatchedObject, observed| reconcile(&object, &observed, 0, no_effect).is_err();
    assert!(fails(watched(&deleted), ObservedState { rivals: vec![damaged()], ..observed() }));
    assert!(fails(WatchedObject { object: Some(damaged()), ..watched(&deleted) }, observed()));
    assert!(fails(WatchedObject { secret_status: Some(damaged()), ..watched(&deleted) }, observed()));
    let mut in_damaged_namespace = watched(&deleted);
    in_damaged_namespace.validation.namespace = damaged();
    assert!(fails(in_damaged_namespace, observed()));
    assert!(effects_of(&deleted, &observed(), vec![replied(200, LIVE), Completion::Dependents(damaged())]).1.is_err());
    assert_eq!(fingerprints("{}"), []);
}

#[test]
fn a_mistaken_rule_is_the_first_mistake_in_the_operators_settings() {
    let mistaken = OperatorConfig { rules: vec!["reserved-port".into()], shards: "{".into(), ..config() };
    let error = configure_namespace(&mistaken, None, &[]).unwrap_err();
    assert!(error.starts_with("--rule or AILERON_RULES: expected NAME=LEVEL"), "{error}");
}

#[test]
fn an_invalid_object_always_goes_with_keep_and_stays_with_a_slip_in_it() {
    for (annotations, reason) in [
        ("{cpln.io/resource-policy: keep, aileron.cpln.io/slip: x}", "Kept"),
        ("{cpln.io/resource-policy: kep}", "Invalid"),
        ("{cpln.io/resource-policy: keep, helm.sh/resource-policy: kep}", "Kept"),
    ] {
        let mut object = terminating(synced());
        object["metadata"]["annotations"] = yaml(annotations);
        let plan = play(&watched(&object), &ObservedState { has_token: false, ..observed() }, &[]);
        assert_eq!((&*plan.reason, plan.actions.contains(&Action::RemoveFinalizer)), (reason, reason == "Kept"));
    }
}

#[test]
fn an_outage_is_written_once_and_the_object_stays_in_the_polls() {
    let outage = ObservedState { outage: Some("no reply".to_owned()), ..observed() };
    let unchecked = group(status_in(&play(&watched(&synced()), &outage, &[])));
    let ready = &unchecked["status"]["conditions"][0];
    assert_eq!([&ready["status"], &ready["reason"]], ["Unknown", "Unchecked"]);
    assert_eq!(play(&watched(&unchecked), &outage, &[]).actions, []);
    let summary = summarize(watched(&unchecked)).unwrap();
    assert!(summary.is_unchecked && summary.settled.is_some());
    let listed = ObservedState { seen: Some(yaml(LIVE).to_string()), ..observed() };
    assert_eq!(play(&watched(&unchecked), &listed, &[]).reason, "Synced");
}

#[test]
fn a_failure_that_lasts_stops_being_written() {
    let (mut object, mut writes) = (synced(), 0);
    for minute in 0..20 {
        let plan = play_at(minute * 60, &watched(&object), &observed(), &[(GET, 503, "{message: down}")]);
        if !plan.actions.is_empty() {
            (object, writes) = (group(status_in(&plan)), writes + 1);
        }
        assert!(minute < 5 || plan.requeue_after_ms == Some(30_000));
    }
    assert_eq!(writes, 6);
}
