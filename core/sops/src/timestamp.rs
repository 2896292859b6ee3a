//! The timestamps that Go's YAML reader knows.

use std::fmt;
use std::sync::LazyLock;

use aileron_regex::Regex;

/// A date alone, with a time, or with a time and a zone.
static SHAPE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::without_tables(
        r"^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[+-]\d\d:\d\d)?)?$",
    )
    .ok()
});

/// Displays as Go writes it: RFC 3339, with no more decimals than it needs.
pub struct Timestamp {
    to_the_second: String,
    decimals: String,
    zone: String,
}

impl Timestamp {
    pub fn parse(text: &str) -> Option<Timestamp> {
        let parts = SHAPE.as_ref()?.captures(text.as_bytes())?;
        let part = |index: usize| parts[index].clone().map_or("", |span| &text[span]);
        let [year, month, day, hour, minute, second] = [1, 2, 3, 5, 6, 7].map(|index| part(index).parse().unwrap_or(0));
        let is_real = (1..=days_in(year, month)).contains(&day) && hour < 24 && minute < 60 && second < 60;
        // A time has a zone after a `T`, and none after a space.
        if !is_real || part(4).eq_ignore_ascii_case("T") == part(9).is_empty() {
            return None;
        }
        let nanoseconds = part(8).get(..9).unwrap_or(part(8));
        Some(Timestamp {
            to_the_second: format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}"),
            decimals: nanoseconds.trim_end_matches('0').to_owned(),
            zone: if matches!(part(9), "" | "+00:00" | "-00:00") { "Z" } else { part(9) }.to_owned(),
        })
    }

    pub fn without_decimals(self) -> Timestamp {
        Timestamp { decimals: String::new(), ..self }
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let point = if self.decimals.is_empty() { "" } else { "." };
        write!(formatter, "{}{point}{}{}", self.to_the_second, self.decimals, self.zone)
    }
}

fn days_in(year: u32, month: u32) -> u32 {
    match month {
        1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
        4 | 6 | 9 | 11 => 30,
        2 if year.is_multiple_of(4) && !year.is_multiple_of(100) || year.is_multiple_of(400) => 29,
        2 => 28,
        _ => 0,
    }
}
