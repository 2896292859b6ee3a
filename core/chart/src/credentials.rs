//! Keeps the user's credentials out of a template's error, which may quote any value.

use std::cmp::Reverse;

use serde_json::Value;

use crate::error::ChartError;

const MASK: &str = "(sensitive)";
/// Anything shorter turns up by chance.
const MIN_LENGTH: usize = 6;

/// `error` without private keys, or the credentials among `values`, plain or as `quote` writes them.
pub fn mask(mut error: ChartError, values: &Value) -> ChartError {
    // One that the chart has made is among no values.
    for key in aileron_lint::private_keys(&error.cause).into_iter().rev() {
        error.cause.replace_range(key, MASK);
    }
    let mut found = find("", values);
    found.sort_by_key(|text| Reverse(text.len()));
    for text in found {
        let quoted = Value::from(text).to_string();
        error.cause = error.cause.replace(&quoted[1..quoted.len() - 1], MASK).replace(text, MASK);
    }
    error
}

fn find<'a>(key: &str, value: &'a Value) -> Vec<&'a str> {
    match value {
        Value::Object(entries) => entries.iter().flat_map(|(key, child)| find(key, child)).collect(),
        Value::Array(items) => items.iter().flat_map(|item| find(key, item)).collect(),
        Value::String(text) => {
            let pieces = aileron_lint::credentials(key, text).into_iter().map(|range| &text[range]);
            // A mask in the place of the key's own name would tell what the value is.
            pieces.filter(|piece| piece.len() >= MIN_LENGTH && !key.contains(piece)).collect()
        }
        _ => Vec::new(),
    }
}
