use super::*;
use crate::Guess;

/// Runs `probe` with no guess, with the default one given last, and with the other one.
#[track_caller]
fn differs(name: &str, values: [&str; 2], expected: Value, probe: impl Fn(&mut Fixture) -> Value) {
    let [default, other] = values.map(|value| format!("{name}={value}").parse::<Guess>().unwrap());
    let answers = [vec![], vec![other.clone(), default], vec![other]]
        .map(|guesses| probe(&mut Fixture::with(Options { guesses, ..Options::default() })));
    assert_eq!(json!(answers), json!([expected[0], expected[0], expected[1]]), "{name}");
}

#[test]
fn writes_can_go_either_way() {
    differs("version-bump", ["always", "on-change"], json!([[1, 2, 3], [1, 1, 2]]), |api| {
        json!(["a", "a", "b"].map(|payload| api.put("~/secret/s", opaque(payload))["version"].take()))
    });
    differs("stale-version", ["refused", "ignored"], json!([409, 200]), |api| {
        api.status("PUT", "~/gvc/g", json!({ "version": 7 })).into()
    });
    differs("post-existing", ["refused", "overwrites"], json!([409, 200]), |api| {
        api.status("POST", "~/gvc", json!({ "name": "g" })).into()
    });
    differs("put-reply", ["empty", "object"], json!([null, "g"]), |api| {
        api.ok("PUT", "~/gvc/g", json!({}))["name"].clone()
    });
    differs("dry-run", ["honoured", "stored"], json!([false, true]), |api| {
        api.ok("PUT", "~/gvc/h?dryRun=true", json!({}));
        api.exists("~/gvc/h").into()
    });
    differs("secret-type", ["fixed", "changeable"], json!([400, 200]), |api| {
        api.put("~/secret/s", opaque("p"));
        api.status("PUT", "~/secret/s", json!({ "type": "dictionary", "data": { "a": "b" } })).into()
    });
    differs("policy-target-kind", ["fixed", "changeable"], json!([400, 200]), |api| {
        api.put("~/policy/p", json!({ "targetKind": "secret" }));
        api.status("PUT", "~/policy/p", json!({ "targetKind": "gvc" })).into()
    });
    differs("account-keys", ["named", "kept"], json!([false, true]), |api| {
        api.put("~/serviceaccount/a", json!({}));
        api.ok("POST", "~/serviceaccount/a/-addKey", json!({ "description": "ci" }));
        api.put("~/serviceaccount/a", json!({}))["keys"][0].is_object().into()
    });
}

#[test]
fn patches_and_reads_can_go_either_way() {
    differs("retain", ["named", "ignored"], json!([[], ["/org/demo/user/a"]]), |api| {
        api.put("~/group/a", json!({ "memberLinks": ["//user/a"] }));
        api.ok("PATCH", "~/group/a", json!({ "$retain/memberLinks": [] }))["memberLinks"].take()
    });
    differs("patch-unnamed", ["matched", "refused"], json!([200, 400]), |api| {
        api.put("~/domain/a.example.com", json!({}));
        api.status("PATCH", "~/domain/a.example.com", json!({ "spec": { "$patch/ports": [{ "number": 443 }] } })).into()
    });
    differs("query-match", ["substring", "exact"], json!(["viewers", null]), |api| {
        let query = json!({ "spec": { "terms": [{ "property": "name", "op": "~", "value": "view" }] } });
        api.ok("POST", "~/group/-query", query)["items"][0]["name"].clone()
    });
    differs("missing-status", ["404", "403"], json!([404, 403]), |api| api.status("GET", WORKLOAD, Value::Null).into());
}

#[test]
fn rewriting_can_go_either_way() {
    differs("secret-tags", ["added", "none"], json!([{ "cpln/docker": "true" }, {}]), |api| {
        api.put("~/secret/s", json!({ "type": "docker", "data": "{}" }))["tags"].take()
    });
    differs("image-link", ["long", "as-written"], json!(["/org/demo/image/app:1", "//image/app:1"]), |api| {
        let body = workload(json!({ "containers": [{ "name": "main", "image": "//image/app:1" }] }));
        api.put(WORKLOAD, body)["spec"]["containers"][0]["image"].take()
    });
    differs("capacity-ai-stateful", ["off", "on"], json!([false, true]), |api| {
        let body = workload(json!({ "type": "stateful", "defaultOptions": {} }));
        api.put(WORKLOAD, body)["spec"]["defaultOptions"]["capacityAI"].take()
    });
}

#[test]
fn deletions_can_go_either_way() {
    differs("protected-delete", ["refused", "allowed"], json!([400, 202]), |api| {
        api.put("~/group/a", json!({ "tags": { "cpln/protected": true } }));
        api.delete("~/group/a").into()
    });
    differs("gvc-delete", ["cascades", "refused"], json!([[202, 404, 404], [400, 202, 202]]), |api| {
        api.put("~/gvc/g/identity/i", json!({}));
        json!(["~/gvc/g", "~/gvc/g/identity/i", "~/gvc/g"].map(|target| api.delete(target)))
    });
    differs("mounted-delete", ["refused", "allowed"], json!([400, 202]), |api| {
        api.put("~/gvc/g/volumeset/v", json!({ "spec": { "fileSystemType": "shared", "initialCapacity": 10 } }));
        api.put(WORKLOAD, mounting("v"));
        api.delete("~/gvc/g/volumeset/v").into()
    });
}

#[test]
fn an_unknown_name_or_value_lists_the_choices() {
    let error = |text: &str| text.parse::<Guess>().unwrap_err().to_string();
    assert!(error("colour=red").starts_with("unknown guess 'colour'; expected one of version-bump=always|on-change, "));
    for text in ["retain", "retain=maybe"] {
        assert_eq!(error(text), "expected retain=named or retain=ignored");
    }
}
