//! Between the engine's positions, which count characters from 1, and the protocol's, which count code units from 0.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use aileron_runtime::wit;
use gen_lsp_types::{Position, PositionEncodingKind, Range};

/// What the client counts in.
#[derive(Clone, Copy, Debug, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    /// The first of those that the client offers.
    pub fn choose(offered: &[PositionEncodingKind]) -> (Encoding, PositionEncodingKind) {
        let known = offered.iter().find_map(|kind| match kind {
            PositionEncodingKind::UTF8 => Some((Encoding::Utf8, kind.clone())),
            PositionEncodingKind::UTF16 => Some((Encoding::Utf16, kind.clone())),
            PositionEncodingKind::UTF32 => Some((Encoding::Utf32, kind.clone())),
            PositionEncodingKind::Custom(_) => None,
        });
        known.unwrap_or((Encoding::Utf16, PositionEncodingKind::UTF16))
    }

    fn width(self, c: char) -> u32 {
        match self {
            Encoding::Utf8 => c.len_utf8() as u32,
            Encoding::Utf16 => c.len_utf16() as u32,
            Encoding::Utf32 => 1,
        }
    }
}

/// A text with its lines found. As in YAML, `\n`, `\r\n` and `\r` each end one.
pub struct Text {
    text: Arc<str>,
    starts: Vec<usize>,
    /// By line, the units before each column. A minified file has all its findings on one line.
    widths: RefCell<HashMap<u32, Vec<u32>>>,
    encoding: Encoding,
}

impl Text {
    pub fn new(text: Arc<str>, encoding: Encoding) -> Text {
        let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let starts = [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect();
        Text { text, starts, widths: RefCell::default(), encoding }
    }

    /// Where a line starts, and its text. One past the last is empty.
    fn line(&self, index: u32) -> (usize, &str) {
        let start = |index: usize| self.starts.get(index).copied().unwrap_or(self.text.len());
        let (start, end) = (start(index as usize), start(index as usize + 1));
        (start, self.text[start..end].trim_end_matches(['\n', '\r']))
    }

    /// What its line has before a position. One past the line's end is at that end.
    fn before(&self, position: Position) -> (usize, &str) {
        let ((start, line), mut units) = (self.line(position.line), 0);
        let is_past = |(_, c): &(usize, char)| {
            units += self.encoding.width(*c);
            units > position.character
        };
        (start, &line[..line.char_indices().find(is_past).map_or(line.len(), |(at, _)| at)])
    }

    /// The text with `range` replaced.
    pub fn edited(&self, range: Range, new: &str) -> Arc<str> {
        let [start, end] =
            [range.start, range.end].map(|position| self.before(position)).map(|(start, before)| start + before.len());
        [&self.text[..start], new, &self.text[end.max(start)..]].concat().into()
    }

    /// The engine does not count a byte order mark.
    pub fn for_engine(&self, position: Position) -> wit::Position {
        let before = self.before(position).1;
        let column = before.strip_prefix('\u{feff}').unwrap_or(before).chars().count() as u32 + 1;
        wit::Position { line: position.line.saturating_add(1), column }
    }

    fn for_client(&self, wit::Position { line, column }: wit::Position) -> Position {
        let (index, mut widths) = (line.saturating_sub(1), self.widths.borrow_mut());
        let units = widths.entry(index).or_insert_with(|| {
            let text = self.line(index).1;
            let sums = text.chars().scan(0, |sum, c| {
                *sum += self.encoding.width(c);
                Some(*sum)
            });
            (!text.starts_with('\u{feff}')).then_some(0).into_iter().chain(sums).collect()
        });
        Position::new(index, units.get(column.saturating_sub(1) as usize).or(units.last()).copied().unwrap_or_default())
    }

    pub fn range(&self, span: &wit::editor::Span) -> Range {
        Range::new(self.for_client(span.start), self.for_client(span.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_counts_its_own_units() {
        for (encoding, character) in [(Encoding::Utf8, 7), (Encoding::Utf16, 4), (Encoding::Utf32, 3)] {
            let text = Text::new("a\r\nb\ré😀 c\n".into(), encoding);
            let (ours, theirs) = (wit::Position { line: 3, column: 4 }, Position::new(2, character));
            assert_eq!((text.for_client(ours), text.for_engine(theirs)), (theirs, ours));
            assert_eq!(&*text.edited(Range::new(theirs, Position::new(2, 99)), "d"), "a\r\nb\ré😀 d\n");
        }
    }

    #[test]
    fn a_position_that_is_nowhere_is_at_the_nearest_place() {
        let text = Text::new("\u{feff}😀".into(), Encoding::Utf16);
        assert_eq!(text.for_engine(Position::new(0, 2)), wit::Position { line: 1, column: 1 });
        assert_eq!(text.for_client(wit::Position { line: 1, column: 2 }), Position::new(0, 3));
        assert_eq!(&*text.edited(Range::new(Position::new(u32::MAX, 0), Position::new(0, 0)), "!"), "\u{feff}😀!");
    }
}
