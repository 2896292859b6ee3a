//! How Helm quotes a string in YAML.

use super::resolve::Scalar;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `toYaml`.
    Plain,
    /// `toYamlPretty`, which indents lists and folds no line.
    Pretty,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Plain,
    Single,
    Double,
    Literal,
}

/// Line breaks that are written as they are, outside double quotes.
pub const BREAKS: [char; 3] = ['\n', '\u{2028}', '\u{2029}'];

pub fn quoting(text: &str, style: Style, is_key: bool) -> Quoting {
    let has_special =
        text.chars().any(|c| !is_printable(c) && !BREAKS.contains(&c) && (c != '\t' || style == Style::Plain));
    if text.contains(BREAKS) {
        let ends_line_in_space = text.split(BREAKS).rev().skip(1).any(|line| line.ends_with(' '));
        if is_key || has_special || ends_line_in_space {
            return Quoting::Double;
        }
        if text.contains('\n') {
            return if text.ends_with(' ') { Quoting::Double } else { Quoting::Literal };
        }
        let starts_line_with_space = text.split(BREAKS).skip(1).any(|line| line.starts_with(' '));
        return if starts_line_with_space || text.contains('\t') { Quoting::Double } else { Quoting::Single };
    }
    if has_special || text.contains('\t') || !matches!(Scalar::plain(text), Scalar::Text(_)) || is_time(text) {
        return Quoting::Double;
    }
    let stands_alone = |c| text.strip_prefix(c).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    let looks_like_syntax = text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || ['-', '?', ':'].into_iter().any(stands_alone)
        || ["---", "..."].iter().any(|marker| text.starts_with(marker))
        || [": ", " #"].iter().any(|mark| text.contains(mark))
        || text.ends_with([' ', ':']);
    if looks_like_syntax { Quoting::Single } else { Quoting::Plain }
}

fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{2027}' | '\u{202a}'..='\u{fefe}' | '\u{ff00}'..='\u{fffd}')
}

/// A date, or a number in base 60.
fn is_time(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)) && (is_base_60(text) || is_timestamp(text))
}

fn is_base_60(text: &str) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let Some((first, rest)) = whole.split_once(':') else { return false };
    first.starts_with(|c: char| c.is_ascii_digit())
        && is_digits(first)
        && is_digits(fraction)
        && rest.split(':').all(|part| is_up_to(part, 59))
}

/// A real date, alone, or with a time after spaces, or with a time and a zone after a `T`.
fn is_timestamp(text: &str) -> bool {
    let (date, time) = text.split_at(text.find(['T', 't', ' ']).unwrap_or(text.len()));
    if !is_date(date) {
        return false;
    }
    if time.is_empty() {
        return true;
    }
    if time.starts_with(' ') {
        return is_clock(time.trim_start_matches(' '));
    }
    let (clock, zone) = time[1..].split_at(time[1..].find(['Z', '+', '-']).unwrap_or(time.len() - 1));
    let offset = zone.strip_prefix(['+', '-']).filter(|offset| offset.len() == 5).and_then(|rest| rest.split_once(':'));
    is_clock(clock) && (zone == "Z" || offset.is_some_and(|(hour, minute)| is_up_to(hour, 24) && is_up_to(minute, 60)))
}

fn is_date(text: &str) -> bool {
    let [year, month, day] = text.splitn(3, '-').collect::<Vec<_>>()[..] else { return false };
    let date = || jiff::civil::Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok();
    year.len() == 4 && !year.starts_with('+') && is_up_to(month, 12) && is_up_to(day, 31) && date().is_some()
}

fn is_clock(text: &str) -> bool {
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let [hour, minute, second] = whole.splitn(3, ':').collect::<Vec<_>>()[..] else { return false };
    let has_decimals = !fraction.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit());
    is_up_to(hour, 23) && is_up_to(minute, 59) && is_up_to(second, 59) && has_decimals
}

/// One or two digits.
fn is_up_to(digits: &str, largest: u8) -> bool {
    digits.len() <= 2 && !digits.starts_with('+') && digits.parse().is_ok_and(|number: u8| number <= largest)
}

/// A character between double quotes.
pub fn escaped(c: char) -> String {
    let named = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}".chars().zip("0abtnvfre\"\\NLP".chars());
    match (named.into_iter().find(|(special, _)| *special == c), c as u32) {
        (Some((_, name)), _) => format!("\\{name}"),
        _ if is_printable(c) => c.into(),
        (_, code @ ..=0xff) => format!("\\x{code:02X}"),
        (_, code @ ..=0xffff) => format!("\\u{code:04X}"),
        (_, code) => format!("\\U{code:08X}"),
    }
}
