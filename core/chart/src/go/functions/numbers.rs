//! Arithmetic. Sprig turns any argument into a number, and what is none into 0.

use super::{Arguments, CallResult, Function, ok, plain, within_limit};
use crate::go::value::{ListType, Value};
use crate::strconv::parse_integer;

/// Sprig divides decimals to this many places.
const QUOTIENT_PLACES: usize = 16;
const DIVISION_BY_ZERO: &str = "cannot divide by zero";

pub static ALL: &[Function] = &[
    plain("int", "a", |args| Ok(Value::Int(args.int(0)))),
    plain("int64", "a", |args| Ok(Value::Int64(args.int(0)))),
    plain("float64", "a", |args| Ok(Value::Float(to_float(args.value(0))))),
    plain("atoi", "s", |args| Ok(Value::Int(args.text(0).parse().unwrap_or_default()))),
    plain("toDecimal", "a", |args| Ok(Value::Int64(i64::from_str_radix(&args.text(0), 8).unwrap_or_default()))),
    plain("add1", "a", |args| Ok(Value::Int64(args.int(0).wrapping_add(1)))),
    plain("add", "a*", |args| fold(args, i64::wrapping_add)),
    plain("sub", "aa", |args| fold(args, i64::wrapping_sub)),
    plain("mul", "aa*", |args| fold(args, i64::wrapping_mul)),
    plain("div", "aa", |args| divide(args, i64::wrapping_div)),
    plain("mod", "aa", |args| divide(args, i64::wrapping_rem)),
    plain("max biggest", "aa*", |args| fold(args, i64::max)),
    plain("min", "aa*", |args| fold(args, i64::min)),
    plain("add1f", "a", |args| Ok(Value::Float(sum(to_float(args.value(0)), 1.0)))),
    plain("addf", "a*", |args| fold_floats(args, sum)),
    plain("subf", "aa*", |args| fold_floats(args, |a, b| sum(a, -b))),
    plain("mulf", "aa*", |args| fold_floats(args, |a, b| to_places(a * b, places(a) + places(b)))),
    plain("divf", "aa*", |args| {
        if args.from(1).iter().any(|divisor| to_float(divisor) == 0.0) {
            return Err(DIVISION_BY_ZERO.into());
        }
        fold_floats(args, |a, b| to_places(a / b, QUOTIENT_PLACES))
    }),
    plain("maxf", "aa*", |args| fold_floats(args, f64::max)),
    plain("minf", "aa*", |args| fold_floats(args, f64::min)),
    plain("ceil", "a", |args| Ok(Value::Float(to_float(args.value(0)).ceil()))),
    plain("floor", "a", |args| Ok(Value::Float(to_float(args.value(0)).floor()))),
    plain("round", "aif*", round),
    plain("until", "i", |args| until(0, args.int(0), if args.int(0) < 0 { -1 } else { 1 })),
    plain("untilStep", "iii", |args| until(args.int(0), args.int(1), args.int(2))),
    plain("seq", "i*", seq),
];

pub fn to_int(value: &Value) -> i64 {
    match value {
        Value::Float(number) => *number as i64,
        Value::Bool(value) => (*value).into(),
        Value::Text(text) => {
            let whole = if text.ends_with('0') { text.trim_end_matches('0').strip_suffix('.') } else { None };
            parse_integer(whole.unwrap_or(text)).unwrap_or_default()
        }
        _ => value.as_int().unwrap_or_default(),
    }
}

fn to_float(value: &Value) -> f64 {
    match value {
        Value::Float(number) => *number,
        Value::Text(text) => text.parse().unwrap_or_default(),
        _ => to_int(value) as f64,
    }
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

/// Sprig reckons in decimal, where 0.1 and 0.2 make 0.3.
fn sum(a: f64, b: f64) -> f64 {
    to_places(a + b, places(a).max(places(b)))
}

fn places(number: f64) -> usize {
    number.to_string().split_once('.').map_or(0, |(_, places)| places.len())
}

fn to_places(number: f64, places: usize) -> f64 {
    format!("{number:.places$}").parse().unwrap_or(number)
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
