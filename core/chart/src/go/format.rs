//! Go's `fmt`: how values print, by themselves and under `printf`.

use std::fmt;

use super::literal::quote;
use super::value::{MAX_DEPTH, MapType, Value};
use crate::strconv::{format_float, with_signed_exponent};

/// Go refuses a width or precision beyond this.
const MAX_WIDTH: usize = 1_000_000;

/// `%v`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Text(text) => f.write_str(text),
            _ => f.write_str(&Verb { letter: 'v', ..Verb::default() }.apply(self, 0)),
        }
    }
}

/// A space goes between two operands if neither is a string.
pub fn print(values: &[Value]) -> String {
    let mut out = String::new();
    for (index, value) in values.iter().enumerate() {
        let is_apart = index > 0 && value.as_text().is_none() && values[index - 1].as_text().is_none();
        out.extend([if is_apart { " " } else { "" }, &value.to_string()]);
    }
    out
}

/// Mistakes are written into the result, as in `%!d(string=a)`.
pub fn printf(format: &str, values: &[Value]) -> String {
    let (mut out, mut scanner) = (String::new(), Scanner { rest: format, values, next: 0, is_reordered: false });
    while let Some((before, after)) = scanner.rest.split_once('%') {
        out += before;
        scanner.rest = after;
        match scanner.verb() {
            None => out += "%!(NOVERB)",
            Some(Verb { letter: '%', .. }) => out.push('%'),
            Some(verb) => match scanner.operand() {
                Some(value) => out += &verb.apply(value, 0),
                None if scanner.is_reordered => out += &format!("%!{}(BADINDEX)", verb.letter),
                None => out += &format!("%!{}(MISSING)", verb.letter),
            },
        }
    }
    out += scanner.rest;
    if !scanner.is_reordered
        && let Some(extra @ [_, ..]) = values.get(scanner.next..)
    {
        out += &format!("%!(EXTRA {})", extra.iter().map(with_type).collect::<Vec<_>>().join(", "));
    }
    out
}

fn with_type(value: &Value) -> String {
    if value.is_nil() { "<nil>".to_owned() } else { format!("{}={value}", value.type_name()) }
}

struct Scanner<'a> {
    rest: &'a str,
    values: &'a [Value],
    next: usize,
    is_reordered: bool,
}

impl<'a> Scanner<'a> {
    fn operand(&mut self) -> Option<&'a Value> {
        self.values.get(self.next).inspect(|_| self.next += 1)
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let take_while;
        (take_while, self.rest) = self.rest.split_at(self.rest.find(|c| !accepts(c)).unwrap_or(self.rest.len()));
        take_while
    }

    fn skip(&mut self, c: char) -> bool {
        self.rest.strip_prefix(c).inspect(|rest| self.rest = rest).is_some()
    }

    fn index(&mut self) {
        if let Some((number, rest)) = self.rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            self.next = number.parse::<usize>().unwrap_or_default().wrapping_sub(1);
            (self.rest, self.is_reordered) = (rest, true);
        }
    }

    fn amount(&mut self) -> Option<i64> {
        self.index();
        let amount = if self.skip('*') {
            self.operand()?.as_int()
        } else {
            self.take_while(|c| c.is_ascii_digit()).parse().ok()
        };
        amount.filter(|amount| amount.unsigned_abs() <= MAX_WIDTH as u64)
    }

    fn verb(&mut self) -> Option<Verb<'a>> {
        let flags = self.take_while(|c| "+-# 0".contains(c));
        let width = self.amount().unwrap_or_default();
        let precision = if self.skip('.') { Some(self.amount().unwrap_or_default().max(0) as usize) } else { None };
        self.index();
        let letter = self.rest.chars().next()?;
        self.skip(letter);
        let is_left = width < 0 || flags.contains('-');
        Some(Verb { letter, flags, width: width.unsigned_abs() as usize, precision, is_left })
    }
}

#[derive(Default)]
struct Verb<'a> {
    letter: char,
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    is_left: bool,
}

