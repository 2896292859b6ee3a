//! A string's `format`, in the dialect that Kubernetes has kept: numbers are spelt for American English, and what is
//! inside a list or a map is quoted.

use super::conversions::to_text;
use super::split_digits;
use crate::budget::Budget;
use crate::error::{EvalError, Evaluated};
use crate::value::Value;

const DEFAULT_PRECISION: u8 = 6;
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

pub(super) fn format(mut template: &str, arguments: &[Value], budget: &Budget) -> Evaluated<String> {
    let (mut text, mut arguments) = (String::new(), arguments.iter());
    while let Some((before, clause)) = template.split_once('%') {
        text += before;
        if let Some(rest) = clause.strip_prefix('%') {
            text.push('%');
            template = rest;
            continue;
        }
        let (precision, clause) = match clause.strip_prefix('.').map(split_digits) {
            Some((digits, rest)) => (digits.parse().map_err(|_| EvalError::Unusable)?, rest),
            None => (DEFAULT_PRECISION, clause),
        };
        let ((verb, rest), argument) = clause.split_at_checked(1).zip(arguments.next()).ok_or(EvalError::Unusable)?;
        let piece = spell(verb, precision.into(), argument, budget)?;
        budget.spend_on_bytes(piece.len())?;
        text += &piece;
        template = rest;
    }
    Ok(text + template)
}

fn spell(verb: &str, precision: usize, value: &Value, budget: &Budget) -> Evaluated<String> {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    match (verb, value) {
        ("s", Value::List(_) | Value::Map(_)) => quoted(value, budget),
        ("s", _) => plain(value),
        ("X", _) => Ok(spell("x", precision, value, budget)?.to_ascii_uppercase()),
        ("x", Value::String(text)) => Ok(hex(text.as_bytes())),
        ("x", Value::Bytes(bytes)) => Ok(hex(bytes)),
        ("b", Value::Bool(value)) => Ok(u8::from(*value).to_string()),
        (_, Value::Int(number)) => Ok(format!("{}{}", minus(*number < 0), whole(verb, number.unsigned_abs())?)),
        (_, Value::Uint(number)) => whole(verb, *number),
        (_, Value::Double(number)) => real(verb, precision, *number),
        (_, Value::String(text)) if ["NaN", "Infinity", "-Infinity"].contains(&&**text) => {
            real(verb, precision, text.parse().unwrap_or(f64::NAN))
        }
        _ => Err(EvalError::Unusable),
    }
}

fn minus(is_negative: bool) -> &'static str {
    if is_negative { "-" } else { "" }
}

fn whole(verb: &str, number: u64) -> Evaluated<String> {
    match verb {
        "d" => Ok(number.to_string()),
        "b" => Ok(format!("{number:b}")),
        "o" => Ok(format!("{number:o}")),
        "x" => Ok(format!("{number:x}")),
        _ => Err(EvalError::Unusable),
    }
}

/// For `%e` the precision is a width.
fn real(verb: &str, precision: usize, number: f64) -> Evaluated<String> {
    let digits = match verb {
        "f" | "e" if number.is_nan() => "NaN".to_owned(),
        "f" | "e" if number.is_infinite() => "∞".to_owned(),
        "f" => with_commas(&format!("{:.precision$}", number.abs())),
        "e" => with_superscript(&format!("{:.6e}", number.abs())),
        _ => return Err(EvalError::Unusable),
    };
    let width = if verb == "e" { precision } else { 0 };
    Ok(format!("{:>width$}", format!("{}{digits}", minus(number < 0.0))))
}

fn with_commas(number: &str) -> String {
    let ((whole, fraction), mut text) = (split_digits(number), String::new());
    for (index, digit) in whole.char_indices() {
        if index > 0 && (whole.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text + fraction
}

fn with_superscript(number: &str) -> String {
    let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let sign = if exponent.starts_with('-') { "⁻" } else { "" };
    let digits = format!("{:0>2}", exponent.trim_start_matches('-'));
    let raised: String = digits.bytes().map(|digit| SUPERSCRIPTS[usize::from(digit - b'0')]).collect();
    format!("{mantissa}×10{sign}{raised}")
}

fn plain(value: &Value) -> Evaluated<String> {
    match value {
        Value::Null => Ok("null".to_owned()),
        Value::Type(name) => Ok((*name).to_owned()),
        _ => to_text(value).map_err(|_| EvalError::Unusable),
    }
}

/// As it is shown inside a list or a map.
fn quoted(value: &Value, budget: &Budget) -> Evaluated<String> {
    let text = match value {
        Value::String(text) => quote(text, is_printable),
        Value::Bytes(_) => format!("b{}", quote(&plain(value)?, is_printable)),
        Value::Double(number) if number.is_finite() => format!("{number:.6}"),
        Value::Double(_) => format!("\"{}\"", plain(value)?),
        Value::Duration(_) => format!("duration(\"{}\")", plain(value)?),
        Value::Timestamp(_) => format!("timestamp(\"{}\")", plain(value)?),
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(|item| quoted(item, budget)).collect::<Evaluated<_>>()?;
            format!("[{}]", items.join(", "))
        }
        Value::Map(map) => {
            let mut entries = Vec::new();
            for (key, value) in map.entries()? {
                entries.push([quoted(key, budget)?, quoted(value, budget)?]);
            }
            entries.sort();
            format!("{{{}}}", Vec::from_iter(entries.iter().map(|entry| entry.join(":"))).join(", "))
        }
        _ => plain(value)?,
    };
    budget.spend(text.len())?;
    Ok(text)
}

/// Rust escapes the same characters as Go, and also a combining mark that comes first.
fn is_printable(character: char) -> bool {
    character == '\'' || format!(" {character}").escape_debug().count() == 2
}

pub(super) fn quote(text: &str, is_printable: fn(char) -> bool) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        let code = u32::from(character);
        match "\x07\x08\x0c\n\r\t\x0b\\\"".chars().zip("abfnrtv\\\"".chars()).find(|(raw, _)| *raw == character) {
            Some((_, letter)) => quoted.extend(['\\', letter]),
            None if is_printable(character) => quoted.push(character),
            None if code < 0x80 => quoted += &format!("\\x{code:02x}"),
            None if code < 0x10000 => quoted += &format!("\\u{code:04x}"),
            None => quoted += &format!("\\U{code:08x}"),
        }
    }
    quoted + "\""
}
