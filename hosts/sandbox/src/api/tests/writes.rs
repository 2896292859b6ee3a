use super::*;

#[test]
fn post_creates_once_and_replies_with_a_location() {
    let mut api = Fixture::new();
    let reply = api.send("POST", "~/gvc", json!({ "name": "a" }));
    assert_eq!((reply.status.as_u16(), reply.location.as_deref(), reply.body), (201, Some("/org/demo/gvc/a"), None));
    let error = api.send("POST", "~/gvc", json!({ "name": "a" })).body.unwrap();
    assert_eq!((&error["status"], &error["code"]), (&json!(409), &json!("Conflict")));
    assert!(error["id"].is_string() && error["message"].is_string());
}

#[test]
fn put_replaces_and_always_bumps_the_version() {
    let mut api = Fixture::new();
    assert_eq!(api.status("PUT", "~/group", json!({ "name": "a", "description": "d", "tags": { "x": 1 } })), 201);
    let first = api.get("~/group/a");
    let reply = api.send("PUT", "~/group/a", json!({}));
    assert_eq!((reply.status.as_u16(), reply.body), (200, None));
    let third = api.put("~/group/a", json!({ "id": "mine", "origin": "builtin", "gvc": "g" }));
    assert_eq!(json!([third["version"], third["description"], third["tags"]]), json!([3, "a", {}]));
    assert_eq!(json!([third["id"], third["origin"], third["gvc"]]), json!([first["id"], "default", null]));
}

#[test]
fn merge_tags_keeps_omitted_tags() {
    let mut api = Fixture::with(Options { merge_tags: true, ..Options::default() });
    api.put("~/group/a", json!({ "tags": { "x": "1", "y": "1" } }));
    assert_eq!(api.put("~/group/a", json!({ "tags": { "y": "2" } }))["tags"], json!({ "x": "1", "y": "2" }));
}

#[test]
fn version_is_an_optional_lock() {
    let mut api = Fixture::new();
    assert_eq!(api.status("PUT", "~/gvc/g", json!({ "version": 1 })), 200);
    assert_eq!(api.status("PUT", "~/gvc/g", json!({ "version": 1 })), 409);
    assert_eq!(api.status("PATCH", "~/gvc/g", json!({ "version": 1 })), 409);
    assert_eq!(api.status("PATCH", "~/gvc/g", json!({ "version": 2, "id": "other" })), 409);
    assert_eq!(api.status("PATCH", "~/gvc/g", json!({ "version": 2 })), 200);
}

#[test]
fn a_dry_run_stores_nothing_and_agrees_with_get() {
    let mut api = Fixture::new();
    let target = format!("{WORKLOAD}?dryRun=true");
    assert_eq!(api.ok("PUT", &target, workload(json!({})))["spec"]["type"], "serverless");
    assert!(!api.exists(WORKLOAD));

    let stored = api.put(WORKLOAD, workload(json!({})));
    let mut preview = api.ok("PUT", &target, workload(json!({})));
    api.ok("DELETE", &target, Value::Null);
    api.wait(100);
    assert_eq!(api.get(WORKLOAD), stored);
    for field in ["version", "lastModified", "gvc"] {
        preview[field] = stored[field].clone();
    }
    assert_eq!(preview, stored);
}

#[test]
fn secret_data_shows_only_through_reveal() {
    let mut api = Fixture::new();
    let by_data = json!({ "spec": { "terms": [{ "property": "data.payload", "op": "exists" }] } });
    let replies = json!([
        api.put("~/secret/s", opaque("hush")),
        api.ok("PUT", "~/secret/s?dryRun=true", opaque("hush")),
        api.ok("PATCH", "~/secret/s", json!({ "description": "d" })),
        api.get("~/secret"),
    ]);
    assert!(!replies.to_string().contains("hush"));
    assert_eq!(api.ok("POST", "~/secret/-query", by_data)["items"], json!([]));
    assert_eq!(api.get("~/secret/s/-reveal")["data"], json!({ "payload": "hush", "encoding": "plain" }));
    assert_eq!(api.0.stored("/org/demo/secret/s").unwrap()["data"]["payload"], "hush");
    assert_eq!(api.0.links(), ["/org/demo/gvc/g", "/org/demo/secret/s"]);
}

