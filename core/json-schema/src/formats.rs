//! The values of `format` that Helm knows.

use std::net::{Ipv4Addr, Ipv6Addr};

use aileron_regex::Regex;

use crate::uri;

const MINUTES_IN_A_DAY: i32 = 24 * 60;

/// Any text meets a format that is not known.
pub fn is_met(format: &str, text: &str) -> bool {
    match format {
        "date" => is_date(text),
        "time" => is_time(text),
        "date-time" => is_date_time(text),
        "duration" => is_duration(text),
        "period" => text.split_once('/').is_some_and(|(start, end)| {
            is_date_time(start) && (is_date_time(end) || is_duration(end)) || is_duration(start) && is_date_time(end)
        }),
        "email" => is_email(text),
        "hostname" => is_hostname(text),
        "ipv4" => text.parse::<Ipv4Addr>().is_ok(),
        "ipv6" => text.parse::<Ipv6Addr>().is_ok(),
        "json-pointer" => is_pointer(text),
        "relative-json-pointer" => {
            let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
            is_number(&text[..text.len() - rest.len()]) && (rest == "#" || is_pointer(rest))
        }
        "regex" => Regex::new(text).is_ok(),
        "semver" => is_version(text),
        "uri" | "iri" => uri::is_absolute(text),
        "uri-reference" | "iri-reference" => uri::is_reference(text),
        "uri-template" => uri::can_be_read(text) && text.split('/').all(has_paired_braces),
        "uuid" => {
            text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
        }
        _ => true,
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit())
}

/// With no zero in front.
fn is_number(text: &str) -> bool {
    is_digits(text) && (text == "0" || !text.starts_with('0'))
}

/// Numbers of these many digits, with `separator` between them.
fn fields<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[i32; N]> {
    let parts: [&str; N] = Vec::from_iter(text.split(separator)).try_into().ok()?;
    let fits = parts.iter().zip(widths).all(|(part, width)| part.len() == width && is_digits(part));
    fits.then(|| parts.map(|part| part.parse().unwrap_or_default()))
}

fn is_date(text: &str) -> bool {
    let Some([year, month, day]) = fields(text, '-', [4, 2, 2]) else { return false };
    let days = match month {
        2 => 28 + i32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1..=12).contains(&month) && (1..=days).contains(&day)
}

fn is_time(text: &str) -> bool {
    let Some((clock, zone)) = text.find(['Z', 'z', '+', '-']).map(|at| text.split_at(at)) else { return false };
    let offset = match (&zone[..1], fields(&zone[1..], ':', [2, 2])) {
        ("Z" | "z", _) if zone.len() == 1 => 0,
        ("+", Some([hours @ ..24, minutes @ ..60])) => hours * 60 + minutes,
        ("-", Some([hours @ ..24, minutes @ ..60])) => -hours * 60 - minutes,
        _ => return false,
    };
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, "0"));
    let Some([hour @ ..24, minute @ ..60, second @ ..=60]) = fields(clock, ':', [2, 2, 2]) else { return false };
    // A leap second ends a day of UTC.
    let ends_day = (hour * 60 + minute - offset + 1) % MINUTES_IN_A_DAY == 0;
    is_digits(fraction) && (second < 60 || ends_day)
}

fn is_date_time(text: &str) -> bool {
    text.split_once(['T', 't']).is_some_and(|(date, time)| is_date(date) && is_time(time))
}

fn is_duration(text: &str) -> bool {
    let is_in_order = |part: &str, units: &str| {
        let mut units = units.chars();
        part.split_inclusive(|c: char| !c.is_ascii_digit())
            .all(|amount| units.any(|unit| amount.strip_suffix(unit).is_some_and(is_digits)))
    };
    let Some(rest) = text.strip_prefix('P').filter(|rest| !rest.is_empty()) else { return false };
    match rest.split_once('T') {
        Some((date, time)) => !time.is_empty() && is_in_order(date, "YMD") && is_in_order(time, "HMS"),
        None => is_in_order(rest, "YMD") || is_in_order(rest, "W"),
    }
}

fn is_hostname(text: &str) -> bool {
    let name = text.strip_suffix('.').unwrap_or(text);
    let is_label = |label: &str| is_word(label) && label.len() < 64 && label.trim_matches('-') == label;
    name.len() <= 253 && name.split('.').all(is_label)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

fn is_email(text: &str) -> bool {
    let Some((user, domain)) = text.rsplit_once('@') else { return false };
    let is_atom = |atom: &str| {
        !atom.is_empty() && atom.chars().all(|c| c.is_ascii_alphanumeric() || "!#$%&'*+-/=?^_`{|}~".contains(c))
    };
    let is_user = match user.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => !quoted.contains(['"', '\\']),
        None => user.is_empty() || user.split('.').all(is_atom),
    };
    let is_domain = match domain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => address.strip_prefix("IPv6:").map_or(is_met("ipv4", address), |rest| is_met("ipv6", rest)),
        None => is_hostname(domain),
    };
    is_user && is_domain && user.len() <= 64 && text.len() <= 254
}

fn is_pointer(text: &str) -> bool {
    (text.is_empty() || text.starts_with('/')) && text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']))
}

fn is_version(text: &str) -> bool {
    let (text, build) = text.split_once('+').unwrap_or((text, "0"));
    let (numbers, prerelease) = text.split_once('-').unwrap_or((text, "0"));
    numbers.split('.').map(is_number).eq([true; 3])
        && prerelease.split('.').all(|part| is_word(part) && (is_number(part) || !is_digits(part)))
        && build.split('.').all(is_word)
}

fn has_paired_braces(text: &str) -> bool {
    let braces: String = text.matches(['{', '}']).collect();
    braces.as_bytes().chunks(2).all(|pair| pair == b"{}")
}
