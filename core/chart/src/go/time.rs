//! Go's times and durations. The local zone is UTC, so that a chart renders the same everywhere.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
];
const DAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
/// The parts of a layout, longest first where one starts another.
const PARTS: [&str; 28] = [
    "January", "Jan", "Monday", "Mon", "MST", "2006", "002", "01", "02", "03", "04", "05", "06", "15", "_2", "1", "2",
    "3", "4", "5", "PM", "pm", "Z07:00", "Z0700", "Z07", "-07:00", "-0700", "-07",
];
pub const SECOND: i128 = 1_000_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Time {
    pub instant: Timestamp,
    offset: Offset,
}

impl Time {
    pub fn from_nanoseconds(nanoseconds: i128) -> Option<Time> {
        Some(Time { instant: Timestamp::from_nanosecond(nanoseconds).ok()?, offset: Offset::UTC })
    }

    pub fn in_utc(self) -> Time {
        Time { offset: Offset::UTC, ..self }
    }

    pub fn plus(self, nanoseconds: i128) -> Option<Time> {
        Some(Time { offset: self.offset, ..Time::from_nanoseconds(self.instant.as_nanosecond() + nanoseconds)? })
    }

    pub fn format(&self, layout: &str) -> String {
        let civil = self.offset.to_datetime(self.instant);
        let (month, day) = (MONTHS[civil.month() as usize - 1], DAYS[civil.weekday().to_sunday_zero_offset() as usize]);
        let format_part = |part: &str| {
            let number = match part.trim_start_matches(['0', '_']) {
                "January" | "Jan" => return month[..if part == "Jan" { 3 } else { month.len() }].to_owned(),
                "Monday" | "Mon" => return day[..if part == "Mon" { 3 } else { day.len() }].to_owned(),
                "PM" => return if civil.hour() < 12 { "AM" } else { "PM" }.to_owned(),
                "pm" => return if civil.hour() < 12 { "am" } else { "pm" }.to_owned(),
                "2006" => civil.year(),
                "6" => civil.year() % 100,
                "1" => civil.month().into(),
                "2" if part == "002" => civil.day_of_year(),
                "2" => civil.day().into(),
                "15" => civil.hour().into(),
                "3" => ((civil.hour() + 11) % 12 + 1).into(),
                "4" => civil.minute().into(),
                "5" => civil.second().into(),
                _ if part.starts_with(['.', ',']) => return fraction(part, civil.subsec_nanosecond()),
                _ => return self.zone(part),
            };
            if part == "_2" { format!("{number:2}") } else { format!("{number:00$}", part.len()) }
        };
        pieces(layout).map(|(piece, is_part)| if is_part { format_part(piece) } else { piece.to_owned() }).collect()
    }

    fn zone(&self, part: &str) -> String {
        let minutes = self.offset.seconds() / 60;
        let (sign, hours, rest) = (if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60);
        match (part, part.len()) {
            ("MST", _) if minutes == 0 => "UTC".to_owned(),
            _ if part.starts_with('Z') && minutes == 0 => "Z".to_owned(),
            ("MST", _) | (_, 5) => format!("{sign}{hours:02}{rest:02}"),
            (_, 6) => format!("{sign}{hours:02}:{rest:02}"),
            _ => format!("{sign}{hours:02}"),
        }
    }

