use super::*;
use crate::api::patch;

#[test]
fn directives_edit_an_object() {
    let (x, y) = (json!({ "name": "x", "v": 1 }), json!({ "name": "y" }));
    let cases = [
        (json!({ "map": { "a": null, "c": 3 } }), "map", json!({ "b": 2, "c": 3 })),
        (json!({ "$replace/map": { "c": 3 } }), "map", json!({ "c": 3 })),
        (json!({ "map": { "$drop": ["a"] } }), "map", json!({ "b": 2 })),
        (json!({ "list": [1] }), "list", json!([1])),
        (json!({ "$append/list": [1] }), "list", json!([x, y, 1])),
        (json!({ "$drop/list": ["x"] }), "list", json!([y])),
        (json!({ "$retain/list": ["x"] }), "list", json!([x])),
        (json!({ "$drop/absent": ["x"] }), "absent", Value::Null),
        (
            json!({ "$patch/list": [{ "name": "y", "$append/env": [1] }, { "name": "z" }] }),
            "list",
            json!([x, { "name": "y", "env": [1] }, { "name": "z" }]),
        ),
    ];
    for (change, field, expected) in cases {
        let mut object = json!({ "map": { "a": 1, "b": 2 }, "list": [x, y] });
        patch::apply(&mut object, &change, &Options::default()).unwrap();
        assert_eq!(object[field], expected, "{change}");
    }
}

#[test]
fn a_short_link_drops_its_long_form() {
    let mut api = Fixture::new();
    api.put("~/group/a", json!({ "memberLinks": ["//user/a", "//user/b"] }));
    let patched = api.ok("PATCH", "~/group/a", json!({ "$drop/memberLinks": ["//user/a"] }));
    assert_eq!(patched["memberLinks"], json!(["/org/demo/user/b"]));
}

#[test]
fn a_bad_patch_changes_nothing() {
    let mut api = Fixture::new();
    let changes = [json!({ "$swap/a": [] }), json!({ "$append/tags": [1] }), json!({ "name": "h" }), json!({ "x": 1 })];
    for change in changes {
        assert_eq!(api.status("PATCH", "~/gvc/g", change.clone()), 400, "{change}");
    }
    assert_eq!(api.get("~/gvc/g")["version"], 1);
    assert_eq!(api.status("PATCH", "~/gvc/missing", json!({})), 404);
}

#[test]
fn every_kind_takes_top_level_directives_under_a_lock() {
    let mut api = Fixture::with(Options { merge: vec!["*".to_owned()], ..Options::default() });
    api.ok("POST", "~/user/-invite", json!({ "emails": ["a@example.com"] }));
    let mut cases = vec![
        (WORKLOAD, workload(json!({}))),
        ("~/secret/s", opaque("p")),
        ("~/policy/p", json!({ "targetKind": "secret" })),
        ("~/certificategenerator/c", json!({ "spec": { "provider": "acme" } })),
        ("~/cloudaccount/c", json!({ "provider": "aws" })),
        ("~/gvc/g/volumeset/v", volume_set()),
    ];
    let plain = "~ ~/agent/a ~/auditctx/a ~/domain/a.example.com ~/group/a ~/gvc/g ~/gvc/g/identity/i ~/ipset/a \
                 ~/location/aws-us-east-2 ~/mk8s/a ~/serviceaccount/a ~/user/a@example.com";
    cases.extend(plain.split(' ').map(|target| (target, json!({}))));
    for (target, mut body) in cases {
        body["description"] = json!("old");
        body["tags"] = json!({ "old": "1" });
        let before = api.put(target, body);
        let change = json!({
            "id": before["id"], "version": before["version"], "$replace/tags": { "new": "1" }, "$drop": ["description"],
        });
        let preview = api.ok("PATCH", &format!("{target}?dryRun=true"), change.clone());
        assert_eq!(api.get(target), before, "{target}");

        let reply = api.send("PATCH", target, change.clone());
        assert_eq!((reply.status.as_u16(), &reply.body), (200, &Some(api.get(target))), "{target}");
        for after in [preview, reply.body.unwrap()] {
            assert_eq!(after["description"], before["name"], "{target}");
            assert_eq!(json!([after["tags"]["old"], after["tags"]["new"]]), json!([null, "1"]), "{target}");
        }
        assert_eq!(api.status("PATCH", target, change), 409, "{target}");
    }
}

#[test]
fn a_replaced_field_loses_what_it_omits_and_gains_its_defaults() {
    let mut api = Fixture::new();
    let written = api.put(WORKLOAD, workload(json!({})));
    api.put(WORKLOAD, workload(json!({ "firewallConfig": {} })));
    let patched = api.ok("PATCH", WORKLOAD, json!({ "$replace/spec": workload(json!({}))["spec"] }));
    assert_eq!(patched["spec"], written["spec"]);

    api.put("~/secret/s", json!({ "type": "dictionary", "data": { "a": "1" } }));
    api.ok("PATCH", "~/secret/s", json!({ "$replace/data": { "memberLinks": "//user/a" } }));
    assert_eq!(api.get("~/secret/s/-reveal")["data"], json!({ "memberLinks": "//user/a" }));

    let aws = json!({ "cloudAccountLink": "//cloudaccount/a", "roleName": "r" });
    api.put("~/gvc/g/identity/i", json!({ "aws": aws, "azure": { "cloudAccountLink": "//cloudaccount/b" } }));
    let change =
        json!({ "$replace/aws": { "cloudAccountLink": "//cloudaccount/c", "policyRefs": [] }, "$drop": ["azure"] });
    let identity = api.ok("PATCH", "~/gvc/g/identity/i", change);
    assert_eq!(identity["aws"], json!({ "cloudAccountLink": "/org/demo/cloudaccount/c", "policyRefs": [] }));
    assert!(identity["azure"].is_null());
}

#[test]
fn a_patch_keeps_the_keys_of_a_service_account() {
    let mut api = Fixture::new();
    api.put("~/serviceaccount/a", json!({}));
    let key = api.ok("POST", "~/serviceaccount/a/-addKey", json!({ "description": "ci" }));
    let patched = api.ok("PATCH", "~/serviceaccount/a", json!({ "$replace/tags": {}, "$drop": ["description"] }));
    assert_eq!(patched["keys"][0]["name"], key["name"]);
}
