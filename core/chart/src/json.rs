//! JSON as Go reads and writes it.

use serde_json::{Number, Value};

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
    serde_json::from_str(text).map(with_floats).map_err(|error| error.to_string())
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
    let text = nested(value, (style == Style::Pretty).then_some(0));
    let specials = if style == Style::Raw { "\u{2028}\u{2029}" } else { "<>&\u{2028}\u{2029}" };
    specials.chars().fold(text, |text, c| text.replace(c, &format!("\\u{:04x}", c as u32)))
}

fn nested(value: &Value, depth: Option<usize>) -> String {
    let below = |value| nested(value, depth.map(|depth| depth + 1));
    let (open, parts, close): (_, Vec<String>, _) = match value {
        Value::Array(items) => ('[', items.iter().map(below).collect(), ']'),
        Value::Object(entries) => {
            let colon = if depth.is_some() { ": " } else { ":" };
            ('{', entries.iter().map(|(key, it)| format!("{}{colon}{}", Value::from(&**key), below(it))).collect(), '}')
        }
        Value::Number(it) => return number(it),
        scalar => return scalar.to_string(),
    };
    let line =
        |more| depth.filter(|_| !parts.is_empty()).map_or(String::new(), |it| format!("\n{}", "  ".repeat(it + more)));
    format!("{open}{}{}{}{close}", line(1), parts.join(&format!(",{}", line(1))), line(0))
}

/// A whole float has no `.0`.
pub fn number(number: &Number) -> String {
    match number.as_f64().filter(|_| number.is_f64()) {
        Some(float) if float.abs() >= 1e21 => format!("{float:e}").replace('e', "e+"),
        Some(float) if float != 0.0 && float.abs() < 1e-6 => format!("{float:e}"),
        Some(float) => float.to_string(),
        None => number.to_string(),
    }
}
