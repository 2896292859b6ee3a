//! Numbers as Go's `strconv` reads and writes them. Templates, YAML and TOML all follow it.

/// With a sign, and in the base that its prefix says. A bare leading zero is octal.
pub fn parse_integer<T: TryFrom<i128>>(text: &str) -> Option<T> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !digits.starts_with(|c: char| c.is_ascii_digit()) {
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

/// `%g`, under which a million is `1e+06`.
pub fn format_float(number: f64, precision: Option<usize>) -> String {
    let digits = precision.map(|digits| digits.max(1));
    let rounded = digits.and_then(|digits| format!("{number:.*e}", digits - 1).parse().ok()).unwrap_or(number);
    let scientific = scientific(rounded);
    let is_plain = (-4..digits.unwrap_or(6) as i32).contains(&split_exponent(&scientific).1);
    if is_plain { plain(rounded) } else { with_signed_exponent(&scientific) }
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
pub fn with_signed_exponent(scientific: &str) -> String {
    let (digits, exponent) = split_exponent(scientific);
    format!("{digits}e{exponent:+03}")
}

fn split_exponent(scientific: &str) -> (&str, i32) {
    let (digits, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    (digits, exponent.parse().unwrap_or_default())
}
