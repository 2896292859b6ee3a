//! Keeps secret values out of messages. The server quotes what it refuses.

use std::collections::HashMap;

use aileron_model::Object;
use aileron_model::kind::Kind;
use aileron_model::schema::Field;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

const MASK: &str = "(sensitive)";
/// A run this long that a message shares with a secret is masked, so a value that was cut short is caught too.
const SHORTEST_FRAGMENT: usize = 8;

/// The secret texts in `value`. A field that picks from a known list, such as `encoding`, gives nothing away.
pub(crate) fn secret_values(value: &Value, field: &Field, inside_secret: bool) -> Vec<String> {
    let sensitive = inside_secret || field.sensitive;
    match value {
        Value::Object(entries) => {
            entries.iter().flat_map(|(key, it)| secret_values(it, field.child(key, entries), sensitive)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| secret_values(item, field.item(), sensitive)).collect(),
        Value::String(text) if sensitive && !field.allowed.contains(&text.as_str()) => vec![text.clone()],
        Value::Number(number) if sensitive => vec![number.to_string()],
        _ => Vec::new(),
    }
}

/// `message` without the secret values of `resource`, whether plain, JSON-escaped or in base64.
pub(crate) fn redact(message: &str, resource: &Object, kind: &Kind) -> String {
    let schema = kind.schema();
    let secrets = resource.iter().flat_map(|(key, value)| {
        secret_values(value, schema.child(key, resource), kind.has_secret_data && schema.known(key).is_none())
    });
    without(message, secrets)
}

/// The same, for these values.
pub(crate) fn without(message: &str, secrets: impl IntoIterator<Item = String>) -> String {
    let mut masked = vec![false; message.len()];
    for secret in secrets.into_iter().filter(|secret| !secret.is_empty()) {
        let quoted = Value::from(secret.as_str()).to_string();
        for spelling in [&BASE64_STANDARD.encode(&secret), &quoted[1..quoted.len() - 1], &secret] {
            mark(message, spelling, &mut masked);
        }
    }
    let mut clean = String::new();
    for (index, c) in message.char_indices() {
        match masked[index] {
            false => clean.push(c),
            true if !clean.ends_with(MASK) => clean.push_str(MASK),
            true => {}
        }
    }
    clean
}

fn mark(message: &str, secret: &str, masked: &mut [bool]) {
    // Masking a short value inside words would garble the message, and the gaps would spell the value.
    if secret.len() < SHORTEST_FRAGMENT {
        let stands_alone = |at: &usize| {
            !message[..*at].ends_with(char::is_alphanumeric)
                && !message[at + secret.len()..].starts_with(char::is_alphanumeric)
        };
        let starts = message.match_indices(secret).map(|(at, _)| at);
        return starts.filter(stands_alone).for_each(|at| masked[at..at + secret.len()].fill(true));
    }
    let width = SHORTEST_FRAGMENT;
    let mut starts: HashMap<&[u8], Vec<usize>> = HashMap::new();
    message.as_bytes().windows(width).enumerate().for_each(|(at, run)| starts.entry(run).or_default().push(at));
    for run in secret.as_bytes().windows(width) {
        starts.remove(run).into_iter().flatten().for_each(|at| masked[at..at + width].fill(true));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn whole_cut_escaped_and_encoded_values_are_masked() {
        let secret = json!({"type": "opaque", "data": {"payload": "hunter2\n-and-the-rest", "encoding": "plain"}});
        let clean = |message| redact(message, secret.as_object().unwrap(), Kind::named("secret").unwrap());
        assert_eq!(clean(r#"bad value "hunter2\n-and-the-rest" in plain"#), r#"bad value "(sensitive)" in plain"#);
        assert_eq!(clean("bad value 'hunter2\n-a...'"), "bad value '(sensitive)...'");
        assert_eq!(clean("got aHVudGVyMgotYW5kLXRoZS1yZXN0"), "got (sensitive)");
    }

    #[test]
    fn a_short_value_is_masked_only_where_it_stands_alone() {
        let secret = json!({"type": "dictionary", "data": {"key": "e"}});
        let clean = redact("the value \"e\" is refused", secret.as_object().unwrap(), Kind::named("secret").unwrap());
        assert_eq!(clean, "the value \"(sensitive)\" is refused");
    }
}
