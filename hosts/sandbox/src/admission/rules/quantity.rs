//! Amounts of CPU and memory.

use serde_json::Value;

use super::check::Check::{self, Form, Respell, Text};
use super::forms::{is_decimal, is_digits};
use crate::json::text;

pub(super) const CPU: &[Check] = &[Text(20), Form(is_cpu, "cores or millicores, such as 0.5 or 500m")];
pub(super) const MEMORY: &[Check] =
    &[Text(20), Respell(respell_unit), Form(|text| bytes(text).is_some(), "an amount of memory, such as 512Mi")];

const MIB: f64 = 1024.0 * 1024.0;
const UNITS: [(&str, f64); 7] =
    [("", 1.0), ("k", 1e3), ("M", 1e6), ("G", 1e9), ("Ki", 1024.0), ("Mi", MIB), ("Gi", 1024.0 * MIB)];

pub(super) fn millicores(cpu: &Value) -> f64 {
    match text(cpu).strip_suffix('m') {
        Some(amount) => amount.parse().unwrap_or_default(),
        None => (text(cpu).parse::<f64>().unwrap_or_default() * 1000.0).round(),
    }
}

/// Rounded as the API does before it compares: down for decimal units, and to the nearest for bytes and `Ki`.
pub(super) fn mebibytes(memory: &Value) -> f64 {
    let exact = bytes(text(memory)).unwrap_or_default() / MIB;
    match split(text(memory)).1 {
        "Gi" => exact,
        "" | "Ki" => exact.round(),
        _ => exact.floor(),
    }
}

/// Whether the most is within four times the least, and within `gap` of it.
pub(super) fn are_close(least: f64, most: f64, gap: f64) -> bool {
    most <= least * 4.0 && most - least <= gap
}

fn is_cpu(text: &str) -> bool {
    text.strip_suffix('m').map_or_else(|| is_amount(text), is_digits)
}

fn is_amount(text: &str) -> bool {
    is_decimal(text) && text.split_once('.').is_none_or(|(_, fraction)| fraction.len() <= 3)
}

fn split(memory: &str) -> (&str, &str) {
    memory.split_at(memory.find(char::is_alphabetic).unwrap_or(memory.len()))
}

fn bytes(memory: &str) -> Option<f64> {
    let (amount, given) = split(memory);
    let (_, size) = UNITS.iter().find(|(unit, _)| *unit == given && is_amount(amount))?;
    Some(amount.parse::<f64>().ok()? * size)
}

fn respell_unit(memory: &str) -> String {
    let (amount, given) = split(memory);
    let unit = UNITS.iter().find(|(unit, _)| unit.eq_ignore_ascii_case(given)).map_or(given, |(unit, _)| unit);
    format!("{amount}{unit}")
}
