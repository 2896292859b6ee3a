//! What the API server makes of an instance's `spec` under a Blueprint's schema.
//!
//! Formats and CEL rules are left to the server. They drop no field, and change nothing that is rendered.

use aileron_manifest::json::list;
use aileron_model::Object;
use serde_json::Value;

use crate::crds::KEEP_UNKNOWN;

/// Where and how a value does not fit. It never holds the value, which is a tenant's.
#[derive(Debug, PartialEq)]
pub(crate) struct Misfit {
    pub path: String,
    pub cause: Cause,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Cause {
    /// The schema does not name it, so the server prunes it.
    Dropped,
    Missing,
    /// It fails this keyword.
    Fails(&'static str),
    /// A mapping's `choices` lack it.
    NoChoice,
    /// It has been renamed, and the new name has another value.
    Shadowed,
}

impl std::fmt::Display for Misfit {
    /// What an instance would do, as in "it would lose `spec.gb`".
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let path = &self.path;
        match self.cause {
            Cause::Dropped | Cause::Shadowed => write!(f, "lose `{path}`"),
            Cause::Missing => write!(f, "lack the required `{path}`"),
            Cause::Fails("type") => write!(f, "have the wrong type in `{path}`"),
            Cause::Fails(keyword) => write!(f, "fail the `{keyword}` of `{path}`"),
            Cause::NoChoice => write!(f, "have a `{path}` that is not among the `choices`"),
        }
    }
}

/// `path` has dots between its keys.
pub(crate) fn field_at<'a>(schema: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(schema, |schema, key| schema["properties"].get(key))
}

pub(crate) fn value_at<'a>(spec: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(spec, |value, key| value.get(key))
}

/// Takes out the fields that the `old` schema lacks, where they only have the `new` one's default.
pub(crate) fn without_new_defaults(value: &mut Value, new: &Value, old: &Value) {
    match value {
        Value::Object(entries) => entries.retain(|key, value| {
            let field = &new["properties"][key];
            match old["properties"].get(key) {
                Some(old) => {
                    without_new_defaults(value, field, old);
                    true
                }
                None => field.get("default").is_none_or(|default| with_defaults(default.clone(), field) != *value),
            }
        }),
        Value::Array(items) => {
            for item in items {
                without_new_defaults(item, &new["items"], &old["items"]);
            }
        }
        _ => {}
    }
}

/// Which fields are set, without their values.
pub(crate) fn shape(value: &Value) -> Value {
    match value {
        Value::Object(entries) => entries.iter().map(|(key, value)| (key.clone(), shape(value))).collect(),
        Value::Array(items) => items.iter().map(shape).collect(),
        _ => true.into(),
    }
}

/// Takes out the fields that a [`shape`] lacks.
pub(crate) fn restrict(value: &mut Value, shape: &Value) {
    match value {
        Value::Object(entries) if shape.is_object() => entries.retain(|key, value| {
            restrict(value, &shape[key]);
            !shape[key].is_null()
        }),
        Value::Array(items) => items.iter_mut().zip(list(shape)).for_each(|(item, shape)| restrict(item, shape)),
        _ => {}
    }
}

/// As the API server fills them in.
pub(crate) fn with_defaults(mut value: Value, schema: &Value) -> Value {
    match &mut value {
        Value::Object(entries) if schema["additionalProperties"].is_object() => {
            for entry in entries.values_mut() {
                *entry = with_defaults(entry.take(), &schema["additionalProperties"]);
            }
        }
        Value::Object(entries) => {
            for (key, property) in schema["properties"].as_object().into_iter().flatten() {
                let given = entries.shift_remove(key).filter(|given| !given.is_null() || property["nullable"] == true);
                let given = given.or(property.get("default").cloned());
                if let Some(given) = given {
                    entries.insert(key.clone(), with_defaults(given, property));
                }
            }
        }
        Value::Array(items) => {
            for item in items {
                *item = with_defaults(item.take(), &schema["items"]);
            }
        }
        _ => {}
    }
    value
}

/// All that the server would prune or refuse.
pub(crate) fn misfits(spec: &Value, schema: &Value) -> Vec<Misfit> {
    let mut found = Vec::new();
    check_value(spec, schema, "spec", &mut found);
    found
}

fn check_value(value: &Value, schema: &Value, path: &str, found: &mut Vec<Misfit>) {
    if value.is_null() && schema["nullable"] == true {
        return;
    }
    let misfit = |keyword| Misfit { path: path.to_owned(), cause: Cause::Fails(keyword) };
    if !has_type(value, schema) {
        return found.push(misfit("type"));
    }
    found.extend(failed_keywords(value, schema).into_iter().map(misfit));
    match value {
        Value::Object(entries) => check_entries(entries, schema, path, found),
        Value::Array(items) if schema["items"].is_object() => {
            for (index, item) in items.iter().enumerate() {
                check_value(item, &schema["items"], &format!("{path}[{index}]"), found);
            }
        }
        _ => {}
    }
}