#[test]
fn keys_and_bootstrap_configs_are_shown_once() {
    let mut api = Fixture::new();
    assert!(api.ok("POST", "~/agent", json!({ "name": "a" }))["status"]["bootstrapConfig"].is_object());
    assert!(api.get("~/agent/a")["status"]["bootstrapConfig"].is_null());

    api.put("~/serviceaccount/a", json!({}));
    let key = api.ok("POST", "~/serviceaccount/a/-addKey", json!({ "description": "ci" }));
    assert!(key["key"].is_string());
    let listed = json!([{ "name": key["name"], "description": "ci", "created": key["created"] }]);
    assert_eq!(api.put("~/serviceaccount/a", json!({ "keys": [key, { "name": "other" }] }))["keys"], listed);
    assert_eq!(api.ok("PATCH", "~/serviceaccount/a", json!({ "$drop/keys": [key["name"]] }))["keys"], json!([]));
}

#[test]
fn bad_writes_are_refused_with_their_status() {
    let mut api = Fixture::new();
    api.put(WORKLOAD, workload(json!({ "type": "standard" })));
    api.put("~/gvc/g/volumeset/v", volume_set());
    api.put("~/policy/p", json!({ "targetKind": "secret" }));
    api.put("~/cloudaccount/c", json!({ "provider": "aws" }));
    let cases = [
        ("~/gvc/Bad", json!({}), 400),
        ("~/gvc/a", json!([]), 400),
        ("~/gvc/a", json!({ "name": "b" }), 400),
        ("~/gvc/a", json!({ "kind": "secret" }), 400),
        ("~/gvc/a", json!({ "org": "demo" }), 400),
        ("~/gvc/a", json!({ "tags": [] }), 400),
        ("~/gvc", json!({}), 400),
        ("~/gvc/missing/identity/i", json!({}), 404),
        ("~/identity", json!({ "name": "i" }), 405),
        ("~/secret/s", json!({ "type": "opaque" }), 400),
        ("~/secret/s", json!({ "type": "opaque", "data": { "payload": "!", "encoding": "base64" } }), 400),
        ("~/secret/s", json!({ "type": "dictionary", "data": { "port": 1 } }), 400),
        ("~/secret/s", json!({ "type": "docker", "data": { "auths": {} } }), 400),
        ("~/secret/s", json!({ "type": "userpass", "data": { "username": "u" } }), 400),
        (WORKLOAD, workload(json!({})), 405),
        (WORKLOAD, json!({ "spec": { "containers": [] } }), 400),
        (
            "~/gvc/g/volumeset/v",
            json!({ "spec": { "initialCapacity": 200, "performanceClass": "high-throughput-ssd" } }),
            400,
        ),
        ("~/policy/p", json!({ "targetKind": "gvc" }), 400),
        ("~/policy/superusers-gvc", json!({ "targetKind": "gvc" }), 400),
        ("~/cloudaccount/c", json!({ "provider": "gcp" }), 400),
        ("~/image/app:1", json!({}), 405),
        ("~/user/a@example.com", json!({}), 405),
        ("~/location/mine", json!({ "provider": "aws" }), 405),
    ];
    for (target, body, expected) in cases {
        assert_eq!(api.status("PUT", target, body.clone()), expected, "{target} {body}");
    }
}

#[test]
fn orgs_users_and_built_in_locations_can_be_changed() {
    let mut api = Fixture::new();
    assert_eq!(api.put("/org/other", json!({ "description": "d" }))["description"], "d");
    assert_eq!(api.status("POST", "/org", json!({ "name": "third" })), 405);
    api.ok("POST", "~/user/-invite", json!({ "emails": ["a@example.com"] }));
    assert_eq!(api.put("~/user/a%40example.com", json!({}))["email"], "a@example.com");
    let location = api.put("~/location/aws-eu-central-1", json!({ "spec": { "enabled": false } }));
    assert_eq!(json!([location["provider"], location["tags"]["cpln/city"]]), json!(["aws", "Frankfurt"]));
}

#[test]
fn a_dry_run_of_a_create_validates_and_stores_nothing() {
    let mut api = Fixture::new();
    let mut body = workload(json!({}));
    body["name"] = json!("w");
    assert_eq!(api.ok("POST", "~/gvc/g/workload?dryRun=true", body)["spec"]["type"], "serverless");
    assert!(!api.exists(WORKLOAD));
    assert_eq!(api.status("POST", "~/gvc/g/workload?dryRun=true", json!({ "name": "w" })), 400);
    assert_eq!(api.status("POST", "~/gvc?dryRun=true", json!({ "name": "g" })), 409);
    assert_eq!(api.status("PATCH", "~/gvc/g?dryRun=true", json!({ "$replace/x": 1 })), 400);
}
