//! Go's spellings of numbers and strings.

use super::string::runes;
use super::value::{IntegerType, Value};
use crate::strconv::{parse_float, parse_integer};

/// A constant, which takes the type of the parameter that it is given for.
pub struct Number {
    /// What it is where any type will do. An integer may be too large for that.
    own: Option<Value>,
    integer: Option<i128>,
    float: Option<f64>,
}

impl Number {
    pub fn parse(text: &str) -> Option<Number> {
        if let Some(parts) = text.strip_suffix('i') {
            return Number::complex(parts);
        }
        let has_float_mark = text.contains(['.', 'e', 'E', 'p', 'P']);
        let fits = |integer: &i128| i64::try_from(*integer).is_ok() || !text.starts_with(['+', '-']);
        if let Some(integer) = parse_integer(text).filter(fits) {
            // Go takes the `e` of a hexadecimal number for an exponent, if the number has a sign.
            let is_float = has_float_mark && !text.starts_with('0');
            let own =
                if is_float { Some(Value::Float(integer as f64)) } else { integer.try_into().ok().map(Value::Int) };
            return Some(Number { own, integer: Some(integer), float: Some(integer as f64) });
        }
        let float = parse_float(text).filter(|float| has_float_mark && float.is_finite())?;
        Some(Number::real(Value::Float(float), float))
    }

    fn complex(text: &str) -> Option<Number> {
        let at_sign = |(at, _)| Some((parse_float(&text[..at])?, parse_float(&text[at..])?));
        let (real, imaginary) =
            parse_float(text).map(|alone| (0.0, alone)).or_else(|| text.match_indices(['+', '-']).find_map(at_sign))?;
        let own = Value::Complex(real, imaginary);
        Some(if imaginary == 0.0 {
            Number::real(own, real)
        } else {
            Number { own: Some(own), integer: None, float: None }
        })
    }

    fn real(own: Value, float: f64) -> Number {
        Number { own: Some(own), integer: (float.fract() == 0.0).then_some(float as i128), float: Some(float) }
    }

    /// With its quotes.
    pub fn character(text: &[u8]) -> Option<Number> {
        let (inner, bytes) = (text.get(1..text.len() - 1)?, unquote(text)?);
        let code = match (&bytes[..], runes(&bytes).next()?) {
            ([byte], _) if inner.starts_with(b"\\") => u32::from(*byte),
            (_, (c, own)) if own.len() == bytes.len() => c.into(),
            _ => return None,
        };
        Some(Number::real(Value::Int(code.into()), code.into()))
    }

    /// For a parameter with this letter of a signature.
    pub fn value(&self, letter: u8) -> Option<Value> {
        let signed = self.integer.and_then(|integer| i64::try_from(integer).ok());
        let converted = match letter {
            b'i' => signed.map(Value::Int),
            b'd' => signed.map(|number| Value::Integer(number, IntegerType::Duration)),
            b'u' => signed.filter(|number| *number >= 0).map(|number| Value::Integer(number, IntegerType::Unsigned)),
            b'f' => self.float.map(Value::Float),
            _ => None,
        };
        converted.or_else(|| self.own.clone())
    }
}

/// The bytes of a string, a raw string or a character, which has its quotes.
pub fn unquote(text: &[u8]) -> Option<Vec<u8>> {
    let (quote, inner) = (char::from(*text.first()?), text.get(1..text.len() - 1)?);
    if quote == '`' {
        return Some(inner.iter().copied().filter(|byte| *byte != b'\r').collect());
    }
    let (mut bytes, mut chars) = (Vec::new(), runes(inner).map(|(c, _)| c));
    while let Some(c) = chars.next() {
        let escape = if c == '\\' { chars.next() } else { None };
        let mut digits =
            |count, radix| (0..count).try_fold(0, |number, _| Some(number * radix + chars.next()?.to_digit(radix)?));
        let c = match escape {
            None => c,
            Some('u') => char::from_u32(digits(4, 16)?)?,
            Some('U') => char::from_u32(digits(8, 16)?)?,
            Some(first @ ('x' | '0'..='3')) => {
                let byte = if first == 'x' { digits(2, 16)? } else { first.to_digit(8)? * 64 + digits(2, 8)? };
                bytes.push(byte as u8);
                continue;
            }
            Some(other) if other == quote || other == '\\' => other,
            Some(other) => char::from(7 + "abtnvfr".find(other)? as u8),
        };
        bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
    }
    Some(bytes)
}
