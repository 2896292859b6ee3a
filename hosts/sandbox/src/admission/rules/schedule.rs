//! Cron schedules, of which the API takes only the numeric form.

use super::check::Check::{self, Form};
use super::forms::is_digits;

pub(super) const SCHEDULE: Check = Form(is_schedule, "a cron schedule of five numeric fields");

/// Minute, hour, day of the month, month and day of the week.
const RANGES: [(u32, u32); 5] = [(0, 59), (0, 23), (1, 31), (1, 12), (0, 6)];

fn is_schedule(text: &str) -> bool {
    let fields: Vec<_> = text.split(char::is_whitespace).collect();
    fields.len() == RANGES.len()
        && fields.iter().zip(RANGES).all(|(field, range)| field.split(',').all(|term| is_term(term, range)))
}

fn is_term(term: &str, (least, most): (u32, u32)) -> bool {
    let value = |text: &str| text.parse().ok().filter(|number| is_digits(text) && (least..=most).contains(number));
    let span = match term.split_once('/') {
        // The API holds the step of `*/N` to the range of the field too.
        Some(("*", step)) => return value(step).is_some(),
        Some((span, step)) if is_digits(step) => span,
        _ => term,
    };
    match span.split_once('-') {
        Some((first, last)) => value(first).zip(value(last)).is_some_and(|(first, last)| first < last),
        None => span == "*" || value(span).is_some(),
    }
}
