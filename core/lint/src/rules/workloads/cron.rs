//! Cron expressions, as the platform reads them: numbers only, without the names and macros of Kubernetes.

/// Each field's name, and its least and greatest number.
const FIELDS: [(&str, u64, u64); 5] =
    [("minute", 0, 59), ("hour", 0, 23), ("day of the month", 1, 31), ("month", 1, 12), ("day of the week", 0, 6)];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CronError {
    #[error("the platform takes no macros")]
    Macro,
    #[error("it has {0} fields, not 5")]
    FieldCount(usize),
    #[error("it must have one space between fields, and none around them")]
    Spacing,
    #[error("its {0} is not made of numbers, `*`, `-`, `/` and `,`")]
    NotNumeric(&'static str),
    #[error("its {0} is not within {1} to {2}")]
    OutOfRange(&'static str, u64, u64),
    #[error("a range in its {0} does not rise")]
    BadRange(&'static str),
}

pub fn check(schedule: &str) -> Result<(), CronError> {
    if schedule.starts_with('@') {
        return Err(CronError::Macro);
    }
    let count = schedule.split_ascii_whitespace().count();
    if count != FIELDS.len() {
        return Err(CronError::FieldCount(count));
    }
    if schedule.bytes().filter(u8::is_ascii_whitespace).count() != FIELDS.len() - 1 {
        return Err(CronError::Spacing);
    }
    for (word, field) in schedule.split_ascii_whitespace().zip(FIELDS) {
        for part in word.split(',') {
            check_part(part, field)?;
        }
    }
    Ok(())
}

fn check_part(part: &str, (name, least, most): (&'static str, u64, u64)) -> Result<(), CronError> {
    let number = |text: &str| {
        let is_numeric = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        if is_numeric { Ok(text.parse().unwrap_or(u64::MAX)) } else { Err(CronError::NotNumeric(name)) }
    };
    let within = |text| match number(text)? {
        number if (least..=most).contains(&number) => Ok(number),
        _ => Err(CronError::OutOfRange(name, least, most)),
    };
    let (range, step) = part.split_once('/').unwrap_or((part, "1"));
    // The platform holds a step to the field's limits only after `*`.
    if range == "*" {
        return within(step).map(drop);
    }
    number(step)?;
    match range.split_once('-') {
        Some((first, last)) if within(first)? >= within(last)? => Err(CronError::BadRange(name)),
        Some(_) => Ok(()),
        None => within(range).map(drop),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_lists_ranges_and_steps_are_taken() {
        for schedule in ["* * * * *", "*/59 0-6,22 31 1-3/2 1-5", "0/90 03 1 * 0", "0\t0 * * 6"] {
            assert_eq!(check(schedule), Ok(()), "{schedule}");
        }
    }

    #[test]
    fn the_fault_is_named() {
        for (schedule, fault) in [
            ("@weekly", CronError::Macro),
            ("0 0 3 * * *", CronError::FieldCount(6)),
            ("0 3 * * *\n", CronError::Spacing),
            ("0 0 ? * *", CronError::NotNumeric("day of the month")),
            ("0 0 1 jan *", CronError::NotNumeric("month")),
            ("0, * * * *", CronError::NotNumeric("minute")),
            ("0 */24 * * *", CronError::OutOfRange("hour", 0, 23)),
            ("0 0 * * 7", CronError::OutOfRange("day of the week", 0, 6)),
            ("0 6-6 * * *", CronError::BadRange("hour")),
        ] {
            assert_eq!(check(schedule), Err(fault), "{schedule}");
        }
    }
}
