//! YAML 1.1 to JSON's values, as Helm has them: every number is a float, and of two equal keys the last wins.

use std::collections::HashMap;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput, Tag};
use serde_json::{Map, Value};

use crate::error::{Position, SyntaxError};
use crate::strconv::{format_float, parse_integer};

const MAX_DEPTH: usize = 100;
/// The most bytes that anchors and aliases may expand to.
const MAX_ALIAS_BYTES: usize = 32 << 20;

/// Every document. No error quotes a value, which may be a secret.
pub fn read(text: &str) -> Result<Vec<Value>, SyntaxError> {
    let parser = Parser::new_from_str(text.trim_start_matches('\u{feff}'));
    let mut reader = Reader { parser, at: Marker::default(), anchors: HashMap::new(), copied: 0 };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            Event::StreamEnd => return Ok(documents),
            Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
            event => documents.push(reader.value(event, 0)?),
        }
    }
}

/// The first document, or null. The others must be well formed too.
pub fn read_first(text: &str) -> Result<Value, SyntaxError> {
    Ok(read(text)?.into_iter().next().unwrap_or_default())
}

/// What a scalar without quotes means, unless it is text or [`is_not_finite`].
pub fn resolve(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Some(true.into()),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Some(false.into()),
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => None,
        _ => {
            let digits = text.replace('_', "");
            let float = || digits.parse::<f64>().ok().filter(|number| number.is_finite());
            parse_integer(&digits).map(|integer: i128| integer as f64).or_else(float).map(Value::from)
        }
    }
}

/// Infinity or NaN, which JSON cannot hold.
pub fn is_not_finite(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    matches!(text, ".nan" | ".NaN" | ".NAN") || matches!(unsigned, ".inf" | ".Inf" | ".INF")
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    at: Marker,
    anchors: HashMap<usize, (Value, usize)>,
    copied: usize,
}

impl<'a> Reader<'a> {
    fn error(&self, cause: &str) -> SyntaxError {
        (Position { line: self.at.line() as u32, column: self.at.col() as u32 + 1 }, format!("invalid YAML: {cause}"))
    }

    fn next(&mut self) -> Result<Event<'a>, SyntaxError> {
        match self.parser.next_event() {
            None => Ok(Event::StreamEnd),
            Some(Ok((event, span))) => {
                self.at = span.start;
                Ok(event)
            }
            Some(Err(error)) => {
                self.at = *error.marker();
                Err(self.error(error.info()))
            }
        }
    }

    fn count_copy(&mut self, size: usize) -> Result<(), SyntaxError> {
        self.copied += size;
        if self.copied > MAX_ALIAS_BYTES { Err(self.error("aliases expand to more than 32 MiB")) } else { Ok(()) }
    }

    fn value(&mut self, event: Event<'a>, depth: usize) -> Result<Value, SyntaxError> {
        let (value, anchor) = match event {
            _ if depth > MAX_DEPTH => return Err(self.error("values are nested too deep")),
            Event::Alias(anchor) => {
                let anchored = self.anchors.get(&anchor).cloned();
                let (value, size) = anchored.ok_or_else(|| self.error("an alias is inside its own value"))?;
                self.count_copy(size)?;
                return Ok(value);
            }
            Event::Scalar(text, style, anchor, tag) => {
                let is_typed = |tag: &Tag| ["int", "float", "bool", "null"].contains(&tag.suffix.as_str());
                let may_be_typed = tag.as_deref().map_or(style == ScalarStyle::Plain, is_typed);
                if may_be_typed && is_not_finite(&text) {
                    return Err(self.error("a number is not finite"));
                }
                let typed = if may_be_typed { resolve(&text) } else { None };
                (typed.unwrap_or_else(|| text.into_owned().into()), anchor)
            }
            Event::SequenceStart(anchor, _) => {
                let mut items = Vec::new();
                loop {
                    match self.next()? {
                        Event::SequenceEnd => break (items.into(), anchor),
                        event => items.push(self.value(event, depth + 1)?),
                    }
                }
            }
            Event::MappingStart(anchor, _) => (self.map(depth)?.into(), anchor),
            _ => return Err(self.error("a value is missing")),
        };
        if anchor > 0 {
            let size = size_of_value(&value);
            self.count_copy(size)?;
            self.anchors.insert(anchor, (value.clone(), size));
        }
        Ok(value)
    }

    fn map(&mut self, depth: usize) -> Result<Map<String, Value>, SyntaxError> {
        let mut entries = Map::new();
        loop {
            let key = match self.next()? {
                Event::MappingEnd => return Ok(entries),
                Event::Scalar(text, ScalarStyle::Plain, ..) if text == "<<" => None,
                event => Some(match self.value(event, depth + 1)? {
                    Value::String(text) => text,
                    Value::Bool(value) => value.to_string(),
                    Value::Number(number) => format_key(number.as_f64().unwrap_or_default()),
                    _ => return Err(self.error("a key must be text")),
                }),
            };
            let event = self.next()?;
            let merged = match (key, self.value(event, depth + 1)?) {
                (Some(key), value) => {
                    entries.insert(key, value);
                    continue;
                }
                (None, Value::Array(maps)) => maps,
                (None, map) => vec![map],
            };
            for map in merged.into_iter().rev() {
                let Value::Object(map) = map else { return Err(self.error("`<<` merges a map or a list of maps")) };
                entries.extend(map);
            }
        }
    }
}

fn format_key(number: f64) -> String {
    if number.fract() == 0.0 { number.to_string() } else { format_float(number, None) }
}

fn size_of_value(value: &Value) -> usize {
    let contents = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(size_of_value).sum(),
        Value::Object(entries) => entries.iter().map(|(key, value)| key.len() + size_of_value(value)).sum(),
        _ => 0,
    };
    size_of::<Value>() + contents
}
