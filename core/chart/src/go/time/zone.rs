//! Time zones, from the database that is built in.

use jiff::Timestamp;
use jiff::tz::{TimeZone, TimeZoneOffsetInfo};

use super::CYCLE;

#[derive(Debug, PartialEq)]
pub enum Zone {
    Utc,
    /// UTC by another name.
    Local,
    /// What a parsed text had: a name, which may be empty, and seconds east of UTC.
    Fixed(String, i32),
    Named(TimeZone),
}

impl Zone {
    /// Go's names are those of files, so their case counts.
    pub fn load(name: &str) -> Option<Zone> {
        match name {
            "" | "UTC" => Some(Zone::Utc),
            "Local" => Some(Zone::Local),
            _ => TimeZone::get(name).ok().filter(|zone| zone.iana_name() == Some(name)).map(Zone::Named),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Zone::Utc => "UTC",
            Zone::Local => "Local",
            Zone::Fixed(name, _) => name,
            Zone::Named(zone) => zone.iana_name().unwrap_or_default(),
        }
    }

    /// In seconds east of UTC.
    pub fn offset_at(&self, nanoseconds: i128) -> i32 {
        match self {
            Zone::Utc | Zone::Local => 0,
            Zone::Fixed(_, offset) => *offset,
            Zone::Named(zone) => rule_at(zone, nanoseconds).offset().seconds(),
        }
    }

    /// Such as `CEST`.
    pub fn abbreviation_at(&self, nanoseconds: i128) -> String {
        match self {
            Zone::Utc | Zone::Local => "UTC".to_owned(),
            Zone::Fixed(name, _) => name.clone(),
            Zone::Named(zone) => rule_at(zone, nanoseconds).abbreviation().to_owned(),
        }
    }
}

/// Beyond the years that jiff has, a zone's last rule goes on repeating.
fn rule_at(zone: &TimeZone, nanoseconds: i128) -> TimeZoneOffsetInfo<'_> {
    let within = if nanoseconds > 2 * CYCLE { CYCLE + nanoseconds % CYCLE } else { nanoseconds.max(-2 * CYCLE) };
    zone.to_offset_info(Timestamp::from_second(within.div_euclid(super::SECOND) as i64).unwrap_or_default())
}
