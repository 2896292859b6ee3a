//! YAML 1.1 to JSON's values, as Helm has them: every number is a float, and of two equal keys the last wins.

use std::collections::HashMap;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput};
use serde_json::{Map, Value};

use crate::go::format::general;
use crate::go::literal::wide_integer;
use crate::{ChartError, Frame};

const DEEPEST: usize = 100;
/// The most bytes that anchors and aliases may expand to.
const MOST_COPIED: usize = 32 << 20;
const TRUE: [&str; 11] = ["y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE"];
const FALSE: [&str; 11] = ["n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE"];

/// No cause quotes a value, which may be a secret.
#[derive(Debug)]
pub struct YamlError {
    pub line: u32,
    pub column: u32,
    pub cause: String,
}

/// Every document.
pub fn read(text: &str) -> Result<Vec<Value>, YamlError> {
    let parser = Parser::new_from_str(text.trim_start_matches('\u{feff}'));
    let (mut reader, mut documents) =
        (Reader { parser, at: Marker::default(), anchors: HashMap::new(), copied: 0 }, Vec::new());
    loop {
        match reader.next()? {
            Event::StreamEnd => return Ok(documents),
            Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
            event => documents.push(reader.value(event, 0)?),
        }
    }
}

/// The documents of a file, each a map.
pub fn read_file(file: &str, bytes: &[u8]) -> Result<Vec<Map<String, Value>>, ChartError> {
    let text = str::from_utf8(bytes).map_err(|_| ChartError::in_file(file, "the file is not UTF-8"))?;
    let located =
        |YamlError { line, column, cause }| ChartError::new(cause).through(Frame { file: file.into(), line, column });
    let as_map = |document| match document {
        Value::Object(entries) => Ok(entries),
        _ => Err(ChartError::in_file(file, "expected a map")),
    };
    read(text).map_err(located)?.into_iter().filter(|document| !document.is_null()).map(as_map).collect()
}

/// What a scalar without quotes means, unless it is text. The number may be infinite.
pub fn resolve(text: &str) -> Option<Result<Value, f64>> {
    Some(Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        _ if TRUE.contains(&text) || FALSE.contains(&text) => TRUE.contains(&text).into(),
        ".nan" | ".NaN" | ".NAN" => return Some(Err(f64::NAN)),
        _ if [".inf", ".Inf", ".INF"].contains(&text.strip_prefix(['-', '+']).unwrap_or(text)) => {
            return Some(Err(f64::INFINITY));
        }
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => return None,
        _ => {
            let digits = text.replace('_', "");
            let is_float = digits.chars().all(|c| c.is_ascii_digit() || "+-.eE".contains(c));
            let float = || digits.parse::<f64>().ok().filter(|number| is_float && number.is_finite());
            wide_integer(&digits).map(|integer| integer as f64).or_else(float)?.into()
        }
    }))
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    at: Marker,
    anchors: HashMap<usize, (Value, usize)>,
    copied: usize,
}

impl<'a> Reader<'a> {
    fn fail(&self, cause: &str) -> YamlError {
        YamlError {
            line: self.at.line() as u32,
            column: self.at.col() as u32 + 1,
            cause: format!("invalid YAML: {cause}"),
        }
    }

    fn next(&mut self) -> Result<Event<'a>, YamlError> {
        match self.parser.next_event() {
            None => Ok(Event::StreamEnd),
            Some(Ok((event, span))) => {
                self.at = span.start;
                Ok(event)
            }
            Some(Err(error)) => {
                self.at = *error.marker();
                Err(self.fail(error.info()))
            }
        }
    }

    fn copy(&mut self, size: usize) -> Result<(), YamlError> {
        self.copied += size;
        if self.copied > MOST_COPIED { Err(self.fail("aliases expand to more than 32 MiB")) } else { Ok(()) }
    }

    fn value(&mut self, event: Event<'a>, depth: usize) -> Result<Value, YamlError> {
        let (value, anchor) = match event {
            _ if depth > DEEPEST => return Err(self.fail("values are nested too deep")),
            Event::Alias(anchor) => {
                let (value, size) =
                    self.anchors.get(&anchor).cloned().ok_or_else(|| self.fail("an alias is inside its own value"))?;
                return self.copy(size).map(|()| value);
            }
            Event::Scalar(text, style, anchor, tag) => {
                let is_typed =
                    |tag: &saphyr_parser::Tag| ["int", "float", "bool", "null"].contains(&tag.suffix.as_str());
                let resolved =
                    tag.as_deref().map_or(style == ScalarStyle::Plain, is_typed).then(|| resolve(&text)).flatten();
                (
                    resolved.unwrap_or_else(|| Ok((*text).into())).map_err(|_| self.fail("a number is not finite"))?,
                    anchor,
                )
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
            _ => return Err(self.fail("a value is missing")),
        };
        if anchor > 0 {
            let size = size_of_value(&value);
            self.copy(size)?;
            self.anchors.insert(anchor, (value.clone(), size));
        }
        Ok(value)
    }

    fn map(&mut self, depth: usize) -> Result<Map<String, Value>, YamlError> {
        let mut entries = Map::new();
        loop {
            let key = match self.next()? {
                Event::MappingEnd => return Ok(entries),
                Event::Scalar(text, ScalarStyle::Plain, ..) if text == "<<" => None,
                event => Some(match self.value(event, depth + 1)? {
                    Value::String(text) => text,
                    Value::Bool(value) => value.to_string(),
                    Value::Number(number) => number.as_f64().map(spell_key).unwrap_or_default(),
                    _ => return Err(self.fail("a key must be text")),
                }),
            };
            let event = self.next()?;
            let merged = match (key, self.value(event, depth + 1)?) {
                (Some(key), value) => vec![Value::from_iter([(key, value)])],
                (None, Value::Array(maps)) => maps,
                (None, map) => vec![map],
            };
            for map in merged.into_iter().rev() {
                let Value::Object(map) = map else { return Err(self.fail("`<<` merges a map or a list of maps")) };
                entries.extend(map);
            }
        }
    }
}

fn spell_key(number: f64) -> String {
    if number.fract() == 0.0 { number.to_string() } else { general(number, None) }
}

fn size_of_value(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(size_of_value).sum(),
            Value::Object(entries) => entries.iter().map(|(key, value)| key.len() + size_of_value(value)).sum(),
            _ => 0,
        }
}
