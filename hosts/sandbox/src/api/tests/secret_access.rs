use super::*;
use crate::json::{fill, text};

const IDENTITY: &str = "//gvc/g/identity/i";

fn reader(mut container: Value) -> Value {
    fill(&mut container, "", &json!({ "name": "main", "image": "app" }));
    workload(json!({ "identityLink": IDENTITY, "containers": [container] }))
}

fn by_env() -> Value {
    json!({ "env": [{ "name": "KEY", "value": "cpln://secret/s.payload" }] })
}

fn policy(mut scope: Value, permission: &str, principal: &str) -> Value {
    let binding = json!({ "permissions": [permission], "principalLinks": [principal] });
    fill(&mut scope, "", &json!({ "targetKind": "secret", "bindings": [binding] }));
    scope
}

fn latest(api: &mut Fixture) -> Value {
    api.get(&format!("{WORKLOAD}/deployment"))["items"][0]["status"]["versions"][0].take()
}

fn becomes_ready(api: &mut Fixture) -> bool {
    api.wait(300);
    latest(api)["ready"] == true
}

#[test]
fn every_way_of_naming_a_missing_secret_stalls() {
    let cases = [
        (by_env(), false),
        (json!({ "volumes": [{ "uri": "cpln://secret/s", "path": "/key" }] }), false),
        (json!({ "envFrom": [{ "secretRef": { "name": "s" } }] }), false),
        (json!({ "inheritEnv": true }), false),
        (json!({ "inheritEnv": true, "env": [{ "name": "KEY", "value": "mine" }] }), true),
        (json!({}), true),
    ];
    for (container, expected) in cases {
        let mut api = Fixture::new();
        api.put("~/gvc/g", json!({ "spec": by_env() }));
        api.put(WORKLOAD, reader(container.clone()));
        assert_eq!(becomes_ready(&mut api), expected, "{container}");
    }
}

#[test]
fn a_stalled_version_says_what_is_missing_and_starts_when_nothing_is() {
    let mut api = Fixture::new();
    api.put(WORKLOAD, reader(by_env()));
    let steps = [
        ("The secret s does not exist", "~/secret/s", opaque("p")),
        ("identity/i does not exist", "~/gvc/g/identity/i", json!({})),
        ("No policy lets", "~/policy/p", policy(json!({ "target": "all" }), "reveal", "//group/readers")),
        ("No policy lets", "~/group/readers", json!({ "memberLinks": [IDENTITY] })),
    ];
    for (message, target, body) in steps {
        assert!(!becomes_ready(&mut api));
        assert!(text(&latest(&mut api)["message"]).contains(message), "{message}");
        api.put(target, body);
    }
    api.wait(299);
    api.0.take_changed_workloads();
    assert_eq!(latest(&mut api)["ready"], false);
    api.wait(1);
    assert_eq!((latest(&mut api)["ready"].take(), api.0.take_changed_workloads().len()), (json!(true), 1));

    api.delete("~/secret/s");
    assert!(becomes_ready(&mut api));
    api.put(WORKLOAD, reader(by_env()));
    assert!(!becomes_ready(&mut api));
    assert_eq!(api.get(WORKLOAD)["health"]["readiness"], "ready");
}

#[test]
fn a_policy_must_cover_the_secret_the_identity_and_the_permission() {
    let named = |name| json!({ "targetQuery": { "spec": { "terms": [{ "property": "name", "value": name }] } } });
    let cases = [
        (policy(json!({ "targetLinks": ["//secret/s"] }), "reveal", IDENTITY), true),
        (policy(json!({ "targetLinks": ["//secret/other"] }), "reveal", IDENTITY), false),
        (policy(named("s"), "manage", IDENTITY), true),
        (policy(named("other"), "manage", IDENTITY), false),
        (policy(json!({ "targetQuery": {} }), "edit", IDENTITY), true),
        (policy(json!({}), "reveal", IDENTITY), false),
        (policy(json!({ "target": "all" }), "view", IDENTITY), false),
        (policy(json!({ "target": "all" }), "reveal", "//gvc/g/identity/other"), false),
        (policy(json!({ "target": "all", "targetKind": "gvc" }), "manage", IDENTITY), false),
    ];
    for (policy, expected) in cases {
        let mut api = Fixture::new();
        api.put("~/secret/s", opaque("p"));
        api.put("~/gvc/g/identity/i", json!({}));
        api.put(WORKLOAD, reader(by_env()));
        api.put("~/policy/p", policy.clone());
        assert_eq!(becomes_ready(&mut api), expected, "{policy}");
    }
}

#[test]
fn a_workload_without_an_identity_stalls_and_can_still_be_deleted() {
    let mut api = Fixture::new();
    let mut body = reader(by_env());
    crate::json::take(&mut body["spec"], "identityLink");
    api.put("~/secret/s", opaque("p"));
    api.put(WORKLOAD, body);
    assert!(text(&latest(&mut api)["message"]).contains("has no identity"));
    api.delete(WORKLOAD);
    api.put("~/gvc/g", json!({}));
    api.wait(100);
    assert!(!api.exists(WORKLOAD));
}
