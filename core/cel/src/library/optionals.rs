//! Values that may be absent. `or`, `orValue`, `optMap` and `optFlatMap` are macros.

use super::{Call, Function, function, method};
use crate::error::{EvalError, Evaluated};
use crate::value::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    function("optional.none", 0..=0, |_| Ok(None.into())),
    function("optional.of", 1..=1, |call| Ok(Some(call.value(0)?.clone()).into())),
    function("optional.ofNonZeroValue", 1..=1, |call| {
        let value = call.value(0)?;
        Ok(if is_zero(value)? { None } else { Some(value.clone()) }.into())
    }),
    method("hasValue", 0..=0, |call| Ok(call.optional(0)?.is_some().into())),
    method("value", 0..=0, |call| {
        call.optional(0)?.as_deref().cloned().ok_or(EvalError::Other("it takes the value of an optional that has none"))
    }),
    function("optional.unwrap", 1..=1, unwrap),
    method("unwrapOpt", 0..=0, unwrap),
    method("first", 0..=0, |call| Ok(call.list_unread(0)?.first().cloned().into())),
    method("last", 0..=0, |call| Ok(call.list_unread(0)?.last().cloned().into())),
];

fn is_zero(value: &Value) -> Evaluated<bool> {
    Ok(match value {
        Value::Null | Value::Bool(false) | Value::Int(0) | Value::Uint(0) | Value::Duration(0) => true,
        Value::Double(number) => *number == 0.0,
        Value::String(_) | Value::Bytes(_) => value.byte_count() == 0,
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.entries()?.is_empty(),
        Value::Timestamp(time) => time.is_earliest(),
        _ => false,
    })
}

fn unwrap(call: &Call) -> Evaluated {
    let mut values = Vec::new();
    for item in call.list(0)? {
        values.extend(item.as_optional()?.cloned());
    }
    Ok(values.into())
}
