//! What expressions work on. Copying a value never copies its content.

mod compare;
mod map;

use std::net::IpAddr;
use std::rc::Rc;

use ipnet::IpNet;

use crate::error::{EvalError, Evaluated};
use crate::library::{Format, Quantity, Timestamp, Url};
pub(crate) use map::{IgnoredKey, Map};

#[derive(Clone)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Rc<str>),
    Bytes(Rc<[u8]>),
    List(Rc<[Value]>),
    Map(Rc<Map>),
    Optional(Option<Rc<Value>>),
    Type(&'static str),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Rc<Timestamp>),
    Ip(Rc<IpAddr>),
    Cidr(Rc<IpNet>),
    Quantity(Rc<Quantity>),
    Url(Rc<Url>),
    Semver(Rc<semver::Version>),
    Format(Format),
}

/// The types that an expression can name.
pub(crate) const TYPE_NAMES: [&str; 15] = [
    "null_type",
    "bool",
    "int",
    "uint",
    "double",
    "string",
    "bytes",
    "list",
    "map",
    "optional_type",
    "type",
    "google.protobuf.Duration",
    "google.protobuf.Timestamp",
    "net.IP",
    "net.CIDR",
];

impl Value {
    pub fn type_name(&self) -> &'static str {
        match self {
            Value::Null => "null_type",
            Value::Bool(_) => "bool",
            Value::Int(_) => "int",
            Value::Uint(_) => "uint",
            Value::Double(_) => "double",
            Value::String(_) => "string",
            Value::Bytes(_) => "bytes",
            Value::List(_) => "list",
            Value::Map(_) => "map",
            Value::Optional(_) => "optional_type",
            Value::Type(_) => "type",
            Value::Duration(_) => "google.protobuf.Duration",
            Value::Timestamp(_) => "google.protobuf.Timestamp",
            Value::Ip(_) => "net.IP",
            Value::Cidr(_) => "net.CIDR",
            Value::Quantity(_) => "kubernetes.Quantity",
            Value::Url(_) => "kubernetes.URL",
            Value::Semver(_) => "kubernetes.Semver",
            Value::Format(_) => "kubernetes.NamedFormat",
        }
    }

    pub fn as_bool(&self) -> Evaluated<bool> {
        if let Value::Bool(value) = self { Ok(*value) } else { Err(EvalError::NotABoolean(self.type_name())) }
    }

    pub fn as_optional(&self) -> Evaluated<Option<&Value>> {
        match self {
            Value::Optional(content) => Ok(content.as_deref()),
            _ => Err(EvalError::Other("a value is not an optional, where one is needed")),
        }
    }

    /// The length of a string or of bytes, and 0 for the rest.
    pub fn byte_count(&self) -> usize {
        match self {
            Value::String(text) => text.len(),
            Value::Bytes(bytes) => bytes.len(),
            _ => 0,
        }
    }
}

macro_rules! convert {
    ($($variant:ident: $source:ty),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Value {
                Value::$variant(value.into())
            }
        }
    )*};
}

convert!(Bool: bool, Int: i64, Uint: u64, Double: f64, String: &str, String: String, List: Vec<Value>, Map: Map);
convert!(Timestamp: Timestamp, Ip: IpAddr, Cidr: IpNet, Quantity: Quantity, Url: Url, Semver: semver::Version);

/// A size or a position, which CEL has as an `int`.
impl From<usize> for Value {
    fn from(count: usize) -> Value {
        Value::Int(count as i64)
    }
}

impl From<Option<Value>> for Value {
    fn from(content: Option<Value>) -> Value {
        Value::Optional(content.map(Rc::new))
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }
}
