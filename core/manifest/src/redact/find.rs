//! The one definition of what is secret in a resource.

use aileron_lint::{PathSegment, credentials};
use aileron_model::kind::Kind;
use aileron_model::schema::{Field, Shape};
use aileron_model::{Object, lookup};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::digests::is_checksum;
use crate::route::route_to;
use crate::{tags, translate};

/// A secret value.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Found {
    pub text: String,
    pub reason: Reason,
}

/// Why a value is secret.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// Its field is, as a secret's data is.
    Field,
    /// The same, but it is one word that names a user or a database, and so is bound to be in other names.
    Name,
    /// It is a credential in a field that is not secret, or the digest of a secret.
    Credential,
    /// It is under [`tags::SENSITIVE_FIELDS`].
    Marked,
}

/// What the key of a [`Reason::Name`] ends in.
const NAME_KEYS: [&str; 5] = ["user", "name", "database", "db", "host"];

/// The label of a checksum. It reads as a credential's name, so the value is masked where it stands.
const CHECKSUM: &str = "checksum of a secret";

/// All that is secret in a manifest or a live resource.
pub fn find(kind: &Kind, fields: &Object) -> Vec<Found> {
    let (schema, mut found) = (kind.schema(), Vec::new());
    for (key, value) in fields {
        // In a secret, a field that we don't know may well be a misspelt `data`.
        let is_stray = kind.has_secret_data && schema.known(key).is_none() && !translate::is_reserved(key);
        search(value, schema.child(key, fields), "", is_stray, &mut found);
    }
    for path in tags::paths(fields, tags::SENSITIVE_FIELDS) {
        let Some(value) = at(fields, &route_to(&path, fields, schema).0) else { continue };
        for text in secret_values(value, Field::any(), true) {
            found.push(Found { text, reason: Reason::Marked });
        }
    }
    found
}

/// The credentials among a chart's values.
pub(super) fn find_in_values(values: &Value) -> Vec<Found> {
    let mut found = Vec::new();
    search(values, Field::any(), "", false, &mut found);
    found
}

fn at<'a>(fields: &'a Object, route: &[PathSegment]) -> Option<&'a Value> {
    let (PathSegment::Key(first), rest) = route.split_first()? else { return None };
    rest.iter().try_fold(fields.get(first)?, |value, turn| match turn {
        PathSegment::Key(key) => value.get(key),
        PathSegment::Index(index) => value.get(index),
    })
}

fn search(value: &Value, field: &Field, label: &str, inside_secret: bool, found: &mut Vec<Found>) {
    let is_secret = inside_secret || field.sensitive;
    match value {
        Value::Object(entries) => {
            for (key, child) in entries {
                let label = if is_secret { key } else { label_of(key, || Some(child), entries, field) };
                search(child, field.child(key, entries), label, is_secret, found);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                search(item, field.item(), label_of_item(index, items), is_secret, found);
            }
        }
        _ if is_secret => {
            for text in secret_values(value, field, true) {
                let reason = if is_name(label, &text) { Reason::Name } else { Reason::Field };
                found.push(Found { text, reason });
            }
        }
        // It is not searched for elsewhere, where it may be an image's digest or tag.
        _ if label == CHECKSUM => {}
        Value::String(text) => {
            for range in credentials(label, text) {
                found.push(Found { text: text[range].to_owned(), reason: Reason::Credential });
            }
        }
        Value::Number(number) if !label.is_empty() => search(&number.to_string().into(), field, label, false, found),
        _ => {}
    }
}

fn is_name(key: &str, text: &str) -> bool {
    let key = key.to_ascii_lowercase();
    text.bytes().all(|byte| byte.is_ascii_lowercase()) && NAME_KEYS.iter().any(|ending| key.ends_with(ending))
}

/// The name that the user gave to the value under `key`: that of its variable or header, or its key in a map.
pub fn label_of_entry<'a>(key: &'a str, entries: &'a Object, parent: &Field) -> &'a str {
    label_of(key, || lookup(entries, key), entries, parent)
}

fn label_of<'a>(key: &'a str, value: impl Fn() -> Option<&'a Value>, entries: &'a Object, parent: &Field) -> &'a str {
    match key {
        "value" => {
            lookup(entries, "name").or_else(|| lookup(entries, "key")).and_then(Value::as_str).unwrap_or_default()
        }
        _ if key.starts_with(tags::SECRET_DIGEST) => "secret",
        _ if !matches!(parent.shape, Shape::Map(_)) && parent.known(key).is_some() => "",
        _ if value().is_some_and(|value| is_checksum(key, value)) => CHECKSUM,
        _ => key,
    }
}

/// The flag that an argument is the value of.
pub fn label_of_item(index: usize, items: &[Value]) -> &str {
    let text = |index: usize| items.get(index).and_then(Value::as_str).unwrap_or_default();
    let previous = index.checked_sub(1).map_or("", text);
    let is_flag = previous.starts_with('-') && !previous.contains(['=', ' ']);
    if is_flag && !text(index).starts_with("--") { previous } else { "" }
}

/// The texts in the secret fields of `value`. A field that picks from a known list, such as `encoding`, gives nothing
/// away.
pub fn secret_values(value: &Value, field: &Field, inside_secret: bool) -> Vec<String> {
    let sensitive = inside_secret || field.sensitive;
    match value {
        Value::Object(entries) => {
            entries.iter().flat_map(|(key, child)| secret_values(child, field.child(key, entries), sensitive)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| secret_values(item, field.item(), sensitive)).collect(),
        Value::String(text) if sensitive && !field.allowed.contains(&text.as_str()) => vec![text.clone()],
        Value::Number(number) if sensitive => vec![number.to_string()],
        _ => Vec::new(),
    }
}
