//! Reading JSON whose shape is the server's business: what is missing or of another type counts as empty.

use serde_json::Value;

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default().trim()
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The same text for equal values, whatever the order of their keys.
pub(crate) fn sorted_text(mut value: Value) -> String {
    value.sort_all_objects();
    value.to_string()
}
