//! Reading a time by its layout.

use std::rc::Rc;

use jiff::civil::Date;

use super::layout::{Piece, pieces};
use super::{DAY, MONTHS, SECOND, Time, WEEKDAYS, Zone, start_of_month};

#[derive(Default)]
struct Reader<'a> {
    rest: &'a [u8],
    year: i32,
    month: Option<i32>,
    day: Option<i32>,
    day_of_year: Option<i32>,
    hour: i32,
    minute: i32,
    second: i32,
    nanosecond: i32,
    is_afternoon: Option<bool>,
    is_utc: bool,
    offset: Option<i32>,
    zone_name: String,
}

impl Time {
    pub fn parse(layout: &[u8], text: &[u8]) -> Option<Time> {
        let mut reader = Reader { rest: text, ..Reader::default() };
        let pieces: Vec<Piece> = pieces(layout).collect();
        for (index, piece) in pieces.iter().enumerate() {
            match *piece {
                // A run of spaces stands for any run of them.
                Piece::Byte(b' ') if matches!(pieces[..index], [.., Piece::Byte(b' ')]) => {}
                Piece::Byte(b' ') if reader.rest.is_empty() => {}
                Piece::Byte(b' ') => {
                    reader.expect(b" ")?;
                    while reader.expect(b" ").is_some() {}
                }
                Piece::Byte(byte) => reader.expect(&[byte])?,
                Piece::Fraction(form) if form[1] == b'0' => reader.fraction(form.len())?,
                Piece::Fraction(_) => reader.any_fraction()?,
                Piece::Part(part) => {
                    reader.part(part)?;
                    // A fraction may follow the seconds, though the layout has none.
                    let mut later = pieces[index + 1..].iter().filter(|piece| !matches!(piece, Piece::Byte(_)));
                    if matches!(part, "5" | "05") && !matches!(later.next(), Some(Piece::Fraction(_))) {
                        reader.any_fraction()?;
                    }
                }
            }
        }
        reader.finish()
    }
}

