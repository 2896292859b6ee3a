//! Dates and durations.

use super::numbers::parse_decimal;
use super::{Arguments, CallResult, Function, ok, plain};
use crate::go::string::lossy;
use crate::go::time::{SECOND, Time, ZERO, Zone, format_duration, parse_duration, round_duration, saturated};
use crate::go::value::Value;

const DATE: &[u8] = b"2006-01-02";
const UNITS: [(&str, i128); 6] =
    [("y", 365 * 86_400), ("mo", 30 * 86_400), ("d", 86_400), ("h", 3600), ("m", 60), ("s", 1)];

pub static ALL: &[Function] = &[
    plain("now", "", |args| ok(Time::local(args.context.now()))),
    plain("date", "sa", |args| in_zone(args, args.bytes(0), 1, "Local")),
    plain("dateInZone date_in_zone", "sas", |args| in_zone(args, args.bytes(0), 1, &args.text(2))),
    plain("htmlDate", "a", |args| in_zone(args, DATE, 0, "Local")),
    plain("htmlDateInZone", "as", |args| in_zone(args, DATE, 0, &args.text(1))),
    plain("unixEpoch", "t", |args| ok((args.time(0).nanoseconds.div_euclid(SECOND) as i64).to_string())),
    plain("toDate", "ss", |args| ok(parse(args).unwrap_or_else(|| Time::local(ZERO).in_zone(Zone::Utc)))),
    plain("mustToDate", "ss", |args| ok(parse(args).ok_or("the text does not fit the layout")?)),
    plain("dateModify date_modify", "st", |args| ok(modified(args).unwrap_or_else(|| args.time(1)))),
    plain("mustDateModify must_date_modify", "st", |args| ok(modified(args).ok_or("it is not a duration")?)),
    plain("ago", "a", |args| ok(format_duration(round_duration(since(args, &to_time(args, 0)), SECOND as i64)))),
    plain("duration", "a", |args| {
        let seconds = match args.value(0) {
            Value::Int64(seconds) => *seconds,
            _ => parse_decimal(&args.text(0)),
        };
        ok(format_duration(seconds.wrapping_mul(SECOND as i64)))
    }),
    plain("durationRound", "a", round),
];

fn since(args: &Arguments, time: &Time) -> i64 {
    saturated(args.context.now() - time.nanoseconds)
}

/// An integer is seconds since 1970, and anything else but a time is now.
fn to_time(args: &Arguments, index: usize) -> Time {
    match args.value(index) {
        Value::Int(seconds) | Value::Int64(seconds) => Time::local(i128::from(*seconds) * SECOND),
        Value::Time(_) => args.time(index),
        _ => Time::local(args.context.now()),
    }
}

/// A zone that is not known is UTC.
fn in_zone(args: &Arguments, layout: &[u8], index: usize, zone: &str) -> CallResult {
    ok(to_time(args, index).in_zone(Zone::load(zone).unwrap_or(Zone::Utc)).format(layout))
}

fn parse(args: &Arguments) -> Option<Time> {
    Time::parse(args.bytes(0), args.bytes(1))
}

fn modified(args: &Arguments) -> Option<Time> {
    Some(args.time(1).plus(parse_duration(&args.text(0))?.into()))
}

fn round(args: &Arguments) -> CallResult {
    let nanoseconds = match args.value(0) {
        Value::Text(text) => parse_duration(&lossy(text)).unwrap_or_default(),
        Value::Int64(nanoseconds) => *nanoseconds,
        Value::Time(time) => since(args, time),
        _ => 0,
    };
    let size = i128::from(nanoseconds).abs();
    let unit = UNITS.iter().find(|(_, seconds)| size > seconds * SECOND);
    ok(unit.map_or("0s".to_owned(), |(name, seconds)| format!("{}{name}", size / (seconds * SECOND))))
}
