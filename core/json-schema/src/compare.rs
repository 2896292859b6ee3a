//! Comparing values as JSON Schema does, where `1` and `1.0` are the same.

use std::cmp::Ordering;
use std::collections::HashMap;

use bigdecimal::{BigDecimal, Zero};
use serde_json::{Number, Value};

pub fn is_integer(value: &Value) -> bool {
    value.as_f64().is_some_and(|number| number.fract() == 0.0)
}

pub fn compare(a: &Number, b: &Number) -> Option<Ordering> {
    match (a.as_i128(), b.as_i128()) {
        (Some(a), Some(b)) => Some(a.cmp(&b)),
        _ => a.as_f64().partial_cmp(&b.as_f64()),
    }
}

/// In decimal, so that 0.3 is a multiple of 0.1.
pub fn is_multiple(number: &Number, of: &Number) -> bool {
    match [number, of].map(|number| number.to_string().parse::<BigDecimal>()) {
        [Ok(number), Ok(of)] if !of.is_zero() => (number % of).is_zero(),
        _ => false,
    }
}

pub fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => compare(a, b) == Some(Ordering::Equal),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        _ => a == b,
    }
}

/// The indexes of the first two items that are equal.
pub fn first_repeat(items: &[Value]) -> Option<(usize, usize)> {
    let mut seen = HashMap::new();
    items.iter().enumerate().find_map(|(index, item)| Some((seen.insert(canonical(item), index)?, index)))
}

/// The same text for equal values.
fn canonical(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_f64() => (number.as_f64().unwrap_or_default() + 0.0).to_string(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(canonical)).join(",")),
        Value::Object(entries) => {
            let mut entries =
                Vec::from_iter(entries.iter().map(|(key, value)| format!("{key:?}:{}", canonical(value))));
            entries.sort();
            format!("{{{}}}", entries.join(","))
        }
        _ => value.to_string(),
    }
}
