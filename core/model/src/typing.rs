//! Gives each scalar the type of the field that it fills.
//!
//! YAML alone would make the env value `1.10` the number 1.1, and leave the port `"8080"` a string. A scalar that
//! fits no reading of its field keeps YAML's type, for the server to refuse.

use serde_json::{Number, Value};

use crate::Object;
use crate::document::{Content, Node, Position};
use crate::schema::{Field, Shape};

/// A number such as `0755`, which is 493 to kubectl and 755 to YAML 1.2.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a number with a leading zero is octal to some YAML readers and decimal to others; write it without")]
pub struct AmbiguousNumber(pub Position);

/// The JSON value of `node` as `field`.
pub fn to_value(node: &Node, field: &Field) -> Result<Value, AmbiguousNumber> {
    Ok(match &node.content {
        // Sized up front, since thousands of resources may be held at once.
        Content::Map(entries) => {
            let mut object = Object::with_capacity(entries.len());
            for entry in entries {
                let child = field.child_by(&entry.key, |sibling| node.get(sibling)?.text());
                object.insert(entry.key.clone(), to_value(&entry.value, child)?);
            }
            Value::Object(object)
        }
        Content::List(items) => {
            let mut list = Vec::with_capacity(items.len());
            for item in items {
                list.push(to_value(item, field.item())?);
            }
            Value::Array(list)
        }
        _ if node.is_null() => Value::Null,
        Content::Plain(text) if matches!(field.shape, Shape::Int | Shape::Number) && is_maybe_octal(text) => {
            return Err(AmbiguousNumber(node.position));
        }
        Content::Plain(text) => as_shape(text, &field.shape).unwrap_or_else(|| untyped(text)),
        Content::Quoted(text) if matches!(field.shape, Shape::Int | Shape::Number | Shape::Bool) => {
            as_shape(text, &field.shape).unwrap_or_else(|| text.as_str().into())
        }
        Content::Quoted(text) => text.as_str().into(),
    })
}

/// The JSON value of an object that we have no schema for, as YAML 1.1 has it: `on` is true, and `0755` is 493.
pub fn as_kubectl_reads(node: &Node) -> Value {
    let is_spelt_as_yaml =
        |word: &str| word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase()) || word == word.to_uppercase();
    match &node.content {
        Content::Map(entries) => {
            entries.iter().map(|entry| (entry.key.as_str(), as_kubectl_reads(&entry.value))).collect()
        }
        Content::List(items) => items.iter().map(as_kubectl_reads).collect(),
        _ if node.is_null() => Value::Null,
        Content::Plain(text) if text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => {
            kubectl_number(&text.replace('_', "")).map_or_else(|| text.as_str().into(), Value::Number)
        }
        Content::Plain(text)
            if let Some(truth) = as_shape(text, &Shape::Bool)
                && is_spelt_as_yaml(text) =>
        {
            truth
        }
        Content::Plain(text) | Content::Quoted(text) => text.as_str().into(),
    }
}

fn kubectl_number(digits: &str) -> Option<Number> {
    if is_maybe_octal(digits) {
        return i64::from_str_radix(digits, 8).or_else(|_| digits.parse()).ok().map(Number::from);
    }
    number(digits)
}

/// Whether YAML 1.1 reads this scalar, without quotes, as a number or a boolean.
pub fn is_not_text_to_kubectl(text: &str) -> bool {
    text.len() <= "false".len() && as_shape(text, &Shape::Bool).is_some()
        || number(text).is_some()
        || is_maybe_octal(text)
}

fn as_shape(text: &str, shape: &Shape) -> Option<Value> {
    match shape {
        Shape::Text(_) => Some(text.into()),
        // Any type will do here, so take one that gives the same spelling back.
        Shape::Scalar => Some(match untyped(text) {
            Value::Number(number) if whole(&number).as_ref().unwrap_or(&number).to_string() != text => text.into(),
            value => value,
        }),
        Shape::Int | Shape::Number => {
            let read = number(text).or_else(|| number(&text.replace('_', "")))?;
            Some(whole(&read).unwrap_or(read).into())
        }
        Shape::Bool => match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "y" => Some(true.into()),
            "false" | "no" | "off" | "n" => Some(false.into()),
            _ => None,
        },
        _ => None,
    }
}

/// YAML 1.2's reading, except that what JSON cannot hold exactly, or YAML 1.1 reads as another number, stays text.
fn untyped(text: &str) -> Value {
    match text {
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => number(text).map_or_else(|| text.into(), Value::Number),
    }
}

fn number(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') || is_maybe_octal(text) {
        return None;
    }
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = unsigned.strip_prefix(prefix) {
            let size = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
            return if text.starts_with('-') {
                0i64.checked_sub_unsigned(size).map(Number::from)
            } else {
                Some(size.into())
            };
        }
    }
    if unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.parse::<i64>().map(Number::from).or_else(|_| text.parse::<u64>().map(Number::from)).ok();
    }
    Number::from_f64(text.parse().ok()?)
}

fn is_maybe_octal(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    digits.starts_with('0')
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && digits.trim_start_matches('0').len() > 1
}

/// `2.0` as the integer 2.
pub fn whole(number: &Number) -> Option<Number> {
    const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
    let float = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < LARGEST_EXACT)?;
    Some((float as i64).into())
}
