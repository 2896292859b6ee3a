//! One form for all the ways of writing the same resource, so that comparing is plain equality.
//!
//! A canonical form is only ever compared and shown. What is sent is the user's own text.

use aileron_model::link::ResourceId;
use aileron_model::schema::{Field, Format, Shape};
use aileron_model::{Object, quantity, typing};
use serde_json::Value;

use crate::json::sorted_text;

/// What the server is known to drop from a type of workload. A path goes through lists.
const DROPPED: [(&str, &[&str]); 3] = [
    ("cron", &["containers", "livenessProbe"]),
    ("cron", &["containers", "readinessProbe"]),
    ("stateful", &["rolloutOptions", "maxUnavailableReplicas"]),
];

/// The canonical form of a manifest's fields, or of what the API returned for the resource `id`.
///
/// Links are long, quantities have one spelling, sets are sorted and known defaults are filled in. What the server
/// owns or drops is gone, and so are nulls and, unless they override a default, empty lists, which mean the same as
/// absence.
pub fn canonical(resource: &Object, id: &ResourceId) -> Object {
    let mut form = object(resource, id.kind.schema(), id);
    form.retain(|key, _| !matches!(key.as_str(), "kind" | "name" | "gvc" | "org"));
    if form.get("description").is_none_or(|description| description == "") {
        form.insert("description".to_owned(), id.name.as_str().into());
    }
    if id.kind.name == "workload"
        && let Some(spec) = form.get_mut("spec")
    {
        for (workload_type, path) in DROPPED {
            if spec["type"] == workload_type {
                remove(spec, path);
            }
        }
        for key in ["defaultOptions", "localOptions"] {
            if let Some(options) = spec.get_mut(key) {
                fill_target(options);
            }
        }
    }
    form
}

/// Where the server adds `autoscaling` itself, it fills in the target only on the next write.
fn fill_target(options: &mut Value) {
    if let Value::Array(locations) = options {
        return locations.iter_mut().for_each(fill_target);
    }
    if let Some(Value::Object(scaling)) = options.get_mut("autoscaling")
        && !scaling.contains_key("multi")
        && scaling.get("metric").is_none_or(|metric| metric != "keda")
    {
        scaling.entry("target").or_insert(95.into());
    }
}

fn remove(value: &mut Value, path: &[&str]) {
    match (value, path) {
        (Value::Array(items), _) => {
            for item in items {
                remove(item, path);
            }
        }
        (Value::Object(entries), [key]) => _ = entries.shift_remove(*key),
        (Value::Object(entries), [key, rest @ ..]) => {
            if let Some(child) = entries.get_mut(*key) {
                remove(child, rest);
            }
        }
        _ => {}
    }
}

fn object(written: &Object, schema: &Field, id: &ResourceId) -> Object {
    let mut form = Object::new();
    for (key, written_value) in written {
        let field = schema.child(key, written);
        if field.server {
            continue;
        }
        match (value(written_value, field, id), &field.shape) {
            (Value::Null, _) => None,
            (Value::Array(items), Shape::List(_)) if items.is_empty() && field.default.is_none() => None,
            (Value::Object(entries), Shape::Map(_)) if entries.is_empty() => None,
            (value, _) => form.insert(key.clone(), value),
        };
    }
    for field in schema.fields().iter().filter(|field| !field.server) {
        if let Some(default) = &field.default {
            form.entry(field.name).or_insert_with(|| value(default, field, id));
        }
    }
    form
}

fn value(written: &Value, field: &Field, id: &ResourceId) -> Value {
    match (written, &field.shape) {
        (Value::Object(entries), _) => object(entries, field, id).into(),
        (Value::Array(items), _) => list(items, field, id).into(),
        (Value::String(text), Shape::Text(format)) => string(text, format, field, id).into(),
        // The API matches `true` and "true" alike, and annotations can only hold the latter.
        (Value::Bool(_) | Value::Number(_), Shape::Scalar) => written.to_string().into(),
        (Value::Number(number), Shape::Text(format @ (Format::Cpu | Format::Memory))) => {
            string(&number.to_string(), format, field, id).into()
        }
        (Value::Number(number), _) => typing::whole(number).unwrap_or_else(|| number.clone()).into(),
        _ => written.clone(),
    }
}

fn list(items: &[Value], field: &Field, id: &ResourceId) -> Vec<Value> {
    let mut items: Vec<Value> = items.iter().map(|item| value(item, field.item(), id)).collect();
    if field.set {
        // Items with the same key keep their order: of two env entries with one name, the order decides.
        items.sort_by_cached_key(|item| field.key_of(item).unwrap_or_else(|| sorted_text(item.clone())));
        items.dedup();
    }
    items
}

fn string(text: &str, format: &Format, field: &Field, id: &ResourceId) -> String {
    let text = if field.trim { text.trim() } else { text };
    let text = if field.trim_slash { text.trim_end_matches('/') } else { text };
    match format {
        Format::Cpu => quantity::canonical_cpu(text),
        Format::Memory if quantity::is_strict_in(id.kind.name) => strict_memory(text),
        Format::Memory => quantity::canonical_memory(text),
        Format::Link(_) | Format::Image => Some(id.expand(text.trim_ascii())),
        Format::Plain | Format::Name(_) => field.lowercase.then(|| text.to_ascii_lowercase()),
    }
    .unwrap_or_else(|| text.to_owned())
}

fn strict_memory(text: &str) -> Option<String> {
    let (number, unit) = quantity::split_memory(text)?;
    let stored = format!("{number}{unit}");
    // A fraction of a byte is spelt with `m`, which here would read as megabytes.
    Some(quantity::canonical_memory(&stored).filter(|amount| !amount.ends_with('m')).unwrap_or(stored))
}
