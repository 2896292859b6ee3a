//! JSON Schema for editors, of one document in either form. It refuses nothing that lint lets pass without a word.

use aileron_manifest::tags;
use aileron_manifest::translate::{API_VERSION, MANAGED_BY};
use aileron_model::Object;
use aileron_model::kind::{KINDS, Kind, Scope};
use aileron_model::schema::{Bounds, Field, Format, Shape};
use aileron_model::typing::whole;
use serde_json::{Number, Value, json};

/// A draft-07 schema, which is the newest that all editors read. It is for `only` one kind or all, and for Kubernetes
/// objects, `cpln` manifests or both. If `strict`, it refuses the fields that are not known.
pub(crate) fn json_schema(only: Option<&Kind>, is_kubernetes: Option<bool>, strict: bool) -> Value {
    let kinds: Vec<&Kind> = KINDS.iter().filter(|kind| only.is_none_or(|only| only == *kind)).collect();
    let definitions: Object = kinds.iter().map(|kind| (kind.name.to_owned(), resource(kind, strict))).collect();
    let form = |kinds: Vec<(&str, &Kind)>, required: Value| {
        let names: Vec<&str> = kinds.iter().map(|(name, _)| *name).collect();
        let case =
            |(name, kind): &(&str, &Kind)| when("kind", name, json!({"$ref": format!("#/definitions/{}", kind.name)}));
        let cases: Value = kinds.iter().map(case).collect();
        json!({"required": required, "properties": {"kind": {"enum": names}}, "allOf": cases})
    };
    let cpln = form(kinds.iter().map(|kind| (kind.name, *kind)).collect(), json!(["kind", "name"]));

    let custom: Vec<_> = kinds.iter().filter(|kind| !kind.has_secret_data).map(|kind| (kind.crd_kind, *kind)).collect();
    let in_gvc = custom.iter().filter(|(_, kind)| kind.scope == Scope::Gvc);
    let mut cases: Vec<Value> = in_gvc.map(|(name, _)| when("kind", name, json!({"required": ["gvc"]}))).collect();
    cases.push(json!({"properties": {"metadata": {"required": ["name"]}}}));
    if !custom.is_empty() {
        cases.push(form(custom, json!(["kind", "metadata"])));
    }
    let mut kubernetes = vec![when("apiVersion", API_VERSION, json!({"allOf": cases}))];
    if kinds.iter().any(|kind| kind.has_secret_data) {
        kubernetes.push(labelled_secret());
    }
    let kubernetes = json!({"required": ["apiVersion", "kind"], "allOf": kubernetes});

    let document = match is_kubernetes {
        Some(true) => kubernetes,
        Some(false) => cpln,
        None => json!({"if": {"required": ["apiVersion"]}, "then": kubernetes, "else": cpln}),
    };
    let list = json!({"properties": {"items": {"type": ["array", "null"], "items": {"$ref": "#"}}}});
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Control Plane resource",
        "type": ["object", "array", "null"],
        "items": {"$ref": "#"},
        "if": {"type": "object", "not": {"required": ["items"]}},
        "then": document,
        "else": list,
        "definitions": definitions,
    })
}

fn when(key: &str, value: &str, then: Value) -> Value {
    json!({"if": {"required": [key], "properties": {key: {"const": value}}}, "then": then})
}

fn labelled_secret() -> Value {
    let has = |key: &str, schema: Value| json!({"required": [key], "properties": {key: schema}});
    let strings = json!({"type": ["object", "null"], "additionalProperties": {"type": ["string", "null"]}});
    let is_labelled = has("metadata", has("labels", has(MANAGED_BY.0, json!({"const": MANAGED_BY.1}))));
    let org = json!({"type": "string", "description": "The org that the secret is in."});
    json!({
        "if": {"allOf": [has("kind", json!({"const": "Secret"})), is_labelled]},
        "then": {"properties": {
            "metadata": {"required": ["name"], "properties": {"annotations": {"properties": {tags::ORG: org}}}},
            "type": {"type": "string", "description": "Opaque, one of Kubernetes' types, or one of Control Plane's."},
            "data": strings,
            "stringData": strings,
        }},
    })
}

