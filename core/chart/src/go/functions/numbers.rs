//! Arithmetic. Sprig turns any argument into a number, and what is none into 0.

use super::{Arguments, Function, Returned, ok, plain, within_limit};
use crate::go::literal;
use crate::go::value::{Items, Value};

/// Sprig divides decimals to this many places.
const QUOTIENT_PLACES: usize = 16;

pub static ALL: &[Function] = &[
    plain("int", "a", |it| Ok(Value::Int(it.int(0)))),
    plain("int64", "a", |it| Ok(Value::Int64(it.int(0)))),
    plain("float64", "a", |it| Ok(Value::Float(to_float(it.value(0))))),
    plain("atoi", "s", |it| Ok(Value::Int(it.text(0).parse().unwrap_or_default()))),
    plain("toDecimal", "a", |it| Ok(Value::Int64(i64::from_str_radix(&it.text(0), 8).unwrap_or_default()))),
    plain("add1", "a", |it| Ok(Value::Int64(it.int(0).wrapping_add(1)))),
    plain("add", "a*", |it| fold(it, i64::wrapping_add)),
    plain("sub", "aa", |it| fold(it, i64::wrapping_sub)),
    plain("mul", "aa*", |it| fold(it, i64::wrapping_mul)),
    plain("div", "aa", |it| refuse_zero(it.int(1) == 0).and_then(|()| fold(it, i64::wrapping_div))),
    plain("mod", "aa", |it| refuse_zero(it.int(1) == 0).and_then(|()| fold(it, i64::wrapping_rem))),
    plain("max biggest", "aa*", |it| fold(it, i64::max)),
    plain("min", "aa*", |it| fold(it, i64::min)),
    plain("add1f", "a", |it| Ok(Value::Float(sum(to_float(it.value(0)), 1.0)))),
    plain("addf", "a*", |it| fold_floats(it, sum)),
    plain("subf", "aa*", |it| fold_floats(it, |a, b| sum(a, -b))),
    plain("mulf", "aa*", |it| fold_floats(it, |a, b| to_places(a * b, places(a) + places(b)))),
    plain("divf", "aa*", |it| {
        refuse_zero(it.from(1).iter().any(|it| to_float(it) == 0.0))?;
        fold_floats(it, |a, b| to_places(a / b, QUOTIENT_PLACES))
    }),
    plain("maxf", "aa*", |it| fold_floats(it, f64::max)),
    plain("minf", "aa*", |it| fold_floats(it, f64::min)),
    plain("ceil", "a", |it| Ok(Value::Float(to_float(it.value(0)).ceil()))),
    plain("floor", "a", |it| Ok(Value::Float(to_float(it.value(0)).floor()))),
    plain("round", "aif*", round),
    plain("until", "i", |it| ints(steps(0, it.int(0), if it.int(0) < 0 { -1 } else { 1 })?)),
    plain("untilStep", "iii", |it| ints(steps(it.int(0), it.int(1), it.int(2))?)),
    plain("seq", "i*", seq),
];

pub fn to_int(value: &Value) -> i64 {
    match value {
        Value::Float(number) => *number as i64,
        Value::Bool(value) => (*value).into(),
        Value::Text(text) => {
            let whole =
                text.split_once('.').filter(|(_, places)| !places.is_empty() && places.bytes().all(|it| it == b'0'));
            literal::integer(whole.map_or(text, |(whole, _)| whole)).unwrap_or_default()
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

fn refuse_zero(is_zero: bool) -> Result<(), String> {
    if is_zero { Err("cannot divide by zero".to_owned()) } else { Ok(()) }
}

fn fold(it: &Arguments, with: fn(i64, i64) -> i64) -> Returned {
    Ok(Value::Int64(it.all.iter().map(to_int).reduce(with).unwrap_or_default()))
}

fn fold_floats(it: &Arguments, with: fn(f64, f64) -> f64) -> Returned {
    Ok(Value::Float(it.all.iter().map(to_float).reduce(with).unwrap_or_default()))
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

fn round(it: &Arguments) -> Returned {
    let (scale, half) = (10f64.powf(it.int(1) as f64), it.from(2).first().map_or(0.5, to_float));
    let scaled = to_float(it.value(0)) * scale;
    Ok(Value::Float(if scaled.fract() >= half { scaled.ceil() } else { scaled.floor() } / scale))
}

/// None if the step leads away from the end.
fn steps(start: i64, end: i64, step: i64) -> Result<impl Iterator<Item = i64>, String> {
    let leads_there = step != 0 && (end > start) == (step > 0);
    let count = if leads_there { end.abs_diff(start).div_ceil(step.unsigned_abs()) } else { 0 };
    Ok((0..within_limit(count, 16)? as i64).map(move |index| start.wrapping_add(index.wrapping_mul(step))))
}

fn ints(numbers: impl Iterator<Item = i64>) -> Returned {
    Ok(Value::List(numbers.map(Value::Int).collect(), Items::Ints))
}

fn seq(it: &Arguments) -> Returned {
    let (start, step, end) = match it.all.len() {
        1 => (1, None, it.int(0)),
        2 => (it.int(0), None, it.int(1)),
        3 => (it.int(0), Some(it.int(1)), it.int(2)),
        _ => return ok(""),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = steps(start, end.saturating_add(direction), step.unwrap_or(direction))?;
    ok(numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "))
}
