//! Cron expressions, as Kubernetes reads them.

const MACROS: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];

/// Each field's name, its least and greatest number, and the words for its numbers from the least on.
const FIELDS: [(&str, u8, u8, &str); 5] = [
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    // Kubernetes stops at 6, but other readers take 7 for Sunday, and the platform's may be one of them.
    ("day of the week", 0, 7, "sun mon tue wed thu fri sat"),
];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CronError {
    #[error("it has {0} fields, not 5")]
    FieldCount(usize),
    #[error("its {0} is not within {1} to {2}")]
    BadField(&'static str, u8, u8),
}

pub fn check(schedule: &str) -> Result<(), CronError> {
    let words: Vec<&str> = schedule.split_whitespace().collect();
    match words[..] {
        [only] if MACROS.contains(&only) => return Ok(()),
        ["@every", _] => return Ok(()),
        _ if words.len() != FIELDS.len() => return Err(CronError::FieldCount(words.len())),
        _ => {}
    }
    for (word, (name, least, most, names)) in words.iter().zip(FIELDS) {
        let number = |text: &str| {
            let named = || names.split_whitespace().zip(least..).find(|(word, _)| word.eq_ignore_ascii_case(text));
            text.parse().ok().or_else(|| Some(named()?.1)).filter(|number| (least..=most).contains(number))
        };
        let is_valid = |part: &str| {
            let (range, step) = part.split_once('/').unwrap_or((part, "1"));
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let is_range = range == "*" || range == "?" || number(first).zip(number(last)).is_some_and(|(a, b)| a <= b);
            is_range && step.parse::<u32>().is_ok_and(|step| step > 0)
        };
        if !word.split(',').all(is_valid) {
            return Err(CronError::BadField(name, least, most));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_kubernetes_takes_is_taken() {
        for schedule in ["* * * * *", "*/5 0-6,22 ? JAN-mar mon-fri", "0/10 3 1 * 0", "@daily", "@every 1h"] {
            assert_eq!(check(schedule), Ok(()), "{schedule}");
        }
    }

    #[test]
    fn the_faulty_field_is_named() {
        assert_eq!(check("0 0 3 * * *"), Err(CronError::FieldCount(6)));
        for (schedule, field) in [("*/0 * * * *", 0), ("0 6-3 * * *", 1), ("0 0 L * *", 2), ("0 0 1 0 *", 3)] {
            let (name, least, most, _) = FIELDS[field];
            assert_eq!(check(schedule), Err(CronError::BadField(name, least, most)));
        }
    }
}
