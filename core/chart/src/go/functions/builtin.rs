//! Go's own functions, Helm's, and Sprig's for defaults and types.

use std::cmp::Ordering;

use super::{Arguments, Body, Function, Returned, ok, plain};
use crate::go::format::{print, printf};
use crate::go::value::{DEEPEST, Map, Value};

pub static ALL: &[Function] = &[
    Function { names: "and", signature: "aa*", body: Body::StopsAt(false) },
    Function { names: "or", signature: "aa*", body: Body::StopsAt(true) },
    Function { names: "include", signature: "sa", body: Body::Include },
    Function { names: "tpl", signature: "sa", body: Body::Tpl },
    plain("not", "a", |it| ok(!it.value(0).is_true())),
    plain("eq", "aaa*", equals_any),
    plain("ne", "aa", |it| ok(!equals(it.value(0), it.value(1))?)),
    plain("lt", "aa", |it| ok(order(it)?.is_lt())),
    plain("le", "aa", |it| ok(order(it)?.is_le())),
    plain("gt", "aa", |it| ok(order(it)?.is_gt())),
    plain("ge", "aa", |it| ok(order(it)?.is_ge())),
    plain("len", "a", |it| Ok(Value::Int(it.value(0).len().ok_or_else(|| unfit(it.value(0)))? as i64))),
    plain("index", "aa*", |it| it.from(1).iter().try_fold(it.value(0).clone(), index)),
    plain("call", "aa*", |_| Err("no value in a chart is a function".to_owned())),
    plain("print", "a*", |it| ok(print(it.all))),
    plain("println", "a*", |it| ok(it.all.iter().map(Value::to_string).collect::<Vec<_>>().join(" ") + "\n")),
    plain("printf", "sa*", |it| ok(printf(&it.text(0), it.from(1)))),
    plain("required", "sa", |it| match it.value(1) {
        value if value.is_nil() || value.as_text() == Some("") => Err(it.text(0).into()),
        value => Ok(value.clone()),
    }),
    plain("fail", "s", |it| Err(it.text(0).into())),
    plain("lookup", "ssss", |_| Ok(Value::Map(Map::default()))),
    plain("getHostByName", "s", |_| ok("")),
    plain("hello", "", |_| ok("Hello!")),
    plain("default", "aa*", |it| Ok(it.value(usize::from(it.value(1).is_true())).clone())),
    plain("empty", "a", |it| ok(!it.value(0).is_true())),
    plain("coalesce", "a*", |it| Ok(it.all.iter().find(|it| it.is_true()).cloned().unwrap_or_default())),
    plain("all", "a*", |it| ok(it.all.iter().all(Value::is_true))),
    plain("any", "a*", |it| ok(it.all.iter().any(Value::is_true))),
    plain("ternary", "aab", |it| Ok(it.value(usize::from(!it.value(2).is_true())).clone())),
    plain("typeOf", "a", |it| ok(it.value(0).type_name())),
    plain("typeIs", "sa", |it| ok(it.text(0) == it.value(1).type_name())),
    plain("typeIsLike", "sa", |it| {
        ok(it.text(0).trim_start_matches('*') == it.value(1).type_name().trim_start_matches('*'))
    }),
    plain("kindOf", "a", |it| ok(it.value(0).kind())),
    plain("kindIs", "sa", |it| ok(it.text(0) == it.value(1).kind())),
    plain("deepEqual", "aa", |it| ok(it.value(0).deep_equals(it.value(1)))),
    plain("deepCopy mustDeepCopy", "a", |it| match it.value(0) {
        value if value.is_nil() => Err(unfit(value)),
        value => value.deep_copy(DEEPEST),
    }),
];

fn unfit(value: &Value) -> String {
    if value.is_nil() { "the value is not set".to_owned() } else { format!("cannot use a {}", value.type_name()) }
}

fn incomparable(a: &Value, b: &Value) -> String {
    let hint = if [a, b].iter().any(|it| matches!(it, Value::Float(_))) {
        "; numbers from values are floats, so use `int`"
    } else {
        ""
    };
    format!("cannot compare {} with {}{hint}", a.type_name(), b.type_name())
}

fn equals_any(it: &Arguments) -> Returned {
    ok(it.from(1).iter().try_fold(false, |found, other| Ok::<_, String>(found || equals(it.value(0), other)?))?)
}

fn equals(a: &Value, b: &Value) -> Result<bool, String> {
    match (a, b) {
        _ if a.is_nil() || b.is_nil() => Ok(a.is_nil() && b.is_nil()),
        (Value::Bool(a), Value::Bool(b)) => Ok(a == b),
        (Value::Time(a), Value::Time(b)) => Ok(a.instant == b.instant),
        _ => compare(a, b).map(Ordering::is_eq),
    }
}

fn order(it: &Arguments) -> Result<Ordering, String> {
    compare(it.value(0), it.value(1))
}

fn compare(a: &Value, b: &Value) -> Result<Ordering, String> {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => Ok(a.cmp(b)),
        (Value::Float(a), Value::Float(b)) => Ok(a.partial_cmp(b).unwrap_or(Ordering::Greater)),
        _ => a.as_int().zip(b.as_int()).map(|(a, b)| a.cmp(&b)).ok_or_else(|| incomparable(a, b)),
    }
}

fn index(of: Value, key: &Value) -> Returned {
    let position = || key.as_int().ok_or_else(|| format!("a {} cannot index a list", key.type_name()));
    let found = match (&of, key) {
        (Value::Map(map), Value::Text(key)) => Some(map.index(key)),
        (Value::Map(_), _) => return Err(format!("a {} cannot be a map's key", key.type_name())),
        (Value::List(items, _), _) => usize::try_from(position()?).ok().and_then(|at| items.get(at).cloned()),
        (Value::Text(text), _) => {
            usize::try_from(position()?).ok().and_then(|at| Some(Value::Int((*text.as_bytes().get(at)?).into())))
        }
        _ => return Err(unfit(&of)),
    };
    found.ok_or_else(|| format!("there is no item {key}"))
}
