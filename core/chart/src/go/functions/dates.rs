//! Dates and durations.

use super::{Arguments, CallResult, Function, ok, plain};
use crate::go::time::{SECOND, Time, format_duration, parse_duration};
use crate::go::value::Value;

const DATE: &str = "2006-01-02";
const UNITS: [(&str, i128); 6] =
    [("y", 365 * 86_400), ("mo", 30 * 86_400), ("d", 86_400), ("h", 3600), ("m", 60), ("s", 1)];

pub static ALL: &[Function] = &[
    plain("now", "", |args| Ok(Value::Time(now(args)?))),
    plain("date", "sa", |args| in_zone(args, &args.text(0), 1, "UTC")),
    plain("dateInZone date_in_zone", "sas", |args| in_zone(args, &args.text(0), 1, &args.text(2))),
    plain("htmlDate", "a", |args| in_zone(args, DATE, 0, "UTC")),
    plain("htmlDateInZone", "as", |args| in_zone(args, DATE, 0, &args.text(1))),
    plain("unixEpoch", "a", |args| ok(as_time(args.value(0))?.instant.as_second().to_string())),
    plain("toDate", "ss", |args| parse(&args.text(0), &args.text(1)).or_else(|_| parse(DATE, "0001-01-01"))),
    plain("mustToDate", "ss", |args| parse(&args.text(0), &args.text(1))),
    plain("dateModify date_modify", "sa", |args| Ok(modified(args)?.unwrap_or_else(|| args.value(1).clone()))),
    plain("mustDateModify must_date_modify", "sa", |args| Ok(modified(args)?.ok_or("it is not a duration")?)),
    plain("ago", "a", |args| ok(format_duration(((since(args, to_time(args, 0)?)? + SECOND / 2) / SECOND) as i64))),
    plain("duration", "a", |args| match args.value(0) {
        Value::Int64(_) | Value::Text(_) => ok(format_duration(args.text(0).parse().unwrap_or_default())),
        _ => ok("0s"),
    }),
    plain("durationRound", "a", round),
];

fn now(args: &Arguments) -> Result<Time, String> {
    Time::from_nanoseconds(args.context.now()).ok_or("the clock is out of range".into())
}

fn since(args: &Arguments, time: Time) -> Result<i128, String> {
    Ok(now(args)?.instant.as_nanosecond() - time.instant.as_nanosecond())
}

fn as_time(value: &Value) -> Result<Time, String> {
    if let Value::Time(time) = value { Ok(*time) } else { Err(format!("a {} is not a time", value.type_name())) }
}

/// An integer is seconds since 1970, and anything else is now.
fn to_time(args: &Arguments, index: usize) -> Result<Time, String> {
    match args.value(index).as_int() {
        Some(seconds) => Time::from_nanoseconds(i128::from(seconds) * SECOND).ok_or("the time is out of range".into()),
        None => as_time(args.value(index)).or_else(|_| now(args)),
    }
}

fn in_zone(args: &Arguments, layout: &str, index: usize, zone: &str) -> CallResult {
    match zone {
        "UTC" | "Local" | "Etc/UTC" | "" => ok(to_time(args, index)?.in_utc().format(layout)),
        _ => Err("Aileron knows no time zone but UTC".to_owned()),
    }
}

fn parse(layout: &str, text: &str) -> CallResult {
    Ok(Value::Time(Time::parse(layout, text).ok_or("the text does not fit the layout")?))
}

fn modified(args: &Arguments) -> Result<Option<Value>, String> {
    let time = as_time(args.value(1))?;
    Ok(parse_duration(&args.text(0)).and_then(|duration| time.plus(duration)).map(Value::Time))
}

fn round(args: &Arguments) -> CallResult {
    let size = match args.value(0) {
        Value::Text(text) => parse_duration(text).unwrap_or_default(),
        Value::Int64(nanoseconds) => (*nanoseconds).into(),
        Value::Time(time) => since(args, *time)?,
        _ => 0,
    };
    let unit = UNITS.iter().find(|(_, seconds)| size.abs() > seconds * SECOND);
    ok(unit.map_or("0s".to_owned(), |(name, seconds)| format!("{}{name}", size.abs() / (seconds * SECOND))))
}