impl Reader<'_> {
    fn part(&mut self, part: &str) -> Option<()> {
        let least = if part.starts_with('0') { part.len() } else { 1 };
        for _ in part.matches('_') {
            self.expect(b" ");
        }
        match part {
            "January" | "Jan" => self.month = Some(self.name(&MONTHS, part == "Jan")? + 1),
            "Monday" | "Mon" => _ = self.name(&WEEKDAYS, part == "Mon")?,
            "2006" => self.year = self.digits(4, 4)?,
            "06" => self.year = self.digits(2, 2).map(|year| year + if year < 69 { 2000 } else { 1900 })?,
            "1" | "01" => self.month = Some(self.digits(least, 2).filter(|month| (1..=12).contains(month))?),
            "2" | "02" | "_2" => self.day = Some(self.digits(least, 2)?),
            "002" | "__2" => self.day_of_year = Some(self.digits(least, 3)?),
            "15" => self.hour = self.digits(1, 2).filter(|hour| *hour < 24)?,
            "3" | "03" => self.hour = self.digits(least, 2).filter(|hour| *hour <= 12)?,
            "4" | "04" => self.minute = self.digits(least, 2).filter(|minute| *minute < 60)?,
            "5" | "05" => self.second = self.digits(least, 2).filter(|second| *second < 60)?,
            "PM" | "pm" => {
                let is_afternoon = self.expect(part.as_bytes()).is_some();
                if !is_afternoon {
                    self.expect(if part == "PM" { b"AM" } else { b"am" })?;
                }
                self.is_afternoon = Some(is_afternoon);
            }
            "MST" if self.expect(b"UTC").is_some() => self.is_utc = true,
            "MST" => {
                let (name, rest) = self.rest.split_at(zone_name_length(self.rest)?);
                (self.zone_name, self.rest) = (String::from_utf8_lossy(name).into_owned(), rest);
            }
            _ if part.starts_with('Z') && self.expect(b"Z").is_some() => self.is_utc = true,
            _ => self.offset = Some(self.read_offset(part)?),
        }
        Some(())
    }

    fn expect(&mut self, text: &[u8]) -> Option<()> {
        self.rest = self.rest.strip_prefix(text)?;
        Some(())
    }

    fn digits(&mut self, least: usize, most: usize) -> Option<i32> {
        let digits;
        (digits, self.rest) = self.rest.split_at(count_digits(self.rest).min(most));
        (digits.len() >= least).then(|| digits.iter().fold(0, |number, digit| number * 10 + i32::from(digit - b'0')))
    }

    fn name(&mut self, names: &[&str], is_short: bool) -> Option<i32> {
        for (index, name) in (0..).zip(names) {
            let name = if is_short { &name[..3] } else { name };
            if let Some((start, rest)) = self.rest.split_at_checked(name.len())
                && start.eq_ignore_ascii_case(name.as_bytes())
            {
                self.rest = rest;
                return Some(index);
            }
        }
        None
    }

    fn any_fraction(&mut self) -> Option<()> {
        match self.rest {
            [b'.' | b',', b'0'..=b'9', ..] => self.fraction(1 + count_digits(&self.rest[1..])),
            _ => Some(()),
        }
    }

    /// `length` counts the point.
    fn fraction(&mut self, length: usize) -> Option<()> {
        let after = self.rest.get(length..)?;
        self.expect(b".").or_else(|| self.expect(b","))?;
        let places = (length - 1).min(9);
        self.nanosecond = self.digits(places, places)? * 10i32.pow(9 - places as u32);
        self.rest = after;
        Some(())
    }

    fn read_offset(&mut self, part: &str) -> Option<i32> {
        let sign = [1, -1][self.name(&["+", "-"], false)? as usize];
        let mut seconds = 0;
        for (unit, most) in [(3600, 24), (60, 60), (1, 60)].into_iter().take(part.replace(':', "").len() / 2) {
            if unit < 3600 && part.contains(':') {
                self.expect(b":")?;
            }
            seconds += unit * self.digits(2, 2).filter(|number| *number <= most)?;
        }
        Some(sign * seconds)
    }

    fn date(&self) -> Option<Date> {
        let (month, day) = (self.month.unwrap_or(1) as i8, self.day.unwrap_or(1) as i8);
        let Some(day_of_year) = self.day_of_year else { return Date::new(self.year as i16, month, day).ok() };
        let date = Date::new(self.year as i16, 1, 1).ok()?.with().day_of_year(day_of_year as i16).build().ok()?;
        let agrees = (self.month.is_none() || month == date.month()) && (self.day.is_none() || day == date.day());
        agrees.then_some(date)
    }

    fn finish(self) -> Option<Time> {
        let date = self.date().filter(|_| self.rest.is_empty())?;
        let hour = match (self.is_afternoon, self.hour) {
            (Some(true), hour @ ..12) => hour + 12,
            (Some(false), 12) => 0,
            (_, hour) => hour,
        };
        let clock = i128::from(hour * 3600 + self.minute * 60 + self.second) * SECOND + i128::from(self.nanosecond);
        let month = start_of_month(i128::from(self.year) * 12 + i128::from(date.month() - 1));
        let wall = month + i128::from(date.day() - 1) * DAY + clock;
        let (zone, offset) = match (self.offset, self.zone_name) {
            _ if self.is_utc => (Zone::Utc, 0),
            (None | Some(0), name) if name.is_empty() => (Zone::Local, 0),
            (Some(offset), name) => (Zone::Fixed(name, offset), offset),
            // Go does not know what an abbreviation stands for, and reads the clock as UTC.
            (None, name) => {
                let hours = name.strip_prefix("GMT").and_then(|hours| hours.parse::<i32>().ok()).unwrap_or_default();
                (Zone::Fixed(name, hours * 3600), 0)
            }
        };
        Some(Time { nanoseconds: wall - i128::from(offset) * SECOND, zone: Rc::new(zone) })
    }
}

fn count_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// Of an abbreviation such as `CEST`, `GMT+3` or `-03`.
fn zone_name_length(text: &[u8]) -> Option<usize> {
    let hours = |text: &[u8]| {
        let [b'+' | b'-', rest @ ..] = text else { return None };
        let digits = str::from_utf8(&rest[..count_digits(rest)]).ok()?;
        digits.parse::<u8>().is_ok_and(|hours| hours < 24).then_some(1 + digits.len())
    };
    let capitals = text.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
    match text {
        [] | [_] | [_, _] => None,
        _ if text.starts_with(b"ChST") || text.starts_with(b"MeST") => Some(4),
        [b'G', b'M', b'T', rest @ ..] => Some(3 + hours(rest).unwrap_or_default()),
        [b'+' | b'-', ..] => hours(text),
        _ if capitals == 3 || &text[..capitals] == b"WITA" => Some(capitals),
        _ => (matches!(capitals, 4 | 5) && text[capitals - 1] == b'T').then_some(capitals),
    }
}
