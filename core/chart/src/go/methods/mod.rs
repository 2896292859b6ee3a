//! `.Name`: a method of one of the few types that have any, or else a field or a map's key.

mod files;
mod times;
mod values;
mod versions;

use super::Callable;
use super::functions::{Arguments, CallResult, ok};
use super::value::{IntegerType, ListType, MapType, Value};
use crate::context::RenderContext;

const CAPABILITIES: &str = "*common.Capabilities";
const KUBE_VERSION: &str = "common.KubeVersion";

/// Its body gets the value that it is called on, and the arguments.
pub struct Method {
    pub name: &'static str,
    /// As for a function.
    pub signature: &'static str,
    body: fn(&Value, &Arguments) -> CallResult,
}

const fn method(name: &'static str, signature: &'static str, body: fn(&Value, &Arguments) -> CallResult) -> Method {
    Method { name, signature, body }
}

const STRING: Method = method("String", "", |own, _| ok(own.printed()));

static OF_API_VERSIONS: &[Method] = &[method("Has", "s", |own, args| {
    ok(own.as_items().is_some_and(|known| known.iter().any(|version| version.as_text() == Some(args.bytes(0)))))
})];

static OF_KUBE_VERSION: &[Method] =
    &[method("String", "", |own, _| ok(shown(own))), method("GitVersion", "", |own, _| field(own, "Version", false))];

static OF_CAPABILITIES: &[Method] = &[method("Copy", "", |own, _| Ok(own.clone()))];

pub fn find(receiver: &Value, name: &str) -> Option<&'static Method> {
    let methods = match receiver {
        Value::Map(map) if map.map_type == MapType::Files => files::ALL,
        Value::Map(map) if map.map_type == MapType::Values => values::ALL,
        Value::List(_, ListType::ApiVersions) => OF_API_VERSIONS,
        Value::Struct(own) if own.type_name == KUBE_VERSION && own.is_addressable => OF_KUBE_VERSION,
        Value::Struct(own) if own.type_name == CAPABILITIES => OF_CAPABILITIES,
        Value::Time(_) => times::OF_TIME,
        Value::Integer(_, IntegerType::Duration) => times::OF_DURATION,
        Value::Integer(_, IntegerType::Month | IntegerType::Weekday) | Value::Zone(_) => &[STRING],
        Value::Version(_, is_pointer) => return versions::find(name, *is_pointer),
        _ => return None,
    };
    named(methods, name)
}

fn named(methods: &'static [Method], name: &str) -> Option<&'static Method> {
    methods.iter().find(|method| method.name == name)
}

pub fn callables() -> impl Iterator<Item = Callable> {
    let tables = [
        ("engine.files", files::ALL),
        ("common.Values", values::ALL),
        ("time.Time", times::OF_TIME),
        ("time.Duration", times::OF_DURATION),
        ("semver.Version", versions::OF_ANY),
        ("semver.Version", versions::OF_POINTER),
        ("common.VersionSet", OF_API_VERSIONS),
        (KUBE_VERSION, OF_KUBE_VERSION),
        (CAPABILITIES, OF_CAPABILITIES),
    ];
    tables.into_iter().flat_map(|(receiver, methods)| {
        methods.iter().map(move |&Method { name, signature, .. }| Callable {
            receiver: Some(receiver),
            name,
            signature,
        })
    })
}

impl Method {
    pub fn call(&self, receiver: &Value, values: &[Value], context: &RenderContext) -> CallResult {
        (self.body)(receiver, &Arguments::check(self.name, self.signature, values, context)?)
    }
}

pub fn field(receiver: &Value, name: &str, has_arguments: bool) -> CallResult {
    let value = match receiver {
        Value::Absent => return Ok(Value::Absent),
        Value::Nil => return Err("what comes before its last part is not set".to_owned()),
        Value::Map(map) => map.index(name),
        Value::Struct(own)
            if name.starts_with(char::is_uppercase)
                && let Some(value) = own.get(name) =>
        {
            value.clone().with_address(own.type_name.starts_with('*'))
        }
        _ => return Err(format!("a value of type {} has no such field", receiver.type_name())),
    };
    if has_arguments { Err("it is not a method, so it takes no arguments".to_owned()) } else { Ok(value) }
}

/// As an action prints it. Unlike `print`, that follows a pointer, and finds a `String` method that needs one.
pub fn shown(value: &Value) -> Vec<u8> {
    match value {
        Value::Struct(own)
            if own.type_name == KUBE_VERSION
                && own.is_addressable
                && let Some(numbers) = own.get("normalizedVersion") =>
        {
            if numbers.is_true() { numbers } else { own.get("Version").unwrap_or(numbers) }.printed()
        }
        Value::Struct(own) if own.type_name.starts_with('*') => value.printed().split_off(1),
        _ => value.printed(),
    }
}
