//! Texts that may hold the value of a secret that was not read.

use std::collections::HashSet;

use aileron_model::Object;
use serde_json::Value;

/// The fields through which a program is given its passwords.
const INPUTS: [&str; 3] = ["env", "args", "command"];
const SHORTEST: usize = 12;

/// Adds each variable, argument and command that has a random run of letters and digits.
pub(super) fn collect(fields: &Object, is_input: bool, texts: &mut HashSet<String>) {
    for (key, value) in fields.iter().filter(|(key, _)| *key != "name") {
        let is_input = is_input || INPUTS.contains(&key.as_str());
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match item {
                Value::Object(inner) => collect(inner, is_input, texts),
                Value::String(text) if is_input && has_random_run(text) => drop(texts.insert(text.clone())),
                _ => {}
            }
        }
    }
}

fn has_random_run(text: &str) -> bool {
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).any(is_random)
}

/// It mixes cases or digits, and is not mostly words, as `MaxRAMPercentage` is.
fn is_random(run: &[u8]) -> bool {
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    if run.len() < SHORTEST || classes.iter().any(|class| run.iter().all(class)) {
        return false;
    }
    let is_word = |piece: &&[u8]| {
        let vowels = piece.iter().filter(|byte| b"aeiouy".contains(&byte.to_ascii_lowercase())).count();
        piece.len() >= 3 && vowels * 5 >= piece.len()
    };
    let pieces = run.chunk_by(|one, next| one.is_ascii_alphabetic() && next.is_ascii_lowercase());
    let in_words: usize = pieces.filter(is_word).map(<[u8]>::len).sum();
    in_words * 4 < run.len() * 3 || run.iter().all(u8::is_ascii_hexdigit)
}
