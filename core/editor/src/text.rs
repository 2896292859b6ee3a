//! A file's text, and the way between its bytes and its lines and columns.

use std::ops::Range;

use aileron_model::document::{Lines, Position};
use aileron_protocol::editor::{Location, Span, TextEdit};

use crate::outline::{self, Node};

/// A file that has been read into its outline.
pub(crate) struct Text<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub nodes: Vec<Node<'a>>,
    lines: Lines<'a>,
}

impl<'a> Text<'a> {
    pub fn new(path: &'a str, text: &'a str) -> Text<'a> {
        Text { path, text, nodes: outline::read(text), lines: Lines::new(text) }
    }

    pub fn offset(&self, position: Position) -> Option<usize> {
        self.lines.offset(position)
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span { start: self.lines.position(range.start), end: self.lines.position(range.end) }
    }

    pub fn location(&self, range: Range<usize>) -> Location {
        Location { file: self.path.to_owned(), span: self.span(range) }
    }

    pub fn edit(&self, range: Range<usize>, text: &str) -> TextEdit {
        TextEdit { location: self.location(range), text: text.to_owned() }
    }
}
