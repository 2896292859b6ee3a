//! Values as Go's templates see them, with as much of their Go types as a chart can observe.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value as Data;

use super::time::Time;
use crate::semver::Version;

/// Printing, comparing or copying a map that holds itself ends here.
pub const DEEPEST: usize = 200;

#[derive(Clone, Debug, Default)]
pub enum Value {
    /// No value at all, which is what a pipeline makes of nil. Its fields are absent too.
    Absent,
    /// What a map gives for a missing key. Asking for its fields is an error.
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Int64(i64),
    Float(f64),
    Text(Rc<str>),
    /// `[]byte`, or a string that is not UTF-8.
    Bytes(Rc<[u8]>),
    List(Rc<[Value]>, Items),
    Map(Map),
    Time(Time),
    Version(Rc<Version>),
}

/// The type of a list's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Items {
    Any,
    Texts,
    Ints,
    ApiVersions,
}

/// A reference: `set` and `merge` change it for all who hold it.
#[derive(Clone, Debug, Default)]
pub struct Map {
    entries: Rc<RefCell<BTreeMap<Rc<str>, Value>>>,
    pub sort: Sort,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    Any,
    Texts,
    /// `.Values` itself.
    Values,
    Files,
    Capabilities,
    KubeVersion,
}

impl Map {
    pub fn of<K: Into<Rc<str>>>(sort: Sort, entries: impl IntoIterator<Item = (K, Value)>) -> Map {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value.stored())).collect();
        Map { entries: Rc::new(RefCell::new(entries)), sort }
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        self.entries.borrow().get(key).cloned()
    }

    /// The zero of the map's type where the key is missing.
    pub fn index(&self, key: &str) -> Value {
        self.get(key).unwrap_or_else(|| if self.sort == Sort::Texts { "".into() } else { Value::Nil })
    }

    pub fn set(&self, key: &str, value: Value) {
        self.entries.borrow_mut().insert(key.into(), value.stored());
    }

    pub fn remove(&self, key: &str) {
        self.entries.borrow_mut().remove(key);
    }

    pub fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    /// A copy, in the order of the keys, so that the map may change while it is walked.
    pub fn entries(&self) -> Vec<(Rc<str>, Value)> {
        self.entries.borrow().iter().map(|(key, value)| (key.clone(), value.clone())).collect()
    }
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(items.into_iter().map(Value::stored).collect(), Items::Any)
    }

    pub fn texts<T: Into<Rc<str>>>(items: impl IntoIterator<Item = T>) -> Value {
        Value::List(items.into_iter().map(|text| Value::Text(text.into())).collect(), Items::Texts)
    }

    pub fn map<K: Into<Rc<str>>>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
        Value::Map(Map::of(Sort::Any, entries))
    }

    /// A string of these bytes.
    pub fn of_bytes(bytes: &[u8]) -> Value {
        str::from_utf8(bytes).map_or_else(|_| Value::Bytes(bytes.into()), Value::from)
    }

    fn stored(self) -> Value {
        if self.is_nil() { Value::Nil } else { self }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Value::Absent | Value::Nil)
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Value::Int(number) | Value::Int64(number) = self { Some(*number) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Value::Absent | Value::Nil => false,
            Value::Bool(value) => *value,
            Value::Int(number) | Value::Int64(number) => *number != 0,
            Value::Float(number) => *number != 0.0,
            Value::Time(_) | Value::Version(_) => true,
            _ => self.len() != Some(0),
        }
    }

    pub fn len(&self) -> Option<usize> {
        match self {
            Value::Text(text) => Some(text.len()),
            Value::Bytes(bytes) => Some(bytes.len()),
            Value::List(items, _) => Some(items.len()),
            Value::Map(map) => Some(map.len()),
            _ => None,
        }
    }

    /// As `kindOf` says it.
    pub fn kind(&self) -> &'static str {
        match self {
            Value::Absent | Value::Nil => "invalid",
            Value::Bytes(_) | Value::List(..) => "slice",
            Value::Map(Map { sort: Sort::Capabilities, .. }) | Value::Version(_) => "ptr",
            Value::Map(Map { sort: Sort::KubeVersion, .. }) | Value::Time(_) => "struct",
            Value::Map(_) => "map",
            _ => self.type_name(),
        }
    }

    /// As `typeOf` says it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Value::Absent | Value::Nil => "<nil>",
            Value::Bool(_) => "bool",
            Value::Int(_) => "int",
            Value::Int64(_) => "int64",
            Value::Float(_) => "float64",
            Value::Text(_) => "string",
            Value::Bytes(_) => "[]uint8",
            Value::List(_, Items::Any) => "[]interface {}",
            Value::List(_, Items::Texts) => "[]string",
            Value::List(_, Items::Ints) => "[]int",
            Value::List(_, Items::ApiVersions) => "common.VersionSet",
            Value::Map(map) => match map.sort {
                Sort::Any => "map[string]interface {}",
                Sort::Texts => "map[string]string",
                Sort::Values => "common.Values",
                Sort::Files => "engine.files",
                Sort::Capabilities => "*common.Capabilities",
                Sort::KubeVersion => "common.KubeVersion",
            },
            Value::Time(_) => "time.Time",
            Value::Version(_) => "*semver.Version",
        }
    }

    /// As `reflect.DeepEqual`, to which `1` and `1.0` differ.
    pub fn deep_equals(&self, other: &Value) -> bool {
        self.type_name() == other.type_name() && self.to_data().is_ok_and(|data| other.to_data() == Ok(data))
    }

    /// What Go's JSON encoder sees.
    pub fn to_data(&self) -> Result<Data, String> {
        self.data_within(DEEPEST)
    }

    fn data_within(&self, depth: usize) -> Result<Data, String> {
        use base64::Engine;
        let below = |value: &Value| value.data_within(depth.checked_sub(1).ok_or_else(too_deep)?);
        Ok(match self {
            Value::Absent | Value::Nil => Data::Null,
            Value::Bool(value) => (*value).into(),
            Value::Int(number) | Value::Int64(number) => (*number).into(),
            Value::Float(number) => serde_json::Number::from_f64(*number).ok_or("a number is not finite")?.into(),
            Value::Text(text) => (**text).into(),
            Value::Bytes(bytes) => base64::prelude::BASE64_STANDARD.encode(bytes).into(),
            Value::List(items, _) => items.iter().map(below).collect::<Result<_, _>>()?,
            Value::Map(map) => map
                .entries()
                .iter()
                .map(|(key, it)| Ok((key.to_string(), below(it)?)))
                .collect::<Result<_, String>>()?,
            Value::Time(time) => time.format("2006-01-02T15:04:05.999999999Z07:00").into(),
            Value::Version(version) => version.to_string().into(),
        })
    }

    pub fn deep_copy(&self, depth: usize) -> Result<Value, String> {
        let below = |value: &Value| value.deep_copy(depth.checked_sub(1).ok_or_else(too_deep)?);
        Ok(match self {
            Value::List(items, of) => Value::List(items.iter().map(below).collect::<Result<_, _>>()?, *of),
            Value::Map(map) => {
                let entries = map.entries().into_iter().map(|(key, value)| Ok((key, below(&value)?)));
                Value::Map(Map::of(map.sort, entries.collect::<Result<Vec<_>, String>>()?))
            }
            other => other.clone(),
        })
    }
}

pub fn too_deep() -> String {
    format!("a value is nested more than {DEEPEST} deep, or holds itself")
}

/// YAML's and JSON's numbers are read as floats, so an integer here is one from `--set`.
impl From<&Data> for Value {
    fn from(data: &Data) -> Value {
        match data {
            Data::Null => Value::Nil,
            Data::Bool(value) => Value::Bool(*value),
            Data::Number(it) => it.as_i64().map_or(Value::Float(it.as_f64().unwrap_or_default()), Value::Int64),
            Data::String(text) => text.as_str().into(),
            Data::Array(items) => Value::list(items.iter().map(Value::from)),
            Data::Object(entries) => Value::map(entries.iter().map(|(key, value)| (key.as_str(), value.into()))),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Text(text.into())
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value::Bool(value)
    }
}
