//! Access to JSON of any shape. Assigning through `value[key]` panics on a non-object, and clients choose the shape.
//!
//! A path is dotted, the empty path is the value itself, and for [`visit`] `*` is every item of a list.

use serde_json::Value;

/// The value at a path, or null.
pub(crate) fn at<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split_terminator('.').fold(value, |value, step| &value[step])
}

/// The items of a list; anything else has none.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The fields of an object; anything else has none.
pub(crate) fn fields(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// The text of a string; anything else is empty.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Sets a field, if `object` is one.
pub(crate) fn set(object: &mut Value, field: &str, value: impl Into<Value>) {
    if let Some(object) = object.as_object_mut() {
        object.insert(field.to_owned(), value.into());
    }
}

/// Removes a field and keeps the order of the others.
pub(crate) fn take(object: &mut Value, field: &str) -> Option<Value> {
    object.as_object_mut()?.shift_remove(field)
}

/// Calls `action` on every value that the path reaches.
pub(crate) fn visit(value: &mut Value, path: &str, action: &mut dyn FnMut(&mut Value)) {
    if path.is_empty() {
        return action(value);
    }
    match (path.split_once('.').unwrap_or((path, "")), value) {
        (("*", rest), Value::Array(items)) => {
            for item in items {
                visit(item, rest, action);
            }
        }
        ((step, rest), value) => {
            if let Some(child) = value.get_mut(step) {
                visit(child, rest, action);
            }
        }
    }
}

/// Gives every object that the path reaches those fields of `defaults` that it lacks.
pub(crate) fn fill(value: &mut Value, path: &str, defaults: &Value) {
    visit(value, path, &mut |block| {
        for (field, default) in fields(defaults) {
            if block[field].is_null() {
                set(block, field, default.clone());
            }
        }
    });
}
