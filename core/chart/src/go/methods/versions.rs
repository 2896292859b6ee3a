//! The methods of what `semver` gives.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Method, STRING, method, named};
use crate::go::functions::{Arguments, CallResult, ok};
use crate::go::value::{IntegerType, Value};
use crate::json;
use crate::semver::Version;

pub static OF_ANY: &[Method] = &[
    STRING,
    method("Value", "", |own, _| ok(own.printed())),
    method("Major", "", |own, _| number(own, 0)),
    method("Minor", "", |own, _| number(own, 1)),
    method("Patch", "", |own, _| number(own, 2)),
    method("Prerelease", "", |own, _| ok(version(own)?.prerelease.as_str())),
    method("Metadata", "", |own, _| ok(version(own)?.metadata.as_str())),
    method("IncMajor", "", |own, _| incremented(own, 0)),
    method("IncMinor", "", |own, _| incremented(own, 1)),
    method("IncPatch", "", |own, _| incremented(own, 2)),
    method("SetPrerelease", "s", |own, args| with_labels(own, &args.text(0), &version(own)?.metadata)),
    method("SetMetadata", "s", |own, args| with_labels(own, &version(own)?.prerelease, &args.text(0))),
    method("MarshalText", "", |own, _| Ok(Value::Bytes(own.printed().into()))),
    method("MarshalJSON", "", |own, _| Ok(Value::Bytes(own.marshal(json::Style::Safe)?.into()))),
];

/// What the methods above give is no pointer, and lacks these.
pub static OF_POINTER: &[Method] = &[
    method("Original", "", |own, _| ok(version(own)?.original.as_str())),
    method("Compare", "v", |own, args| Ok(Value::Int(order(own, args)? as i64))),
    method("Equal", "v", |own, args| ok(order(own, args)?.is_eq())),
    method("LessThan", "v", |own, args| ok(order(own, args)?.is_lt())),
    method("LessThanEqual", "v", |own, args| ok(order(own, args)?.is_le())),
    method("GreaterThan", "v", |own, args| ok(order(own, args)?.is_gt())),
    method("GreaterThanEqual", "v", |own, args| ok(order(own, args)?.is_ge())),
];

pub fn find(name: &str, is_pointer: bool) -> Option<&'static Method> {
    named(OF_ANY, name).or_else(|| named(OF_POINTER, name).filter(|_| is_pointer))
}

fn version(value: &Value) -> Result<&Version, String> {
    if let Value::Version(version, _) = value { Ok(version) } else { Err("expected a version".to_owned()) }
}

fn number(own: &Value, place: usize) -> CallResult {
    Ok(Value::Integer(version(own)?.numbers[place].cast_signed(), IntegerType::Unsigned))
}

fn incremented(own: &Value, place: usize) -> CallResult {
    Ok(Value::Version(Rc::new(version(own)?.incremented(place).ok_or("the number is too large")?), false))
}

fn with_labels(own: &Value, prerelease: &str, metadata: &str) -> CallResult {
    Ok(Value::Version(Rc::new(version(own)?.with_labels(prerelease, metadata).ok_or("the label is malformed")?), false))
}

fn order(own: &Value, args: &Arguments) -> Result<Ordering, String> {
    Ok(version(own)?.compare(version(args.value(0))?))
}
