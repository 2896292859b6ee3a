//! CEL's extension for numbers, which Kubernetes does not have.

use std::cmp::Ordering;

use super::{Call, Function, function};
use crate::error::{EvalError, Evaluated};
use crate::value::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    function("math.greatest", 1..=usize::MAX, |call| extreme(call, Ordering::Greater)),
    function("math.least", 1..=usize::MAX, |call| extreme(call, Ordering::Less)),
    function("math.ceil", 1..=1, |call| Ok(call.double(0)?.ceil().into())),
    function("math.floor", 1..=1, |call| Ok(call.double(0)?.floor().into())),
    function("math.round", 1..=1, |call| Ok(call.double(0)?.round().into())),
    function("math.trunc", 1..=1, |call| Ok(call.double(0)?.trunc().into())),
    function("math.isNaN", 1..=1, |call| Ok(call.double(0)?.is_nan().into())),
    function("math.isInf", 1..=1, |call| Ok(call.double(0)?.is_infinite().into())),
    function("math.isFinite", 1..=1, |call| Ok(call.double(0)?.is_finite().into())),
    function("math.sqrt", 1..=1, |call| Ok(call.value(0)?.as_double()?.sqrt().into())),
    function("math.abs", 1..=1, |call| match call.value(0)? {
        Value::Int(number) => number.checked_abs().map(Value::Int).ok_or(EvalError::Overflow),
        Value::Uint(number) => Ok((*number).into()),
        _ => Ok(call.double(0)?.abs().into()),
    }),
    function("math.sign", 1..=1, |call| match call.value(0)? {
        Value::Int(number) => Ok(number.signum().into()),
        Value::Uint(number) => Ok((*number).min(1).into()),
        _ if call.double(0)? == 0.0 => Ok(0.0.into()),
        _ => Ok(call.double(0)?.signum().into()),
    }),
    function("math.bitAnd", 2..=2, |call| combine(call, |left, right| left & right)),
    function("math.bitOr", 2..=2, |call| combine(call, |left, right| left | right)),
    function("math.bitXor", 2..=2, |call| combine(call, |left, right| left ^ right)),
    function("math.bitNot", 1..=1, |call| with_bits(call.value(0)?, |bits| !bits)),
    function("math.bitShiftLeft", 2..=2, |call| shift(call, u64::unbounded_shl)),
    function("math.bitShiftRight", 2..=2, |call| shift(call, u64::unbounded_shr)),
];

/// Of its operands, or of the one list that it is given.
fn extreme(call: &Call, better: Ordering) -> Evaluated {
    let numbers = if matches!(call.operands, [Value::List(_)]) { call.list(0)? } else { call.operands };
    let mut best = numbers.first().ok_or(EvalError::Unusable)?;
    best.as_double()?;
    for number in &numbers[1..] {
        if number.compare(best)? == better {
            best = number;
        }
    }
    Ok(best.clone())
}

fn with_bits(value: &Value, change: impl Fn(u64) -> u64) -> Evaluated {
    match value {
        Value::Int(number) => Ok(change(number.cast_unsigned()).cast_signed().into()),
        Value::Uint(number) => Ok(change(*number).into()),
        _ => Err(EvalError::WrongType),
    }
}

fn combine(call: &Call, operation: fn(u64, u64) -> u64) -> Evaluated {
    match call.operands {
        [left @ Value::Int(_), Value::Int(right)] => with_bits(left, |bits| operation(bits, right.cast_unsigned())),
        [left @ Value::Uint(_), Value::Uint(right)] => with_bits(left, |bits| operation(bits, *right)),
        _ => Err(EvalError::WrongType),
    }
}

fn shift(call: &Call, operation: fn(u64, u32) -> u64) -> Evaluated {
    let distance = u32::try_from(call.int(1)?.min(64)).map_err(|_| EvalError::Unusable)?;
    with_bits(call.value(0)?, |bits| operation(bits, distance))
}
