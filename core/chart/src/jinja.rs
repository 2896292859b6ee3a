//! `*.j2` templates: minijinja with Helm's objects, and an error on an undefined name.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Enumerator, Object, ValueKind, from_args};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, OutputSpanKind, State, UndefinedBehavior, Value};
use serde_json::Value as Data;
use sha2::{Digest, Sha256};

use crate::go::value::Value as GoValue;
use crate::render::Sheet;
use crate::{ChartError, Frame, LONGEST_OUTPUT, Mark, glob, json, yaml};

pub fn is_jinja(name: &str) -> bool {
    name.ends_with(".j2")
}

pub struct Jinja(Environment<'static>);

impl Jinja {
    pub fn new(sheets: &[Sheet]) -> Jinja {
        let mut env = Environment::new();
        let sources: BTreeMap<_, _> =
            sheets.iter().filter(|it| is_jinja(&it.name)).map(|it| (it.name.clone(), it.source.to_owned())).collect();
        env.set_loader(move |name| Ok(sources.get(name).cloned()));
        env.set_path_join_callback(join);
        env.set_undefined_behavior(UndefinedBehavior::Strict);
        env.set_auto_escape_callback(|_| AutoEscape::None);
        env.set_debug(true);
        // So that a line with only a tag leaves nothing, which YAML's indents need.
        let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
        syntax.into_iter().for_each(|syntax| env.set_syntax(syntax));
        env.set_formatter(|out, _, value| match value.kind() {
            ValueKind::Undefined => Err(ErrorKind::UndefinedError.into()),
            ValueKind::String => Ok(write!(out, "{value}")?),
            _ => Ok(out.write_str(&on_one_line(value)?)?),
        });
        env.add_filter("yaml", on_one_line);
        env.add_filter("quote", |value: &Value| {
            on_one_line(&value.to_str().map_or(on_one_line(value)?.into(), Value::from))
        });
        env.add_filter("toyaml", |it: &Value| {
            Ok::<_, Error>(yaml::write(&to_data(it, 0)?, yaml::Style::Pretty).trim_end_matches('\n').to_owned())
        });
        env.add_filter("tojson", |it: &Value| Ok::<_, Error>(json::write(&to_data(it, 0)?, json::Style::Raw)));
        env.add_filter("b64encode", |it: &Value| Ok::<_, Error>(BASE64_STANDARD.encode(bytes_of(it)?)));
        env.add_filter("sha256", |it: &Value| Ok::<_, Error>(format!("{:x}", Sha256::digest(bytes_of(it)?))));
        env.add_filter("b64decode", |text: &str| {
            let decoded = BASE64_STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            decoded.ok_or_else(|| refuse("it is not text in base64"))
        });
        env.add_filter("required", |value: Value, message: &str| {
            let is_missing = value.is_undefined() || value.is_none() || value.as_str() == Some("");
            if is_missing { Err(refuse(message)) } else { Ok(value) }
        });
        env.add_function("fail", |message: &str| Err::<Value, _>(refuse(message)));
        Jinja(env)
    }

    /// The output of a file, and for each of its lines the line of the file that it came from.
    pub fn render(&self, sheet: &Sheet) -> Result<(String, Vec<u32>), ChartError> {
        let mut objects = Vec::new();
        for (name, value) in sheet.root.entries().into_iter().filter(|(name, _)| **name != *"Subcharts") {
            objects.push((
                name.to_string(),
                match value {
                    GoValue::Map(files) if *name == *"Files" => {
                        let bytes =
                            |value| if let GoValue::Bytes(bytes) = value { Arc::from(&*bytes) } else { Arc::default() };
                        Value::from_object(Files(
                            files.entries().into_iter().map(|(path, it)| (path.to_string(), bytes(it))).collect(),
                        ))
                    }
                    other => from_data(&other.to_data().map_err(|cause| ChartError::in_file(&sheet.name, cause))?),
                },
            ));
        }
        let rendered = self.0.get_template(&sheet.name).and_then(|it| it.render_with_spans(Value::from_pairs(objects)));
        let (text, spans) = rendered.map_err(|error| explain(&error))?;
        if text.len() > LONGEST_OUTPUT {
            return Err(ChartError::in_file(&sheet.name, crate::too_much_output()));
        }
        let own = spans.iter().filter(|span| span.name() == sheet.name).map(|span| Mark {
            offset: span.output_range().start,
            line: span.line() as u32,
            is_verbatim: span.kind() != OutputSpanKind::Expression,
        });
        let lines = Mark::lines(&text, &own.collect::<Vec<_>>());
        Ok((text, lines))
    }
}

/// A name is from the chart's `templates`, or is `DEPENDENCY:NAME`.
fn join<'s>(name: &'s str, parent: &'s str) -> Cow<'s, str> {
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

fn refuse(message: &str) -> Error {
    Error::new(ErrorKind::InvalidOperation, message.to_owned())
}

/// minijinja's own account would print the variables, and secrets among them.
fn explain(error: &Error) -> ChartError {
    let chain: Vec<&Error> =
        std::iter::successors(Some(error), |it| std::error::Error::source(*it)?.downcast_ref()).collect();
    let root = chain.last().unwrap_or(&error);
    let written = root.template_source().zip(root.range()).and_then(|(source, range)| source.get(range));
    let cause = match (root.kind(), root.detail(), written) {
        (ErrorKind::UndefinedError, _, Some(written)) => {
            format!("`{written}` is not defined, or has a part that is not")
        }
        (ErrorKind::InvalidOperation, Some(detail), _) => detail.to_owned(),
        (kind, detail, _) => detail.map_or(kind.to_string(), |detail| format!("{kind}: {detail}")),
    };
    let frame = |error: &&Error| {
        let before = error.template_source().zip(error.range()).and_then(|(source, range)| source.get(..range.start));
        let column = before.and_then(|text| text.rsplit('\n').next()).map_or(0, |line| line.chars().count() + 1);
        Some(Frame { file: error.name()?.to_owned(), line: error.line()? as u32, column: column as u32 })
    };
    chain.iter().rev().filter_map(frame).fold(ChartError::new(cause), ChartError::through)
}

/// JSON that every YAML reader takes as the same value, wherever a value may stand.
fn on_one_line(value: &Value) -> Result<String, Error> {
    let escape = |c: char| match c {
        '\x7f'..='\u{9f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => format!("\\u{:04x}", c as u32),
        _ => c.into(),
    };
    Ok(json::write(&to_data(value, 0)?, json::Style::Raw).chars().map(escape).collect())
}

fn bytes_of(value: &Value) -> Result<&[u8], Error> {
    let missing = || if value.is_undefined() { ErrorKind::UndefinedError.into() } else { refuse("expected text") };
    value.as_bytes().ok_or_else(missing)
}

/// A whole number is an integer here, as anyone who has not met Helm expects.
fn from_data(data: &Data) -> Value {
    match data {
        Data::Null => ().into(),
        Data::Bool(value) => (*value).into(),
        Data::Number(it) => json::number(it).parse::<i64>().map_or(it.as_f64().unwrap_or_default().into(), Value::from),
        Data::String(text) => text.as_str().into(),
        Data::Array(items) => items.iter().map(from_data).collect(),
        Data::Object(entries) => Value::from_pairs(entries.iter().map(|(key, it)| (key.as_str(), from_data(it)))),
    }
}

fn to_data(value: &Value, depth: usize) -> Result<Data, Error> {
    Ok(match value.kind() {
        _ if depth > crate::go::value::DEEPEST => return Err(refuse(&crate::go::value::too_deep())),
        ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
        ValueKind::None => Data::Null,
        ValueKind::Bool => value.is_true().into(),
        ValueKind::Number if value.is_integer() => i64::try_from(value.clone())?.into(),
        ValueKind::Number => f64::try_from(value.clone())?.into(),
        ValueKind::Seq | ValueKind::Iterable => {
            value.try_iter()?.map(|it| to_data(&it, depth + 1)).collect::<Result<_, _>>()?
        }
        ValueKind::Map => {
            let entry = |key: Value| Ok((key.to_string(), to_data(&value.get_item(&key)?, depth + 1)?));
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
            "Get" => self.get_value(&text.into()).ok_or_else(|| refuse(&format!("the chart has no file {text}"))),
            "Glob" => {
                let pattern =
                    glob::compile(text, glob::Dialect::Files).ok_or_else(|| refuse("the pattern is malformed"))?;
                Ok(Value::from_object(Files(
                    self.0.clone().into_iter().filter(|(path, _)| pattern.is_match(path)).collect(),
                )))
            }
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }
}
