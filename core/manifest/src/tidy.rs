//! A live resource as someone would have written it.

use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_model::schema::{Field, Format, Shape};
use serde_json::Value;

use crate::canonical::canonical;
use crate::{tags, translate};

/// What stays though it changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeepFields {
    /// Neither of these.
    Nothing,
    /// The provider tells an empty list from none.
    EmptyLists,
    /// Those, and fields that have their default value.
    Defaults,
}

/// Without what the server owns, and with short links.
pub fn fields_of(live: &Object, id: &ResourceId, spared: KeepFields) -> Object {
    let mut fields = live.clone();
    let is_implied = |key: &str, value: &Value| key == "description" && (*value == id.name || *value == "");
    fields.retain(|key, value| !translate::is_reserved(key) && !is_implied(key, value));
    if let Some(Value::Object(own)) = fields.get_mut("tags") {
        own.retain(|key, _| key == tags::PROTECTED || key != tags::OWNER && !tags::is_bookkeeping(key));
    }
    tidy(&mut fields, id.kind.schema(), id, spared);
    // A default that holds further defaults is only implied as a whole.
    if spared < KeepFields::Defaults
        && canonical(&fields, id) != canonical(&fields_of(live, id, KeepFields::Defaults), id)
    {
        return fields_of(live, id, KeepFields::Defaults);
    }
    fields
}

fn tidy(object: &mut Object, schema: &Field, id: &ResourceId, spared: KeepFields) {
    let siblings = object.clone();
    object.retain(|key, value| {
        let field = schema.child(key, &siblings);
        let is_default = spared < KeepFields::Defaults && !field.required && field.default.as_ref() == Some(value);
        tidy_value(value, field, id, spared);
        let is_unset = match (&*value, &field.shape) {
            (Value::Array(items), Shape::List(_)) => {
                items.is_empty() && field.default.is_none() && spared == KeepFields::Nothing
            }
            (Value::Object(entries), Shape::Map(_)) => entries.is_empty() && !field.sensitive,
            (Value::Object(entries), _) => {
                entries.is_empty() && spared < KeepFields::Defaults && field.default.is_some()
            }
            (value, _) => value.is_null(),
        };
        !field.server && !is_default && !is_unset
    });
}

fn tidy_value(value: &mut Value, field: &Field, id: &ResourceId, spared: KeepFields) {
    match (value, &field.shape) {
        (Value::Object(entries), _) => tidy(entries, field, id, spared),
        (Value::Array(items), _) => {
            for item in items {
                tidy_value(item, field.item(), id, spared);
            }
        }
        (Value::String(link), Shape::Text(Format::Link(_) | Format::Image)) => {
            let short = link.strip_prefix(&format!("/org/{}/", id.org)).map(|rest| format!("//{rest}"));
            if let Some(short) = short.filter(|short| id.expand(short) == *link) {
                *link = short;
            }
        }
        (Value::String(text), _) if field.lowercase => text.make_ascii_lowercase(),
        _ => {}
    }
}
