//! Writes YAML that reads the same under YAML 1.1 (kubectl, Helm) and 1.2 (`cpln`).
//!
//! The YAML libraries for Rust quote by 1.2's rules alone, which lets kubectl turn `on` into a boolean. Here a
//! string goes unquoted only when it is plainly nothing else.

use std::fmt::Write;

use serde_json::{Number, Value};

/// A key longer than this needs YAML's explicit `? key` form.
const LONGEST_SIMPLE_KEY: usize = 1000;
const KEYWORDS: [&str; 12] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan", "inf", "infinity"];

/// One document, ending in a line break.
pub fn to_string(value: &Value) -> String {
    let mut out = String::new();
    write_value(&mut out, value, 0);
    out
}

/// A stream of documents, each after a `---`.
pub fn documents(values: &[Value]) -> String {
    values.iter().flat_map(|value| ["---\n".to_owned(), to_string(value)]).collect()
}

/// Writes from the current column. Further lines are indented by `indent`.
fn write_value(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Object(map) if !map.is_empty() => {
            for (index, (key, value)) in map.iter().enumerate() {
                pad(out, if index == 0 { 0 } else { indent });
                write_key(out, key, indent);
                if is_block(value) {
                    out.push('\n');
                    pad(out, indent + 2);
                } else {
                    out.push(' ');
                }
                write_value(out, value, indent + 2);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                pad(out, if index == 0 { 0 } else { indent });
                out.push_str("- ");
                write_value(out, item, indent + 2);
            }
        }
        Value::String(text) if indent > 0 && suits_literal_block(text) => write_literal_block(out, text, indent),
        _ => {
            match value {
                Value::String(text) => write_text(out, text),
                Value::Number(number) => write_number(out, number),
                _ => out.push_str(&value.to_string()),
            }
            out.push('\n');
        }
    }
}

fn is_block(value: &Value) -> bool {
    value.as_object().is_some_and(|map| !map.is_empty()) || value.as_array().is_some_and(|items| !items.is_empty())
}

fn pad(out: &mut String, width: usize) {
    out.extend(std::iter::repeat_n(' ', width));
}

fn write_key(out: &mut String, key: &str, indent: usize) {
    let start = out.len();
    write_text(out, key);
    if out.len() - start > LONGEST_SIMPLE_KEY {
        out.insert_str(start, "? ");
        out.push('\n');
        pad(out, indent);
    }
    out.push(':');
}

/// YAML 1.1 takes `1e21` for a string: a float needs its point and its exponent's sign.
fn write_number(out: &mut String, number: &Number) {
    let text = number.to_string();
    match text.split_once('e') {
        Some((mantissa, exponent)) => {
            let point = if mantissa.contains('.') { "" } else { ".0" };
            let sign = if exponent.starts_with(['-', '+']) { "" } else { "+" };
            out.extend([mantissa, point, "e", sign, exponent]);
        }
        None => out.push_str(&text),
    }
}

fn write_text(out: &mut String, text: &str) {
    if suits_plain(text) {
        return out.push_str(text);
    }
    out.push('"');
    for (at, c) in text.char_indices() {
        match c {
            '#' if starts_inline_command(&text[at..]) => out.push_str("\\u0023"),
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            _ if is_printable(c) => out.push(c),
            _ => _ = write!(out, "\\u{:04X}", u32::from(c)),
        }
    }
    out.push('"');
}

/// Whether every reader of YAML takes it for this same text without quotes.
pub fn suits_plain(text: &str) -> bool {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text))
        && text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic())
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !has_inline_command(text);
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
    is_word || unit.len() < text.len() && matches!(unit, "m" | "Ki" | "Mi" | "Gi" | "Ti")
}

/// Leading white space and trailing blank lines need indicators that readers and editors treat unevenly.
fn suits_literal_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.strip_suffix('\n').unwrap_or(text).ends_with(char::is_whitespace)
        && text.chars().all(|c| is_printable(c) || c == '\n' || c == '\t')
        && !has_inline_command(text)
        && !text.lines().any(|line| line.trim_start().starts_with("::"))
}

/// A CI runner obeys `##[`, `##vso[` and the like anywhere in its log, and `::` at the start of a line.
fn starts_inline_command(text: &str) -> bool {
    text.strip_prefix("##").is_some_and(|rest| rest.trim_start_matches(char::is_alphabetic).starts_with('['))
}

fn has_inline_command(text: &str) -> bool {
    text.match_indices('#').any(|(at, _)| starts_inline_command(&text[at..]))
}

fn write_literal_block(out: &mut String, text: &str, indent: usize) {
    out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
    for line in text.split_terminator('\n') {
        pad(out, if line.is_empty() { 0 } else { indent });
        out.extend([line, "\n"]);
    }
}

/// False also for what only YAML 1.1 takes for a line break.
fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
