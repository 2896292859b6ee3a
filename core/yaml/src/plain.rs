//! Scalars without quotes.

use crate::cursor::fold;
use crate::flow::is_bracket_or_comma;
use crate::tree::{Id, Shape, Text};
use crate::{Error, Parser, Position};

/// The bytes at which a scalar may end. The last two start the wide line breaks.
static MAY_END: [bool; 256] = table(b":#\n\r,[]{}\xC2\xE2");
static IS_IN_WORD: [bool; 256] = table(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-./");

const fn table(mut bytes: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [byte, rest @ ..] = bytes {
        table[*byte as usize] = true;
        bytes = rest;
    }
    table
}

impl Parser<'_> {
    /// Reads a key of the usual kind, one word and then `:`, if one is here.
    #[inline]
    pub(crate) fn word_key(&mut self) -> Result<Option<Id>, Error> {
        let first = self.cursor.offset();
        let length = self.cursor.bytes().iter().take_while(|byte| IS_IN_WORD[usize::from(**byte)]).count();
        let colon = first + length;
        if length == 0 || self.cursor.byte(colon) != b':' || !self.cursor.ends_word(colon + 1) {
            return Ok(None);
        }
        let start = self.cursor.position();
        self.cursor.advance(length);
        let end = Position { column: start.column + length as u32, ..start };
        self.add(Shape::Plain(Text::Source(first as u32, colon as u32)), start, end).map(Some)
    }

    /// Reads a scalar, whose further lines are indented more than `parent`. In brackets there is no parent.
    pub(crate) fn plain(&mut self, parent: Option<isize>) -> Result<Id, Error> {
        let (source, first, start) = (self.cursor.text(), self.cursor.offset(), self.cursor.position());
        let mut last = self.plain_line_end(parent.is_none());
        self.cursor.advance(last - first);
        let (mut text, mut end) = (Text::Source(first as u32, last as u32), self.cursor.position());
        let decoded_start = self.tree.decoded.len();
        loop {
            self.cursor.skip_blanks();
            if !self.cursor.ends_line(self.cursor.offset()) {
                break;
            }
            self.cursor.skip_lines();
            if self.cursor.indent() <= parent.unwrap_or(-1) || self.cursor.peek() == b'#' {
                break;
            }
            let (from, to) = (self.cursor.offset(), self.plain_line_end(parent.is_none()));
            if from == to {
                break;
            }
            if let Text::Source(..) = text {
                self.tree.decoded.push_str(&source[first..last]);
            }
            fold(&source[last..from], &mut self.tree.decoded);
            self.tree.decoded.push_str(&source[from..to]);
            self.cursor.advance(to - from);
            (text, last, end) = (self.tree.decoded_since(decoded_start), to, self.cursor.position());
        }
        self.add(Shape::Plain(text), start, end)
    }

    /// The offset at which the scalar's part of this line ends, without the white space after it.
    #[inline]
    fn plain_line_end(&self, is_in_brackets: bool) -> usize {
        let (bytes, start) = (self.cursor.text().as_bytes(), self.cursor.offset());
        let mut end = start;
        loop {
            end += bytes[end..].iter().take_while(|byte| !MAY_END[usize::from(**byte)]).count();
            if self.ends_plain(end, is_in_brackets) {
                break;
            }
            end += 1;
        }
        while end > start && matches!(bytes[end - 1], b' ' | b'\t') {
            end -= 1;
        }
        end
    }

    #[inline]
    fn ends_plain(&self, offset: usize, is_in_brackets: bool) -> bool {
        match self.cursor.byte(offset) {
            b':' => self.colon_ends_plain(offset, is_in_brackets),
            b'#' => matches!(self.cursor.byte(offset.saturating_sub(1)), b' ' | b'\t'),
            byte if is_bracket_or_comma(byte) => is_in_brackets,
            _ => self.cursor.ends_line(offset),
        }
    }

    /// To Helm, the key in `{a:}` is `a:`.
    pub(crate) fn colon_ends_plain(&self, colon: usize, is_in_brackets: bool) -> bool {
        self.cursor.ends_word(colon + 1)
            || is_in_brackets && !self.is_helm() && is_bracket_or_comma(self.cursor.byte(colon + 1))
    }
}
