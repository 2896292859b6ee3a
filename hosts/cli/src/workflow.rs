//! Keeps a CI runner from reading our output as its commands, which text from a manifest or a server may spell.
//!
//! GitHub obeys a line that starts with `::`, and `##[` anywhere. Azure obeys `##vso[`, and TeamCity `##teamcity[`.
//! One character of each is written as an escape, which inside the strings of JSON, YAML and every language that we
//! generate means the same.

use std::borrow::Cow;

const ESCAPED_HASH: &str = "\\u0023";
const ESCAPED_COLON: &str = "\\u003a";

/// `text`, with no command in it.
pub fn defuse(text: &str) -> Cow<'_, str> {
    if !text.contains("::") && !text.contains("##") {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for line in defuse_inline(text, ESCAPED_HASH).split_inclusive(['\n', '\r']) {
        let visible = without_indent(line);
        match visible.strip_prefix("::") {
            Some(rest) => safe.extend([&line[..line.len() - visible.len()], ESCAPED_COLON, ":", rest]),
            None => safe.push_str(line),
        }
    }
    safe.into()
}

/// The same for the commands that count anywhere in a line. `hash` is how the format escapes a `#`.
pub fn defuse_inline(text: &str, hash: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (index, piece) in text.split('#').enumerate() {
        if index > 0 {
            let is_command = safe.ends_with('#') && piece.trim_start_matches(char::is_alphabetic).starts_with('[');
            safe.push_str(if is_command { hash } else { "#" });
        }
        safe.push_str(piece);
    }
    safe
}

/// Colours count as indent, since they are dropped from a log.
fn without_indent(mut line: &str) -> &str {
    loop {
        line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        match line.strip_prefix("\x1b[").and_then(|colour| colour.split_once('m')) {
            Some((_, rest)) => line = rest,
            None => return line,
        }
    }
}
