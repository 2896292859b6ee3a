//! Durations and sizes, as Compose writes them.

use crate::source::Field;

const MEBIBYTE: f64 = 1_048_576.0;

/// Rounded up.
pub fn seconds(field: Field) -> Option<u64> {
    field.parsed("a duration, such as 1m30s", |mut rest| {
        let mut total = 0.0;
        while !rest.is_empty() && rest != "0" {
            let (amount, after) = split_number(rest)?;
            let unit;
            (unit, rest) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
            total += match unit {
                "ns" => amount / 1e9,
                "us" | "µs" => amount / 1e6,
                "ms" => amount / 1e3,
                "s" => amount,
                "m" => amount * 60.0,
                "h" => amount * 3600.0,
                "d" => amount * 86_400.0,
                "w" => amount * 604_800.0,
                _ => return None,
            };
        }
        Some(total.ceil() as u64)
    })
}

/// Rounded up. Every unit is a power of 1024, and 0 is no limit.
pub fn mebibytes(field: Field) -> Option<u64> {
    let amount = field.parsed("a size, such as 512m or 1.5gb", |text| {
        let (amount, unit) = split_number(text)?;
        let unit = unit.trim_start().to_ascii_lowercase();
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power = ["", "k", "m", "g", "t", "p"].iter().position(|known| *known == prefix)?;
        Some((amount * 1024f64.powi(power as i32) / MEBIBYTE).ceil() as u64)
    });
    amount.filter(|amount| *amount > 0)
}

/// 0 is no limit.
pub fn millicores(field: Field) -> Option<u64> {
    let cores = field.parsed("a number of cores, such as 0.5", |text| {
        split_number(text).filter(|(_, unit)| unit.is_empty()).map(|(cores, _)| cores)
    });
    cores.map(|cores| (cores * 1000.0).round() as u64).filter(|amount| *amount > 0)
}

fn split_number(text: &str) -> Option<(f64, &str)> {
    let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    Some((number.parse().ok()?, rest))
}
