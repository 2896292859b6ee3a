//! Values as Go's JSON encoder sees and writes them. Helm's `toYaml` goes by way of that too.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value as Json;

use super::string::{Text, is_stray, lossy, runes};
use super::value::{MAX_DEPTH, Value, descend};
use crate::json::{self, Style};

/// Why a value cannot be written.
pub enum EncodeError {
    /// The format has nothing for it. Some functions pass over that, as Helm's do.
    Unsupported(&'static str),
    /// It is beyond one of our limits.
    Limit(String),
}

impl From<String> for EncodeError {
    fn from(cause: String) -> EncodeError {
        EncodeError::Limit(cause)
    }
}

impl From<EncodeError> for String {
    fn from(error: EncodeError) -> String {
        match error {
            EncodeError::Unsupported(cause) => cause.to_owned(),
            EncodeError::Limit(cause) => cause,
        }
    }
}

/// For a writer that has this many bytes so far, and is this many levels into a value.
pub fn check_limits(written: usize, depth: usize) -> Result<(), EncodeError> {
    descend(MAX_DEPTH.saturating_sub(depth))?;
    if written > crate::MAX_OUTPUT_BYTES { Err(crate::output_too_large().into()) } else { Ok(()) }
}

/// One level of a value.
pub enum Data<'a> {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(Text),
    List(&'a [Value]),
    Map(Vec<(Text, Value)>),
}

impl Value {
    pub fn as_data(&self) -> Result<Data<'_>, EncodeError> {
        Ok(match self {
            Value::Absent | Value::Nil => Data::Null,
            Value::Bool(value) => Data::Bool(*value),
            Value::Int(_) | Value::Int64(_) | Value::Integer(..) => {
                Data::Integer(self.as_integer().unwrap_or_default())
            }
            Value::Float(number) if number.is_finite() => Data::Float(*number),
            Value::Float(_) => return Err(EncodeError::Unsupported("a number is not finite")),
            Value::Complex(..) => return Err(EncodeError::Unsupported("a number is complex")),
            Value::Text(text) => Data::Text(text.clone()),
            Value::Bytes(bytes) => Data::Text(BASE64_STANDARD.encode(bytes).into()),
            Value::List(_, list_type) if list_type.is_nil() => Data::Null,
            Value::List(items, _) => Data::List(items),
            Value::Map(map) if map.is_nil => Data::Null,
            Value::Map(map) => Data::Map(map.entries()),
            Value::Struct(value) => Data::Map(
                value.fields.iter().filter_map(|field| Some((field.key?.into(), field.value.clone()))).collect(),
            ),
            Value::Time(time) => Data::Text(time.to_rfc_3339().map_err(EncodeError::Unsupported)?.into()),
            Value::Zone(_) => Data::Map(Vec::new()),
            Value::Version(version, _) => Data::Text(version.to_string().into()),
        })
    }

    pub fn to_json(&self) -> Result<Json, String> {
        self.to_json_within(MAX_DEPTH)
    }

    fn to_json_within(&self, depth: usize) -> Result<Json, String> {
        let below = |value: &Value| value.to_json_within(descend(depth)?);
        Ok(match self.as_data()? {
            Data::Null => Json::Null,
            Data::Bool(value) => value.into(),
            Data::Integer(number) => serde_json::Number::from_i128(number).into(),
            Data::Float(number) => number.into(),
            Data::Text(text) => lossy(&text).into(),
            Data::List(items) => items.iter().map(below).collect::<Result<_, _>>()?,
            Data::Map(entries) => {
                entries.iter().map(|(key, value)| Ok((lossy(key), below(value)?))).collect::<Result<_, String>>()?
            }
        })
    }

    pub fn marshal(&self, style: Style) -> Result<String, EncodeError> {
        let mut encoder = Encoder { out: String::new(), style };
        encoder.value(self, 0)?;
        Ok(encoder.out)
    }
}

struct Encoder {
    out: String,
    style: Style,
}

impl Encoder {
    fn value(&mut self, value: &Value, depth: usize) -> Result<(), EncodeError> {
        check_limits(self.out.len(), depth)?;
        match value.as_data()? {
            Data::Null => self.out += "null",
            Data::Bool(value) => self.out += &value.to_string(),
            Data::Integer(number) => self.out += &number.to_string(),
            Data::Float(number) => self.out += &json::float(number),
            Data::Text(text) => self.text(&text),
            Data::List([]) => self.out += "[]",
            Data::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.out.push(if index == 0 { '[' } else { ',' });
                    self.new_line(depth + 1);
                    self.value(item, depth + 1)?;
                }
                self.new_line(depth);
                self.out.push(']');
            }
            Data::Map(entries) if entries.is_empty() => self.out += "{}",
            Data::Map(entries) => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    self.out.push(if index == 0 { '{' } else { ',' });
                    self.new_line(depth + 1);
                    self.text(key);
                    self.out += if self.style == Style::Pretty { ": " } else { ":" };
                    self.value(value, depth + 1)?;
                }
                self.new_line(depth);
                self.out.push('}');
            }
        }
        Ok(())
    }

    fn new_line(&mut self, depth: usize) {
        if self.style == Style::Pretty {
            self.out.push('\n');
            self.out.extend(std::iter::repeat_n("  ", depth));
        }
    }

    fn text(&mut self, text: &[u8]) {
        self.out.push('"');
        for rune @ (c, _) in runes(text) {
            let is_markup = matches!(c, '<' | '>' | '&') && self.style != Style::Raw;
            match c {
                '"' | '\\' => self.out.extend(['\\', c]),
                '\x08'..='\n' | '\x0c' | '\r' => self.out.extend(['\\', char::from(b"btn fr"[c as usize - 8])]),
                _ if c < ' ' || is_markup || matches!(c, '\u{2028}' | '\u{2029}') || is_stray(rune) => {
                    self.out += &format!("\\u{:04x}", c as u32);
                }
                _ => self.out.push(c),
            }
        }
        self.out.push('"');
    }
}
