//! Go's spellings of numbers and strings.

use super::value::Value;
use crate::strconv::parse_integer;

pub fn number(text: &str) -> Option<Value> {
    let float = || text.replace('_', "").parse().ok().filter(|_| text.contains(['.', 'e', 'E']));
    parse_integer(text).map(Value::Int).or_else(|| float().map(Value::Float))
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
                let byte = if first == 'x' { digits(2, 16)? } else { first.to_digit(8)? * 64 + digits(2, 8)? };
                bytes.push(byte as u8);
                continue;
            }
            Some(other) if other == quote || other == '\\' => other,
            Some(other) => char::from(7 + "abtnvfr".find(other)? as u8),
        };
        bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
    }
    if quote == '"' {
        return Some(Value::from_bytes(&bytes));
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
