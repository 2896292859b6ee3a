//! Scalars under a `|` or a `>`.

use crate::tree::{Id, Shape};
use crate::{Error, ErrorKind, Parser};

/// Which of the line breaks at the end are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Chomping {
    None,
    First,
    All,
}

impl Parser<'_> {
    pub(crate) fn block_scalar(&mut self, parent: isize) -> Result<Id, Error> {
        let (start, is_folded) = (self.cursor.position(), self.cursor.peek() == b'>');
        let (chomping, stated_indent) = self.block_header()?;
        let mut indent = stated_indent.map_or((parent + 1).max(1), |stated| parent.max(0) + stated);
        let mut is_indent_known = stated_indent.is_some();

        let decoded_start = self.tree.decoded.len();
        // Where the last line of text ends, and whether it may be joined to the next.
        let (mut text_end, mut may_join) = (None, false);
        while self.cursor.take_break() && !self.cursor.rest().is_empty() {
            if !is_indent_known {
                indent = indent.max(self.cursor.indent());
            }
            self.cursor.advance(self.cursor.indent().clamp(0, indent) as usize);
            if !self.cursor.ends_line(self.cursor.offset()) {
                if self.cursor.indent() < indent {
                    break;
                }
                let line = self.cursor.take_line();
                let is_flush = !line.starts_with([' ', '\t']);
                if let Some(end) = text_end.filter(|_| is_folded && may_join && is_flush) {
                    join_lines(&mut self.tree.decoded, end);
                }
                self.tree.decoded.push_str(line);
                (text_end, may_join, is_indent_known) = (Some(self.tree.decoded.len()), is_flush, true);
            }
            // cpln adds a break to a file that does not end in one.
            let at_end = (!self.is_helm()).then_some('\n');
            self.tree.decoded.extend(self.cursor.peek_break().or(at_end));
        }

        let decoded = &mut self.tree.decoded;
        decoded.truncate(match (chomping, text_end) {
            (Chomping::All, _) => decoded.len(),
            (Chomping::First, Some(end)) => decoded.ceil_char_boundary(end + 1),
            _ => text_end.unwrap_or(decoded_start),
        });
        let end = self.cursor.position();
        self.add(Shape::Quoted(self.tree.decoded_since(decoded_start)), start, end)
    }

    /// Reads to the end of the line. The indentation that it may state counts from the parent's.
    fn block_header(&mut self) -> Result<(Chomping, Option<isize>), Error> {
        let (mut chomping, mut indent) = (Chomping::First, None);
        loop {
            self.cursor.advance(1);
            match self.cursor.peek() {
                b'-' if chomping == Chomping::First => chomping = Chomping::None,
                b'+' if chomping == Chomping::First => chomping = Chomping::All,
                digit @ b'1'..=b'9' if indent.is_none() => indent = Some(isize::from(digit - b'0')),
                _ => break,
            }
        }
        self.cursor.skip_blanks();
        if !self.cursor.is_at_comment_or_line_end() {
            return Err(self.error(ErrorKind::BlockHeader));
        }
        self.cursor.take_line();
        Ok((chomping, indent))
    }
}

/// Only line breaks follow `end`. One alone becomes a space, and of several the first is dropped.
fn join_lines(text: &mut String, end: usize) {
    if text[end..].starts_with('\n') {
        text.remove(end);
        if text.len() == end {
            text.push(' ');
        }
    }
}
