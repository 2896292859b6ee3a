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
        patch::apply(&mut object, &change).unwrap();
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
