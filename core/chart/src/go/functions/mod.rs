//! The functions that templates call. Each file has a table of them.
//!
//! A signature has a letter for each parameter, and `*` after one that repeats: `s` string, `i` int, `u` unsigned int,
//! `f` float, `b` bool, `m` map, `l` any list, `L` a list of `list`'s type, `y` bytes, `t` time, `d` duration, `z` time
//! zone, `v` version, `c` certificate and `a` anything. Go refuses other types, so a chart that works here works in
//! Helm.

mod base_n;
mod builtin;
mod certificates;
mod crypto;
mod dates;
mod encoding;
mod lists;
mod maps;
mod master_password;
mod numbers;
mod paths;
mod patterns;
mod text;
mod urls;
mod words;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::Callable;
use super::string::lossy;
use super::time::Time;
use super::value::{IntegerType, Items, ListType, Map, MapType, Value};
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
        base_n::ALL,
        builtin::ALL,
        certificates::ALL,
        crypto::ALL,
        dates::ALL,
        encoding::ALL,
        lists::ALL,
        maps::ALL,
        master_password::ALL,
        numbers::ALL,
        paths::ALL,
        patterns::ALL,
        text::ALL,
        urls::ALL,
        words::ALL,
    ];
    tables.into_iter().flatten().flat_map(|function| function.names.split(' ').map(move |name| (name, function)))
}

pub fn named(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<HashMap<&str, &Function>> = LazyLock::new(|| all().collect());
    BY_NAME.get(name).copied()
}

pub fn callables() -> impl Iterator<Item = Callable> {
    all().map(|(name, function)| Callable { receiver: None, name, signature: function.signature })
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

/// The letter of a signature for an argument.
pub fn parameter(signature: &str, index: usize) -> u8 {
    let letters = signature.trim_end_matches('*').as_bytes();
    letters.get(index).or(letters.last()).copied().unwrap_or(b'a')
}

/// Values that fit a signature.
pub struct Arguments<'a> {
    all: &'a [Value],
    context: &'a RenderContext<'a>,
}

impl<'a> Arguments<'a> {
    pub fn check(name: &str, signature: &str, values: &'a [Value], context: &'a RenderContext) -> Result<Self, String> {
        let repeats = signature.ends_with('*');
        let required = signature.len() - 2 * usize::from(repeats);
        if values.len() < required || !repeats && values.len() > required {
            let or_more = if repeats { " or more" } else { "" };
            return Err(format!("{name} takes {required}{or_more} arguments, and was given {}", values.len()));
        }
        for (index, value) in values.iter().enumerate() {
            let wanted = match (parameter(signature, index), value) {
                (b'a', _)
                | (b's', Value::Text(_))
                | (b'i', Value::Int(_))
                | (b'u', Value::Integer(_, IntegerType::Unsigned))
                | (b'f', Value::Float(_))
                | (b'b', Value::Bool(_))
                | (b'l', Value::List(..) | Value::Bytes(_))
                | (b'L', Value::Absent | Value::List(_, ListType::Any | ListType::NilAny))
                | (b'y', Value::Absent | Value::Bytes(_))
                | (b't', Value::Time(_))
                | (b'd', Value::Integer(_, IntegerType::Duration))
                | (b'z', Value::Zone(_))
                | (b'v', Value::Version(_, true))
                | (b'm', Value::Absent | Value::Map(Map { map_type: MapType::Any | MapType::Values, .. })) => continue,
                (b'c', _) if value.type_name() == "sprig.certificate" => continue,
                (b's', _) => "a string",
                (b'i', _) => "an int",
                (b'u', _) => "a whole number that is written out",
                (b'f', _) => "a float",
                (b'b', _) => "a bool",
                (b'l', _) => "a list",
                (b'L', _) => "a list such as `list` makes",
                (b'y', _) => "bytes",
                (b't', _) => "a time",
                (b'd', _) => "a duration",
                (b'z', _) => "a time zone",
                (b'v', _) => "a version",
                (b'c', _) => "a certificate",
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

    /// A string as characters, for what reads it so.
    pub fn text(&self, index: usize) -> Cow<'a, str> {
        lossy(self.bytes(index))
    }

    pub fn bytes(&self, index: usize) -> &'a [u8] {
        self.value(index).as_text().unwrap_or_default()
    }

    pub fn int(&self, index: usize) -> i64 {
        numbers::to_int(self.value(index))
    }

    pub fn time(&self, index: usize) -> Time {
        if let Value::Time(time) = self.value(index) { Time::clone(time) } else { Time::local(0) }
    }

    pub fn duration(&self, index: usize) -> i64 {
        self.value(index).as_integer().unwrap_or_default() as i64
    }

    /// How many of something to make, each of `size` bytes.
    fn count(&self, index: usize, size: usize) -> Result<usize, String> {
        within_limit(u64::try_from(self.int(index)).map_err(|_| "the count is negative")?, size)
    }

    fn map(&self, index: usize) -> Map {
        if let Value::Map(map) = self.value(index) { map.with_type(MapType::Any) } else { Map::nil(MapType::Any) }
    }

    fn list(&self, index: usize) -> Items {
        self.value(index).as_items().unwrap_or_default()
    }
}

/// A string or bytes as they are, and anything else as it prints.
fn to_text(value: &Value) -> Cow<'_, [u8]> {
    match value {
        Value::Text(bytes) | Value::Bytes(bytes) => Cow::Borrowed(bytes),
        other => other.printed().into(),
    }
}

fn within_limit(count: u64, size: usize) -> Result<usize, String> {
    let fits = count.saturating_mul(size.max(1) as u64) <= crate::MAX_OUTPUT_BYTES as u64;
    if fits { Ok(count as usize) } else { Err(crate::output_too_large()) }
}

fn subslice<T>(items: &[T], start: i64, end: i64) -> Option<&[T]> {
    items.get(usize::try_from(start).ok()?..usize::try_from(end).ok()?)
}

pub fn ok(value: impl Into<Value>) -> CallResult {
    Ok(value.into())
}
