//! Go's own functions, Helm's, and Sprig's for defaults and types.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Arguments, Body, CallResult, Function, ok, plain};
use crate::go::format::{print, printf};
use crate::go::value::{MAX_DEPTH, Map, Value};

pub static ALL: &[Function] = &[
    Function { names: "and", signature: "aa*", body: Body::ShortCircuit(false) },
    Function { names: "or", signature: "aa*", body: Body::ShortCircuit(true) },
    Function { names: "include", signature: "sa", body: Body::Include },
    Function { names: "tpl", signature: "sa", body: Body::Tpl },
    plain("not", "a", |args| ok(!args.value(0).is_true())),
    plain("eq", "aaa*", equals_any),
    plain("ne", "aa", |args| ok(!equals(args.value(0), args.value(1))?)),
    plain("lt", "aa", |args| ok(compare(args.value(0), args.value(1))?.is_lt())),
    plain("le", "aa", |args| ok(compare(args.value(0), args.value(1))?.is_le())),
    plain("gt", "aa", |args| ok(compare(args.value(0), args.value(1))?.is_gt())),
    plain("ge", "aa", |args| ok(compare(args.value(0), args.value(1))?.is_ge())),
    plain("len", "a", |args| Ok(Value::Int(args.value(0).len().ok_or_else(|| wrong_type(args.value(0)))? as i64))),
    plain("index", "aa*", |args| match args.value(0) {
        value if value.is_nil() => Err(wrong_type(value)),
        value => args.from(1).iter().try_fold(value.clone(), index),
    }),
    plain("call", "aa*", |_| Err("no value in a chart is a function".to_owned())),
    plain("print", "a*", |args| ok(print(args.all))),
    plain("println", "a*", |args| ok([bstr::join(" ", args.all.iter().map(Value::printed)), b"\n".into()].concat())),
    plain("printf", "sa*", |args| ok(printf(args.bytes(0), args.from(1)))),
    plain("required", "sa", |args| match args.value(1) {
        value if value.is_nil() || value.as_text() == Some(b"") => Err(args.text(0).into()),
        value => Ok(value.clone()),
    }),
    plain("fail", "s", |args| Err(args.text(0).into())),
    plain("lookup", "ssss", |_| Ok(Value::Map(Map::default()))),
    plain("getHostByName", "s", |_| ok("")),
    plain("hello", "", |_| ok("Hello!")),
    plain("default", "aa*", |args| Ok(args.value(usize::from(args.value(1).is_true())).clone())),
    plain("empty", "a", |args| ok(!args.value(0).is_true())),
    plain("coalesce", "a*", |args| Ok(args.all.iter().find(|value| value.is_true()).cloned().unwrap_or_default())),
    plain("all", "a*", |args| ok(args.all.iter().all(Value::is_true))),
    plain("any", "a*", |args| ok(args.all.iter().any(Value::is_true))),
    plain("ternary", "aab", |args| Ok(args.value(usize::from(!args.value(2).is_true())).clone())),
    plain("typeOf", "a", |args| ok(args.value(0).type_name())),
    plain("typeIs", "sa", |args| ok(args.text(0) == args.value(1).type_name())),
    plain("typeIsLike", "sa", |args| {
        let name = args.value(1).type_name();
        ok(args.text(0) == name || name.strip_prefix('*') == Some(&args.text(0)))
    }),
    plain("kindOf", "a", |args| ok(args.value(0).kind())),
    plain("kindIs", "sa", |args| ok(args.text(0) == args.value(1).kind())),
    plain("deepEqual", "aa", |args| ok(args.value(0).deep_equals(args.value(1)))),
    plain("deepCopy mustDeepCopy", "a", |args| match args.value(0) {
        value if value.is_nil() => Err(wrong_type(value)),
        value => value.deep_copy(MAX_DEPTH),
    }),
];

fn wrong_type(value: &Value) -> String {
    if value.is_nil() { "the value is not set".to_owned() } else { format!("cannot use a {}", value.type_name()) }
}

fn equals_any(args: &Arguments) -> CallResult {
    for other in args.from(1) {
        if equals(args.value(0), other)? {
            return ok(true);
        }
    }
    ok(false)
}

fn equals(a: &Value, b: &Value) -> Result<bool, String> {
    let is_nil = |value: &Value| match value {
        Value::List(_, list_type) => list_type.is_nil(),
        Value::Map(map) => map.is_nil,
        _ => value.is_nil(),
    };
    let is_comparable = a.is_nil() || b.is_nil() || a.kind() == b.kind();
    match (a, b) {
        _ if is_comparable && (is_nil(a) || is_nil(b)) => Ok(is_nil(a) && is_nil(b)),
        (Value::Version(a, true), Value::Version(b, true)) => Ok(Rc::ptr_eq(a, b)),
        _ if is_comparable && matches!(a.kind(), "bool" | "complex128" | "struct" | "ptr") => Ok(a.deep_equals(b)),
        _ => compare(a, b).map(Ordering::is_eq),
    }
}

fn compare(a: &Value, b: &Value) -> Result<Ordering, String> {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => Ok(a.cmp(b)),
        (Value::Float(a), Value::Float(b)) => Ok(a.partial_cmp(b).unwrap_or(Ordering::Greater)),
        _ if let (Some(a), Some(b)) = (a.as_integer(), b.as_integer()) => Ok(a.cmp(&b)),
        _ => {
            let has_float = matches!(a, Value::Float(_)) || matches!(b, Value::Float(_));
            let hint = if has_float { "; numbers from values are floats, so use `int`" } else { "" };
            Err(format!("cannot compare {} with {}{hint}", a.type_name(), b.type_name()))
        }
    }
}

fn index(collection: Value, key: &Value) -> CallResult {
    let position = || match key.as_integer() {
        Some(position) => Ok(usize::try_from(position).unwrap_or(usize::MAX)),
        None => Err(format!("a {} cannot index a list", key.type_name())),
    };
    let found = match (&collection, key) {
        (Value::Map(map), Value::Text(key)) => Some(map.index(key)),
        (Value::Map(_), _) => return Err(format!("a {} cannot be a map's key", key.type_name())),
        (Value::List(items, _), _) => items.get(position()?).cloned(),
        (Value::Text(bytes) | Value::Bytes(bytes), _) => bytes.get(position()?).copied().map(Value::byte),
        _ => return Err(wrong_type(&collection)),
    };
    found.ok_or_else(|| format!("there is no item {}", key.as_integer().unwrap_or_default()))
}
