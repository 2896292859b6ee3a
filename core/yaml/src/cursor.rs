//! Moves through the text, and only forwards. It knows of lines, indentation, comments and document markers.

use memchr::{memchr2, memmem};

use crate::{Dialect, Position};

/// Line breaks to YAML 1.1, and ordinary characters to 1.2.
const WIDE_BREAKS: [&str; 3] = ["\u{85}", "\u{2028}", "\u{2029}"];
/// The indentation of a `---`, a `...` and the end of the text, which is less than that of any block.
const PAST_DOCUMENT: isize = -1;

pub struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    line_start: usize,
    /// The offset of the line's first character that is not a space or tab.
    line_text: usize,
    /// The number of spaces that the line starts with.
    indent: isize,
    /// What to take from an offset in this line, up to `next_wide`, to get its column.
    column_zero: usize,
    /// The offset of the first character that is not ASCII and has not been counted.
    next_wide: usize,
    has_wide_breaks: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, start: Position, dialect: Dialect) -> Cursor<'a> {
        let next_wide = ascii_length(text.as_bytes());
        let is_in_text = |wide: &&str| memmem::find(text.as_bytes(), wide.as_bytes()).is_some();
        let has_wide_breaks = dialect == Dialect::Helm && next_wide < text.len() && WIDE_BREAKS.iter().any(is_in_text);
        let (line, column_zero) = (start.line, (start.column as usize).wrapping_neg());
        let mut cursor = Cursor {
            text,
            offset: 0,
            line,
            line_start: 0,
            line_text: 0,
            indent: 0,
            column_zero,
            next_wide,
            has_wide_breaks,
        };
        cursor.measure_line();
        cursor
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn line(&self) -> u32 {
        self.line
    }

    pub fn indent(&self) -> isize {
        self.indent
    }

    /// How far into the line this is. Before a block there are only spaces and indicators, so bytes are columns.
    pub fn column(&self) -> isize {
        (self.offset - self.line_start) as isize
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    pub fn bytes(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// The byte at an offset, or 0 past the end.
    pub fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    pub fn peek(&self) -> u8 {
        self.byte(self.offset)
    }

    /// Moves within the line.
    pub fn advance(&mut self, bytes: usize) {
        self.offset += bytes;
    }

    #[inline]
    pub fn position(&mut self) -> Position {
        if self.offset > self.next_wide {
            self.pass_wide_characters();
        }
        Position { line: self.line, column: self.offset.wrapping_sub(self.column_zero) as u32 }
    }

    /// Keeps columns right after characters of several bytes.
    #[cold]
    fn pass_wide_characters(&mut self) {
        let bytes = self.text.as_bytes();
        let passed = &bytes[self.next_wide.max(self.line_start)..self.offset];
        self.column_zero = self.column_zero.wrapping_add(passed.iter().filter(|byte| **byte & 0xC0 == 0x80).count());
        self.next_wide = self.offset + ascii_length(self.bytes());
    }

    /// The length of the line break at an offset, or 0.
    #[inline]
    fn break_length(&self, offset: usize) -> usize {
        match self.byte(offset) {
            b'\n' => 1,
            b'\r' => 1 + usize::from(self.byte(offset + 1) == b'\n'),
            0xC2 | 0xE2 if self.has_wide_breaks => self.wide_break_length(offset),
            _ => 0,
        }
    }

    #[cold]
    fn wide_break_length(&self, offset: usize) -> usize {
        WIDE_BREAKS.iter().find(|wide| self.text[offset..].starts_with(**wide)).map_or(0, |wide| wide.len())
    }

    pub fn ends_line(&self, offset: usize) -> bool {
        offset >= self.text.len() || self.break_length(offset) > 0
    }

    /// Whether there is white space at an offset, or nothing.
    pub fn ends_word(&self, offset: usize) -> bool {
        matches!(self.byte(offset), b' ' | b'\t') || self.ends_line(offset)
    }

    /// Whether this is a `-`, `?` or `:` that stands alone.
    pub fn is_at_indicator(&self, indicator: u8) -> bool {
        self.peek() == indicator && self.ends_word(self.offset + 1)
    }

    pub fn is_at_comment_or_line_end(&self) -> bool {
        self.peek() == b'#' || self.ends_line(self.offset)
    }

    pub fn starts_line(&self) -> bool {
        self.offset == self.line_text
    }

    pub fn is_past_document(&self) -> bool {
        self.indent == PAST_DOCUMENT
    }

    /// Whether a tab stands between this token and the start of the line or the indicator before it.
    pub fn follows_tab(&self) -> bool {
        if self.starts_line() { self.column() > self.indent } else { self.byte(self.offset - 1) == b'\t' }
    }

    pub fn pass_marker(&mut self) {
        (self.offset, self.indent) = (self.offset + "---".len(), 0);
    }

    pub fn skip_blanks(&mut self) {
        while matches!(self.peek(), b' ' | b'\t') {
            self.offset += 1;
        }
    }

    /// Passes the rest of the line, but not its break.
    pub fn take_line(&mut self) -> &'a str {
        let rest = self.rest();
        let length = if self.has_wide_breaks {
            (0..rest.len()).find(|at| self.ends_line(self.offset + at))
        } else {
            memchr2(b'\n', b'\r', rest.as_bytes())
        };
        let line = &rest[..length.unwrap_or(rest.len())];
        self.offset += line.len();
        line
    }

    /// What the line break here stands for in a scalar.
    pub fn peek_break(&self) -> Option<char> {
        match self.break_length(self.offset) {
            0 => None,
            1 | 2 => Some('\n'),
            _ => self.rest().chars().next(),
        }
    }

    /// Passes a line break, if there is one here.
    #[inline]
    pub fn take_break(&mut self) -> bool {
        let length = self.break_length(self.offset);
        if length > 0 {
            self.offset += length;
            (self.line, self.line_start, self.column_zero) = (self.line + 1, self.offset, self.offset - 1);
            self.measure_line();
        }
        length > 0
    }

    #[inline]
    fn measure_line(&mut self) {
        let line = self.bytes();
        let spaces = line.iter().take_while(|byte| **byte == b' ').count();
        (self.indent, self.line_text) = (spaces as isize, self.offset + spaces);
        while matches!(self.byte(self.line_text), b' ' | b'\t') {
            self.line_text += 1;
        }
        if matches!(line, [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..]) && self.ends_word(self.offset + 3) {
            self.indent = PAST_DOCUMENT;
        }
    }

    /// Passes line breaks and the white space after each. It is at a break, or at the end of the text.
    pub fn skip_lines(&mut self) {
        while self.take_break() {
            self.offset = self.line_text;
        }
        if self.offset >= self.text.len() {
            (self.indent, self.line_text) = (PAST_DOCUMENT, self.offset);
        }
    }

    /// Passes white space and comments.
    #[inline]
    pub fn skip_to_token(&mut self) {
        self.skip_blanks();
        while self.is_at_comment_or_line_end() {
            if self.peek() == b'#' {
                self.take_line();
            }
            self.skip_lines();
            if self.is_past_document() {
                break;
            }
        }
    }
}

fn ascii_length(bytes: &[u8]) -> usize {
    const CHUNK: usize = 32;
    let whole = CHUNK * bytes.as_chunks::<CHUNK>().0.iter().take_while(|chunk| chunk.is_ascii()).count();
    whole + bytes[whole..].iter().take_while(|byte| byte.is_ascii()).count()
}

/// What each line break in a stretch of white space stands for.
pub fn breaks(space: &str) -> impl Iterator<Item = char> {
    space.char_indices().filter_map(|(at, c)| match c {
        ' ' | '\t' => None,
        '\r' if space[at + 1..].starts_with('\n') => None,
        '\r' | '\u{85}' => Some('\n'),
        _ => Some(c),
    })
}

/// Writes what the white space between two lines of a scalar stands for: a space, or a break for each empty line.
pub fn fold(space: &str, out: &mut String) {
    let mut breaks = breaks(space).peekable();
    if breaks.next_if_eq(&'\n').is_some() && breaks.peek().is_none() {
        out.push(' ');
    }
    out.extend(breaks);
}
