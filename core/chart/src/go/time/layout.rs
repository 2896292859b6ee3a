//! Layouts, which show how 2 January 2006 at 15:04:05, seven hours west of UTC, would be written.

use super::{Civil, MONTHS, Time, WEEKDAYS};

/// The parts of a layout, longest first where one starts another.
#[rustfmt::skip]
const PARTS: [&str; 33] = [
    "January", "Jan", "Monday", "Mon", "MST", "2006", "002", "01", "02", "03", "04", "05", "06", "15", "__2", "_2", "1",
    "2", "3", "4", "5", "PM", "pm", "Z070000", "Z07:00:00", "Z0700", "Z07:00", "Z07", "-070000", "-07:00:00", "-0700",
    "-07:00", "-07",
];

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Byte(u8),
    Part(&'static str),
    /// A point or a comma, and then zeros or nines.
    Fraction(&'a [u8]),
}

pub fn pieces(mut layout: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, length) = match layout {
            [] => return None,
            [b'.' | b',', digit @ (b'0' | b'9'), ..] if let Some(length) = fraction_length(layout, *digit) => {
                (Piece::Fraction(&layout[..length]), length)
            }
            _ if let Some(part) = part_at(layout) => (Piece::Part(part), part.len()),
            [byte, ..] => (Piece::Byte(*byte), 1),
        };
        layout = &layout[length..];
        Some(piece)
    })
}

fn fraction_length(layout: &[u8], digit: u8) -> Option<usize> {
    let length = 1 + layout[1..].iter().take_while(|byte| **byte == digit).count();
    (!layout.get(length).is_some_and(u8::is_ascii_digit)).then_some(length)
}

fn part_at(layout: &[u8]) -> Option<&'static str> {
    let part = PARTS.into_iter().find(|part| layout.starts_with(part.as_bytes()))?;
    let starts_a_word = matches!(part, "Jan" | "Mon") && layout.get(3).is_some_and(u8::is_ascii_lowercase);
    (!starts_a_word && !layout.starts_with(b"_2006")).then_some(part)
}

impl Time {
    pub fn format(&self, layout: &[u8]) -> Vec<u8> {
        let (civil, mut out) = (self.civil(), Vec::new());
        for piece in pieces(layout) {
            match piece {
                Piece::Byte(byte) => out.push(byte),
                Piece::Part(part) => out.extend(self.format_part(part, &civil).bytes()),
                Piece::Fraction(form) => {
                    let whole = format!("{}{:09}", char::from(form[0]), civil.rest.subsec_nanosecond());
                    let cut = &whole[..form.len().min(whole.len())];
                    let trimmed = cut.trim_end_matches('0').trim_end_matches(['.', ',']);
                    out.extend(if form[1] == b'9' { trimmed } else { cut }.bytes());
                }
            }
        }
        out
    }

    fn format_part(&self, part: &str, Civil { year, rest }: &Civil) -> String {
        let month = MONTHS[rest.month() as usize - 1];
        let weekday = WEEKDAYS[rest.weekday().to_sunday_zero_offset() as usize];
        let number: i16 = match part {
            "January" => return month.to_owned(),
            "Jan" => return month[..3].to_owned(),
            "Monday" => return weekday.to_owned(),
            "Mon" => return weekday[..3].to_owned(),
            "PM" => return if rest.hour() < 12 { "AM" } else { "PM" }.to_owned(),
            "pm" => return if rest.hour() < 12 { "am" } else { "pm" }.to_owned(),
            "2006" => return format!("{}{:04}", if *year < 0 { "-" } else { "" }, year.unsigned_abs()),
            "06" => (year.max(&0) % 100) as i16,
            "1" | "01" => rest.month().into(),
            "2" | "02" | "_2" => rest.day().into(),
            "002" | "__2" => rest.day_of_year(),
            "15" => rest.hour().into(),
            "3" | "03" => ((rest.hour() + 11) % 12 + 1).into(),
            "4" | "04" => rest.minute().into(),
            "5" | "05" => rest.second().into(),
            "MST" => {
                let name = self.zone.abbreviation_at(self.nanoseconds);
                return if name.is_empty() { format_offset("-0700", self.offset()) } else { name };
            }
            _ => return format_offset(part, self.offset()),
        };
        if part.starts_with('_') { format!("{number:0$}", part.len()) } else { format!("{number:00$}", part.len()) }
    }
}

fn format_offset(part: &str, seconds: i32) -> String {
    if part.starts_with('Z') && seconds == 0 {
        return "Z".to_owned();
    }
    let (size, separator) = (seconds.abs(), if part.contains(':') { ":" } else { "" });
    let numbers = [size / 3600, size / 60 % 60, size % 60].map(|number| format!("{number:02}"));
    let count = part.bytes().filter(u8::is_ascii_digit).count() / 2;
    format!("{}{}", if seconds <= -60 { '-' } else { '+' }, numbers[..count].join(separator))
}
