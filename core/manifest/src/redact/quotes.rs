//! Keeps a few secret values out of a message that may quote any piece of them, as the server does when it refuses one.

use std::collections::HashMap;

use aileron_lint::credentials;
use aileron_model::Object;
use aileron_model::kind::Kind;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::spellings::Spellings;
use super::{cover, find};

/// A run this long that a message shares with a secret is masked, so a value that was cut short is caught too.
const SHORTEST_FRAGMENT: usize = 8;

/// `message` without the secret values of `resource`, whether plain, escaped or encoded.
pub fn redact(message: &str, resource: &Object, kind: &Kind) -> String {
    without(message, find(kind, resource).into_iter().map(|found| found.text))
}

/// The same, for these values.
pub fn without(message: &str, secrets: impl IntoIterator<Item = String>) -> String {
    let (mut masked, mut spellings) = (vec![false; message.len()], Spellings::default());
    for secret in secrets.into_iter().filter(|secret| !secret.is_empty()) {
        let quoted = Value::from(secret.as_str()).to_string();
        for spelling in [&BASE64_STANDARD.encode(&secret), &quoted[1..quoted.len() - 1], &secret] {
            mark(message, spelling, &mut masked);
        }
        spellings.add(&secret);
    }
    let mut ranges = [credentials("", message), spellings.find(message).collect()].concat();
    ranges.extend((0..message.len()).filter(|at| masked[*at]).map(|at| at..at + 1));
    cover(message, ranges)
}

fn mark(message: &str, secret: &str, masked: &mut [bool]) {
    // Masking a short value inside words would garble the message, and the gaps would spell the value.
    if secret.len() < SHORTEST_FRAGMENT {
        for (start, _) in message.match_indices(secret) {
            let (before, after) = (&message[..start], &message[start + secret.len()..]);
            if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) {
                masked[start..start + secret.len()].fill(true);
            }
        }
        return;
    }
    let mut starts: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (start, run) in message.as_bytes().windows(SHORTEST_FRAGMENT).enumerate() {
        starts.entry(run).or_default().push(start);
    }
    for start in secret.as_bytes().windows(SHORTEST_FRAGMENT).filter_map(|run| starts.remove(run)).flatten() {
        masked[start..start + SHORTEST_FRAGMENT].fill(true);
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
