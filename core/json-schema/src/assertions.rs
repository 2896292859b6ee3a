//! The keywords that judge a value with no other schema.

use std::cmp::Ordering;

use serde_json::Value;

use crate::compare::{compare, equal, first_repeat, is_integer, is_multiple};
use crate::index::{Index, Part};
use crate::keywords::Draft;
use crate::{formats, items};

/// How `value` breaks a keyword of `part` that holds `wanted`. No cause quotes the value, which may be a password.
pub fn cause(index: &Index, part: Part, keyword: &str, wanted: &Value, value: &Value) -> Option<String> {
    let text = wanted.as_str().unwrap_or_default();
    match (keyword, value) {
        ("type", _) => {
            let types = if wanted.is_array() { items(wanted) } else { std::slice::from_ref(wanted) };
            let names = types.iter().filter_map(Value::as_str);
            let is_met = names.clone().any(|name| name == type_of(value) || name == "integer" && is_integer(value));
            (!is_met).then(|| format!("want {}, but got {}", Vec::from_iter(names).join(" or "), type_of(value)))
        }
        ("const", _) if !equal(wanted, value) => Some(format!("value must be {}", shown(wanted))),
        ("enum", _) if !items(wanted).iter().any(|allowed| equal(allowed, value)) => {
            Some(format!("value must be one of {}", Vec::from_iter(items(wanted).iter().map(shown)).join(", ")))
        }
        ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum", Value::Number(number)) => {
            let (sign, beyond, flag) = if keyword.ends_with("inimum") {
                (">", Ordering::Less, "exclusiveMinimum")
            } else {
                ("<", Ordering::Greater, "exclusiveMaximum")
            };
            // In draft 4, the exclusive keyword is a flag on the other.
            let is_exclusive = keyword == flag || part.schema[flag] == true;
            let order = compare(number, wanted.as_number()?)?;
            let is_broken = order == beyond || is_exclusive && order == Ordering::Equal;
            is_broken.then(|| format!("must be {sign}{}{wanted}", if is_exclusive { "" } else { "=" }))
        }
        ("multipleOf", Value::Number(number)) if !is_multiple(number, wanted.as_number()?) => {
            Some(format!("must be a multiple of {wanted}"))
        }
        ("minLength" | "maxLength", Value::String(text)) => count(keyword, wanted, text.chars().count(), "characters"),
        ("minItems" | "maxItems", Value::Array(items)) => count(keyword, wanted, items.len(), "items"),
        ("minProperties" | "maxProperties", Value::Object(map)) => count(keyword, wanted, map.len(), "properties"),
        ("pattern", Value::String(value)) if !index.patterns.get(text)?.is_match(value.as_bytes()) => {
            Some(format!("does not match the pattern '{text}'"))
        }
        // From 2019 on, a format is only a remark.
        ("format", Value::String(value)) if index.resources[part.resource].draft < Draft::V2019 => {
            (!formats::is_met(text, value)).then(|| format!("is not a valid {text}"))
        }
        ("uniqueItems", Value::Array(items)) if wanted == true => {
            first_repeat(items).map(|(first, second)| format!("items at {first} and {second} are equal"))
        }
        ("required", Value::Object(_)) => missing(wanted, value),
        _ => None,
    }
}

/// Those of `names` that are not keys of `value`.
pub fn missing(names: &Value, value: &Value) -> Option<String> {
    let absent = items(names).iter().filter(|name| name.as_str().is_some_and(|name| value.get(name).is_none()));
    let absent = Vec::from_iter(absent.map(shown));
    (!absent.is_empty()).then(|| format!("missing properties {}", absent.join(", ")))
}

/// `keyword` starts with `min` or `max`.
pub fn count(keyword: &str, bound: &Value, found: usize, things: &str) -> Option<String> {
    let (most_or_least, beyond) =
        if keyword.starts_with("min") { ("least", Ordering::Less) } else { ("most", Ordering::Greater) };
    (compare(&found.into(), bound.as_number()?)? == beyond)
        .then(|| format!("must have at {most_or_least} {bound} {things}"))
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// Only for what is in the schema.
fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| format!("'{text}'"))
}
