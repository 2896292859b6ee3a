//! JSON as Go reads and writes it.

use serde_json::{Number, Value};

use crate::strconv::{plain, scientific};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// With `<`, `>` and `&` escaped.
    Safe,
    Raw,
    /// Safe, and indented.
    Pretty,
}

/// Every number becomes a float.
pub fn read(text: &str) -> Result<Value, String> {
    let value = serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_lone_surrogates(text)));
    value.map(with_floats).map_err(|error| error.to_string())
}

/// Go reads half a surrogate pair as U+FFFD.
fn without_lone_surrogates(mut rest: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut out = String::new();
    while let Some(at) = rest.find('\\') {
        out += &rest[..at];
        rest = &rest[at..];
        let (length, is_lone) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
            (Some(0xd800..0xe000), _) => (6, true),
            _ => (1 + usize::from(rest[1..].starts_with('\\')), false),
        };
        out += if is_lone { "\\ufffd" } else { &rest[..length] };
        rest = &rest[length..];
    }
    out + rest
}

pub fn with_floats(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(with_floats).collect(),
        Value::Object(entries) => entries.into_iter().map(|(key, value)| (key, with_floats(value))).collect(),
        other => other,
    }
}

pub fn write(value: &Value, style: Style) -> String {
    let mut text = String::new();
    append(&mut text, value, (style == Style::Pretty).then_some(0));
    let specials = if style == Style::Raw { "\u{2028}\u{2029}" } else { "<>&\u{2028}\u{2029}" };
    for special in specials.chars() {
        if text.contains(special) {
            text = text.replace(special, &format!("\\u{:04x}", special as u32));
        }
    }
    text
}

/// Without a `depth`, it all goes on one line.
fn append(out: &mut String, value: &Value, depth: Option<usize>) {
    let new_line = |depth: Option<usize>| depth.map_or(String::new(), |depth| format!("\n{}", "  ".repeat(depth)));
    let (inner, colon) = (depth.map(|depth| depth + 1), if depth.is_some() { ": " } else { ":" });
    match value {
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                out.extend([if index == 0 { "[" } else { "," }, &new_line(inner)]);
                append(out, item, inner);
            }
            out.extend([&new_line(depth), "]"]);
        }
        Value::Object(entries) if !entries.is_empty() => {
            for (index, (key, value)) in entries.iter().enumerate() {
                let key = serde_json::to_string(key).unwrap_or_default();
                out.extend([if index == 0 { "{" } else { "," }, &new_line(inner), &key, colon]);
                append(out, value, inner);
            }
            out.extend([&new_line(depth), "}"]);
        }
        Value::Number(value) => *out += &number(value),
        other => *out += &other.to_string(),
    }
}

pub fn number(number: &Number) -> String {
    number.as_f64().filter(|_| number.is_f64()).map_or_else(|| number.to_string(), float)
}

/// A whole one has no `.0`.
pub fn float(number: f64) -> String {
    match number.abs() {
        1e21.. => scientific(number).replace('e', "e+"),
        ..1e-6 if number != 0.0 => scientific(number),
        _ => plain(number),
    }
}
