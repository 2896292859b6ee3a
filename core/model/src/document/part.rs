//! A file in pieces, so that a broken document does not hide the next.

use super::{Cause, DocumentError, Node, Position, builder, json, split};

/// A piece of a file that can be read by itself.
pub struct Part<'a> {
    pub start: Position,
    text: &'a str,
    pub is_json: bool,
}

pub fn parts(text: &str) -> impl Iterator<Item = Part<'_>> {
    let values = json::values(text);
    let documents = split::documents(if values.is_some() { "" } else { text });
    let values = values.into_iter().flatten().map(|(start, text)| Part { start, text, is_json: true });
    values.chain(documents.map(|(line, text)| Part { start: Position { line, column: 1 }, text, is_json: false }))
}

impl Part<'_> {
    pub fn read(&self, alias_bytes: &mut usize, each: &mut impl FnMut(Node)) -> Result<(), DocumentError> {
        let built = builder::build(self.text, self.start, alias_bytes, each);
        built.map_err(|error| self.no_break_space_near(&error).unwrap_or(error))
    }

    /// Text pasted from a web page looks right, and fails on the line of the odd space or the next.
    fn no_break_space_near(&self, error: &DocumentError) -> Option<DocumentError> {
        let Cause::Syntax(_) = error.cause else { return None };
        for (text, line) in self.text.lines().zip(self.start.line..=error.position.line) {
            if line + 1 >= error.position.line
                && let Some((before, _)) = text.split_once('\u{a0}')
            {
                return Some(Cause::NoBreakSpace.at(Position { line, column: 1 }.after(before)));
            }
        }
        None
    }
}
