//! Strings and names, spelt so that all five languages read them alike.

use std::collections::HashSet;

use serde_json::Value;

/// What goes between double quotes.
pub(crate) fn escaped(text: &str) -> String {
    let is_unseen =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            _ if is_unseen(c) => out += &format!("\\u{:04x}", c as u32),
            _ => out.push(c),
        }
    }
    out
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

/// As Go writes it, since the provider compares the text.
pub(crate) fn go_json(value: &Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    let escape = |json: String, c: char| json.replace(c, &format!("\\u{:04x}", c as u32));
    ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(sorted.to_string(), escape)
}

pub(crate) fn pascal_case(snake: &str) -> String {
    let capitalised =
        |word: &str| word.get(..1).unwrap_or_default().to_ascii_uppercase() + word.get(1..).unwrap_or_default();
    snake.split('_').map(capitalised).collect()
}

pub(crate) fn camel_case(snake: &str) -> String {
    let (first, rest) = snake.split_once('_').unwrap_or((snake, ""));
    first.to_owned() + &pascal_case(rest)
}

pub(crate) fn snake_case(camel: &str) -> String {
    let mut snake = String::new();
    for c in camel.chars() {
        if c.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(c.to_ascii_lowercase());
    }
    snake
}

/// Gives out names that differ in every case that they may be spelt in.
#[derive(Default)]
pub(crate) struct UniqueNames(HashSet<String>);

impl UniqueNames {
    /// Lower-case letters, digits and `_`, starting with a letter, and new among those with this prefix.
    pub fn name(&mut self, prefix: &str, preferred: &str) -> String {
        let words = preferred.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let base = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
        let base = if base.starts_with(|c: char| c.is_ascii_lowercase()) { base } else { format!("r{base}") };
        let mut candidates = std::iter::once(base.clone()).chain((2..).map(|count| format!("{base}_{count}")));
        candidates.find(|name| self.0.insert(format!("{prefix}{name}").replace('_', ""))).unwrap_or_default()
    }
}
