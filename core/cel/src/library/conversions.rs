//! From one of CEL's basic types to another. Numbers are read and spelt as Go does it.

use super::{Call, Function, function, is_digits, split_sign, time, usable};
use crate::error::{EvalError, Evaluated};
use crate::value::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    function("type", 1..=1, |call| Ok(Value::Type(call.value(0)?.type_name()))),
    function("string", 1..=1, |call| to_text(call.value(0)?).map(Value::from)),
    function("int", 1..=1, int),
    function("uint", 1..=1, uint),
    function("double", 1..=1, |call| match call.value(0)? {
        Value::String(text) => usable(parse_double(text)),
        other => other.as_double().map(Value::from),
    }),
    function("bytes", 1..=1, |call| match call.value(0)? {
        bytes @ Value::Bytes(_) => Ok(bytes.clone()),
        _ => Ok(Value::Bytes(call.text(0)?.as_bytes().into())),
    }),
    function("bool", 1..=1, |call| match call.value(0)? {
        Value::Bool(value) => Ok((*value).into()),
        _ if ["1", "t", "T", "true", "True", "TRUE"].contains(&call.text(0)?) => Ok(true.into()),
        _ if ["0", "f", "F", "false", "False", "FALSE"].contains(&call.text(0)?) => Ok(false.into()),
        _ => Err(EvalError::Unusable),
    }),
];

fn int(call: &Call) -> Evaluated {
    usable(match call.value(0)? {
        Value::Int(number) | Value::Duration(number) => Some(*number),
        Value::Uint(number) => i64::try_from(*number).ok(),
        Value::Double(number) => (number.abs() < i64::MAX as f64).then_some(*number as i64),
        Value::String(text) => text.parse().ok(),
        Value::Timestamp(time) => Some(time.seconds()),
        _ => return Err(EvalError::WrongType),
    })
}

fn uint(call: &Call) -> Evaluated {
    usable(match call.value(0)? {
        Value::Uint(number) => Some(*number),
        Value::Int(number) => u64::try_from(*number).ok(),
        Value::Double(number) => (0.0..u64::MAX as f64).contains(number).then_some(*number as u64),
        Value::String(text) => text.parse().ok().filter(|_| is_digits(text)),
        _ => return Err(EvalError::WrongType),
    })
}

pub(super) fn to_text(value: &Value) -> Evaluated<String> {
    Ok(match value {
        Value::String(text) => (**text).to_owned(),
        Value::Bool(value) => value.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Uint(number) => number.to_string(),
        Value::Double(number) => spell_double(*number),
        Value::Bytes(bytes) => str::from_utf8(bytes).map_err(|_| EvalError::Unusable)?.to_owned(),
        Value::Duration(span) => time::spell_duration(*span),
        Value::Timestamp(time) => time.spell()?,
        _ => return Err(EvalError::WrongType),
    })
}

/// The fewest digits that read back the same, with an exponent from a million up and below 0.0001.
fn spell_double(number: f64) -> String {
    if number.is_infinite() {
        return if number > 0.0 { "+Inf" } else { "-Inf" }.to_owned();
    }
    let scientific = format!("{number:e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse().unwrap_or(0) {
        -4..=5 => number.to_string(),
        exponent => format!("{mantissa}e{exponent:+03}"),
    }
}

fn parse_double(text: &str) -> Option<f64> {
    let text = text.to_ascii_lowercase();
    let (is_negative, unsigned) = split_sign(&text);
    let hex = unsigned.strip_prefix("0x");
    let is_digit = |c: char| c.is_digit(if hex.is_some() { 16 } else { 10 });
    // An underscore may stand between two digits, or after `0x`.
    for (offset, _) in unsigned.match_indices('_') {
        let (before, after) = (&unsigned[..offset], &unsigned[offset + 1..]);
        if !(before.ends_with(is_digit) || before == "0x") || !after.starts_with(is_digit) {
            return None;
        }
    }
    let size = match hex {
        _ if text == "nan" => f64::NAN,
        _ if ["inf", "infinity"].contains(&unsigned) => f64::INFINITY,
        _ if unsigned.starts_with(['+', '-']) => return None,
        Some(hex) => parse_hexadecimal(&hex.replace('_', "")).filter(|size| size.is_finite())?,
        None => unsigned.replace('_', "").parse().ok().filter(|size: &f64| size.is_finite())?,
    };
    Some(if is_negative { -size } else { size })
}

/// Such as `1.8p3`.
fn parse_hexadecimal(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok().filter(|_| !mantissa.contains('+'))?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?).checked_sub(i32::try_from(fraction.len() * 4).ok()?)?;
    // In two halves, since the whole power of two may be out of range where the product is not.
    Some(digits as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}
