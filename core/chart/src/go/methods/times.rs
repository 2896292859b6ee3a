//! The methods of times and durations. Go lets no template call one that has several results, such as `Date`.

use super::{Method, STRING, method};
use crate::go::functions::{Arguments, CallResult, ok};
use crate::go::time::{SECOND, Time, ZERO, Zone, round_duration, saturated};
use crate::go::value::{IntegerType, Value};
use crate::json;

pub static OF_TIME: &[Method] = &[
    STRING,
    method("GoString", "", |own, _| ok(time(own)?.to_go_syntax())),
    method("Format", "s", |own, args| ok(time(own)?.format(args.bytes(0)))),
    method("MarshalText", "", |own, _| Ok(Value::Bytes(time(own)?.to_rfc_3339()?.into()))),
    method("MarshalJSON", "", |own, _| Ok(Value::Bytes(own.marshal(json::Style::Safe)?.into()))),
    method("MarshalBinary", "", |own, _| Ok(Value::Bytes(binary(time(own)?).into()))),
    method("GobEncode", "", |own, _| Ok(Value::Bytes(binary(time(own)?).into()))),
    method("AppendBinary", "y", |own, args| appended(args, &binary(time(own)?))),
    method("AppendText", "y", |own, args| appended(args, time(own)?.to_rfc_3339()?.as_bytes())),
    method("AppendFormat", "ys", |own, args| appended(args, &time(own)?.format(args.bytes(1)))),
    method("Unix", "", |own, _| since_1970(own, SECOND)),
    method("UnixMilli", "", |own, _| since_1970(own, 1_000_000)),
    method("UnixMicro", "", |own, _| since_1970(own, 1000)),
    method("UnixNano", "", |own, _| since_1970(own, 1)),
    method("Year", "", |own, _| int(time(own)?.civil().year)),
    method("Month", "", |own, _| Ok(Value::Integer(time(own)?.civil().rest.month().into(), IntegerType::Month))),
    method("Day", "", |own, _| int(time(own)?.civil().rest.day())),
    method("YearDay", "", |own, _| int(time(own)?.civil().rest.day_of_year())),
    method("Weekday", "", |own, _| {
        Ok(Value::Integer(time(own)?.civil().rest.weekday().to_sunday_zero_offset().into(), IntegerType::Weekday))
    }),
    method("Hour", "", |own, _| int(time(own)?.civil().rest.hour())),
    method("Minute", "", |own, _| int(time(own)?.civil().rest.minute())),
    method("Second", "", |own, _| int(time(own)?.civil().rest.second())),
    method("Nanosecond", "", |own, _| int(time(own)?.civil().rest.subsec_nanosecond())),
    method("IsZero", "", |own, _| ok(time(own)?.nanoseconds == ZERO)),
    // A template can only format a time in a named zone, and not hold one.
    method("IsDST", "", |_, _| ok(false)),
    method("Location", "", |own, _| Ok(Value::Zone(time(own)?.zone.clone()))),
    method("UTC", "", |own, _| ok(time(own)?.in_zone(Zone::Utc))),
    method("Local", "", |own, _| ok(time(own)?.in_zone(Zone::Local))),
    method("In", "z", |own, args| match args.value(0) {
        Value::Zone(zone) => ok(time(own)?.in_zone(zone.clone())),
        _ => Err("expected a time zone".to_owned()),
    }),
    method("Add", "d", |own, args| ok(time(own)?.plus(args.duration(0).into()))),
    method("AddDate", "iii", |own, args| ok(time(own)?.plus_date(args.int(0), args.int(1), args.int(2)))),
    method("Truncate", "d", |own, args| to_multiple(own, args, 0)),
    method("Round", "d", |own, args| to_multiple(own, args, args.duration(0) / 2)),
    method("Sub", "t", |own, args| duration(saturated(difference(own, args)?))),
    method("Compare", "t", |own, args| int(difference(own, args)?.signum() as i64)),
    method("Equal", "t", |own, args| ok(difference(own, args)? == 0)),
    method("Before", "t", |own, args| ok(difference(own, args)? < 0)),
    method("After", "t", |own, args| ok(difference(own, args)? > 0)),
];

pub static OF_DURATION: &[Method] = &[
    STRING,
    method("Hours", "", |own, _| in_units(own, 3600)),
    method("Minutes", "", |own, _| in_units(own, 60)),
    method("Seconds", "", |own, _| in_units(own, 1)),
    method("Milliseconds", "", |own, _| Ok(Value::Int64(nanoseconds(own) / 1_000_000))),
    method("Microseconds", "", |own, _| Ok(Value::Int64(nanoseconds(own) / 1000))),
    method("Nanoseconds", "", |own, _| Ok(Value::Int64(nanoseconds(own)))),
    method("Abs", "", |own, _| duration(nanoseconds(own).saturating_abs())),
    method("Round", "d", |own, args| duration(round_duration(nanoseconds(own), args.duration(0)))),
    method("Truncate", "d", |own, args| duration(nanoseconds(own) - nanoseconds(own) % args.duration(0).max(1))),
];

fn time(value: &Value) -> Result<&Time, String> {
    if let Value::Time(time) = value { Ok(time) } else { Err("expected a time".to_owned()) }
}

fn appended(args: &Arguments, more: &[u8]) -> CallResult {
    Ok(Value::Bytes([&args.value(0).clone().into_bytes(), more].concat().into()))
}

/// A version, seconds since the year 1, nanoseconds, and the zone's minutes. Version 2 has its seconds too.
fn binary(time: &Time) -> Vec<u8> {
    let (since, offset) = (time.nanoseconds - ZERO, time.offset());
    let minutes = if *time.zone == Zone::Utc { -1 } else { (offset / 60) as i16 };
    let mut bytes = vec![if offset % 60 == 0 { 1 } else { 2 }];
    bytes.extend((since.div_euclid(SECOND) as i64).to_be_bytes());
    bytes.extend((since.rem_euclid(SECOND) as i32).to_be_bytes());
    bytes.extend(minutes.to_be_bytes());
    bytes.extend((offset % 60 != 0).then_some((offset % 60) as u8));
    bytes
}

fn int(number: impl Into<i64>) -> CallResult {
    Ok(Value::Int(number.into()))
}

fn since_1970(own: &Value, unit: i128) -> CallResult {
    Ok(Value::Int64(time(own)?.nanoseconds.div_euclid(unit) as i64))
}

fn difference(own: &Value, args: &Arguments) -> Result<i128, String> {
    Ok(time(own)?.nanoseconds - args.time(0).nanoseconds)
}

/// The last multiple of the argument, counted from the year 1, that is at most `ahead` after the time.
fn to_multiple(own: &Value, args: &Arguments, ahead: i64) -> CallResult {
    let (time, ahead) = (time(own)?, i128::from(ahead.max(0)));
    ok(time.plus(ahead - (time.nanoseconds + ahead - ZERO).rem_euclid(args.duration(0).max(1).into())))
}

fn duration(nanoseconds: i64) -> CallResult {
    Ok(Value::Integer(nanoseconds, IntegerType::Duration))
}

fn nanoseconds(duration: &Value) -> i64 {
    duration.as_integer().unwrap_or_default() as i64
}

fn in_units(duration: &Value, seconds: i64) -> CallResult {
    let (size, unit) = (nanoseconds(duration), seconds * SECOND as i64);
    Ok(Value::Float((size / unit) as f64 + (size % unit) as f64 / unit as f64))
}
