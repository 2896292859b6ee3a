//! Go's spellings of numbers and strings.

use super::value::Value;

pub fn number(text: &str) -> Option<Value> {
    let float = || text.replace('_', "").parse().ok().filter(|_| text.contains(['.', 'e', 'E']));
    integer(text).map(Value::Int).or_else(|| float().map(Value::Float))
}

/// With a sign, and in the base that its prefix says. A bare leading zero is octal.
pub fn integer(text: &str) -> Option<i64> {
    i64::try_from(wide_integer(text)?).ok()
}

pub fn wide_integer(text: &str) -> Option<i128> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !digits.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let digits = digits.replace('_', "").to_ascii_lowercase();
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x', ..] => (16, &digits[2..]),
        [b'0', b'o', ..] => (8, &digits[2..]),
        [b'0', b'b', ..] => (2, &digits[2..]),
        [b'0', _, ..] => (8, &digits[1..]),
        _ => (10, &digits[..]),
    };
    let size = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    Some(if text.starts_with('-') { -size } else { size })
}

/// A string, a raw string or a character, with its quotes.
pub fn quoted(text: &str) -> Option<Value> {
    let (quote, inner) = (text.chars().next()?, text.get(1..text.len() - 1)?);
    if quote == '`' {
        return Some(inner.replace('\r', "").into());
    }
    let (mut bytes, mut chars) = (Vec::new(), inner.chars());
    while let Some(c) = chars.next() {
        let escape = if c == '\\' { chars.next() } else { None };
        let mut digits =
            |count, radix| u32::from_str_radix(&chars.by_ref().take(count).collect::<String>(), radix).ok();
        let c = match escape {
            None => c,
            Some('u') => char::from_u32(digits(4, 16)?)?,
            Some('U') => char::from_u32(digits(8, 16)?)?,
            Some(first @ ('x' | '0'..='3')) => {
                bytes.push(
                    first.to_digit(8).map_or_else(|| Some(0), |it| Some(it * 64))? as u8
                        + digits(2, if first == 'x' { 16 } else { 8 })? as u8,
                );
                continue;
            }
            Some(other) if other == quote || other == '\\' => other,
            Some(other) => char::from(7 + "abtnvfr".find(other)? as u8),
        };
        bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
    }
    if quote == '"' {
        return Some(Value::of_bytes(&bytes));
    }
    Some(Value::Int(u32::from(String::from_utf8(bytes).ok()?.parse::<char>().ok()?).into()))
}

/// As `%q` writes a string.
pub fn quote(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\x07'..='\r' => out.extend(['\\', char::from(b"abtnvfr"[c as usize - 7])]),
            '\0'..='\x1f' | '\x7f' => out += &format!("\\x{:02x}", c as u32),
            ' '..='~' => out.push(c),
            _ if c.is_control() || c.is_whitespace() || is_format(c) => out += &format!("\\u{:04x}", c as u32),
            _ => out.push(c),
        }
    }
    out + "\""
}

fn is_format(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}
