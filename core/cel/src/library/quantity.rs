//! Kubernetes' quantities, such as `500m` and `1.5Gi`, and our `cpu` and `memory`.

use std::cmp::Ordering;

use aileron_model::quantity::thousandths;
use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, Signed, ToPrimitive, Zero};

use super::{Call, Function, function, method, split_decimal, split_sign, usable};
use crate::error::{EvalError, Evaluated};
use crate::value::Value;

const DECIMAL_UNITS: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_UNITS: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// Nothing is finer than a billionth.
const FINEST_SCALE: i64 = 9;
/// Of a quantity written out in full. Arithmetic on a longer one would not be quick.
const MOST_DIGITS: u64 = 1000;

pub(super) const FUNCTIONS: &[Function] = &[
    function("quantity", 1..=1, |call| usable(Quantity::parse(call.text(0)?)?)),
    function("isQuantity", 1..=1, |call| Ok(Quantity::parse(call.text(0)?)?.is_some().into())),
    function("sign", 1..=1, sign),
    // Kubernetes' manual shows it so, though its server only takes the function.
    method("sign", 0..=0, sign),
    method("isInteger", 0..=0, |call| Ok(call.quantity(0)?.as_integer().is_some().into())),
    method("asInteger", 0..=0, |call| usable(call.quantity(0)?.as_integer())),
    method("asApproximateFloat", 0..=0, |call| usable(call.quantity(0)?.as_double())),
    method("isLessThan", 1..=1, |call| Ok(order(call)?.is_lt().into())),
    method("isGreaterThan", 1..=1, |call| Ok(order(call)?.is_gt().into())),
    method("compareTo", 1..=1, |call| Ok(Value::Int(order(call)? as i64))),
    method("add", 1..=1, |call| add(call, 1)),
    method("sub", 1..=1, |call| add(call, -1)),
    function("cpu", 1..=1, |call| in_units(call, 1)),
    function("memory", 1..=1, |call| in_units(call, 1000)),
];

pub(crate) struct Quantity {
    /// It keeps the scale that it was written with: `1000m` has three decimals.
    amount: BigDecimal,
    /// Kubernetes holds its digits in 64 bits. It takes no other for an integer, not even `1.5Gi`.
    is_short: bool,
}

impl Quantity {
    fn parse(text: &str) -> Evaluated<Option<Quantity>> {
        let (is_negative, unsigned) = split_sign(text);
        let (whole, fraction, suffix) = split_decimal(unsigned);
        let Some((exponent, kibis)) = unit(suffix).filter(|_| !text.is_empty()) else { return Ok(None) };
        let has_digits = !whole.is_empty() || !fraction.is_empty();
        let (whole, scale) = (whole.trim_start_matches('0'), fraction.len() as i64 - exponent);
        let length = whole.len().max(1) + fraction.len();
        if length as u64 + exponent.unsigned_abs() > MOST_DIGITS {
            return Err(EvalError::Overflow);
        }
        let digits: BigInt = format!("0{whole}{fraction}").parse().map_err(|_| EvalError::Unusable)?;
        let mut size = BigDecimal::new(digits << (10 * kibis), scale);
        let is_short = match kibis {
            0 => length <= 18 && scale <= FINEST_SCALE,
            _ => fraction.is_empty() && length + 3 * kibis <= 14,
        };
        if !is_short && !has_digits {
            return Ok(None);
        }
        if !is_short && !size.is_zero() {
            size = size.with_scale_round(FINEST_SCALE, RoundingMode::Up);
        }
        if kibis > 0 {
            size = size.min(i64::MAX.into());
        }
        Ok(Some(Quantity { amount: if is_negative { -size } else { size }, is_short }))
    }

    pub fn compare(&self, other: &Quantity) -> Ordering {
        self.amount.cmp(&other.amount)
    }

    fn as_integer(&self) -> Option<i64> {
        self.amount.to_i64().filter(|_| self.is_short && self.amount.fractional_digit_count() <= 0)
    }

    /// Its digits times a power of ten, each rounded, as Kubernetes does it.
    fn as_double(&self) -> Option<f64> {
        let (digits, scale) = self.amount.as_bigint_and_scale();
        let power: f64 = format!("1e{}", scale.abs()).parse().ok()?;
        Some(digits.to_string().parse::<f64>().ok()? * if scale > 0 { 1.0 / power } else { power })
    }

    fn plus(&self, other: &Quantity) -> Quantity {
        let are_short = self.is_short && other.is_short;
        if are_short && (self.amount.is_zero() || other.amount.is_zero()) {
            let amount = if other.amount.is_zero() { &self.amount } else { &other.amount };
            return Quantity { amount: amount.clone(), is_short: true };
        }
        let scale = self.amount.fractional_digit_count().max(other.amount.fractional_digit_count());
        let [left, right] = [self, other].map(|quantity| quantity.amount.with_scale(scale).into_bigint_and_scale().0);
        let sum = &left + &right;
        let is_short = are_short && [&left, &right, &sum].iter().all(|digits| digits.to_i64().is_some());
        Quantity { amount: BigDecimal::new(sum, scale), is_short }
    }
}

/// The powers of 10 and of 1,024 that a suffix stands for.
fn unit(suffix: &str) -> Option<(i64, usize)> {
    if let Some(index) = DECIMAL_UNITS.iter().position(|unit| *unit == suffix) {
        return Some((3 * index as i64 - FINEST_SCALE, 0));
    }
    if let Some(index) = BINARY_UNITS.iter().position(|unit| *unit == suffix) {
        return Some((0, index + 1));
    }
    Some((suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into(), 0))
}

fn sign(call: &Call) -> Evaluated {
    usable(call.quantity(0)?.amount.signum().to_i64())
}

fn order(call: &Call) -> Evaluated<Ordering> {
    Ok(call.quantity(0)?.compare(call.quantity(1)?))
}

fn add(call: &Call, sign: i64) -> Evaluated {
    let (amount, is_short) = match call.value(1)? {
        Value::Quantity(other) => (other.amount.clone(), other.is_short),
        _ => (call.int(1)?.into(), true),
    };
    Ok(call.quantity(0)?.plus(&Quantity { amount: if sign < 0 { -amount } else { amount }, is_short }).into())
}

/// A manifest's amount, which may be a number, in whole units of so many thousandths, rounded up.
fn in_units(call: &Call, unit: u128) -> Evaluated {
    let amount = match call.value(0)? {
        Value::String(text) => thousandths(text),
        Value::Int(number) => thousandths(&number.to_string()),
        Value::Double(number) => thousandths(&number.to_string()),
        _ => None,
    };
    usable(amount.and_then(|amount| i64::try_from(amount.div_ceil(unit)).ok()))
}