/// What both forms have in common. Which of `name` and `metadata` is required depends on the form.
fn resource(kind: &Kind, strict: bool) -> Value {
    let mut schema = field(kind.schema(), strict);
    let text = |description: &str| json!({"type": ["string", "null"], "description": description});
    schema["properties"]["apiVersion"] = json!({"const": API_VERSION});
    let name = text("The name of the object and, as a rule, of the resource.");
    schema["properties"]["metadata"] = json!({"type": "object", "properties": {"name": name}});
    schema["properties"]["org"] = text("The org that it is in.");
    schema["properties"]["gvc"] = text("The GVC that it is in.");
    if let Some(required) = schema.get_mut("required").and_then(Value::as_array_mut) {
        required.retain(|key| key != "name");
    }
    schema
}

fn field(field: &Field, strict: bool) -> Value {
    let mut schema = if field.server { json!({"readOnly": true}) } else { shape(field, strict) };
    if !field.description.is_empty() {
        schema["description"] = field.description.into();
    }
    if let Some(default) = &field.default {
        schema["default"] = default.clone();
    }
    if field.deprecated {
        schema["deprecated"] = true.into();
    }
    if field.unverified && !field.allowed.is_empty() {
        schema["examples"] = field.allowed.clone().into();
    }
    if !field.unverified && !field.server {
        limit(&mut schema, field);
    }
    schema
}

/// Null is YAML's way of leaving a field out, and text may be written without quotes.
fn shape(of: &Field, strict: bool) -> Value {
    match &of.shape {
        Shape::Any | Shape::Variants { .. } => json!({}),
        Shape::Text(Format::Link(_)) => json!({"type": ["string", "null"]}),
        Shape::Text(_) | Shape::Scalar => json!({"type": ["string", "number", "boolean", "null"]}),
        Shape::Int => json!({"type": ["integer", "null"]}),
        Shape::Number => json!({"type": ["number", "null"]}),
        Shape::Bool => json!({"type": ["boolean", "null"]}),
        Shape::List(item) => json!({"type": ["array", "null"], "items": field(item, strict)}),
        Shape::Map(item) => json!({"type": ["object", "null"], "additionalProperties": field(item, strict)}),
        Shape::Object(fields) => {
            let properties: Object = fields.iter().map(|child| (child.name.to_owned(), field(child, strict))).collect();
            let required: Vec<_> =
                fields.iter().filter(|child| child.required && !child.unverified).map(|child| child.name).collect();
            let mut schema = json!({"type": ["object", "null"], "properties": properties, "required": required});
            let cases: Vec<Value> = fields.iter().flat_map(|child| variants(child, strict)).collect();
            if !cases.is_empty() {
                schema["allOf"] = cases.into();
            }
            if strict {
                schema["additionalProperties"] = false.into();
            }
            schema
        }
    }
}

fn variants(of: &Field, strict: bool) -> Vec<Value> {
    let Shape::Variants { by, variants } = &of.shape else { return Vec::new() };
    variants
        .iter()
        .map(|variant| when(by, variant.name, json!({"properties": {of.name: field(variant, strict)}})))
        .collect()
}

fn limit(schema: &mut Value, field: &Field) {
    if !field.allowed.is_empty() {
        schema["enum"] = field
            .allowed
            .iter()
            .chain(field.blank.then_some(&""))
            .map(|value| Value::from(*value))
            .chain([Value::Null])
            .collect();
    }
    if let Some(pattern) = field.pattern {
        schema["pattern"] = if field.blank { format!("^$|{pattern}") } else { pattern.to_owned() }.into();
    }
    let limits = [
        (field.range, ["minimum", "maximum"]),
        (Bounds { min: field.length.min.filter(|_| !field.blank), ..field.length }, ["minLength", "maxLength"]),
        (field.count, ["minItems", "maxItems"]),
    ];
    for (Bounds { min, max }, keys) in limits {
        for (key, bound) in keys.into_iter().zip([min, max]) {
            if let Some(number) = bound.and_then(Number::from_f64) {
                schema[key] = whole(&number).unwrap_or(number).into();
            }
        }
    }
}
