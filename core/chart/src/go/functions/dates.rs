//! Dates and durations.

use super::{Arguments, Function, Returned, ok, plain};
use crate::go::time::{SECOND, Time, parse_duration, spell_duration};
use crate::go::value::Value;

const DATE: &str = "2006-01-02";
const UNITS: [(&str, i128); 6] =
    [("y", 365 * 86_400), ("mo", 30 * 86_400), ("d", 86_400), ("h", 3600), ("m", 60), ("s", 1)];

pub static ALL: &[Function] = &[
    plain("now", "", |it| Ok(Value::Time(now(it)?))),
    plain("date", "sa", |it| in_zone(it, &it.text(0), 1, "UTC")),
    plain("dateInZone date_in_zone", "sas", |it| in_zone(it, &it.text(0), 1, &it.text(2))),
    plain("htmlDate", "a", |it| in_zone(it, DATE, 0, "UTC")),
    plain("htmlDateInZone", "as", |it| in_zone(it, DATE, 0, &it.text(1))),
    plain("unixEpoch", "a", |it| ok(exactly(it.value(0))?.instant.as_second().to_string())),
    plain("toDate", "ss", |it| parsed(Time::parse(&it.text(0), &it.text(1)).or(Time::parse(DATE, "0001-01-01")))),
    plain("mustToDate", "ss", |it| parsed(Time::parse(&it.text(0), &it.text(1)))),
    plain("dateModify date_modify", "sa", |it| Ok(Value::Time(modified(it)?.unwrap_or(exactly(it.value(1))?)))),
    plain("mustDateModify must_date_modify", "sa", |it| Ok(Value::Time(modified(it)?.ok_or("it is not a duration")?))),
    plain("ago", "a", |it| ok(spell_duration(((since(it, &leniently(it, 0)?)? + SECOND / 2) / SECOND) as i64))),
    plain("duration", "a", |it| match it.value(0) {
        Value::Int64(_) | Value::Text(_) => ok(spell_duration(it.text(0).parse().unwrap_or_default())),
        _ => ok("0s"),
    }),
    plain("durationRound", "a", round),
];

fn now(it: &Arguments) -> Result<Time, String> {
    Time::from_nanoseconds(it.world.now()).ok_or("the clock is out of range".into())
}

fn since(it: &Arguments, time: &Time) -> Result<i128, String> {
    Ok(now(it)?.instant.as_nanosecond() - time.instant.as_nanosecond())
}

fn exactly(value: &Value) -> Result<Time, String> {
    if let Value::Time(time) = value { Ok(*time) } else { Err(format!("a {} is not a time", value.type_name())) }
}

/// An integer is seconds since 1970, and anything else is now.
fn leniently(it: &Arguments, index: usize) -> Result<Time, String> {
    match it.value(index).as_int() {
        Some(seconds) => Time::from_nanoseconds(i128::from(seconds) * SECOND).ok_or("the time is out of range".into()),
        None => exactly(it.value(index)).or_else(|_| now(it)),
    }
}

fn in_zone(it: &Arguments, layout: &str, index: usize, zone: &str) -> Returned {
    match zone {
        "UTC" | "Local" | "Etc/UTC" | "" => ok(leniently(it, index)?.in_utc().format(layout)),
        _ => Err("Aileron knows no time zone but UTC".to_owned()),
    }
}

fn parsed(time: Option<Time>) -> Returned {
    time.map(Value::Time).ok_or("the text does not fit the layout".into())
}

fn modified(it: &Arguments) -> Result<Option<Time>, String> {
    let time = exactly(it.value(1))?;
    Ok(parse_duration(&it.text(0)).and_then(|duration| time.plus(duration)))
}

fn round(it: &Arguments) -> Returned {
    let size = match it.value(0) {
        Value::Text(text) => parse_duration(text).unwrap_or_default(),
        Value::Int64(nanoseconds) => (*nanoseconds).into(),
        Value::Time(time) => since(it, time)?,
        _ => 0,
    };
    let unit = UNITS.iter().find(|(_, seconds)| size.abs() > seconds * SECOND);
    ok(unit.map_or("0s".to_owned(), |(name, seconds)| format!("{}{name}", size.abs() / (seconds * SECOND))))
}
