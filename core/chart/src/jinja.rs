//! `*.j2` templates: minijinja with Helm's objects, and an error on an undefined name.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::error::Error as _;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Enumerator, Object, ValueKind, from_args};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, OutputSpanKind, State, UndefinedBehavior, Value};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use crate::error::{ChartError, Position};
use crate::go::string::{Text, lossy};
use crate::go::value::{MAX_DEPTH, Map, Value as GoValue, descend};
use crate::source_map::{Span, source_lines};
use crate::{glob, json, yaml};

pub fn is_jinja(name: &str) -> bool {
    name.ends_with(".j2")
}

pub struct Jinja(Environment<'static>);

impl Jinja {
    /// From each template's name and source.
    pub fn new<'a>(templates: impl Iterator<Item = (&'a str, Cow<'a, str>)>) -> Jinja {
        let mut env = Environment::new();
        let sources: BTreeMap<_, _> = templates.map(|(name, source)| (name.to_owned(), source.into_owned())).collect();
        env.set_loader(move |name| Ok(sources.get(name).cloned()));
        env.set_path_join_callback(resolve_name);
        env.set_undefined_behavior(UndefinedBehavior::Strict);
        env.set_auto_escape_callback(|_| AutoEscape::None);
        env.set_debug(true);
        // So that a line with only a tag leaves nothing, which YAML's indents need.
        let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
        env.set_syntax(syntax.unwrap_or_default());
        env.set_formatter(|out, _, value| match value.kind() {
            ValueKind::Undefined => Err(ErrorKind::UndefinedError.into()),
            ValueKind::String => Ok(write!(out, "{value}")?),
            _ => Ok(out.write_str(&on_one_line(value)?)?),
        });
        env.add_filter("yaml", on_one_line);
        env.add_filter("quote", |value: &Value| {
            on_one_line(&value.to_str().map_or(on_one_line(value)?.into(), Value::from))
        });
        env.add_filter("toyaml", |value: &Value| {
            let text = yaml::write(&(&to_json(value, MAX_DEPTH)?).into(), yaml::Style::Pretty);
            let text = text.map_err(|error| invalid(&String::from(error)))?;
            Ok::<_, Error>(text.trim_end_matches('\n').to_owned())
        });
        env.add_filter("tojson", raw_json);
        env.add_filter("b64encode", |value: &Value| bytes_of(value).map(|bytes| BASE64_STANDARD.encode(bytes)));
        env.add_filter("sha256", |value: &Value| bytes_of(value).map(|bytes| format!("{:x}", Sha256::digest(bytes))));
        env.add_filter("b64decode", |text: &str| {
            let decoded = BASE64_STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            decoded.ok_or_else(|| invalid("it is not text in base64"))
        });
        env.add_filter("required", |value: Value, message: &str| {
            let is_missing = value.is_undefined() || value.is_none() || value.as_str() == Some("");
            if is_missing { Err(invalid(message)) } else { Ok(value) }
        });
        env.add_function("fail", |message: &str| Err::<Value, _>(invalid(message)));
        Jinja(env)
    }

    /// The output of a file, and for each of its lines the line of the file that it came from.
    pub fn render(&self, name: &str, root: &Map) -> Result<(String, Vec<u32>), ChartError> {
        let mut objects = Vec::new();
        for (key, value) in root.entries() {
            let object = match (&*lossy(&key), value) {
                ("Subcharts", _) => continue,
                ("Files", GoValue::Map(files)) => {
                    let copy =
                        |(path, file): (Text, GoValue)| (lossy(&path).into_owned(), Arc::from(&*file.into_bytes()));
                    Value::from_object(Files(files.entries().into_iter().map(copy).collect()))
                }
                (_, other) => from_json(&other.to_json().map_err(|cause| ChartError::in_file(name, cause))?),
            };
            objects.push((lossy(&key).into_owned(), object));
        }
        let template = self.0.get_template(name).map_err(explain)?;
        let (text, spans) = template.render_with_spans(Value::from_pairs(objects)).map_err(explain)?;
        if text.len() > crate::MAX_OUTPUT_BYTES {
            return Err(ChartError::in_file(name, crate::output_too_large()));
        }
        let own = spans.iter().filter(|span| span.name() == name).map(|span| Span {
            offset: span.output_range().start,
            line: span.line() as u32,
            is_verbatim: span.kind() != OutputSpanKind::Expression,
        });
        let lines = source_lines(text.as_bytes(), &own.collect::<Vec<_>>());
        Ok((text, lines))
    }
}

/// A name is from the chart's `templates`, or is `DEPENDENCY:NAME`.
fn resolve_name<'s>(name: &'s str, parent: &'s str) -> Cow<'s, str> {
    let mut parts = parent.split('/');
    let mut chart = parts.next().unwrap_or_default().to_owned();
    while let (Some("charts"), Some(dependency)) = (parts.next(), parts.next()) {
        chart += &format!("/charts/{dependency}");
    }
    match name.split_once(':') {
        Some((dependency, name)) => format!("{chart}/charts/{dependency}/templates/{name}").into(),
        None => format!("{chart}/templates/{name}").into(),
    }
}