fn check_entries(entries: &Object, schema: &Value, path: &str, found: &mut Vec<Misfit>) {
    for key in list(&schema["required"]).iter().filter_map(Value::as_str) {
        let property = &schema["properties"][key];
        let is_given = entries.get(key).is_some_and(|value| !value.is_null() || property["nullable"] == true);
        if !is_given && property.get("default").is_none() {
            found.push(Misfit { path: format!("{path}.{key}"), cause: Cause::Missing });
        }
    }
    let others = &schema["additionalProperties"];
    for (key, value) in entries.iter().filter(|(_, value)| !value.is_null()) {
        let path = format!("{path}.{key}");
        match schema["properties"].get(key) {
            Some(property) => check_value(value, property, &path, found),
            None if others.is_object() => check_value(value, others, &path, found),
            None if *others == true || schema[KEEP_UNKNOWN] == true => {}
            None => found.push(Misfit { path, cause: Cause::Dropped }),
        }
    }
}

fn has_type(value: &Value, schema: &Value) -> bool {
    let is_integer = value.as_f64().is_some_and(|number| number.fract() == 0.0);
    match schema["type"].as_str() {
        Some("object") => value.is_object(),
        Some("array") => value.is_array(),
        Some("string") => value.is_string(),
        Some("boolean") => value.is_boolean(),
        Some("number") => value.is_number(),
        Some("integer") => is_integer,
        _ => schema["x-kubernetes-int-or-string"] != true || is_integer || value.is_string(),
    }
}

fn failed_keywords(value: &Value, schema: &Value) -> Vec<&'static str> {
    let mut failed = Vec::new();
    let mut check = |keyword: &'static str, holds: &dyn Fn(&Value) -> bool| {
        if schema.get(keyword).is_some_and(|rule| !holds(rule)) {
            failed.push(keyword);
        }
    };
    let bounds = match value {
        Value::Number(number) => number.as_f64().map(|number| ("minimum", "maximum", number)),
        Value::String(text) => Some(("minLength", "maxLength", text.chars().count() as f64)),
        Value::Array(items) => Some(("minItems", "maxItems", items.len() as f64)),
        Value::Object(entries) => Some(("minProperties", "maxProperties", entries.len() as f64)),
        _ => None,
    };
    if let Some((lower, upper, size)) = bounds {
        let allows = |bound: f64, exclusive: &str| size == bound && schema[exclusive] != true;
        check(lower, &|rule| rule.as_f64().is_none_or(|least| size > least || allows(least, "exclusiveMinimum")));
        check(upper, &|rule| rule.as_f64().is_none_or(|most| size < most || allows(most, "exclusiveMaximum")));
    }
    if let Some(number) = value.as_f64() {
        let is_whole = |ratio: f64| (ratio - ratio.round()).abs() < 1e-9;
        check("multipleOf", &|rule| rule.as_f64().is_none_or(|step| is_whole(number / step)));
    }
    if let Some(text) = value.as_str() {
        let compiled = |rule: &Value| aileron_regex::Regex::without_tables(rule.as_str()?).ok();
        check("pattern", &|rule| compiled(rule).is_none_or(|pattern| pattern.is_match(text.as_bytes())));
    }
    let is_value = |choice: &Value| choice == value || value.is_number() && choice.as_f64() == value.as_f64();
    check("enum", &|rule| list(rule).is_empty() || list(rule).iter().any(is_value));
    check("x-kubernetes-list-type", &|rule| *rule == "atomic" || has_unique_items(value, schema));

    // A branch only validates, so a field that it does not name is not dropped.
    let fits = |branch: &&Value| misfits(value, branch).iter().all(|misfit| misfit.cause == Cause::Dropped);
    check("allOf", &|rule| list(rule).iter().filter(fits).count() == list(rule).len());
    check("anyOf", &|rule| list(rule).iter().any(|branch| fits(&branch)));
    check("oneOf", &|rule| list(rule).iter().filter(fits).count() == 1);
    check("not", &|rule| !fits(&rule));
    failed
}

fn has_unique_items(value: &Value, schema: &Value) -> bool {
    let keys: Vec<&str> = list(&schema["x-kubernetes-list-map-keys"]).iter().filter_map(Value::as_str).collect();
    let mut seen = std::collections::HashSet::new();
    list(value).iter().all(|item| {
        let identity = if keys.is_empty() { item.clone() } else { keys.iter().map(|key| item[*key].clone()).collect() };
        seen.insert(aileron_manifest::json::sorted_text(identity))
    })
}