    pub fn parse(layout: &str, mut text: &str) -> Option<Time> {
        // Year, month, day, hour, minute, second and nanosecond.
        let (mut fields, mut offset) = ([0, 1, 1, 0, 0, 0, 0], 0);
        for (piece, is_part) in pieces(layout) {
            match piece.trim_start_matches(['0', '_']) {
                _ if !is_part => text = text.strip_prefix(piece)?,
                "January" | "Jan" => fields[1] = name(&mut text, &MONTHS, piece.len() == 3)? as i32 + 1,
                "Monday" | "Mon" => _ = name(&mut text, &DAYS, piece.len() == 3)?,
                "PM" | "pm" => fields[3] = fields[3] % 12 + 12 * name(&mut text, &["AM", "PM"], false)? as i32,
                "MST" => text = text.trim_start_matches(|c: char| c.is_ascii_uppercase()),
                "2006" => fields[0] = digits(&mut text, 4, 4)?,
                "6" => fields[0] = digits(&mut text, 2, 2).map(|year| year + if year < 69 { 2000 } else { 1900 })?,
                number @ ("1" | "2" | "15" | "3" | "4" | "5") => {
                    text = if piece == "_2" { text.trim_start_matches(' ') } else { text };
                    let index = if number == "15" { 3 } else { number.parse().ok()? };
                    fields[index] = digits(&mut text, if piece.starts_with('0') { 2 } else { 1 }, 2)?;
                    // A fraction may follow the seconds, whether or not the layout has one.
                    if let Some(rest) = text.strip_prefix('.').filter(|_| index == 5 && !layout.contains("5.2")) {
                        text = rest;
                        fields[6] = digits(&mut text, 1, 9)? * 10i32.pow(9 - (rest.len() - text.len()) as u32);
                    }
                }
                _ if piece.starts_with(['.', ',']) => {}
                _ if piece.starts_with('Z') && text.starts_with('Z') => text = &text[1..],
                _ => {
                    let sign = [1, -1][name(&mut text, &["+", "-"], false)?];
                    let hours = digits(&mut text, 2, 2)?;
                    text = if piece.contains(':') { text.strip_prefix(':')? } else { text };
                    offset = sign * 60 * (hours * 60 + if piece.len() > 3 { digits(&mut text, 2, 2)? } else { 0 });
                }
            }
        }
        let [year, month, day, hour, minute, second, nanosecond] = fields;
        let date = Date::new(year as i16, month as i8, day as i8).ok()?;
        let clock = jiff::civil::Time::new(hour as i8, minute as i8, second as i8, nanosecond).ok()?;
        let offset = Offset::from_seconds(offset).ok()?;
        let instant = offset.to_timestamp(date.to_datetime(clock)).ok()?;
        text.is_empty().then_some(Time { instant, offset })
    }
}

/// Each piece of a layout, and whether it stands for a part of the time.
fn pieces(mut layout: &str) -> impl Iterator<Item = (&str, bool)> {
    std::iter::from_fn(move || {
        let first = layout.chars().next()?;
        let fraction = layout.strip_prefix(['.', ',']).and_then(|rest| {
            let after = rest.trim_start_matches(rest.chars().next().filter(|c| "09".contains(*c))?);
            (!after.starts_with(|c: char| c.is_ascii_digit())).then_some(layout.len() - after.len())
        });
        let named = PARTS.iter().find(|part| layout.starts_with(**part) && !layout.starts_with("_2006"));
        let part = fraction.or(named.map(|part| part.len()));
        let piece;
        (piece, layout) = layout.split_at(part.unwrap_or(first.len_utf8()));
        Some((piece, part.is_some()))
    })
}

fn fraction(part: &str, nanoseconds: i32) -> String {
    let whole = format!("{}{nanoseconds:09}", &part[..1]);
    let cut = &whole[..part.len().min(whole.len())];
    if part.ends_with('9') { cut.trim_end_matches('0').trim_end_matches(['.', ',']) } else { cut }.to_owned()
}

fn digits(text: &mut &str, min: usize, max: usize) -> Option<i32> {
    let count = text.bytes().take(max).take_while(u8::is_ascii_digit).count();
    let digits;
    (digits, *text) = text.split_at(count);
    digits.parse().ok().filter(|_| count >= min)
}

fn name(text: &mut &str, names: &[&str], is_short: bool) -> Option<usize> {
    let length = |name: &str| if is_short { 3 } else { name.len() };
    let is_next = |name: &str| text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    let index = names.iter().position(|name| is_next(&name[..length(name)]))?;
    *text = &text[length(names[index])..];
    Some(index)
}

/// Such as `-1.5h` or `2h45m`, in nanoseconds.
pub fn parse_duration(text: &str) -> Option<i128> {
    let (mut rest, mut total) = (text.strip_prefix(['-', '+']).unwrap_or(text), 0.0);
    if rest == "0" {
        return Some(0);
    }
    loop {
        let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
        let (number, after) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let unit;
        (unit, rest) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let sizes = [("ns", 1.0), ("us", 1e3), ("µs", 1e3), ("ms", 1e6), ("s", 1e9), ("m", 6e10), ("h", 3.6e12)];
        total += number.parse::<f64>().ok()? * sizes.iter().find(|(name, _)| *name == unit)?.1;
        if rest.is_empty() {
            return (total < i64::MAX as f64).then_some(if text.starts_with('-') { -total } else { total } as i128);
        }
    }
}

/// As Go prints a whole number of seconds.
pub fn format_duration(seconds: i64) -> String {
    let (sign, size) = (if seconds < 0 { "-" } else { "" }, seconds.unsigned_abs());
    match (size / 3600, size / 60 % 60, size % 60) {
        (0, 0, seconds) => format!("{sign}{seconds}s"),
        (0, minutes, seconds) => format!("{sign}{minutes}m{seconds}s"),
        (hours, minutes, seconds) => format!("{sign}{hours}h{minutes}m{seconds}s"),
    }
}
