//! The functions that templates call. Each file has a table of them.
//!
//! A signature has a letter for each parameter, and `*` after one that repeats: `s` string, `i` int, `f` float, `b`
//! bool, `m` map, `l` list and `a` anything. Go refuses other types, so a chart that works here works in Helm.

mod builtin;
mod crypto;
mod dates;
mod encoding;
mod lists;
mod maps;
mod numbers;
mod paths;
mod patterns;
mod text;
mod words;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::value::{Map, MapType, Value};
use crate::context::RenderContext;

pub type CallResult = Result<Value, String>;

pub struct Function {
    /// Its name, and any others that it goes by, with spaces between.
    names: &'static str,
    pub signature: &'static str,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub enum Body {
    Plain(fn(&Arguments) -> CallResult),
    /// `and` and `or`, which evaluate no further than the first argument with this truth.
    ShortCircuit(bool),
    Include,
    Tpl,
}

const fn plain(names: &'static str, signature: &'static str, body: fn(&Arguments) -> CallResult) -> Function {
    Function { names, signature, body: Body::Plain(body) }
}

fn all() -> impl Iterator<Item = (&'static str, &'static Function)> {
    let tables = [
        builtin::ALL,
        crypto::ALL,
        dates::ALL,
        encoding::ALL,
        lists::ALL,
        maps::ALL,
        numbers::ALL,
        paths::ALL,
        patterns::ALL,
        text::ALL,
        words::ALL,
    ];
    tables.into_iter().flatten().flat_map(|function| function.names.split(' ').map(move |name| (name, function)))
}

pub fn named(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<HashMap<&str, &Function>> = LazyLock::new(|| all().collect());
    BY_NAME.get(name).copied()
}

/// Every function that Go templates can call.
pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|(name, _)| name)
}

impl Function {
    pub fn name(&self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }

    /// What a chart's author wrote for its users needs no introduction.
    pub fn describe_error(&self, cause: String) -> String {
        if ["fail", "required"].contains(&self.names) { cause } else { format!("{}: {cause}", self.name()) }
    }
}

/// Values that fit a signature.
pub struct Arguments<'a> {
    all: &'a [Value],
    context: &'a RenderContext<'a>,
}

impl<'a> Arguments<'a> {
    pub fn check(name: &str, signature: &str, values: &'a [Value], context: &'a RenderContext) -> Result<Self, String> {
        let (letters, repeats) = (signature.trim_end_matches('*').as_bytes(), signature.ends_with('*'));
        let required = letters.len() - usize::from(repeats);
        if values.len() < required || !repeats && values.len() > required {
            let or_more = if repeats { " or more" } else { "" };
            return Err(format!("{name} takes {required}{or_more} arguments, and was given {}", values.len()));
        }
        for (index, value) in values.iter().enumerate() {
            let wanted = match (letters[index.min(letters.len() - 1)], value) {
                (b'a', _)
                | (b's', Value::Text(_) | Value::Bytes(_))
                | (b'i', Value::Int(_))
                | (b'f', Value::Float(_) | Value::Int(_))
                | (b'b', Value::Bool(_))
                | (b'l', Value::List(..))
                | (b'm', Value::Absent | Value::Map(Map { map_type: MapType::Any | MapType::Values, .. })) => continue,
                (b's', _) => "a string",
                (b'i', _) => "an int",
                (b'f', _) => "a number",
                (b'b', _) => "a bool",
                (b'l', _) => "a list",
                _ => "a map",
            };
            let found = if value.is_nil() { "not set".into() } else { format!("of type {}", value.type_name()) };
            return Err(format!("argument {} of {name} must be {wanted}, and is {found}", index + 1));
        }
        Ok(Arguments { all: values, context })
    }

    pub fn value(&self, index: usize) -> &'a Value {
        self.all.get(index).unwrap_or(const { &Value::Absent })
    }

    fn from(&self, index: usize) -> &'a [Value] {
        self.all.get(index..).unwrap_or_default()
    }

    /// A string as it is, and anything else as it prints.
    pub fn text(&self, index: usize) -> Cow<'a, str> {
        to_text(self.value(index))
    }

    fn bytes(&self, index: usize) -> &'a [u8] {
        let value = self.value(index);
        if let Value::Bytes(bytes) = value { bytes } else { value.as_text().unwrap_or_default().as_bytes() }
    }

    fn int(&self, index: usize) -> i64 {
        numbers::to_int(self.value(index))
    }

    /// How many of something to make, each of `size` bytes.
    fn count(&self, index: usize, size: usize) -> Result<usize, String> {
        within_limit(u64::try_from(self.int(index)).map_err(|_| "the count is negative")?, size)
    }

    fn map(&self, index: usize) -> Map {
        if let Value::Map(map) = self.value(index) { map.clone() } else { Map::default() }
    }

    fn list(&self, index: usize) -> &'a [Value] {
        if let Value::List(items, _) = self.value(index) { items } else { &[] }
    }
}

fn to_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Text(text) => Cow::Borrowed(text),
        Value::Bytes(bytes) => String::from_utf8_lossy(bytes),
        other => other.to_string().into(),
    }
}

fn within_limit(count: u64, size: usize) -> Result<usize, String> {
    let fits = count.saturating_mul(size.max(1) as u64) <= crate::MAX_OUTPUT_BYTES as u64;
    if fits { Ok(count as usize) } else { Err(crate::output_too_large()) }
}

fn subslice<T>(items: &[T], start: i64, end: i64) -> Option<&[T]> {
    items.get(usize::try_from(start).ok()?..usize::try_from(end).ok()?)
}

fn ok(value: impl Into<Value>) -> CallResult {
    Ok(value.into())
}
