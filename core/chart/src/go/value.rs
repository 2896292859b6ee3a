//! Values as Go's templates see them, with as much of their Go types as a chart can observe.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value as Json;

use super::time::Time;
use crate::semver::Version;

/// Printing, comparing or copying a map that holds itself ends here.
pub const MAX_DEPTH: usize = 200;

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
    List(Rc<[Value]>, ListType),
    Map(Map),
    Time(Time),
    Version(Rc<Version>),
}

/// The type of a list's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListType {
    Any,
    Strings,
    Ints,
    ApiVersions,
}

/// A reference: `set` and `merge` change it for all who hold it.
#[derive(Clone, Debug, Default)]
pub struct Map {
    entries: Rc<RefCell<BTreeMap<Rc<str>, Value>>>,
    pub map_type: MapType,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MapType {
    #[default]
    Any,
    Strings,
    /// `.Values` itself.
    Values,
    Files,
    Capabilities,
    KubeVersion,
}

impl Map {
    pub fn new<K: Into<Rc<str>>>(map_type: MapType, entries: impl IntoIterator<Item = (K, Value)>) -> Map {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value.stored())).collect();
        Map { entries: Rc::new(RefCell::new(entries)), map_type }
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        self.entries.borrow().get(key).cloned()
    }

    /// The zero of the map's type where the key is missing.
    pub fn index(&self, key: &str) -> Value {
        self.get(key).unwrap_or_else(|| if self.map_type == MapType::Strings { "".into() } else { Value::Nil })
    }

    pub fn set(&self, key: &str, value: Value) {
        self.entries.borrow_mut().insert(key.into(), value.stored());
    }

    pub fn remove(&self, key: &str) {
        self.entries.borrow_mut().remove(key);
    }

    /// A copy, in the order of the keys, so that the map may change while it is walked.
    pub fn entries(&self) -> Vec<(Rc<str>, Value)> {
        self.entries.borrow().iter().map(|(key, value)| (key.clone(), value.clone())).collect()
    }
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(items.into_iter().map(Value::stored).collect(), ListType::Any)
    }

    pub fn strings<T: Into<Rc<str>>>(items: impl IntoIterator<Item = T>) -> Value {
        Value::List(items.into_iter().map(|text| Value::Text(text.into())).collect(), ListType::Strings)
    }

    pub fn map<K: Into<Rc<str>>>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
        Value::Map(Map::new(MapType::Any, entries))
    }

    /// A string of these bytes.
    pub fn from_bytes(bytes: &[u8]) -> Value {
        str::from_utf8(bytes).map_or_else(|_| Value::Bytes(bytes.into()), Value::from)
    }

    /// A collection holds nil for what is absent.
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

    /// The content of one of `.Files`.
    pub fn into_bytes(self) -> Rc<[u8]> {
        if let Value::Bytes(bytes) = self { bytes } else { Rc::default() }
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
            Value::Map(map) => Some(map.entries.borrow().len()),
            _ => None,
        }
    }

    /// As `kindOf` says it.
    pub fn kind(&self) -> &'static str {
        match self {
            Value::Absent | Value::Nil => "invalid",
            Value::Bytes(_) | Value::List(..) => "slice",
            Value::Map(Map { map_type: MapType::Capabilities, .. }) | Value::Version(_) => "ptr",
            Value::Map(Map { map_type: MapType::KubeVersion, .. }) | Value::Time(_) => "struct",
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
            Value::List(_, ListType::Any) => "[]interface {}",
            Value::List(_, ListType::Strings) => "[]string",
            Value::List(_, ListType::Ints) => "[]int",
            Value::List(_, ListType::ApiVersions) => "common.VersionSet",
            Value::Map(map) => match map.map_type {
                MapType::Any => "map[string]interface {}",
                MapType::Strings => "map[string]string",
                MapType::Values => "common.Values",
                MapType::Files => "engine.files",
                MapType::Capabilities => "*common.Capabilities",
                MapType::KubeVersion => "common.KubeVersion",
            },
            Value::Time(_) => "time.Time",
            Value::Version(_) => "*semver.Version",
        }
    }

    /// As `reflect.DeepEqual`, to which `1` and `1.0` differ.
    pub fn deep_equals(&self, other: &Value) -> bool {
        self.type_name() == other.type_name() && self.to_json().is_ok_and(|data| other.to_json() == Ok(data))
    }

    /// What Go's JSON encoder sees.
    pub fn to_json(&self) -> Result<Json, String> {
        self.to_json_within(MAX_DEPTH)
    }

    fn to_json_within(&self, depth: usize) -> Result<Json, String> {
        use base64::Engine;
        let below = |value: &Value| value.to_json_within(descend(depth)?);
        Ok(match self {
            Value::Absent | Value::Nil => Json::Null,
            Value::Bool(value) => (*value).into(),
            Value::Int(number) | Value::Int64(number) => (*number).into(),
            Value::Float(number) => serde_json::Number::from_f64(*number).ok_or("a number is not finite")?.into(),
            Value::Text(text) => (**text).into(),
            Value::Bytes(bytes) => base64::prelude::BASE64_STANDARD.encode(bytes).into(),
            Value::List(items, _) => items.iter().map(below).collect::<Result<_, _>>()?,
            Value::Map(map) => {
                let entry = |(key, value): (&Rc<str>, _)| Ok((key.to_string(), below(value)?));
                map.entries.borrow().iter().map(entry).collect::<Result<_, String>>()?
            }
            Value::Time(time) => time.format("2006-01-02T15:04:05.999999999Z07:00").into(),
            Value::Version(version) => version.to_string().into(),
        })
    }

    pub fn deep_copy(&self, depth: usize) -> Result<Value, String> {
        let below = |value: &Value| value.deep_copy(descend(depth)?);
        Ok(match self {
            Value::List(items, list_type) => {
                Value::List(items.iter().map(below).collect::<Result<_, _>>()?, *list_type)
            }
            Value::Map(map) => {
                let entries = map.entries().into_iter().map(|(key, value)| Ok((key, below(&value)?)));
                Value::Map(Map::new(map.map_type, entries.collect::<Result<Vec<_>, String>>()?))
            }
            other => other.clone(),
        })
    }
}

/// How many levels are left after one more.
pub fn descend(depth: usize) -> Result<usize, String> {
    depth.checked_sub(1).ok_or_else(|| format!("a value is nested more than {MAX_DEPTH} deep, or holds itself"))
}

/// YAML's and JSON's numbers are read as floats, so an integer here is one from `--set`.
impl From<&Json> for Value {
    fn from(data: &Json) -> Value {
        match data {
            Json::Null => Value::Nil,
            Json::Bool(value) => Value::Bool(*value),
            Json::Number(number) if let Some(integer) = number.as_i64() => Value::Int64(integer),
            Json::Number(number) => Value::Float(number.as_f64().unwrap_or_default()),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Value::list(items.iter().map(Value::from)),
            Json::Object(entries) => Value::map(entries.iter().map(|(key, value)| (key.as_str(), value.into()))),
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