fn invalid(message: &str) -> Error {
    Error::new(ErrorKind::InvalidOperation, message.to_owned())
}

/// minijinja's own account would print the variables, and secrets among them.
fn explain(error: Error) -> ChartError {
    let chain: Vec<&Error> = std::iter::successors(Some(&error), |&outer| outer.source()?.downcast_ref()).collect();
    let root = chain.last().copied().unwrap_or(&error);
    let written = root.template_source().zip(root.range()).and_then(|(source, range)| source.get(range));
    let mut explained = ChartError::new(match (root.kind(), root.detail(), written) {
        (ErrorKind::UndefinedError, _, Some(name)) => format!("`{name}` is not defined, or has a part that is not"),
        (ErrorKind::InvalidOperation, Some(detail), _) => detail.to_owned(),
        (kind, Some(detail), _) => format!("{kind}: {detail}"),
        (kind, None, _) => kind.to_string(),
    });
    for error in chain.into_iter().rev() {
        let (Some(file), Some(line)) = (error.name(), error.line()) else { continue };
        let before = error.template_source().zip(error.range()).and_then(|(source, range)| source.get(..range.start));
        let column = before.map_or(0, |text| text.chars().rev().take_while(|c| *c != '\n').count() + 1);
        explained = explained.at(file, Position { line: line as u32, column: column as u32 });
    }
    explained
}

fn raw_json(value: &Value) -> Result<String, Error> {
    Ok(json::write(&to_json(value, MAX_DEPTH)?, json::Style::Raw))
}

/// JSON that every YAML reader takes as the same value, wherever a value may stand.
fn on_one_line(value: &Value) -> Result<String, Error> {
    let escape = |c: char| match c {
        '\x7f'..='\u{9f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => format!("\\u{:04x}", c as u32),
        _ => c.into(),
    };
    Ok(raw_json(value)?.chars().map(escape).collect())
}

fn bytes_of(value: &Value) -> Result<&[u8], Error> {
    let missing = || if value.is_undefined() { ErrorKind::UndefinedError.into() } else { invalid("expected text") };
    value.as_bytes().ok_or_else(missing)
}

/// A whole number is an integer here, as anyone who has not met Helm expects.
fn from_json(data: &Json) -> Value {
    match data {
        Json::Null => ().into(),
        Json::Bool(value) => (*value).into(),
        Json::Number(number) if let Ok(whole) = json::number(number).parse::<i64>() => whole.into(),
        Json::Number(number) => number.as_f64().unwrap_or_default().into(),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(from_json).collect(),
        Json::Object(entries) => Value::from_pairs(entries.iter().map(|(key, value)| (key.as_str(), from_json(value)))),
    }
}

fn to_json(value: &Value, depth: usize) -> Result<Json, Error> {
    let below = |value: Value| to_json(&value, descend(depth).map_err(|cause| invalid(&cause))?);
    Ok(match value.kind() {
        ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
        ValueKind::None => Json::Null,
        ValueKind::Bool => value.is_true().into(),
        ValueKind::Number if value.is_integer() => i64::try_from(value.clone())?.into(),
        ValueKind::Number => f64::try_from(value.clone())?.into(),
        ValueKind::Seq | ValueKind::Iterable => value.try_iter()?.map(below).collect::<Result<_, _>>()?,
        ValueKind::Map => {
            let entry = |key: Value| Ok((key.to_string(), below(value.get_item(&key)?)?));
            value.try_iter()?.map(entry).collect::<Result<_, Error>>()?
        }
        _ => value.to_string().into(),
    })
}

/// `Files`: a map from paths to contents.
#[derive(Debug)]
struct Files(BTreeMap<String, Arc<[u8]>>);

impl Object for Files {
    fn get_value(self: &Arc<Self>, path: &Value) -> Option<Value> {
        let bytes = self.0.get(path.as_str()?)?;
        Some(str::from_utf8(bytes).map_or_else(|_| Value::from_bytes(bytes.to_vec()), Value::from))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.keys().map(|path| path.as_str().into()).collect())
    }

    fn call_method(self: &Arc<Self>, _: &mut State<'_, '_>, method: &str, arguments: &[Value]) -> Result<Value, Error> {
        let (text,): (&str,) = from_args(arguments)?;
        match method {
            "Get" => self.get_value(&text.into()).ok_or_else(|| invalid(&format!("the chart has no file {text}"))),
            "Glob" => {
                let pattern =
                    glob::compile(text, glob::Dialect::Files).ok_or_else(|| invalid("the pattern is malformed"))?;
                let mut matching = self.0.clone();
                matching.retain(|path, _| pattern.is_match(path));
                Ok(Value::from_object(Files(matching)))
            }
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }
}
