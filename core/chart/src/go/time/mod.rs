//! Go's times. The local zone is UTC, so that a chart renders the same everywhere.

mod duration;
mod layout;
mod parse;
mod zone;

use std::fmt;
use std::rc::Rc;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

pub use duration::{format_duration, parse_duration, round_duration, saturated};
pub use zone::Zone;

#[rustfmt::skip]
pub const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
pub const SECOND: i128 = 1_000_000_000;
pub const DAY: i128 = 86_400 * SECOND;
/// The calendar repeats after 400 years. Go's years have no bound and jiff's do, so whole cycles are set aside.
const CYCLE: i128 = 146_097 * DAY;
/// The start of the year 1, which is Go's zero.
pub const ZERO: i128 = -62_135_596_800 * SECOND;

#[derive(Clone, Debug, PartialEq)]
pub struct Time {
    /// Since 1970.
    pub nanoseconds: i128,
    pub zone: Rc<Zone>,
}

/// What the calendar and the clock show.
pub struct Civil {
    pub year: i64,
    /// Its own year is only right but for whole cycles.
    pub rest: DateTime,
}

impl Time {
    pub fn local(nanoseconds: i128) -> Time {
        Time { nanoseconds, zone: Rc::new(Zone::Local) }
    }

    pub fn in_zone(&self, zone: impl Into<Rc<Zone>>) -> Time {
        Time { nanoseconds: self.nanoseconds, zone: zone.into() }
    }

    pub fn plus(&self, nanoseconds: i128) -> Time {
        Time { nanoseconds: self.nanoseconds + nanoseconds, zone: self.zone.clone() }
    }

    /// When clocks in `zone` show `wall`, which is counted like a time in UTC. Where they show it twice or never,
    /// this chooses as Go does.
    pub fn at_wall_clock(wall: i128, zone: Rc<Zone>) -> Time {
        let guess = wall - i128::from(zone.offset_at(wall)) * SECOND;
        Time { nanoseconds: wall - i128::from(zone.offset_at(guess)) * SECOND, zone }
    }

    /// In seconds east of UTC.
    pub fn offset(&self) -> i32 {
        self.zone.offset_at(self.nanoseconds)
    }

    fn wall_clock(&self) -> i128 {
        self.nanoseconds + i128::from(self.offset()) * SECOND
    }

    pub fn civil(&self) -> Civil {
        let wall = self.wall_clock();
        let rest = Offset::UTC.to_datetime(Timestamp::from_nanosecond(wall.rem_euclid(CYCLE)).unwrap_or_default());
        Civil { year: (wall.div_euclid(CYCLE) * 400) as i64 + i64::from(rest.year()), rest }
    }

    /// Months and days that overflow are carried, so a month after 31 October is 1 December.
    pub fn plus_date(&self, years: i64, months: i64, days: i64) -> Time {
        let Civil { year, rest } = self.civil();
        let month = (i128::from(year) + i128::from(years)) * 12 + i128::from(rest.month() - 1) + i128::from(months);
        let days = i128::from(rest.day() - 1) + i128::from(days);
        let wall = start_of_month(month) + days * DAY + self.wall_clock().rem_euclid(DAY);
        Time::at_wall_clock(wall, self.zone.clone())
    }

    pub fn to_rfc_3339(&self) -> Result<String, &'static str> {
        if !(0..=9999).contains(&self.civil().year) || self.offset().abs() >= 86_400 {
            return Err("a time is outside the range of RFC 3339");
        }
        Ok(self.format_text("2006-01-02T15:04:05.999999999Z07:00"))
    }

    /// As `%#v` writes it.
    pub fn to_go_syntax(&self) -> String {
        let zone = match &*self.zone {
            Zone::Utc | Zone::Local => format!("time.{}", self.zone.name()),
            other => format!("time.Location({:?})", other.name()),
        };
        let Civil { year, rest } = self.civil();
        let clock = format!("{}, {}, {}, {}", rest.hour(), rest.minute(), rest.second(), rest.subsec_nanosecond());
        format!("time.Date({year}, time.{}, {clock}, {zone})", self.format_text("January, 2"))
    }

    pub fn format_text(&self, layout: &str) -> String {
        String::from_utf8_lossy(&self.format(layout.as_bytes())).into_owned()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.format_text("2006-01-02 15:04:05.999999999 -0700 MST"))
    }
}

/// In nanoseconds since 1970, for a month that is counted from January of the year 0.
fn start_of_month(month: i128) -> i128 {
    let (cycles, within) = (month.div_euclid(400 * 12), month.rem_euclid(400 * 12));
    let first = Date::new((within / 12) as i16, (within % 12 + 1) as i8, 1).unwrap_or_default();
    cycles * CYCLE + first.duration_since(Date::constant(1970, 1, 1)).as_nanos()
}
