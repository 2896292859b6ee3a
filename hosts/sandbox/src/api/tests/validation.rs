use super::*;
use crate::json::{at, text};

/// The rows of `validation.txt`, whose format is at its top.
#[test]
fn each_row_accepts_one_value_and_refuses_the_other() {
    let mut failures = Vec::new();
    let (mut target, mut base) = ("", Value::Null);
    for line in include_str!("validation.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with('~') {
            let (path, body) = line.split_once(' ').unwrap();
            (target, base) = (path, parse(body));
            continue;
        }
        let columns: Vec<_> = line.split(" | ").collect();
        let (path, accepted, other) = (columns[0], parse(columns[1]), columns[2]);
        let mut api = Fixture::new();
        let reply = api.send("PUT", target, with(&base, path, accepted));
        if reply.status != 201 {
            failures.push(format!("{line}: {}", json!(reply.body)));
            continue;
        }
        let stored = api.0.stored(&target.replace('~', "/org/demo")).unwrap();
        api.ok("PATCH", target, json!({}));
        if let Some(expected) = other.strip_prefix("stored ") {
            let actual = stored.pointer(&format!("/{}", path.replace('.', "/"))).unwrap_or(&Value::Null);
            if *actual != parse(expected) {
                failures.push(format!("{line}: stored as {actual}"));
            }
            continue;
        }
        let error = json!(Fixture::new().send("PUT", target, with(&base, path, parse(other))).body);
        let field = text(&error["message"]).split('"').nth(1).unwrap_or_default().replace('[', ".").replace(']', "");
        if error["status"] != 400 || !field.starts_with(columns.get(3).unwrap_or(&path)) {
            failures.push(format!("{line}: {error}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn with(base: &Value, path: &str, value: Value) -> Value {
    let mut object = base.clone();
    let mut place = &mut object;
    for step in path.split('.') {
        place = match step.parse::<usize>() {
            Ok(index) => &mut place[index],
            Err(_) => &mut place[step],
        };
    }
    *place = value;
    object
}

#[test]
fn lengths_and_counts_have_limits() {
    let tags = |count: usize| (0..count).map(|n| (format!("t{n}"), n)).collect::<Value>();
    let env = |length| json!([{ "name": "A", "value": "v".repeat(length) }]);
    let cases = [
        ("tags", tags(50), tags(51)),
        ("description", json!(format!(" {} ", "é".repeat(250))), json!("d".repeat(251))),
        ("spec.env", env(4096), env(4097)),
    ];
    for (path, accepted, refused) in cases {
        let statuses =
            [accepted, refused].map(|value| Fixture::new().status("PUT", "~/gvc/g", with(&json!({}), path, value)));
        assert_eq!(statuses, [200, 400], "{path}");
    }
}

#[test]
fn a_refusal_names_the_field_and_not_its_value() {
    let container = json!({ "name": "main", "image": "app", "env": [{ "name": "A", "value": "cpln://hush" }] });
    let error = Fixture::new().send("PUT", WORKLOAD, workload(json!({ "containers": [container] }))).body.unwrap();
    assert!(text(&error["message"]).starts_with("\"spec.containers[0].env[0].value\" is not a valid"), "{error}");
    assert!(!error.to_string().contains("hush"));
}

#[test]
fn unknown_fields_inside_a_spec_are_kept() {
    let stored = Fixture::new().put(WORKLOAD, workload(json!({ "novelty": [1], "defaultOptions": { "novelty": "" } })));
    assert_eq!(json!([at(&stored, "spec.novelty"), at(&stored, "spec.defaultOptions.novelty")]), json!([[1], ""]));
}
