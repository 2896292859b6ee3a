//! Scalars as SOPS types them, which is as Go's YAML and JSON readers do.

use aileron_model::document::Content;

use crate::cipher::Type;
use crate::timestamp::Timestamp;

/// A scalar that is not text. The MAC covers its value, and not its spelling.
pub enum Typed {
    Int(i64),
    Float(f64),
    Bool(bool),
    Time(Timestamp),
}

impl Typed {
    /// Reads a decrypted value.
    pub fn parse(plaintext: &str, value_type: Type) -> Option<Typed> {
        match value_type {
            Type::Int => plaintext.parse().ok().map(Typed::Int),
            Type::Float => plaintext.parse().ok().map(Typed::Float),
            Type::Bool => boolean(plaintext).map(Typed::Bool),
            Type::Time => Timestamp::parse(plaintext).map(Typed::Time),
            Type::Text | Type::Comment => None,
        }
    }

    /// Reads a scalar that stands in a file, unless it is text or null.
    pub fn resolve(content: &Content) -> Option<Typed> {
        let Content::Plain(text) = content else { return None };
        match text.as_str() {
            ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Some(Typed::Float(f64::INFINITY)),
            "-.inf" | "-.Inf" | "-.INF" => Some(Typed::Float(f64::NEG_INFINITY)),
            ".nan" | ".NaN" | ".NAN" => Some(Typed::Float(f64::NAN)),
            // SOPS writes this only for the float.
            "-0" => Some(Typed::Float(-0.0)),
            _ if text.starts_with('.') => fraction(text).map(Typed::Float),
            _ if text.starts_with(|c: char| c.is_ascii_digit() || c == '+' || c == '-') => {
                let digits = text.replace('_', "");
                let number = || integer(&digits).map(Typed::Int).or_else(|| float(&digits).map(Typed::Float));
                Timestamp::parse(text).map(Typed::Time).or_else(number)
            }
            _ => boolean(text).map(Typed::Bool),
        }
    }

    /// What the MAC takes in.
    pub fn hashed(&self) -> String {
        match self {
            Typed::Int(int) => int.to_string(),
            Typed::Float(f64::INFINITY) => "+Inf".into(),
            Typed::Float(f64::NEG_INFINITY) => "-Inf".into(),
            Typed::Float(float) => shortest_decimal(*float),
            Typed::Bool(true) => "True".into(),
            Typed::Bool(false) => "False".into(),
            Typed::Time(time) => time.to_string(),
        }
    }

    /// The value, unquoted. A number avoids an exponent where it can, since a field of text takes the spelling.
    pub fn content(&self) -> Content {
        Content::Plain(match self {
            Typed::Float(f64::INFINITY) => ".inf".into(),
            Typed::Float(f64::NEG_INFINITY) => "-.inf".into(),
            Typed::Float(float) if float.is_nan() => ".nan".into(),
            // In full it would be an integer that is too large, which is read as text.
            Typed::Float(float) if float.abs() >= i64::MAX as f64 => format!("{float:e}").replace('e', "e+"),
            Typed::Bool(truth) => truth.to_string(),
            _ => self.hashed(),
        })
    }
}

/// Where two spellings are equally short and equally near, Go takes the even one, and Rust only does at a fixed
/// precision.
fn shortest_decimal(float: f64) -> String {
    let shortest = float.to_string();
    let Some((_, decimals)) = shortest.split_once('.') else { return shortest };
    let rounded = format!("{float:.*}", decimals.len());
    if rounded.parse() == Ok(float) { rounded } else { shortest }
}

fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

fn integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    i64::try_from(if text.starts_with('-') { -magnitude } else { magnitude }).ok()
}

/// After a leading point, Go allows an underscore only between digits.
fn fraction(text: &str) -> Option<f64> {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_between_digits = |(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    float(&text.replace('_', "")).filter(|_| text.match_indices('_').all(is_between_digits))
}

/// `+inf` and `1e999` are text.
fn float(text: &str) -> Option<f64> {
    text.parse().ok().filter(|float: &f64| float.is_finite())
}
