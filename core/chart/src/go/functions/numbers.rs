//! Arithmetic. Sprig turns any argument into a number, and what is none into 0.

use std::num::IntErrorKind;

use bigdecimal::{BigDecimal, RoundingMode};

use super::{Arguments, CallResult, Function, ok, plain, within_limit};
use crate::go::string::lossy;
use crate::go::value::{IntegerType, ListType, Value};
use crate::strconv::{parse_float, parse_integer, scientific};

/// Sprig divides decimals to this many places.
const QUOTIENT_PLACES: i64 = 16;
const DIVISION_BY_ZERO: &str = "cannot divide by zero";

pub static ALL: &[Function] = &[
    plain("int", "a", |args| Ok(Value::Int(args.int(0)))),
    plain("int64", "a", |args| Ok(Value::Int64(args.int(0)))),
    plain("float64", "a", |args| Ok(Value::Float(to_float(args.value(0))))),
    plain("atoi", "s", |args| Ok(Value::Int(parse_decimal(&args.text(0))))),
    plain("toDecimal", "a", |args| {
        Ok(Value::Int64(i64::from_str_radix(&lossy(&args.value(0).printed()), 8).unwrap_or_default()))
    }),
    plain("add1", "a", |args| Ok(Value::Int64(args.int(0).wrapping_add(1)))),
    plain("add", "a*", |args| fold(args, i64::wrapping_add)),
    plain("sub", "aa", |args| fold(args, i64::wrapping_sub)),
    plain("mul", "aa*", |args| fold(args, i64::wrapping_mul)),
    plain("div", "aa", |args| divide(args, i64::wrapping_div)),
    plain("mod", "aa", |args| divide(args, i64::wrapping_rem)),
    plain("max biggest", "aa*", |args| fold(args, i64::max)),
    plain("min", "aa*", |args| fold(args, i64::min)),
    plain("add1f", "a", |args| Ok(from_decimal(&(to_decimal(args.value(0))? + 1)))),
    plain("addf", "a*", |args| fold_decimals(args, |a, b| Ok(a + b))),
    plain("subf", "aa*", |args| fold_decimals(args, |a, b| Ok(a - b))),
    plain("mulf", "aa*", |args| fold_decimals(args, |a, b| Ok(a * b))),
    plain("divf", "aa*", |args| fold_decimals(args, quotient)),
    plain("maxf", "aa*", |args| fold_floats(args, |a, b| -least(-a, -b))),
    plain("minf", "aa*", |args| fold_floats(args, least)),
    plain("ceil", "a", |args| Ok(Value::Float(to_float(args.value(0)).ceil()))),
    plain("floor", "a", |args| Ok(Value::Float(to_float(args.value(0)).floor()))),
    plain("round", "aif*", round),
    plain("until", "i", |args| until(0, args.int(0), if args.int(0) < 0 { -1 } else { 1 })),
    plain("untilStep", "iii", |args| until(args.int(0), args.int(1), args.int(2))),
    plain("seq", "i*", seq),
];

pub fn to_int(value: &Value) -> i64 {
    match value {
        // What is out of range gives the least integer, as on x86-64.
        Value::Float(number) => i64::try_from(*number as i128).ok().filter(|_| !number.is_nan()).unwrap_or(i64::MIN),
        Value::Bool(value) => (*value).into(),
        Value::Text(text) => {
            let text = lossy(text);
            let whole = if text.ends_with('0') { text.trim_end_matches('0').strip_suffix('.') } else { None };
            parse_integer(whole.unwrap_or(&text)).unwrap_or_default()
        }
        Value::Integer(_, IntegerType::Duration) => 0,
        _ => value.as_integer().unwrap_or_default() as i64,
    }
}

fn to_float(value: &Value) -> f64 {
    match value {
        Value::Float(number) => *number,
        Value::Text(text) => parse_float(&lossy(text)).unwrap_or_default(),
        Value::Integer(bits, IntegerType::Unsigned) => bits.cast_unsigned() as f64,
        _ => to_int(value) as f64,
    }
}

/// The nearest integer that there is, or 0 for what is no number.
pub fn parse_decimal(text: &str) -> i64 {
    text.parse::<i64>().unwrap_or_else(|error| match error.kind() {
        IntErrorKind::PosOverflow => i64::MAX,
        IntErrorKind::NegOverflow => i64::MIN,
        _ => 0,
    })
}

