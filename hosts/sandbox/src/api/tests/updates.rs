use super::*;
use crate::Error;

const IDENTITY: &str = "~/gvc/g/identity/i";

fn choosing(merge: &[&str], replace: &[&str]) -> Options {
    let owned = |names: &[&str]| names.iter().map(ToString::to_string).collect();
    Options { merge: owned(merge), replace: owned(replace), ..Options::default() }
}

#[test]
fn an_identity_is_merged_by_default() {
    let mut api = Fixture::new();
    let aws = json!({ "cloudAccountLink": "/org/demo/cloudaccount/a", "policyRefs": ["a", "b"] });
    let azure = json!({ "cloudAccountLink": "/org/demo/cloudaccount/b" });
    api.put(IDENTITY, json!({ "tags": { "x": "1" }, "aws": aws, "azure": azure }));
    let body = json!({ "name": "i", "aws": { "policyRefs": ["c"] }, "azure": null });
    let replies = [
        api.ok("PUT", "~/gvc/g/identity?dryRun=true", body.clone()),
        api.ok("PUT", &format!("{IDENTITY}?dryRun=true"), body.clone()),
        api.put(IDENTITY, body),
    ];
    for reply in replies {
        assert_eq!(reply["aws"], json!({ "cloudAccountLink": aws["cloudAccountLink"], "policyRefs": ["c"] }));
        assert_eq!(json!([reply["azure"], reply["tags"]]), json!([azure, { "x": "1" }]));
    }
}

#[test]
fn a_named_kind_beats_the_star_which_beats_the_default() {
    let cases = [
        (choosing(&[], &[]), [true, false]),
        (choosing(&["*"], &[]), [true, true]),
        (choosing(&[], &["*"]), [false, false]),
        (choosing(&["*"], &["identity"]), [false, true]),
        (choosing(&["group"], &["*"]), [false, true]),
    ];
    for (options, expected) in cases {
        let mut api = Fixture::with(options.clone());
        let merged = [IDENTITY, "~/group/a"].map(|target| {
            api.put(target, json!({ "description": "kept" }));
            api.put(target, json!({}))["description"] == "kept"
        });
        assert_eq!(merged, expected, "{options:?}");
    }
}

#[test]
fn unknown_and_contradictory_kinds_are_refused() {
    let error = |options| Api::new(options, String::new(), Instant::now()).err().unwrap();
    assert!(matches!(error(choosing(&["pod"], &[])), Error::UnknownKind(_)));
    assert!(matches!(error(choosing(&[], &["pod"])), Error::UnknownKind(_)));
    assert!(matches!(error(choosing(&["gvc"], &["gvc"])), Error::MergedAndReplaced(_)));
}

#[test]
fn merging_keeps_what_replacing_loses() {
    let cases = [
        (choosing(&["*"], &[]), json!([{ "a": "1", "b": "2" }, { "x": "1" }, "default", 1])),
        (choosing(&[], &["*"]), json!([{ "b": "2" }, {}, "org", 0])),
    ];
    for (options, expected) in cases {
        let mut api = Fixture::with(options);
        api.put("~/secret/s", json!({ "type": "dictionary", "data": { "a": "1" }, "tags": { "x": "1" } }));
        api.put("~/secret/s", json!({ "type": "dictionary", "data": { "b": "2" } }));
        let secret = api.get("~/secret/s/-reveal");

        api.put("~/gvc/g", json!({ "spec": { "endpointNamingFormat": "default" } }));
        let gvc = api.put("~/gvc/g", json!({ "spec": {} }));

        api.put("~/serviceaccount/a", json!({}));
        api.ok("POST", "~/serviceaccount/a/-addKey", json!({ "description": "ci" }));
        let keys = api.put("~/serviceaccount/a", json!({}))["keys"].as_array().unwrap().len();
        assert_eq!(json!([secret["data"], secret["tags"], gvc["spec"]["endpointNamingFormat"], keys]), expected);
    }
}
