//! A resource as policies see it. An API server sorts keys and drops nulls, so that is done for every host alike.

use std::borrow::Cow;

use aileron_lint::PathSegment;
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_model::schema::Field;
use serde::ser::{Serialize, Serializer};
use serde_json::Value;

/// Stands in for a secret value.
const HIDDEN: &str = "(hidden)";

/// The `cpln` form, as JSON.
pub(crate) fn manifest(id: &ResourceId, fields: &Object) -> String {
    let identity = identity(id);
    serde_json::to_string(&Sorted(identity.iter().chain(fields).collect())).unwrap_or_default()
}

/// The same, without secret values.
pub(crate) fn public_manifest(id: &ResourceId, fields: &Object) -> String {
    let secrets = secrets(id, fields);
    if secrets.is_empty() {
        return manifest(id, fields);
    }
    let mut hidden = fields.clone();
    for secret in secrets {
        set(&mut hidden, &secret.route, secret.mask);
    }
    manifest(id, &hidden)
}

/// Without the tags that reading a Terraform plan adds, which a check would take for the user's.
pub(crate) fn without_terraform_marks(fields: &Object) -> Cow<'_, Object> {
    const MARKS: [&str; 2] = [tags::SENSITIVE_FIELDS, tags::UNKNOWN_FIELDS];
    if MARKS.iter().all(|key| tags::get(fields, key).is_none()) {
        return Cow::Borrowed(fields);
    }
    let mut fields = fields.clone();
    tags::remove(&mut fields, |key, _| MARKS.contains(&key));
    Cow::Owned(fields)
}

pub(crate) fn identity(id: &ResourceId) -> Object {
    let mut identity = aileron_manifest::resource::identity(id);
    if let Some(gvc) = id.stated_gvc() {
        identity.insert("gvc".to_owned(), gvc.into());
    }
    identity
}

struct Sorted<'a>(Vec<(&'a String, &'a Value)>);
struct Shown<'a>(&'a Value);

impl Serialize for Sorted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries: Vec<_> = self.0.iter().filter(|(_, value)| !value.is_null()).collect();
        entries.sort_unstable_by_key(|(key, _)| *key);
        serializer.collect_map(entries.into_iter().map(|(key, value)| (key, Shown(value))))
    }
}

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Object(entries) => Sorted(entries.iter().collect()).serialize(serializer),
            Value::Array(items) => serializer.collect_seq(items.iter().map(Shown)),
            scalar => scalar.serialize(serializer),
        }
    }
}

/// A field that holds secret values.
pub(crate) struct Secret<'a> {
    pub route: Vec<PathSegment>,
    pub value: &'a Value,
    /// Its keys, with [`HIDDEN`] for each value.
    pub mask: Value,
}

/// The outermost secret fields.
pub(crate) fn secrets<'a>(id: &ResourceId, fields: &'a Object) -> Vec<Secret<'a>> {
    let (schema, mut found) = (id.kind.schema(), Vec::new());
    for (key, value) in fields {
        // In a secret, a field that we don't know may well be a misspelt `data`.
        let is_stray = id.kind.has_secret_data && schema.known(key).is_none();
        search(value, schema.child(key, fields), is_stray, &mut found, &|| PathSegment::Key(key.clone()));
    }
    found
}

/// `turn` leads to `value`, and is only made for what is found.
fn search<'a>(
    value: &'a Value,
    field: &Field,
    is_stray: bool,
    found: &mut Vec<Secret<'a>>,
    turn: &dyn Fn() -> PathSegment,
) {
    let before = found.len();
    match value {
        Value::Null => {}
        _ if is_stray || field.sensitive => found.push(Secret { route: Vec::new(), value, mask: mask(value, field) }),
        Value::Object(entries) => {
            for (key, child) in entries {
                search(child, field.child(key, entries), false, found, &|| PathSegment::Key(key.clone()));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                search(item, field.item(), false, found, &|| PathSegment::Index(index));
            }
        }
        _ => {}
    }
    for secret in &mut found[before..] {
        secret.route.insert(0, turn());
    }
}

/// A field that picks from a known list, such as `encoding`, gives nothing away.
fn mask(value: &Value, field: &Field) -> Value {
    match value {
        Value::Object(entries) => {
            let set = entries.iter().filter(|(_, child)| !child.is_null());
            set.map(|(key, child)| (key.clone(), mask(child, field.child(key, entries)))).collect()
        }
        Value::Array(items) => items.iter().map(|item| mask(item, field.item())).collect(),
        Value::String(text) if field.allowed.contains(&text.as_str()) => value.clone(),
        _ => HIDDEN.into(),
    }
}

/// Replaces what is at `route`, if anything is.
pub(crate) fn set(fields: &mut Object, route: &[PathSegment], value: Value) {
    let Some((PathSegment::Key(first), rest)) = route.split_first() else { return };
    let slot = rest.iter().fold(fields.get_mut(first), |slot, turn| match turn {
        PathSegment::Key(key) => slot?.get_mut(key),
        PathSegment::Index(index) => slot?.get_mut(index),
    });
    if let Some(slot) = slot {
        *slot = value;
    }
}
