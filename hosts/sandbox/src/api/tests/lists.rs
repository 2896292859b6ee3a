use super::*;
use crate::json::{items, text};

/// Identities a to e, numbered by tag `n`, with d and e in a second GVC, two to a page.
fn five_identities() -> Fixture {
    let mut api = Fixture::with(Options { page_size: 2, ..Options::default() });
    api.put("~/gvc/h", json!({}));
    for (n, (gvc, name)) in [("g", "a"), ("g", "b"), ("g", "c"), ("h", "d"), ("h", "e")].into_iter().enumerate() {
        api.put(&format!("~/gvc/{gvc}/identity/{name}"), json!({ "tags": { "n": n, "even": n % 2 == 0 } }));
    }
    api
}

/// The names on this page and on all that follow it, run together.
fn names(api: &mut Fixture, page: Value) -> String {
    assert!(items(&page["items"]).len() <= 2);
    let own: String = items(&page["items"]).iter().map(|item| text(&item["name"])).collect();
    let Some(next) = items(&page["links"]).iter().find(|link| link["rel"] == "next") else { return own };
    let next = api.get(text(&next["href"]));
    own + &names(api, next)
}

#[test]
fn lists_cover_their_scope() {
    let mut api = five_identities();
    for (path, expected) in [("~/identity", "abcde"), ("~/gvc/g/identity", "abc"), ("/org", "demo"), ("~/image", "")] {
        let first = api.get(path);
        assert_eq!(names(&mut api, first), expected);
    }
    assert_eq!(api.status("GET", "~/identity?cursor=nonsense", Value::Null), 400);
}

#[test]
fn writes_between_pages_neither_skip_nor_repeat() {
    let mut api = five_identities();
    let first = api.get("~/identity");
    api.delete("~/gvc/g/identity/a");
    api.delete("~/gvc/g/identity/b");
    api.put("~/gvc/g/identity/aa", json!({}));
    assert_eq!(names(&mut api, first), "abcde");
}

#[test]
fn queries_select_sort_and_page() {
    let mut api = five_identities();
    let (even, in_h) = (json!({ "tag": "even", "value": "true" }), json!({ "rel": "gvc", "value": "h" }));
    let cases = [
        (json!({ "terms": [even] }), "ace"),
        (json!({ "terms": [even, in_h] }), "e"),
        (json!({ "match": "any", "terms": [even, in_h] }), "acde"),
        (json!({ "match": "none", "terms": [even, in_h] }), "b"),
        (json!({ "terms": [{ "tag": "n", "op": ">=", "value": 3 }] }), "de"),
        (json!({ "terms": [{ "tag": "other", "op": "exists" }] }), ""),
        (json!({ "terms": [{ "property": "name", "op": "!=", "value": "a" }] }), "bcde"),
        (json!({ "sort": { "by": "name", "order": "desc" } }), "edcba"),
        (json!({ "sort": { "by": "gvc", "order": "desc" } }), "deabc"),
    ];
    for (spec, expected) in cases {
        let first = api.ok("POST", "~/identity/-query", json!({ "spec": spec }));
        assert_eq!(first["kind"], "queryresult");
        assert_eq!(names(&mut api, first), expected, "{spec}");
    }
    assert_eq!(api.status("POST", "~/identity/-query", json!({ "spec": { "terms": [{ "value": 1 }] } })), 400);
}

#[test]
fn discovery_lists_only_the_sandbox() {
    let discovery = Fixture::new().get("/discovery");
    assert!(discovery["endpoints"].as_object().unwrap().values().all(|url| text(url).starts_with("http://127.0.0.1")));
}

#[test]
fn no_terms_match_everything_in_a_gvc_or_in_the_org() {
    let mut api = Fixture::new();
    api.put("~/gvc/h", json!({}));
    for (kind, body) in [("identity", json!({})), ("volumeset", volume_set()), ("workload", mounting("a"))] {
        api.put(&format!("~/gvc/g/{kind}/a"), body.clone());
        api.put(&format!("~/gvc/h/{kind}/b"), body);
        let list = api.get(&format!("~/{kind}"));
        assert_eq!(names(&mut api, list), "ab");
        for quantifier in ["all", "any", "none"] {
            for (scope, expected) in [("~", "ab"), ("~/gvc/h", "b")] {
                let query = json!({ "spec": { "match": quantifier, "terms": [] } });
                let result = api.ok("POST", &format!("{scope}/{kind}/-query"), query);
                assert_eq!(names(&mut api, result), expected, "{scope} {kind} {quantifier}");
            }
        }
    }
}
