use aileron_model::kind::Kind;
use aileron_model::typing::{AmbiguousNumber, to_value};
use aileron_model::yaml;
use serde_json::{Value, json};

use crate::nodes;

fn workload(text: &str) -> Result<Value, AmbiguousNumber> {
    to_value(&nodes(text).unwrap()[0], Kind::named("workload").unwrap().schema())
}

fn container(fields: &str) -> Value {
    workload(&format!("spec: {{containers: [{{{fields}}}]}}")).unwrap()["spec"]["containers"][0].take()
}

#[test]
fn text_fields_keep_their_spelling() {
    for spelling in ["5432", "1.10", "0755", "1e3", "true", "on", "0x1F", "2024-01-01", "1_000", ".inf"] {
        assert_eq!(container(&format!("env: [{{value: {spelling}}}]"))["env"][0]["value"], spelling);
    }
    assert_eq!(container("cpu: 0.50, args: [1, no]"), json!({"cpu": "0.50", "args": ["1", "no"]}));
}

#[test]
fn numbers_and_booleans_take_their_fields_type() {
    assert_eq!(container("port: '8080', inheritEnv: 'true'"), json!({"port": 8080, "inheritEnv": true}));
    assert_eq!(container("port: 8080.0, inheritEnv: no"), json!({"port": 8080, "inheritEnv": false}));
    assert_eq!(container("port: http, inheritEnv: 2"), json!({"port": "http", "inheritEnv": 2}));
}

#[test]
fn a_number_that_may_be_octal_is_refused() {
    assert_eq!(workload("spec:\n  containers:\n    - port: 0755").unwrap_err().0.line, 3);
}

#[test]
fn tags_are_numbers_only_where_that_loses_no_spelling() {
    let tags = workload("tags: {a: 1, b: 1.5, c: 1.10, d: 1.0, e: 007, f: true, g: on, h: '1', i: 1e3}").unwrap();
    assert_eq!(
        tags["tags"],
        json!({"a": 1, "b": 1.5, "c": "1.10", "d": "1.0", "e": "007", "f": true, "g": "on", "h": "1", "i": "1e3"})
    );
}

#[test]
fn unknown_fields_follow_yaml_unless_digits_would_be_lost() {
    let value = workload("new: [1, 1.5, true, no, ~, 0755, 123456789012345678901234567890, 1e999]").unwrap();
    assert_eq!(value["new"], json!([1, 1.5, true, "no", null, "0755", "123456789012345678901234567890", "1e999"]));
}

#[test]
fn what_either_yaml_version_would_retype_is_quoted() {
    for text in ["on", "No", "y", "1.10", "0755", "1e3", "2024-01-01", "12:30", "null", "~", "", "<<", "=", "a: b"] {
        assert_eq!(yaml::to_string(&json!({text: text})), format!("\"{text}\": \"{text}\"\n"));
    }
    assert_eq!(
        yaml::to_string(&json!({"a": ["nginx:1.27", {"b": "50m", "c": "x\ny\n"}], "d": 1e21, "e": {}})),
        "a:\n  - nginx:1.27\n  - b: 50m\n    c: |\n      x\n      y\nd: 1.0e+21\ne: {}\n"
    );
}
