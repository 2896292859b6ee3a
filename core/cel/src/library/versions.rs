//! Semantic versions.

use std::cmp::Ordering;

use semver::Version;

use super::{Call, Function, function, method, usable};
use crate::error::{EvalError, Evaluated};
use crate::value::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    function("semver", 1..=2, |call| usable(parse(call)?)),
    function("isSemver", 1..=2, |call| Ok(parse(call)?.is_some().into())),
    method("major", 0..=0, |call| Ok(call.version(0)?.major.cast_signed().into())),
    method("minor", 0..=0, |call| Ok(call.version(0)?.minor.cast_signed().into())),
    method("patch", 0..=0, |call| Ok(call.version(0)?.patch.cast_signed().into())),
    method("isLessThan", 1..=1, |call| Ok(order(call)?.is_lt().into())),
    method("isGreaterThan", 1..=1, |call| Ok(order(call)?.is_gt().into())),
    method("compareTo", 1..=1, |call| Ok(Value::Int(order(call)? as i64))),
];

fn order(call: &Call) -> Evaluated<Ordering> {
    Ok(call.version(0)?.cmp_precedence(call.version(1)?))
}

fn parse(call: &Call) -> Evaluated<Option<Version>> {
    let text = match call.operands.get(1) {
        None | Some(Value::Bool(false)) => call.text(0)?.to_owned(),
        Some(Value::Bool(true)) => normalized(call.text(0)?),
        Some(_) => return Err(EvalError::WrongType),
    };
    let is_too_large = |part: &str| !part.is_empty() && super::is_digits(part) && part.parse::<u64>().is_err();
    Ok(Version::parse(&text).ok().filter(|version| !version.pre.split('.').any(is_too_large)))
}

/// Without a `v` or leading zeros, and with the minor and patch numbers that it lacks.
fn normalized(text: &str) -> String {
    let mut parts = text.strip_prefix('v').unwrap_or(text).splitn(3, '.');
    let number = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() < 2 => part.to_owned(),
        rest if rest.starts_with(|c: char| c.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    [(); 3].map(|()| number(parts.next().unwrap_or("0"))).join(".")
}
