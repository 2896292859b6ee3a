//! Keeps the user's credentials out of a template's error, which may quote any value.

use std::cmp::Reverse;

use serde_json::Value;

use crate::ChartError;

const MASK: &str = "(sensitive)";
/// Anything shorter turns up by chance.
const SHORTEST: usize = 6;

/// `error` without the credentials among `values`, plain or as `quote` writes them.
pub(crate) fn masked(mut error: ChartError, values: &Value) -> ChartError {
    let mut found = Vec::new();
    collect("", values, &mut found);
    found.sort_by_key(|text| Reverse(text.len()));
    for text in found {
        let quoted = Value::from(text).to_string();
        error.cause = error.cause.replace(&quoted[1..quoted.len() - 1], MASK).replace(text, MASK);
    }
    error
}

fn collect<'a>(key: &str, value: &'a Value, found: &mut Vec<&'a str>) {
    match value {
        Value::Object(entries) => entries.iter().for_each(|(key, child)| collect(key, child, found)),
        Value::Array(items) => items.iter().for_each(|item| collect(key, item, found)),
        Value::String(text) => {
            let pieces = aileron_lint::credentials(key, text).into_iter().map(|range| &text[range]);
            // A mask in the place of the key's own name would tell what the value is.
            found.extend(pieces.filter(|piece| piece.len() >= SHORTEST && !key.contains(piece)));
        }
        _ => {}
    }
}
