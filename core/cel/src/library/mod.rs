//! What expressions can call: CEL's standard functions and extensions, Kubernetes' libraries, `cpu` and `memory`.

mod conversions;
mod formats;
mod interpolation;
mod lists;
mod math;
mod network;
mod optionals;
mod patterns;
mod quantity;
mod strings;
mod time;
mod url;
mod versions;

use std::ops::RangeInclusive;

use crate::budget::Budget;
use crate::error::{EvalError, Evaluated};
use crate::value::Value;
pub(crate) use formats::Format;
pub(crate) use lists::sorted_by_keys;
pub(crate) use patterns::compile_pattern;
pub(crate) use quantity::Quantity;
pub(crate) use time::{Timestamp, parse_duration};
pub(crate) use url::Url;

/// One overload. Several may have the same name.
pub(crate) struct Function {
    pub name: &'static str,
    is_method: bool,
    /// How many arguments go between its parentheses.
    counts: RangeInclusive<usize>,
    run: fn(&Call) -> Evaluated,
}

/// A function's operands. A method's target is the first. Asking for one as a type that it is not fails the overload.
struct Call<'a> {
    operands: &'a [Value],
    budget: &'a Budget,
}

const fn function(name: &'static str, counts: RangeInclusive<usize>, run: fn(&Call) -> Evaluated) -> Function {
    Function { name, is_method: false, counts, run }
}

const fn method(name: &'static str, counts: RangeInclusive<usize>, run: fn(&Call) -> Evaluated) -> Function {
    Function { name, is_method: true, counts, run }
}

pub(crate) fn functions() -> impl Iterator<Item = &'static Function> {
    let subjects = [
        strings::FUNCTIONS,
        lists::FUNCTIONS,
        conversions::FUNCTIONS,
        optionals::FUNCTIONS,
        patterns::FUNCTIONS,
        math::FUNCTIONS,
        time::FUNCTIONS,
        network::FUNCTIONS,
        quantity::FUNCTIONS,
        url::FUNCTIONS,
        versions::FUNCTIONS,
        formats::FUNCTIONS,
    ];
    subjects.into_iter().flatten()
}

/// Calls the first overload that takes these operands. Reading their text once is paid for here, and more work there.
pub(crate) fn call(overloads: &[&Function], operands: &[Value], budget: &Budget) -> Evaluated {
    budget.spend_on_bytes(operands.iter().map(Value::byte_count).fold(0, usize::saturating_add))?;
    for (index, overload) in overloads.iter().enumerate() {
        match (overload.run)(&Call { operands, budget }) {
            Ok(value) => return Ok(value),
            Err(EvalError::WrongType) if index + 1 < overloads.len() => {}
            Err(error) => {
                let written = operands.iter().take(overload.counts.end().saturating_add(overload.is_method.into()));
                return Err(error.in_call(overload.name, written));
            }
        }
    }
    Err(EvalError::WrongType)
}

impl Function {
    pub fn fits(&self, name: &str, is_method: bool, count: usize) -> bool {
        self.name == name && self.is_method == is_method && self.counts.contains(&count)
    }
}

macro_rules! operands {
    ($($name:ident: $variant:ident -> $type:ty),*) => {$(
        fn $name(&self, index: usize) -> Evaluated<&'a $type> {
            if let Value::$variant(value) = self.value(index)? { Ok(value) } else { Err(EvalError::WrongType) }
        }
    )*};
}

impl<'a> Call<'a> {
    fn value(&self, index: usize) -> Evaluated<&'a Value> {
        self.operands.get(index).ok_or(EvalError::WrongType)
    }

    operands!(text: String -> str, ip: Ip -> std::net::IpAddr, cidr: Cidr -> ipnet::IpNet, url: Url -> Url);
    operands!(quantity: Quantity -> Quantity, version: Semver -> semver::Version, timestamp: Timestamp -> Timestamp);
    operands!(optional: Optional -> Option<std::rc::Rc<Value>>, list_unread: List -> [Value]);

    /// It pays for reading each item once.
    fn list(&self, index: usize) -> Evaluated<&'a [Value]> {
        let items = self.list_unread(index)?;
        self.budget.spend(items.len()).map(|()| items)
    }

    fn int(&self, index: usize) -> Evaluated<i64> {
        if let Value::Int(number) = self.value(index)? { Ok(*number) } else { Err(EvalError::WrongType) }
    }

    fn double(&self, index: usize) -> Evaluated<f64> {
        if let Value::Double(number) = self.value(index)? { Ok(*number) } else { Err(EvalError::WrongType) }
    }

    fn int_if_given(&self, index: usize) -> Evaluated<Option<i64>> {
        self.operands.get(index).map(|_| self.int(index)).transpose()
    }

    /// How many at most. There is no limit if it is left out or negative.
    fn limit(&self, index: usize) -> Evaluated<usize> {
        Ok(self.int_if_given(index)?.and_then(|limit| usize::try_from(limit).ok()).unwrap_or(usize::MAX))
    }

    /// A list of pieces, of which there may be one for each byte of a text.
    fn pieces<T: Into<Value>>(&self, pieces: impl Iterator<Item = T>) -> Evaluated {
        const STEPS_FOR_A_PIECE: usize = 4;
        pieces.map(|piece| self.budget.spend(STEPS_FOR_A_PIECE).map(|()| piece)).collect()
    }
}

/// The value, or the error that the function cannot use its argument.
fn usable(value: Option<impl Into<Value>>) -> Evaluated {
    value.map(Into::into).ok_or(EvalError::Unusable)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Its leading digits, and the rest.
fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

/// Whether it starts with a minus, and what follows any sign.
fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

/// The digits before and after a point, either of which may be empty, and the rest.
fn split_decimal(text: &str) -> (&str, &str, &str) {
    let (whole, rest) = split_digits(text);
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split_digits);
    (whole, fraction, rest)
}
