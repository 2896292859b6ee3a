//! What is said of a value or of a schema. Whether they are accepted is compared with Helm, in the end-to-end tests.

use aileron_json_schema::{Mistake, check};
use serde_json::{Value, json};

fn said(schema: &Value, value: &Value) -> String {
    match check(schema, value) {
        Ok(mistakes) => {
            Vec::from_iter(mistakes.into_iter().map(|Mistake { field, cause }| format!("{field}: {cause}"))).join("\n")
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn each_mistake_comes_with_its_field_and_without_its_value() {
    for (schema, value, cause) in [
        (json!({"type": ["integer", "null"]}), json!("canary"), "want integer or null, but got string"),
        (json!({"pattern": "^x"}), json!("canary"), "does not match the pattern '^x'"),
        (json!({"format": "regex"}), json!("canary("), "is not a valid regex"),
        (json!({"enum": ["a", 1]}), json!("canary"), "value must be one of 'a', 1"),
        (json!({"exclusiveMaximum": 10}), json!(123456), "must be <10"),
        (json!({"minLength": 8}), json!("canary"), "must have at least 8 characters"),
        (json!({"uniqueItems": true}), json!([1, "canary", 1.0]), "items at 0 and 2 are equal"),
        (json!({"required": ["a", "b"]}), json!({"b": "canary"}), "missing properties 'a'"),
        (json!({"additionalProperties": false}), json!({"a": 1, "b": 2}), "additionalProperties 'a', 'b' not allowed"),
        (json!({"propertyNames": {"maxLength": 1}}), json!({"ab": "canary"}), "'ab' is not allowed as a key"),
        (
            json!({"anyOf": [{"type": "null"}, {"items": {"const": 1}}]}),
            json!(["canary"]),
            "want null, but got array, or .0: value must be 1",
        ),
    ] {
        let schema =
            json!({"$schema": "http://json-schema.org/draft-07/schema", "properties": {"k": {"items": schema}}});
        assert_eq!(said(&schema, &json!({"k": [value]})), format!(".k.0: {cause}"));
    }
}

#[test]
fn a_schema_that_cannot_be_used_is_refused_with_its_fault() {
    let chain: Value =
        (0..5000).map(|at| (format!("d{at}"), json!({"$ref": format!("#/$defs/d{}", at + 1)}))).collect();
    let mut deep = json!({"$ref": "#/$defs/d0", "$defs": chain});
    deep["$defs"]["d5000"] = true.into();
    for (schema, fault) in [
        (json!({"properties": {"a": {"required": true}}}), "#/properties/a/required must be a list of different names"),
        (json!({"allOf": [{"pattern": "(?=a)"}]}), "#/allOf/0/pattern: error parsing regexp: invalid or unsupported"),
        (json!({"$schema": "https://example.com/s"}), "`$schema` is \"https://example.com/s\", and not a draft"),
        (json!({"$ref": "file:///etc/hostname"}), "it refers to \"file:///etc/hostname\", and no other file"),
        (json!({"$ref": "#/$defs/a"}), "it refers to \"#/$defs/a\", which is not in it"),
        (json!({"$defs": {"a": {"$anchor": "x"}, "b": {"$anchor": "x"}}}), "two of its parts are named \"x\""),
        (json!({"allOf": [{"$ref": "#"}]}), "\"#\" leads back to itself"),
        (deep, "its parts are nested more than 400 deep"),
    ] {
        let said = said(&schema, &json!({}));
        assert!(said.starts_with(fault), "{said}");
    }
}
