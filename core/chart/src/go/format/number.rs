//! Numbers under the verbs of `printf`.

use bstr::ByteVec;

use super::verb::Verb;
use crate::go::string::{is_printable, quote};
use crate::strconv::{binary_parts, fixed, format_float, with_exponent};

impl Verb {
    /// `None` if the verb is not for integers.
    pub fn integer(&self, out: &mut Vec<u8>, number: i128, is_unsigned: bool) -> Option<()> {
        if self.is_go_syntax && is_unsigned {
            return Verb { letter: 'x', has_sharp: true, is_go_syntax: false, ..*self }.integer(out, number, false);
        }
        let (size, character) = (number.unsigned_abs(), u32::try_from(number).ok().and_then(char::from_u32));
        let as_text = character.unwrap_or(char::REPLACEMENT_CHARACTER).to_string();
        let (prefix, digits) = match self.letter {
            'v' | 'd' => ("", size.to_string()),
            'b' => ("0b", format!("{size:b}")),
            'o' | 'O' => ("0", format!("{size:o}")),
            'x' => ("0x", format!("{size:x}")),
            'X' => ("0X", format!("{size:X}")),
            'c' | 'q' => {
                self.pad(
                    out,
                    if self.letter == 'q' { quote(as_text.as_bytes(), '\'', self.has_plus) } else { as_text },
                );
                return Some(());
            }
            'U' => {
                let digits = with_zeros(format!("{:X}", number as u64), self.precision.unwrap_or_default().max(4));
                let is_shown = self.has_sharp && character.is_some_and(is_printable);
                let shown = if is_shown { format!(" '{as_text}'") } else { String::new() };
                Verb { has_zero: false, ..*self }.pad(out, format!("U+{digits}{shown}"));
                return Some(());
            }
            _ => return None,
        };
        let sign = self.sign(number < 0);
        let filled = if self.has_zero && !self.is_left { self.width.saturating_sub(sign.len()) } else { 0 };
        let digits = with_zeros(digits, self.precision.unwrap_or(filled));
        let prefix = if self.has_sharp && !(prefix == "0" && digits.starts_with('0')) { prefix } else { "" };
        let text = [sign, if self.letter == 'O' { "0o" } else { "" }, prefix, &digits].concat();
        if self.width == 0 && self.precision.is_none() {
            out.push_str(text);
        } else {
            Verb { has_zero: false, ..*self }.pad(out, if self.precision == Some(0) && size == 0 { "" } else { &text });
        }
        Some(())
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        let signs = [(is_negative, "-"), (self.has_plus, "+"), (self.has_space, " ")];
        signs.into_iter().find(|(applies, _)| *applies).map_or("", |(_, sign)| sign)
    }

    /// `None` if the verb is not for floats.
    pub fn float(&self, number: f64) -> Option<String> {
        let size = number.abs();
        let mut digits = match self.letter {
            _ if !"vbgGxXfFeE".contains(self.letter) => return None,
            _ if number.is_nan() => "NaN".to_owned(),
            _ if number.is_infinite() => "Inf".to_owned(),
            'b' => format!("{}p{:+}", binary_parts(size).0, binary_parts(size).1),
            'f' | 'F' => fixed(size, self.precision.unwrap_or(6)),
            'e' | 'E' => with_exponent(size, self.precision.unwrap_or(6)),
            'x' | 'X' => hexadecimal(size, self.precision),
            _ => format_float(size, self.precision),
        };
        let mut sign = self.sign(number.is_sign_negative() && !number.is_nan());
        if number.is_finite() {
            if self.letter.is_uppercase() {
                digits = digits.to_uppercase();
            }
            if self.has_sharp && self.letter != 'b' {
                digits = self.with_all_places(&digits);
            }
            if self.has_zero && !self.is_left {
                digits = with_zeros(digits, self.width.saturating_sub(sign.len()));
            }
        } else if sign.is_empty() && number.is_infinite() {
            sign = "+";
        }
        let (text, fill) = ([sign, &digits].concat(), " ".repeat(self.width.saturating_sub(sign.len() + digits.len())));
        Some(if self.is_left { text + &fill } else { fill + &text })
    }

    /// The flag `#` keeps the point, and the zeros that `%g` drops.
    fn with_all_places(&self, text: &str) -> String {
        let marks = if matches!(self.letter, 'x' | 'X') { ['p', 'P'] } else { ['e', 'E'] };
        let (digits, exponent) = text.split_at(text.find(marks).unwrap_or(text.len()));
        let wanted = if matches!(self.letter, 'v' | 'g' | 'G' | 'x') { self.precision.unwrap_or(6) } else { 0 };
        let significant = if digits == "0" { 1 } else { digits.replace('.', "").trim_start_matches('0').len() };
        let point = if digits.contains('.') { "" } else { "." };
        [digits, point, &"0".repeat(wanted.saturating_sub(significant)), exponent].concat()
    }
}

fn with_zeros(digits: String, length: usize) -> String {
    if digits.len() < length { "0".repeat(length - digits.len()) + &digits } else { digits }
}

/// Such as `0x1.8p+01`.
fn hexadecimal(size: f64, precision: Option<usize>) -> String {
    const PLACES: usize = 13;
    let (mut mantissa, mut exponent) = binary_parts(size);
    if mantissa == 0 {
        exponent = 0;
    } else {
        let shift = mantissa.leading_zeros() - 11;
        (mantissa, exponent) = (mantissa << shift, exponent + 52 - shift as i32);
    }
    if let Some(places @ ..PLACES) = precision {
        let dropped = 4 * (PLACES - places);
        let is_odd = mantissa >> dropped & 1;
        mantissa = (mantissa + (1 << (dropped - 1)) - 1 + is_odd) >> dropped << dropped;
        if mantissa >> 53 == 1 {
            (mantissa, exponent) = (mantissa >> 1, exponent + 1);
        }
    }
    let all = format!("{mantissa:014x}");
    let fraction = all[1..].trim_end_matches('0');
    let fraction = fraction.to_owned() + &"0".repeat(precision.unwrap_or_default().saturating_sub(fraction.len()));
    format!("0x{}{}{fraction}p{exponent:+03}", &all[..1], if fraction.is_empty() { "" } else { "." })
}
