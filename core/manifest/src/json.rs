//! Reading JSON whose shape is the server's business: what is missing or of another type counts as empty.

use serde_json::Value;

/// The string, trimmed.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default().trim()
}

/// The items of an array.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The same text for equal values, whatever the order of their keys.
pub fn sorted_text(mut value: Value) -> String {
    value.sort_all_objects();
    value.to_string()
}

/// The API server does not store nulls, so the object would never match its source.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(entries) => entries.retain(|_, child| {
            drop_nulls(child);
            !child.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
