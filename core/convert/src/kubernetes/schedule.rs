//! A CronJob's schedule in the platform's syntax, which has no names, macros or `?`.

use std::collections::BTreeSet;

use crate::app::YEARLY;

const MONTHS: &[&str] = &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
/// Each field's least and greatest number, and the names of its numbers.
const FIELDS: [(u32, u32, &[&str]); 5] = [(0, 59, &[]), (0, 23, &[]), (1, 31, &[]), (1, 12, MONTHS), (0, 6, DAYS)];

pub fn translate(schedule: &str) -> Option<String> {
    let schedule = match schedule.trim() {
        "@yearly" | "@annually" => YEARLY,
        "@monthly" => "0 0 1 * *",
        "@weekly" => "0 0 * * 0",
        "@daily" | "@midnight" => "0 0 * * *",
        "@hourly" => "0 * * * *",
        other => other,
    };
    let words = <[&str; 5]>::try_from(schedule.split_whitespace().collect::<Vec<_>>()).ok()?;
    let fields = words.into_iter().zip(FIELDS).map(|(word, field)| {
        Some(word.split(',').map(|text| part(text, field)).collect::<Option<Vec<_>>>()?.join(","))
    });
    Some(fields.collect::<Option<Vec<_>>>()?.join(" "))
}

/// What the platform would refuse as a range is written out as a list.
fn part(text: &str, (least, most, names): (u32, u32, &[&str])) -> Option<String> {
    // Sunday is 7 too.
    let highest = most + u32::from(names == DAYS);
    let number = |text: &str| {
        let named = names.iter().position(|name| name.eq_ignore_ascii_case(text)).map(|index| index as u32 + least);
        named.or_else(|| text.parse().ok()).filter(|number| (least..=highest).contains(number))
    };
    let (range, step) = match text.split_once('/') {
        Some((range, step)) => (range, Some(step.parse::<u32>().ok().filter(|step| *step > 0)?)),
        None => (text, None),
    };
    let suffix = step.map(|step| format!("/{step}")).unwrap_or_default();
    let (first, last) = match range.split_once('-') {
        Some((first, last)) => (number(first)?, number(last)?),
        None if range == "*" || range == "?" => match step {
            Some(step) if step > most => (least, most),
            _ => return Some(format!("*{suffix}")),
        },
        None => (number(range)?, if step.is_some() { most } else { number(range)? }),
    };
    if first < last && last <= most && step.is_none_or(|step| step <= most) {
        return Some(format!("{first}-{last}{suffix}"));
    }
    let numbers: BTreeSet<u32> =
        (first..=last).step_by(step.unwrap_or(1) as usize).map(|number| number % (most + 1)).collect();
    Some(numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(",")).filter(|list| !list.is_empty())
}
