//! Go's strings, which are any bytes.

use std::borrow::{Borrow, Cow};
use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(Rc<[u8]>);

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Borrow<[u8]> for Text {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<&[u8]> for Text {
    fn from(bytes: &[u8]) -> Text {
        Text(bytes.into())
    }
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Text {
        Text(bytes.into())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        text.as_bytes().into()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Text {
        text.as_bytes().into()
    }
}

/// Each character, with its bytes. A byte that is part of none stands alone, as U+FFFD.
pub fn runes(mut rest: &[u8]) -> impl Iterator<Item = (char, &[u8])> {
    std::iter::from_fn(move || {
        let (c, length) = match bstr::decode_utf8(rest) {
            (Some(c), length) => (c, length),
            (None, 0) => return None,
            (None, _) => (char::REPLACEMENT_CHARACTER, 1),
        };
        let bytes;
        (bytes, rest) = rest.split_at(length);
        Some((c, bytes))
    })
}

/// Whether one of [`runes`] is a stray byte.
pub fn is_stray((c, bytes): (char, &[u8])) -> bool {
    c.len_utf8() != bytes.len()
}

/// With U+FFFD for each stray byte. Rust's own conversion has one for a run of them.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| runes(bytes).map(|(c, _)| c).collect(), Cow::Borrowed)
}

pub fn trim(text: &[u8], is_trimmed: impl Fn(char) -> bool) -> &[u8] {
    let start: usize = runes(text).take_while(|(c, _)| is_trimmed(*c)).map(|(_, bytes)| bytes.len()).sum();
    let mut rest = &text[start..];
    while !rest.is_empty() {
        let (c, length) = match bstr::decode_last_utf8(rest) {
            (Some(c), length) => (c, length),
            (None, _) => (char::REPLACEMENT_CHARACTER, 1),
        };
        if !is_trimmed(c) {
            break;
        }
        rest = &rest[..rest.len() - length];
    }
    rest
}

/// A letter, mark, number, punctuation mark, symbol or the ASCII space.
pub fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // The standard library has this table, and shows it only so. It escapes a combining mark that comes first.
    String::from_iter(['a', c]).escape_debug().count() == 2
}

/// As `%q` writes a string, or with `'` for `mark` a character.
pub fn quote(text: &[u8], mark: char, is_ascii_only: bool) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push(mark);
    for (c, bytes) in runes(text) {
        match c {
            _ if c == mark || c == '\\' => out.extend(['\\', c]),
            ' '..='~' => out.push(c),
            '\x07'..='\r' => out.extend(['\\', char::from(b"abtnvfr"[c as usize - 7])]),
            _ if bytes.len() == 1 => out += &format!("\\x{:02x}", bytes[0]),
            _ if !is_ascii_only && is_printable(c) => out.push(c),
            ..='\u{ffff}' => out += &format!("\\u{:04x}", c as u32),
            _ => out += &format!("\\U{:08x}", c as u32),
        }
    }
    out.push(mark);
    out
}
