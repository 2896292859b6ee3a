//! Kubernetes-style quantities, so that `0.5` and `500m`, or `1Gi` and `1024Mi`, compare equal.

const BINARY_UNITS: [(&str, u128); 5] =
    [("Pi", 1 << 50), ("Ti", 1 << 40), ("Gi", 1 << 30), ("Mi", 1 << 20), ("Ki", 1 << 10)];
const DECIMAL_UNITS: [(&str, u128); 6] = [
    ("P", 1_000_000_000_000_000),
    ("T", 1_000_000_000_000),
    ("G", 1_000_000_000),
    ("M", 1_000_000),
    ("k", 1_000),
    ("", 1),
];

/// The amount in thousandths of a core or byte. `None` if it is not a quantity, or is finer than that.
pub fn thousandths(text: &str) -> Option<u128> {
    let (number, unit) = split(text);
    let scale = match unit {
        "m" => 1,
        _ => BINARY_UNITS.iter().chain(&DECIMAL_UNITS).find(|(name, _)| *name == unit)?.1 * 1000,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let scaled = format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(scale)?;
    let divisor = 10u128.checked_pow(fraction.len().try_into().ok()?)?;
    scaled.is_multiple_of(divisor).then(|| scaled / divisor)
}

/// The one spelling of a CPU amount: whole cores, or else millicores.
pub fn canonical_cpu(text: &str) -> Option<String> {
    thousandths(text).map(|amount| spell(amount, &[("", 1)]))
}

/// The one spelling of a memory amount: the largest unit that divides it.
pub fn canonical_memory(text: &str) -> Option<String> {
    let mut units = [&BINARY_UNITS[..], &DECIMAL_UNITS].concat();
    units.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
    thousandths(text).map(|amount| spell(amount, &units))
}

/// Whether this kind's amounts have the narrow forms below, and not all that Kubernetes takes.
pub fn is_strict_in(kind: &str) -> bool {
    matches!(kind, "workload" | "volumeset")
}

/// The number and unit of a workload's or volume set's amount, if the number has a form that the platform takes.
fn split_amount(text: &str) -> Option<(&str, &str)> {
    let (number, unit) = split(text);
    let (whole, fraction) = number.split_once('.').unwrap_or((number, "0"));
    (!whole.is_empty() && (1..=3).contains(&fraction.len()) && !fraction.contains('.')).then_some((number, unit))
}

/// A workload's or volume set's CPU. `None` if the platform refuses its form.
pub fn millicores(text: &str) -> Option<f64> {
    match split_amount(text)? {
        (number, "m") if !number.contains('.') => number.parse().ok(),
        (number, "") => Some((number.parse::<f64>().ok()? * 1000.0).round()),
        _ => None,
    }
}

/// The number of a workload's or volume set's memory, and its unit as the platform stores it. Letter case does not
/// count there, so `m` is a megabyte. `None` if the platform refuses its form.
pub fn split_memory(text: &str) -> Option<(&str, &'static str)> {
    let (number, unit) = split_amount(text)?;
    Some((number, ["Mi", "Gi", "Ki", "M", "G", "k", ""].into_iter().find(|known| known.eq_ignore_ascii_case(unit))?))
}

/// That memory as the platform counts it against its limits, which is mostly in whole MiB.
pub fn mebibytes(text: &str) -> Option<f64> {
    let (number, unit) = split_memory(text)?;
    let exact: f64 = number.parse().ok()?;
    Some(match unit {
        "Gi" => exact * 1024.0,
        "Mi" => exact.trunc(),
        "Ki" => (exact.trunc() / 1024.0).round(),
        "G" => (exact * 1000.0 / 1.048576).floor(),
        "M" => (exact.trunc() / 1.048576).floor(),
        "k" => (exact.trunc() / 1048.576).floor(),
        _ => (exact.trunc() / 1_048_576.0).round(),
    })
}

fn split(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()))
}

fn spell(thousandths: u128, units: &[(&str, u128)]) -> String {
    match units.iter().find(|(_, size)| thousandths > 0 && thousandths.is_multiple_of(size * 1000)) {
        Some((unit, size)) => format!("{}{unit}", thousandths / 1000 / size),
        None if thousandths == 0 => "0".to_owned(),
        None => format!("{thousandths}m"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_amounts_get_one_spelling() {
        for (text, cpu) in [("0.5", "500m"), (".25", "250m"), ("2000m", "2"), ("1.0", "1"), ("0m", "0")] {
            assert_eq!(canonical_cpu(text).unwrap(), cpu);
        }
        for (text, memory) in [("1024Mi", "1Gi"), ("1.5Gi", "1536Mi"), ("1000M", "1G"), ("100", "100")] {
            assert_eq!(canonical_memory(text).unwrap(), memory);
        }
    }

    #[test]
    fn amounts_are_counted_as_the_platform_counts_them() {
        for (text, amount) in [("250m", 250.0), ("1.001", 1001.0), ("2", 2000.0)] {
            assert_eq!(millicores(text), Some(amount), "{text}");
        }
        for (text, amount) in [("64mi", 64.0), ("64.9Mi", 64.0), ("1.5GI", 1536.0), ("100m", 95.0), ("1g", 953.0)] {
            assert_eq!(mebibytes(text), Some(amount), "{text}");
        }
        for text in ["", ".5", "1.", "1.2.3", "0.0625", "2.5x", "1Ti", "1e3", " 1"] {
            assert_eq!((millicores(text), mebibytes(text)), (None, None), "{text}");
        }
    }

    #[test]
    fn what_is_not_a_quantity_has_none() {
        for text in ["", ".", "Mi", "1GB", "-1", "1.2.3", "0.0001", "999999999999999999999999999999999999Pi"] {
            assert_eq!(thousandths(text), None, "{text}");
        }
    }
}