/// NaN is less than all but minus infinity.
fn least(a: f64, b: f64) -> f64 {
    if (a.is_nan() || b.is_nan()) && a.min(b) != f64::NEG_INFINITY {
        return f64::NAN;
    }
    if a.is_nan() || !b.is_nan() && b.total_cmp(&a).is_lt() { b } else { a }
}

fn divide(args: &Arguments, with: fn(i64, i64) -> i64) -> CallResult {
    if args.int(1) == 0 { Err(DIVISION_BY_ZERO.into()) } else { fold(args, with) }
}

fn fold(args: &Arguments, with: fn(i64, i64) -> i64) -> CallResult {
    Ok(Value::Int64(args.all.iter().map(to_int).reduce(with).unwrap_or_default()))
}

fn fold_floats(args: &Arguments, with: fn(f64, f64) -> f64) -> CallResult {
    Ok(Value::Float(args.all.iter().map(to_float).reduce(with).unwrap_or_default()))
}

/// Sprig reckons in decimal, where 0.1 and 0.2 make 0.3, and makes a float only of the last result.
fn fold_decimals(args: &Arguments, with: fn(BigDecimal, BigDecimal) -> Result<BigDecimal, String>) -> CallResult {
    let mut numbers = args.all.iter().map(to_decimal);
    let first = numbers.next().transpose()?.unwrap_or_default();
    Ok(from_decimal(&numbers.try_fold(first, |result, number| with(result, number?))?))
}

/// The shortest decimal that reads back as the same float.
fn to_decimal(value: &Value) -> Result<BigDecimal, String> {
    let number = to_float(value);
    scientific(number).parse().map_err(|_| "a number is not finite".to_owned())
}

fn from_decimal(number: &BigDecimal) -> Value {
    let (digits, scale) = number.as_bigint_and_scale();
    Value::Float(format!("{digits}e{}", -scale).parse().unwrap_or_default())
}

/// The library's own division stops at 100 digits, so this divides whole numbers, with one more place to round by.
fn quotient(dividend: BigDecimal, divisor: BigDecimal) -> Result<BigDecimal, String> {
    let scale = dividend.fractional_digit_count().max(divisor.fractional_digit_count());
    let whole = |number: BigDecimal, scale| number.with_scale(scale).into_bigint_and_scale().0;
    let digits = whole(dividend, scale + QUOTIENT_PLACES + 1).checked_div(&whole(divisor, scale));
    let truncated = BigDecimal::new(digits.ok_or(DIVISION_BY_ZERO)?, QUOTIENT_PLACES + 1);
    Ok(truncated.with_scale_round(QUOTIENT_PLACES, RoundingMode::HalfUp))
}

fn round(args: &Arguments) -> CallResult {
    let (scale, half) = (10f64.powf(args.int(1) as f64), args.from(2).first().map_or(0.5, to_float));
    let scaled = to_float(args.value(0)) * scale;
    Ok(Value::Float(if scaled.fract() >= half { scaled.ceil() } else { scaled.floor() } / scale))
}

/// None if the step leads away from the end.
fn steps(start: i64, end: i64, step: i64) -> Result<impl Iterator<Item = i64>, String> {
    let leads_there = step != 0 && (end > start) == (step > 0);
    let count = if leads_there { end.abs_diff(start).div_ceil(step.unsigned_abs()) } else { 0 };
    Ok((0..within_limit(count, 16)? as i64).map(move |index| start.wrapping_add(index.wrapping_mul(step))))
}

fn until(start: i64, end: i64, step: i64) -> CallResult {
    Ok(Value::List(steps(start, end, step)?.map(Value::Int).collect(), ListType::Ints))
}

fn seq(args: &Arguments) -> CallResult {
    let (start, step, end) = match args.all.len() {
        1 => (1, None, args.int(0)),
        2 => (args.int(0), None, args.int(1)),
        3 => (args.int(0), Some(args.int(1)), args.int(2)),
        _ => return ok(""),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = steps(start, end.saturating_add(direction), step.unwrap_or(direction))?;
    ok(numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "))
}
