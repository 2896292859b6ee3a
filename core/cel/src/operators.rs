//! Arithmetic, comparisons and indexing.

use crate::budget::Budget;
use crate::error::{EvalError, Evaluated};
use crate::syntax::Operator;
use crate::value::Value;

pub(crate) fn apply(operator: Operator, left: &Value, right: &Value, budget: &Budget) -> Evaluated {
    let order = || {
        budget.spend_on_bytes(left.byte_count().min(right.byte_count()))?;
        left.compare(right)
    };
    let verdict = match operator {
        // Kubernetes refuses this for its types. The two would never be equal, and a check would pass everything.
        Operator::Equal | Operator::NotEqual
            if is_optional_and_plain(left, right) || is_optional_and_plain(right, left) =>
        {
            return Err(EvalError::Other("it compares an optional with a plain value; use `orValue`"));
        }
        Operator::In if matches!(right, Value::List(items) if items.first().is_some_and(|item| is_optional_and_plain(left, item))) =>
        {
            return Err(EvalError::Other("it looks for an optional among plain values; use `orValue`"));
        }
        Operator::Equal if is_of_a_library(left) && !is_null_or_like(right, left) => return Err(EvalError::WrongType),
        Operator::Equal => left.equals(right, budget)?,
        Operator::NotEqual => !left.equals(right, budget)?,
        Operator::Less => order()?.is_lt(),
        Operator::LessOrEqual => order()?.is_le(),
        Operator::Greater => order()?.is_gt(),
        Operator::GreaterOrEqual => order()?.is_ge(),
        Operator::In => match right {
            Value::List(items) => left.position_in(items.iter(), budget)?.is_some(),
            Value::Map(map) => map.get(left)?.is_some(),
            _ => return Err(EvalError::WrongType),
        },
        _ => return calculate(operator, left, right, budget),
    };
    Ok(verdict.into())
}

/// Kubernetes' own types refuse `==` with another type, where CEL's are just unequal.
fn is_of_a_library(value: &Value) -> bool {
    use Value::{Cidr, Format, Ip, Quantity, Semver, Url};
    matches!(value, Ip(_) | Cidr(_) | Quantity(_) | Url(_) | Semver(_) | Format(_))
}

fn is_optional_and_plain(one: &Value, other: &Value) -> bool {
    matches!(one, Value::Optional(_)) && !is_null_or_like(other, one)
}

fn is_null_or_like(value: &Value, other: &Value) -> bool {
    matches!(value, Value::Null) || value.type_name() == other.type_name()
}

fn calculate(operator: Operator, left: &Value, right: &Value, budget: &Budget) -> Evaluated {
    use Operator::{Add, Divide, Multiply, Remainder, Subtract};
    macro_rules! checked {
        ($left:ident, $right:ident) => {
            match operator {
                Add => $left.checked_add(*$right),
                Subtract => $left.checked_sub(*$right),
                Multiply => $left.checked_mul(*$right),
                _ if *$right == 0 => return Err(EvalError::Other("it divides by zero")),
                Remainder => $left.checked_rem(*$right),
                _ => $left.checked_div(*$right),
            }
            .ok_or(EvalError::Overflow)?
        };
    }
    budget.spend_on_bytes(left.byte_count().saturating_add(right.byte_count()))?;
    Ok(match (operator, left, right) {
        (_, Value::Int(left), Value::Int(right)) => Value::Int(checked!(left, right)),
        (_, Value::Uint(left), Value::Uint(right)) => Value::Uint(checked!(left, right)),
        (Add, Value::Double(left), Value::Double(right)) => (left + right).into(),
        (Subtract, Value::Double(left), Value::Double(right)) => (left - right).into(),
        (Multiply, Value::Double(left), Value::Double(right)) => (left * right).into(),
        (Divide, Value::Double(left), Value::Double(right)) => (left / right).into(),
        (Add, Value::String(left), Value::String(right)) => [&**left, &**right].concat().into(),
        (Add, Value::Bytes(left), Value::Bytes(right)) => Value::Bytes([&**left, &**right].concat().into()),
        (Add, Value::List(left), Value::List(right)) => {
            budget.spend(left.len() + right.len())?;
            left.iter().chain(right.iter()).cloned().collect()
        }
        (Add | Subtract, Value::Duration(left), Value::Duration(right)) => Value::Duration(checked!(left, right)),
        (Add, Value::Timestamp(time), Value::Duration(span)) | (Add, Value::Duration(span), Value::Timestamp(time)) => {
            time.plus(i128::from(*span))?.into()
        }
        (Subtract, Value::Timestamp(time), Value::Duration(span)) => time.plus(-i128::from(*span))?.into(),
        (Subtract, Value::Timestamp(left), Value::Timestamp(right)) => {
            Value::Duration((left.nanoseconds - right.nanoseconds).try_into().map_err(|_| EvalError::Overflow)?)
        }
        _ => return Err(EvalError::WrongType),
    })
}

pub(crate) fn negate(value: &Value) -> Evaluated {
    match value {
        Value::Int(number) => number.checked_neg().map(Value::Int).ok_or(EvalError::Overflow),
        Value::Duration(span) => span.checked_neg().map(Value::Duration).ok_or(EvalError::Overflow),
        Value::Double(number) => Ok(Value::Double(-number)),
        _ => Err(EvalError::WrongType),
    }
}

/// What is under a key or at an index. A value that is neither a map nor a list has nothing.
pub(crate) fn look_up<'a>(container: &'a Value, key: &Value) -> Evaluated<Option<&'a Value>> {
    let items = match container {
        Value::Map(map) => return map.get(key),
        Value::List(items) => items,
        _ => return Ok(None),
    };
    let index = match key {
        Value::Int(index) => usize::try_from(*index).ok(),
        Value::Uint(index) => usize::try_from(*index).ok(),
        Value::Double(index) if index.fract() == 0.0 => usize::try_from(*index as i64).ok(),
        Value::String(_) => return Err(EvalError::Other("a list has no fields")),
        _ => return Err(EvalError::Other("a list's index is not a whole number")),
    };
    Ok(index.and_then(|index| items.get(index)))
}
