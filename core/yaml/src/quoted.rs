//! Scalars in single or double quotes. Their further lines may have any indentation.

use crate::cursor::{breaks, fold};
use crate::tree::{Id, Shape, Text};
use crate::{Error, ErrorKind, Parser};

impl<'a> Parser<'a> {
    pub(crate) fn quoted(&mut self, quote: u8) -> Result<Id, Error> {
        let (start, decoded_start) = (self.cursor.position(), self.tree.decoded.len());
        self.cursor.advance(1);
        let first = self.cursor.offset();
        let text = loop {
            let from = self.cursor.offset();
            let run = self.take_quoted_run(quote);
            let is_doubled = quote == b'\'' && self.cursor.rest().starts_with("''");
            if self.cursor.peek() == quote && !is_doubled {
                if from == first {
                    break Text::Source(first as u32, self.cursor.offset() as u32);
                }
                self.tree.decoded.push_str(run);
                break self.tree.decoded_since(decoded_start);
            }
            if is_doubled {
                self.tree.decoded.extend([run, "'"]);
                self.cursor.advance(2);
            } else if self.cursor.peek() == b'\\' {
                self.tree.decoded.push_str(run);
                self.escape()?;
            } else {
                self.tree.decoded.push_str(run.trim_end_matches([' ', '\t']));
                fold(self.take_lines(), &mut self.tree.decoded);
            }
            if self.cursor.is_past_document() {
                return Err(ErrorKind::UnclosedQuote.at(start));
            }
        };
        self.cursor.advance(1);
        let end = self.cursor.position();
        self.add(Shape::Quoted(text), start, end)
    }

    /// Passes the text up to a quote, an escape or the end of the line.
    fn take_quoted_run(&mut self, quote: u8) -> &'a str {
        let (rest, offset) = (self.cursor.rest(), self.cursor.offset());
        let is_special = |(at, byte): (usize, u8)| match byte {
            b'\\' => quote == b'"',
            b' '..=b'~' => byte == quote,
            _ => self.cursor.ends_line(offset + at),
        };
        let length = rest.bytes().enumerate().position(is_special).unwrap_or(rest.len());
        self.cursor.advance(length);
        &rest[..length]
    }

    fn take_lines(&mut self) -> &'a str {
        let from = self.cursor.offset();
        self.cursor.skip_lines();
        &self.cursor.text()[from..self.cursor.offset()]
    }

    fn escape(&mut self) -> Result<(), Error> {
        if self.cursor.ends_line(self.cursor.offset() + 1) {
            self.cursor.advance(1);
            let space = self.take_lines();
            // cpln drops the empty lines too.
            if self.is_helm() {
                self.tree.decoded.extend(breaks(space).skip(1));
            }
            return Ok(());
        }
        let (c, length) = unescape(self.cursor.rest()).map_err(|kind| self.error(kind))?;
        self.tree.decoded.push(c);
        self.cursor.advance(length);
        Ok(())
    }
}

/// The character of the escape that `text` starts with, and the escape's length.
fn unescape(text: &str) -> Result<(char, usize), ErrorKind> {
    let named = match text.as_bytes().get(1).ok_or(ErrorKind::Escape)? {
        same @ (b' ' | b'\t' | b'"' | b'\'' | b'/' | b'\\') => char::from(*same),
        b'0' => '\0',
        b'a' => '\x07',
        b'b' => '\x08',
        b't' => '\t',
        b'n' => '\n',
        b'v' => '\x0b',
        b'f' => '\x0c',
        b'r' => '\r',
        b'e' => '\x1b',
        b'N' => '\u{85}',
        b'_' => '\u{a0}',
        b'L' => '\u{2028}',
        b'P' => '\u{2029}',
        _ => return numbered(text),
    };
    Ok((named, 2))
}

fn numbered(text: &str) -> Result<(char, usize), ErrorKind> {
    let (high, length) = code(text).ok_or(ErrorKind::Escape)?;
    if let Some(c) = char::from_u32(high) {
        return Ok((c, length));
    }
    // JSON writes a character beyond U+FFFF as a pair of surrogates.
    let pair = || {
        let (low, more) = code(&text[length..])?;
        let c = char::decode_utf16([u16::try_from(high).ok()?, u16::try_from(low).ok()?]).next()?.ok()?;
        Some((c, length + more))
    };
    pair().ok_or(ErrorKind::EscapedCode)
}

fn code(text: &str) -> Option<(u32, usize)> {
    let length = match text.as_bytes() {
        [b'\\', b'x', ..] => 4,
        [b'\\', b'u', ..] => 6,
        [b'\\', b'U', ..] => 10,
        _ => return None,
    };
    let digits = text.get(2..length).filter(|digits| !digits.starts_with('+'))?;
    Some((u32::from_str_radix(digits, 16).ok()?, length))
}
