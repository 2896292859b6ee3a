//! What a scalar means to Helm, by its spelling and its tag.

use std::borrow::Cow;

use aileron_yaml::Tag;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::Value;

use crate::strconv::{format_float, parse_integer};

pub enum Scalar<'a> {
    Null,
    Bool(bool),
    /// One that fits 64 bits, with or without a sign.
    Int(i128),
    Float(f64),
    Text(Cow<'a, str>),
}

impl<'a> Scalar<'a> {
    pub fn new(text: &'a str, is_plain: bool, tag: Option<Tag>) -> Result<Scalar<'a>, &'static str> {
        match tag {
            None if is_plain => Ok(Scalar::plain(text)),
            Some(tag @ (Tag::Null | Tag::Bool | Tag::Int | Tag::Float)) => match (tag, Scalar::plain(text)) {
                (Tag::Float, Scalar::Int(integer)) => Ok(Scalar::Float(integer as f64)),
                (Tag::Null, scalar @ Scalar::Null)
                | (Tag::Bool, scalar @ Scalar::Bool(_))
                | (Tag::Int, scalar @ Scalar::Int(_))
                | (Tag::Float, scalar @ Scalar::Float(_)) => Ok(scalar),
                _ => Err("a value is not of the type that its tag names"),
            },
            Some(Tag::Binary) => {
                let bytes = BASE64.decode(text.replace(['\n', '\r'], "")).map_err(|_| "`!!binary` needs base64")?;
                Ok(Scalar::Text(through_json(&bytes).into()))
            }
            _ => Ok(Scalar::Text(text.into())),
        }
    }

    /// A scalar with neither quotes nor a tag.
    pub fn plain(text: &'a str) -> Scalar<'a> {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Scalar::Null,
            "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Scalar::Bool(true),
            "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Scalar::Bool(false),
            _ if matches!(text.as_bytes(), [b'0'..=b'9' | b'+' | b'-' | b'.', ..]) => {
                number(text).unwrap_or(Scalar::Text(text.into()))
            }
            _ => Scalar::Text(text.into()),
        }
    }

    pub fn into_value(self) -> Result<Value, &'static str> {
        Ok(match self {
            Scalar::Null => Value::Null,
            Scalar::Bool(truth) => truth.into(),
            Scalar::Int(integer) => (integer as f64).into(),
            Scalar::Float(float) if float.is_finite() => float.into(),
            Scalar::Float(_) => return Err("a number is not finite"),
            Scalar::Text(text) => text.into(),
        })
    }

    pub fn into_key(self) -> Result<String, &'static str> {
        Ok(match self {
            Scalar::Null => return Err("a key must be text"),
            Scalar::Bool(truth) => truth.to_string(),
            Scalar::Int(integer) => integer.to_string(),
            // It keeps only the digits of a 32-bit float.
            Scalar::Float(float) => match float as f32 {
                f32::INFINITY => ".inf".into(),
                f32::NEG_INFINITY => "-.inf".into(),
                short if short.is_nan() => ".nan".into(),
                short => format_float(short.to_string().parse().unwrap_or(float), None),
            },
            Scalar::Text(text) => text.into(),
        })
    }
}

fn number(text: &str) -> Option<Scalar<'static>> {
    match text {
        ".nan" | ".NaN" | ".NAN" => return Some(Scalar::Float(f64::NAN)),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => return Some(Scalar::Float(f64::INFINITY)),
        "-.inf" | "-.Inf" | "-.INF" => return Some(Scalar::Float(f64::NEG_INFINITY)),
        _ => {}
    }
    let digits = text.replace('_', "");
    // After a leading point, a `_` may only stand between two digits.
    let is_separator = |(at, _)| text[..at].ends_with(char::is_numeric) && text[at + 1..].starts_with(char::is_numeric);
    if text.starts_with('.') && !text.match_indices('_').all(is_separator) {
        return None;
    }
    let largest = if digits.starts_with('+') { i64::MAX.into() } else { u64::MAX.into() };
    if let Some(integer) = parse_integer(&digits).filter(|integer| (i64::MIN.into()..=largest).contains(integer)) {
        return Some(Scalar::Int(integer));
    }
    digits.parse().ok().filter(|float: &f64| float.is_finite()).map(Scalar::Float)
}

/// Helm passes values through JSON, which has a U+FFFD for each byte that is not UTF-8.
fn through_json(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    text
}