impl Verb<'_> {
    fn apply(&self, value: &Value, depth: usize) -> String {
        let each = |value: &Value| self.apply(value, depth + 1);
        let formatted = match value {
            _ if self.letter == 'T' => Some(self.pad(value.type_name())),
            // Each level multiplies the text of a map that holds itself twice, so this is well short of `MAX_DEPTH`.
            _ if depth > MAX_DEPTH / 4 => Some("...".to_owned()),
            Value::Absent | Value::Nil => (self.letter == 'v' || depth > 0).then(|| self.pad("<nil>")),
            Value::Bool(value) => "vt".contains(self.letter).then(|| self.pad(&value.to_string())),
            Value::Int(number) | Value::Int64(number) => self.integer(*number),
            Value::Float(number) => self.float(*number),
            Value::Text(text) => self.text(text),
            Value::Bytes(bytes) if "vd".contains(self.letter) => {
                Some(each(&Value::list(bytes.iter().map(|byte| Value::Int((*byte).into())))))
            }
            Value::Bytes(bytes) => self.text(&String::from_utf8_lossy(bytes)),
            Value::List(items, _) => Some(self.enclose(value, "", items.iter().map(each))),
            Value::Map(map) if map.map_type == MapType::KubeVersion => Some(each(&map.index("Version"))),
            Value::Map(map) => {
                let entry = |(key, value)| format!("{}:{}", each(&Value::Text(key)), each(&value));
                Some(self.enclose(value, "map", map.entries().into_iter().map(entry)))
            }
            Value::Time(time) => self.text(&time.format("2006-01-02 15:04:05.999999999 -0700 MST")),
            Value::Version(version) => self.text(&version.to_string()),
        };
        formatted.unwrap_or_else(|| format!("%!{}({})", self.letter, with_type(value)))
    }

    /// `%#v` writes Go's own syntax.
    fn enclose(&self, whole: &Value, prefix: &str, parts: impl Iterator<Item = String>) -> String {
        let parts: Vec<String> = parts.collect();
        if self.letter == 'v' && self.has('#') {
            return format!("{}{{{}}}", whole.type_name(), parts.join(", "));
        }
        format!("{prefix}[{}]", parts.join(" "))
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn pad(&self, text: &str) -> String {
        let fill = if self.has('0') && !self.is_left { "0" } else { " " };
        let fill = fill.repeat(self.width.saturating_sub(text.chars().count()));
        if self.is_left { [text, &fill].concat() } else { fill + text }
    }

    /// Zeros go between the sign and the digits.
    fn signed(&self, is_negative: bool, digits: &str) -> String {
        let has_plus = self.has('+') && self.letter != 'v';
        let signs = [(is_negative, "-"), (has_plus, "+"), (self.has(' '), " ")];
        let sign = signs.into_iter().find(|(applies, _)| *applies).map_or("", |(_, sign)| sign);
        if self.has('0') && !self.is_left {
            return sign.to_owned() + &Verb { width: self.width.saturating_sub(sign.len()), ..*self }.pad(digits);
        }
        self.pad(&[sign, digits].concat())
    }

    fn integer(&self, number: i64) -> Option<String> {
        let (size, character) = (number.unsigned_abs(), u32::try_from(number).ok().and_then(char::from_u32));
        let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
        let (prefix, digits) = match self.letter {
            'v' | 'd' => ("", size.to_string()),
            'b' => ("0b", format!("{size:b}")),
            'o' => ("0", format!("{size:o}")),
            'O' => ("", format!("0o{size:o}")),
            'x' => ("0x", format!("{size:x}")),
            'X' => ("0X", format!("{size:X}")),
            'c' => return Some(self.pad(&character.to_string())),
            'q' => return Some(self.pad(&format!("'{}'", quote(&character.to_string()).trim_matches('"')))),
            'U' => return Some(self.pad(&format!("U+{size:04X}"))),
            _ => return None,
        };
        let zeros = "0".repeat(self.precision.unwrap_or_default().saturating_sub(digits.len()));
        Some(self.signed(number < 0, &[if self.has('#') { prefix } else { "" }, &zeros, &digits].concat()))
    }

    fn float(&self, number: f64) -> Option<String> {
        // Rust's formatter takes no more.
        let (size, precision) = (number.abs(), self.precision.map(|precision| precision.min(1000)));
        let digits = match self.letter.to_ascii_lowercase() {
            'v' | 'e' | 'f' | 'g' if number.is_nan() => return Some(self.pad("NaN")),
            'v' | 'e' | 'f' | 'g' if number == f64::INFINITY => return Some(self.pad("+Inf")),
            'v' | 'e' | 'f' | 'g' if number == f64::NEG_INFINITY => return Some(self.pad("-Inf")),
            'f' => format!("{size:.*}", precision.unwrap_or(6)),
            'e' => with_signed_exponent(&format!("{size:.*e}", precision.unwrap_or(6))),
            'v' | 'g' => format_float(size, precision),
            _ => return None,
        };
        let digits = if self.letter.is_uppercase() { digits.to_uppercase() } else { digits };
        Some(self.signed(number.is_sign_negative(), &digits))
    }

    fn text(&self, text: &str) -> Option<String> {
        let end = self.precision.and_then(|count| text.char_indices().nth(count)).map_or(text.len(), |(at, _)| at);
        let text = &text[..end];
        let separator = if self.has(' ') { " " } else { "" };
        let hex = || text.bytes().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(separator);
        let in_ascii = |c: char| match c as u32 {
            ..0x80 => c.into(),
            code @ ..0x1_0000 => format!("\\u{code:04x}"),
            code => format!("\\U{code:08x}"),
        };
        Some(self.pad(&match self.letter {
            'v' if self.has('#') => quote(text),
            'v' | 's' => text.to_owned(),
            'q' if self.has('+') => quote(text).chars().map(in_ascii).collect(),
            'q' => quote(text),
            'x' => hex(),
            'X' => hex().to_uppercase(),
            _ => return None,
        }))
    }
}
