//! Go's durations, which are nanoseconds in 64 bits.

use super::SECOND;

const UNITS: [(&str, u64); 8] = [
    ("ns", 1),
    ("us", 1000),
    ("µs", 1000),
    ("μs", 1000),
    ("ms", 1_000_000),
    ("s", 1_000_000_000),
    ("m", 60_000_000_000),
    ("h", 3_600_000_000_000),
];

/// Such as `-1.5h` or `2h45m`.
pub fn parse_duration(text: &str) -> Option<i64> {
    let (mut rest, mut total) = (text.strip_prefix(['-', '+']).unwrap_or(text), 0i128);
    if rest == "0" {
        return Some(0);
    }
    loop {
        let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
        let (number, after) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let unit;
        (unit, rest) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let unit = UNITS.iter().find(|(name, _)| *name == unit)?.1;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if whole.is_empty() && fraction.is_empty() || fraction.contains('.') {
            return None;
        }
        let fraction = &fraction[..fraction.len().min(18)];
        let parse = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u64>().ok() };
        let part = parse(fraction)? as f64 * (unit as f64 / 10f64.powi(fraction.len() as i32));
        total = total.checked_add(i128::from(parse(whole)?) * i128::from(unit) + part as i128)?;
        if rest.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
    }
}

/// Such as `1h0m2.5s` or `15ms`.
pub fn format_duration(nanoseconds: i64) -> String {
    let (sign, size) = (if nanoseconds < 0 { "-" } else { "" }, nanoseconds.unsigned_abs());
    let decimal = |amount: u64, places: usize| {
        let unit = 10u64.pow(places as u32);
        format!("{}.{:0places$}", amount / unit, amount % unit).trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    let minute = 60 * SECOND as u64;
    let (minutes, seconds) = (size / minute, decimal(size % minute, 9));
    match size {
        1..1000 => format!("{sign}{size}ns"),
        1000..1_000_000 => format!("{sign}{}µs", decimal(size, 3)),
        1_000_000..1_000_000_000 => format!("{sign}{}ms", decimal(size, 6)),
        _ if minutes == 0 => format!("{sign}{seconds}s"),
        _ if minutes < 60 => format!("{sign}{minutes}m{seconds}s"),
        _ => format!("{sign}{}h{}m{seconds}s", minutes / 60, minutes % 60),
    }
}

/// The nearest duration that there is.
pub fn saturated(nanoseconds: i128) -> i64 {
    nanoseconds.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// To the nearest multiple of `unit`, and away from zero in a tie.
pub fn round_duration(duration: i64, unit: i64) -> i64 {
    if unit <= 0 {
        return duration;
    }
    let (duration, unit) = (i128::from(duration), i128::from(unit));
    saturated(duration.signum() * ((2 * duration.abs() + unit) / (2 * unit) * unit))
}
