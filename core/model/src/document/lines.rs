//! From positions back to the text.

use std::cell::OnceCell;
use std::ops::Range;

use super::{Position, split};

/// Finding a column in a line that is not ASCII takes a scan, and a minified file has all its findings on one line.
const LONGEST_SCANNED_LINE: usize = 4096;
const USUAL_LINE: usize = 24;

/// The lines of a text, as YAML counts them: a lone carriage return ends one too.
pub struct Lines<'a> {
    text: &'a str,
    lines: Vec<Line>,
}

struct Line {
    bytes: Range<u32>,
    is_ascii: OnceCell<bool>,
}

impl<'a> Lines<'a> {
    /// Indexes the text of one file.
    pub fn new(text: &'a str) -> Lines<'a> {
        let (mut lines, mut start, bytes) = (Vec::with_capacity(text.len() / USUAL_LINE), 0, text.as_bytes());
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]) {
            // It is not the second half of `\r\n`.
            if start <= end {
                lines.push(Line { bytes: start as u32..end as u32, is_ascii: OnceCell::new() });
                start = end + if matches!(bytes[end..], [b'\r', b'\n', ..]) { 2 } else { 1 };
            }
        }
        Lines { text, lines }
    }

    fn line(&self, number: u32) -> Option<&Line> {
        self.lines.get(number.checked_sub(1)? as usize)
    }

    /// A line without its ending. The first is 1.
    pub fn get(&self, number: u32) -> Option<&'a str> {
        let Range { start, end } = self.line(number)?.bytes;
        self.text.get(start as usize..end as usize)
    }

    /// The offset of a position in its line, in bytes. One past the line's end gives that end.
    pub fn offset_in_line(&self, Position { line, column }: Position) -> Option<usize> {
        let (text, before) = (self.get(line)?, column.checked_sub(1)? as usize);
        if *self.line(line)?.is_ascii.get_or_init(|| text.is_ascii()) {
            return Some(before.min(text.len()));
        }
        if text.len() > LONGEST_SCANNED_LINE {
            return None;
        }
        Some(text.char_indices().nth(before).map_or(text.len(), |(offset, _)| offset))
    }

    /// The offset of a position in the text, in bytes.
    pub fn offset(&self, position: Position) -> Option<usize> {
        Some(self.line(position.line)?.bytes.start as usize + self.offset_in_line(position)?)
    }

    /// The position of an offset in the text, in bytes.
    pub fn position(&self, offset: usize) -> Position {
        let line = self.lines.partition_point(|line| line.bytes.start as usize <= offset) as u32;
        let (Some(own), Some(text)) = (self.line(line), self.get(line)) else { return Position::START };
        let before = &text[..text.floor_char_boundary(offset - own.bytes.start as usize)];
        let column = if *own.is_ascii.get_or_init(|| text.is_ascii()) { before.len() } else { before.chars().count() };
        Position { line, column: column as u32 + 1 }
    }

    /// Whether this line is a `---`.
    pub fn starts_document(&self, number: u32) -> bool {
        self.get(number).is_some_and(split::starts_with_marker)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_counts_once_and_columns_are_characters() {
        let lines = Lines::new("a\r\né: b\r---\n");
        assert_eq!(
            [1, 2, 3, 4, 5].map(|number| lines.get(number)),
            [Some("a"), Some("é: b"), Some("---"), Some(""), None]
        );
        assert_eq!(lines.offset(Position { line: 2, column: 4 }), Some(7));
        assert_eq!(lines.position(7), Position { line: 2, column: 4 });
        assert!(lines.starts_document(3));
    }
}
