//! Values as Go's templates see them, with as much of their Go types as a chart can observe.

use std::rc::Rc;

use serde_json::Value as Json;

pub use super::list::Items;
pub use super::map::{Map, MapType};
use super::string::Text;
pub use super::structure::{Field, Struct};
use super::time::{Time, Zone};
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
    /// An integer of one of the rarer types. An unsigned one is held as its bits.
    Integer(i64, IntegerType),
    Float(f64),
    Complex(f64, f64),
    Text(Text),
    /// `[]byte`.
    Bytes(Text),
    List(Items, ListType),
    Map(Map),
    Struct(Rc<Struct>),
    Time(Rc<Time>),
    Zone(Rc<Zone>),
    /// With whether it is a pointer to one.
    Version(Rc<Version>, bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerType {
    Byte,
    Unsigned,
    Month,
    Weekday,
    Duration,
}

/// The type of a list's items. A nil list is empty, except that JSON has `null` for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListType {
    Any,
    NilAny,
    Strings,
    NilStrings,
    Ints,
    Lists,
    ApiVersions,
}

impl ListType {
    pub fn is_nil(self) -> bool {
        matches!(self, ListType::NilAny | ListType::NilStrings)
    }
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(items.into_iter().map(Value::stored).collect(), ListType::Any)
    }

    pub fn nil_list() -> Value {
        Value::List(Items::default(), ListType::NilAny)
    }

    pub fn strings<T: Into<Text>>(items: impl IntoIterator<Item = T>) -> Value {
        Value::List(items.into_iter().map(|text| Value::Text(text.into())).collect(), ListType::Strings)
    }

    pub fn map<K: Into<Text>>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
        Value::Map(Map::new(MapType::Any, entries))
    }

    pub fn structure(type_name: &'static str, fields: impl Into<Vec<Field>>) -> Value {
        Value::Struct(Rc::new(Struct { type_name, fields: fields.into(), is_addressable: false }))
    }

    pub fn with_address(self, is_addressable: bool) -> Value {
        match &self {
            Value::Struct(own) if own.is_addressable != is_addressable => {
                Value::Struct(Rc::new(Struct { type_name: own.type_name, fields: own.fields.clone(), is_addressable }))
            }
            _ => self,
        }
    }

    pub fn byte(byte: u8) -> Value {
        Value::Integer(byte.into(), IntegerType::Byte)
    }

    /// A collection holds nil for what is absent.
    pub(super) fn stored(self) -> Value {
        if self.is_nil() { Value::Nil } else { self }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Value::Absent | Value::Nil)
    }

    /// An integer of any type.
    pub fn as_integer(&self) -> Option<i128> {
        match self {
            Value::Integer(bits, IntegerType::Unsigned) => Some(bits.cast_unsigned().into()),
            Value::Int(number) | Value::Int64(number) | Value::Integer(number, _) => Some((*number).into()),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&[u8]> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    /// The items of any slice.
    pub fn as_items(&self) -> Option<Items> {
        match self {
            Value::List(items, _) => Some(items.clone()),
            Value::Bytes(bytes) => Some(bytes.iter().copied().map(Value::byte).collect()),
            _ => None,
        }
    }

    /// The content of one of `.Files`.
    pub fn into_bytes(self) -> Text {
        if let Value::Bytes(bytes) = self { bytes } else { Text::default() }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Value::Absent | Value::Nil => false,
            Value::Bool(value) => *value,
            Value::Int(number) | Value::Int64(number) | Value::Integer(number, _) => *number != 0,
            Value::Float(number) => *number != 0.0,
            Value::Complex(real, imaginary) => *real != 0.0 || *imaginary != 0.0,
            _ => self.len() != Some(0),
        }
    }

    pub fn len(&self) -> Option<usize> {
        match self {
            Value::Text(bytes) | Value::Bytes(bytes) => Some(bytes.len()),
            Value::List(items, _) => Some(items.len()),
            Value::Map(map) => Some(map.len()),
            _ => None,
        }
    }

    /// As `kindOf` says it.
    pub fn kind(&self) -> &'static str {
        match self {
            Value::Absent | Value::Nil => "invalid",
            Value::Integer(_, IntegerType::Month | IntegerType::Weekday) => "int",
            Value::Integer(_, IntegerType::Duration) => "int64",
            Value::Bytes(_) | Value::List(..) => "slice",
            Value::Map(_) => "map",
            _ if self.type_name().starts_with('*') => "ptr",
            Value::Struct(_) | Value::Time(_) | Value::Version(..) => "struct",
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
            Value::Integer(_, IntegerType::Byte) => "uint8",
            Value::Integer(_, IntegerType::Unsigned) => "uint64",
            Value::Integer(_, IntegerType::Month) => "time.Month",
            Value::Integer(_, IntegerType::Weekday) => "time.Weekday",
            Value::Integer(_, IntegerType::Duration) => "time.Duration",
            Value::Float(_) => "float64",
            Value::Complex(..) => "complex128",
            Value::Text(_) => "string",
            Value::Bytes(_) => "[]uint8",
            Value::List(_, ListType::Any | ListType::NilAny) => "[]interface {}",
            Value::List(_, ListType::Strings | ListType::NilStrings) => "[]string",
            Value::List(_, ListType::Ints) => "[]int",
            Value::List(_, ListType::Lists) => "[][]interface {}",
            Value::List(_, ListType::ApiVersions) => "common.VersionSet",
            Value::Map(map) => match map.map_type {
                MapType::Any => "map[string]interface {}",
                MapType::Strings => "map[string]string",
                MapType::Values => "common.Values",
                MapType::Files => "engine.files",
            },
            Value::Struct(fields) => fields.type_name,
            Value::Time(_) => "time.Time",
            Value::Zone(_) => "*time.Location",
            Value::Version(_, true) => "*semver.Version",
            Value::Version(_, false) => "semver.Version",
        }
    }

    /// As `reflect.DeepEqual`, to which `1` and `1.0` differ.
    pub fn deep_equals(&self, other: &Value) -> bool {
        self.equals_within(other, MAX_DEPTH)
    }

    fn equals_within(&self, other: &Value, depth: usize) -> bool {
        let below = |a: &Value, b: &Value| depth > 0 && a.equals_within(b, depth - 1);
        match (self, other) {
            (Value::Text(a), Value::Text(b)) | (Value::Bytes(a), Value::Bytes(b)) => a == b,
            _ if self.type_name() != other.type_name() || self.len() != other.len() => false,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Float(a), Value::Float(b)) => a == b,
            (Value::Complex(a, i), Value::Complex(b, j)) => a == b && i == j,
            (Value::List(a, a_type), Value::List(b, b_type)) => {
                a_type == b_type && a.iter().zip(b.iter()).all(|(a, b)| below(a, b))
            }
            (Value::Map(a), Value::Map(b)) => a.equals(b, below),
            (Value::Struct(a), Value::Struct(b)) => {
                a.fields.iter().zip(&b.fields).all(|(a, b)| below(&a.value, &b.value))
            }
            (Value::Time(a), Value::Time(b)) => a == b,
            (Value::Zone(a), Value::Zone(b)) => a == b,
            (Value::Version(a, _), Value::Version(b, _)) => a.original == b.original,
            _ => self.as_integer() == other.as_integer(),
        }
    }

    pub fn deep_copy(&self, depth: usize) -> Result<Value, String> {
        let below = |value: &Value| value.deep_copy(descend(depth)?);
        Ok(match self {
            Value::List(items, list_type) => {
                Value::List(items.iter().map(below).collect::<Result<_, _>>()?, *list_type)
            }
            Value::Map(map) if !map.is_nil => {
                let entries = map.entries().into_iter().map(|(key, value)| Ok((key, below(&value)?)));
                Value::Map(Map::new(map.map_type, entries.collect::<Result<Vec<_>, String>>()?))
            }
            // Sprig copies no field that is private, and a version has no others.
            Value::Version(_, is_pointer) => Value::Version(Rc::default(), *is_pointer),
            Value::Struct(own) => {
                let copy = |field: &Field| {
                    Ok(Field { value: if field.is_public() { below(&field.value)? } else { "".into() }, ..*field })
                };
                Value::structure(own.type_name, own.fields.iter().map(copy).collect::<Result<Vec<_>, String>>()?)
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

impl<T: Into<Text>> From<T> for Value {
    fn from(text: T) -> Value {
        Value::Text(text.into())
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value::Bool(value)
    }
}

impl From<Time> for Value {
    fn from(time: Time) -> Value {
        Value::Time(Rc::new(time))
    }
}
