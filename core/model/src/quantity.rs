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
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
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
    fn what_is_not_a_quantity_has_none() {
        for text in ["", ".", "Mi", "1GB", "-1", "1.2.3", "0.0001", "999999999999999999999999999999999999Pi"] {
            assert_eq!(thousandths(text), None, "{text}");
        }
    }
}
