//! A file in pieces, so that a broken document does not hide the next.

use super::builder::FileState;
use super::{DocumentError, Node, Position, builder, json, split};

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
    pub fn read(&self, file: &mut FileState, each: &mut impl FnMut(Node)) -> Result<(), DocumentError> {
        builder::build(self.text, self.start, file, each)
    }
}
