//! Equality and order. Numbers compare across their three types.

use std::cmp::Ordering;

use super::Value;
use crate::budget::Budget;
use crate::error::{EvalError, Evaluated};

impl Value {
    /// Values of different types are unequal.
    pub fn equals(&self, other: &Value, budget: &Budget) -> Evaluated<bool> {
        budget.spend(1)?;
        budget.spend_on_bytes(self.byte_count().min(other.byte_count()))?;
        Ok(match (self, other) {
            (Value::String(left), Value::String(right)) => left == right,
            (Value::Null, Value::Null) | (Value::Optional(None), Value::Optional(None)) => true,
            (Value::Optional(Some(left)), Value::Optional(Some(right))) => left.equals(right, budget)?,
            (Value::List(left), Value::List(right)) if left.len() == right.len() => {
                for (left, right) in left.iter().zip(right.iter()) {
                    if !left.equals(right, budget)? {
                        return Ok(false);
                    }
                }
                true
            }
            (Value::Map(left), Value::Map(right)) if left.entries()?.len() == right.entries()?.len() => {
                for ((left_key, left), (right_key, right)) in left.entries()?.iter().zip(right.entries()?) {
                    if !left_key.equals(right_key, budget)? || !left.equals(right, budget)? {
                        return Ok(false);
                    }
                }
                true
            }
            (Value::Type(left), Value::Type(right)) => left == right,
            (Value::Ip(left), Value::Ip(right)) => left == right,
            (Value::Cidr(left), Value::Cidr(right)) => left == right,
            (Value::Quantity(left), Value::Quantity(right)) => left.compare(right).is_eq(),
            (Value::Url(left), Value::Url(right)) => left == right,
            (Value::Semver(left), Value::Semver(right)) => left.cmp_precedence(right).is_eq(),
            (Value::Format(left), Value::Format(right)) => left == right,
            _ => self.compare(other).is_ok_and(Ordering::is_eq),
        })
    }

    /// Whether its type has an order.
    pub fn is_ordered(&self) -> bool {
        !matches!(self.compare(self), Err(EvalError::WrongType))
    }

    pub fn compare(&self, other: &Value) -> Evaluated<Ordering> {
        Ok(match (self, other) {
            (Value::String(left), Value::String(right)) => left.cmp(right),
            (Value::Int(left), Value::Int(right)) => left.cmp(right),
            (Value::Uint(left), Value::Uint(right)) => left.cmp(right),
            (Value::Int(left), Value::Uint(right)) => i128::from(*left).cmp(&i128::from(*right)),
            (Value::Uint(left), Value::Int(right)) => i128::from(*left).cmp(&i128::from(*right)),
            (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
            (Value::Bytes(left), Value::Bytes(right)) => left.cmp(right),
            (Value::Duration(left), Value::Duration(right)) => left.cmp(right),
            (Value::Timestamp(left), Value::Timestamp(right)) => left.nanoseconds.cmp(&right.nanoseconds),
            _ => self.as_double()?.partial_cmp(&other.as_double()?).ok_or(EvalError::Other("NaN has no order"))?,
        })
    }

    /// Any number.
    pub fn as_double(&self) -> Evaluated<f64> {
        match self {
            Value::Int(number) => Ok(*number as f64),
            Value::Uint(number) => Ok(*number as f64),
            Value::Double(number) => Ok(*number),
            _ => Err(EvalError::WrongType),
        }
    }

    /// Where it first is among `items`.
    pub fn position_in<'a>(
        &self,
        items: impl IntoIterator<Item = &'a Value>,
        budget: &Budget,
    ) -> Evaluated<Option<usize>> {
        for (index, item) in items.into_iter().enumerate() {
            if self.equals(item, budget)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
