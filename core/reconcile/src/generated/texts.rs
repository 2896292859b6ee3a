//! A resource as texts by their paths, in which the same field of two resources is easy to find.

use std::collections::BTreeMap;

use aileron_manifest::tags;
use aileron_manifest::tags::SECRET_DIGEST;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_model::path::{FieldPath, Step};
use aileron_model::schema::Field;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

/// Between the items of a list of scalars, which is one text, since an argument moves when another is added.
pub(super) const ITEM_END: char = '\0';

/// A secret's data is decoded, where its `encoding` is `base64`.
pub fn texts(id: &ResourceId, fields: &Object) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    visit(id, &mut fields.clone(), &mut |path, text| {
        found.insert(path, text);
        None
    });
    found
}

/// Whether the text at `path` was `old`, and is now `new`.
pub(super) fn replace(id: &ResourceId, fields: &mut Object, path: &str, old: &str, new: &str) -> bool {
    let mut is_replaced = false;
    visit(id, fields, &mut |at, text| {
        let is_match = at == path && text == old;
        is_replaced |= is_match;
        is_match.then(|| new.to_owned())
    });
    is_replaced
}

/// Is given a path and its text, and may give another text for it.
type Visitor<'a> = dyn FnMut(String, String) -> Option<String> + 'a;

fn visit(id: &ResourceId, fields: &mut Object, visitor: &mut Visitor) {
    let is_encoded = id.kind.has_secret_data && fields.get("data").is_some_and(|data| data["encoding"] == "base64");
    let mut decoding = |path: String, text: String| {
        let is_data = is_encoded && path.starts_with("data.") && path != "data.encoding";
        if is_data && let Ok(Ok(decoded)) = BASE64_STANDARD.decode(&text).map(String::from_utf8) {
            return visitor(path, decoded).map(|text| BASE64_STANDARD.encode(text));
        }
        visitor(path, text)
    };
    in_object(fields, id.kind.schema(), &mut FieldPath::default(), &mut decoding);
}

fn in_object(entries: &mut Object, schema: &Field, path: &mut FieldPath, visitor: &mut Visitor) {
    let fields: Vec<&Field> = entries.keys().map(|key| schema.child(key, entries)).collect();
    for ((key, value), field) in entries.iter_mut().zip(fields) {
        // A secret's digest follows from its data, and directives are never live.
        if !field.server && !key.starts_with(SECRET_DIGEST) && !key.starts_with(tags::PREFIX) {
            path.0.push(Step::Field(key.clone()));
            in_value(value, field, path, visitor);
            path.0.pop();
        }
    }
}

fn in_value(value: &mut Value, field: &Field, path: &mut FieldPath, visitor: &mut Visitor) {
    match value {
        Value::Null => {}
        Value::Object(entries) => in_object(entries, field, path, visitor),
        Value::Array(items) if items.iter().any(|item| item.is_object() || item.is_array()) => {
            for (index, item) in items.iter_mut().enumerate() {
                path.0.push(Step::Item(field.key_of(item).unwrap_or_else(|| index.to_string())));
                in_value(item, field.item(), path, visitor);
                path.0.pop();
            }
        }
        Value::Array(items) => {
            let joined = items.iter().map(tags::as_text).collect::<Vec<_>>().join(&ITEM_END.to_string());
            if let Some(text) = visitor(path.to_string(), joined) {
                for (item, text) in items.iter_mut().zip(text.split(ITEM_END)) {
                    set(item, text);
                }
            }
        }
        scalar => {
            if let Some(text) = visitor(path.to_string(), tags::as_text(scalar)) {
                set(scalar, &text);
            }
        }
    }
}

/// A number stays one.
fn set(scalar: &mut Value, text: &str) {
    let typed = serde_json::from_str(text).ok().filter(|_| !scalar.is_string());
    *scalar = typed.unwrap_or_else(|| text.into());
}
