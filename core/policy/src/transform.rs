//! What a transform returns is not trusted. It is taken only if it is still the same resource, under the same
//! safeguards.

use aileron_manifest::redact::secret_values;
use aileron_manifest::{tags, translate};
use aileron_model::Object;
use aileron_model::document::MAX_DEPTH;
use aileron_model::link::ResourceId;
use serde_json::Value;

use crate::view::{self, Secret};

/// A secret this long does not turn up by chance as the whole of another field, or as part of one.
const SHORTEST_TRACED_WHOLE: usize = 6;
const SHORTEST_TRACED_INSIDE: usize = 8;

/// No message quotes a value, since a plugin may have been granted secrets.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadOutput {
    #[error("what it returned is not JSON, at line {0}, column {1}")]
    NotJson(usize, usize),
    #[error("what it returned is not a resource")]
    NotAResource,
    #[error("what it returned is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("it changed `{0}`, and a transform cannot change which resource this is")]
    Identity(String),
    #[error("it set `{0}`, which is not a manifest's to set")]
    Reserved(String),
    #[error("it made `tags` something other than a map")]
    Tags,
    #[error("it changed the tag `{0}`, which only the manifest itself may set")]
    Directive(String),
    #[error("it changed secret data, which needs `grants: {{secretData: true}}`")]
    NotGranted,
    #[error("it removed the secret's `data`")]
    NoData,
    #[error("it copied secret data into a field that is not secret")]
    Leak,
}

/// The fields after a transform that was given `before`.
pub(crate) fn accept(output: &str, id: &ResourceId, before: &Object, sees_secrets: bool) -> Result<Object, BadOutput> {
    let value: Value =
        serde_json::from_str(output).map_err(|error| BadOutput::NotJson(error.line(), error.column()))?;
    if depth(&value) > MAX_DEPTH {
        return Err(BadOutput::TooDeep);
    }
    let Value::Object(mut after) = value else { return Err(BadOutput::NotAResource) };
    for (key, value) in view::identity(id) {
        if after.shift_remove(&key) != Some(value) {
            return Err(BadOutput::Identity(key));
        }
    }
    if let Some(key) = after.keys().find(|key| translate::is_reserved(key)) {
        return Err(BadOutput::Reserved(key.clone()));
    }
    keep_directives(before, &after)?;
    if sees_secrets {
        refuse_leaks(id, before, &after)?
    } else {
        put_back_secrets(id, before, &mut after)?
    }
    Ok(arranged_like(before, after))
}

fn depth(value: &Value) -> usize {
    let deepest = match value {
        Value::Object(entries) => entries.values().map(depth).max(),
        Value::Array(items) => items.iter().map(depth).max(),
        _ => return 0,
    };
    1 + deepest.unwrap_or_default()
}

/// Directives decide what is deleted, taken over and checked, and deleting reads the manifest without plugins.
fn keep_directives(before: &Object, after: &Object) -> Result<(), BadOutput> {
    if after.get("tags").is_some_and(|tags| !tags.is_object() && !tags.is_null()) {
        return Err(BadOutput::Tags);
    }
    for (key, _) in tags::of(before).chain(tags::of(after)) {
        if tags::get(before, key) != tags::get(after, key) && tags::looks_like_directive(key) {
            return Err(BadOutput::Directive(key.clone()));
        }
    }
    Ok(())
}

fn put_back_secrets(id: &ResourceId, before: &Object, after: &mut Object) -> Result<(), BadOutput> {
    let (hidden, returned) = (view::secrets(id, before), view::secrets(id, after));
    let is_untouched =
        |secret: &Secret| returned.iter().any(|back| back.route == secret.route && *back.value == secret.mask);
    if hidden.len() != returned.len() || !hidden.iter().all(is_untouched) {
        return Err(BadOutput::NotGranted);
    }
    for secret in hidden {
        view::set(after, &secret.route, secret.value.clone());
    }
    Ok(())
}

/// Other fields are printed by `plan`, and shown to policies that were granted nothing.
fn refuse_leaks(id: &ResourceId, before: &Object, after: &Object) -> Result<(), BadOutput> {
    if id.kind.has_secret_data && before.contains_key("data") && after.get("data").is_none_or(Value::is_null) {
        return Err(BadOutput::NoData);
    }
    let secrets = secret_values(&before.clone().into(), id.kind.schema(), false);
    let [was, is] = [before, after].map(|fields| std::cell::LazyCell::new(|| view::public_manifest(id, fields)));
    let is_copied = |secret: &String| {
        let quoted = Value::from(secret.as_str()).to_string();
        let inside = &quoted[1..quoted.len() - 1];
        let text = if inside.len() >= SHORTEST_TRACED_INSIDE { inside } else { &quoted };
        is.contains(text) && !was.contains(text)
    };
    let mut traced = secrets.iter().filter(|secret| secret.len() >= SHORTEST_TRACED_WHOLE);
    if traced.any(is_copied) { Err(BadOutput::Leak) } else { Ok(()) }
}

/// With the order of keys and the nulls that the plugin was not shown, so that `render` prints what was written.
fn arranged_like(before: &Object, mut after: Object) -> Object {
    let mut arranged = Object::with_capacity(after.len());
    for (key, old) in before {
        match after.get_mut(key) {
            Some(new) => arranged.insert(key.clone(), value_arranged_like(old, new.take())),
            None if old.is_null() => arranged.insert(key.clone(), Value::Null),
            None => None,
        };
    }
    arranged.extend(after.into_iter().filter(|(key, _)| !before.contains_key(key)));
    arranged
}

fn value_arranged_like(before: &Value, after: Value) -> Value {
    match (before, after) {
        (Value::Object(before), Value::Object(after)) => arranged_like(before, after).into(),
        (Value::Array(before), Value::Array(after)) => {
            let olds = before.iter().chain(std::iter::repeat(&Value::Null));
            olds.zip(after).map(|(old, new)| value_arranged_like(old, new)).collect()
        }
        (_, after) => after,
    }
}
