//! Numbers as Go's `strconv` reads and writes them. Templates, YAML and TOML all follow it.

/// No float has more, and Rust's formatter has a limit.
const MAX_PLACES: usize = 1100;

/// With a sign, and in the base that its prefix says. A bare leading zero is octal.
pub fn parse_integer<T: TryFrom<i128>>(text: &str) -> Option<T> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !digits.starts_with(|c: char| c.is_ascii_digit()) || !has_fit_underscores(digits) {
        return None;
    }
    let digits = digits.replace('_', "");
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'o' | b'O', ..] => (8, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', _, ..] => (8, &digits[1..]),
        _ => (10, &digits[..]),
    };
    let size = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    T::try_from(if text.starts_with('-') { -size } else { size }).ok()
}

/// Each must stand between two digits, or after a base's prefix.
fn has_fit_underscores(text: &str) -> bool {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let is_digit = |c: char| c.is_digit(if is_hex { 16 } else { 10 });
    text.match_indices('_').all(|(at, _)| {
        let follows_prefix = at == 2 && text.starts_with('0') && text[1..].starts_with(['x', 'X', 'o', 'O', 'b', 'B']);
        (follows_prefix || text[..at].ends_with(is_digit)) && text[at + 1..].starts_with(is_digit)
    })
}

/// Decimal or hexadecimal, or `inf` or `nan`. A number that is too large is none.
pub fn parse_float(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if unsigned.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return text.parse().ok().filter(|number: &f64| !number.is_nan() || unsigned == text);
    }
    if unsigned.starts_with(['-', '+']) || !has_fit_underscores(unsigned) {
        return None;
    }
    let digits = unsigned.replace('_', "").to_ascii_lowercase();
    let size = if let Some(hex) = digits.strip_prefix("0x") { parse_hex_float(hex)? } else { digits.parse().ok()? };
    size.is_finite().then_some(if text.starts_with('-') { -size } else { size })
}

/// Such as `1.8p3`.
fn parse_hex_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut mantissa = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Later digits only break a tie.
            (mantissa, exponent) = (mantissa | u64::from(digit > 0), exponent + 4);
        }
    }
    // In three steps, since the power alone may be out of range.
    let exponent = exponent.clamp(-3000, 3000) as i32;
    let scale = |number: f64, by: i32| number * 2f64.powi(by);
    let size = [exponent / 3, exponent / 3, exponent - exponent / 3 * 2].into_iter().fold(mantissa as f64, scale);
    (!whole.is_empty() || !fraction.is_empty()).then_some(size)
}

/// A finite number's size, as an integer and a power of two.
pub fn binary_parts(number: f64) -> (u64, i32) {
    let (fraction, exponent) = (number.to_bits() & ((1 << 52) - 1), (number.to_bits() >> 52 & 0x7ff) as i32);
    if exponent == 0 { (fraction, -1074) } else { (fraction | 1 << 52, exponent - 1075) }
}

/// `%f`.
pub fn fixed(number: f64, places: usize) -> String {
    format!("{number:.*}", places.min(MAX_PLACES)) + &"0".repeat(places.saturating_sub(MAX_PLACES))
}

/// `%e`.
pub fn with_exponent(number: f64, places: usize) -> String {
    let text = with_signed_exponent(&format!("{number:.*e}", places.min(MAX_PLACES)));
    text.replace('e', &("0".repeat(places.saturating_sub(MAX_PLACES)) + "e"))
}

/// `%g`, under which a million is `1e+06`.
pub fn format_float(number: f64, precision: Option<usize>) -> String {
    let Some(count) = precision.map(|count| count.clamp(1, MAX_PLACES)) else {
        let scientific = scientific(number);
        let is_plain = (-4..6).contains(&split_exponent(&scientific).1);
        return if is_plain { plain(number) } else { with_signed_exponent(&scientific) };
    };
    let scientific = format!("{number:.*e}", count - 1);
    let (digits, exponent) = split_exponent(&scientific);
    if (-4..count as i32).contains(&exponent) {
        return without_trailing_zeros(&fixed(number, (count as i32 - 1 - exponent) as usize)).to_owned();
    }
    format!("{}e{exponent:+03}", without_trailing_zeros(digits))
}

fn without_trailing_zeros(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}

/// The fewest digits that read back as the number, with no exponent.
pub fn plain(number: f64) -> String {
    with_tie_to_even(number, number.to_string(), |places| format!("{number:.places$}"))
}

/// The same digits, written as `1.5e6`.
pub fn scientific(number: f64) -> String {
    with_tie_to_even(number, format!("{number:e}"), |places| format!("{number:.places$e}"))
}

/// Of two texts that are as short and as near, Go takes the even one. Rust does that only when it is given the places.
fn with_tie_to_even(number: f64, shortest: String, to_places: impl Fn(usize) -> String) -> String {
    let Some((_, fraction)) = split_exponent(&shortest).0.split_once('.') else { return shortest };
    let even = to_places(fraction.len());
    if even.parse() == Ok(number) { even } else { shortest }
}

/// Rust's `1e6` as Go's `1e+06`.
fn with_signed_exponent(scientific: &str) -> String {
    let (digits, exponent) = split_exponent(scientific);
    format!("{digits}e{exponent:+03}")
}

fn split_exponent(scientific: &str) -> (&str, i32) {
    let (digits, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    (digits, exponent.parse().unwrap_or_default())
}
