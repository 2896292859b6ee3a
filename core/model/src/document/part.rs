//! A file in pieces, each read by the quickest reader that can.

use std::borrow::Cow;

use super::{Cause, DocumentError, Node, Position, builder, json, simple, split};

/// A piece of a file that can be read by itself.
pub struct Part<'a> {
    pub start: Position,
    text: Cow<'a, str>,
    pub is_json: bool,
}

pub fn parts(text: &str) -> impl Iterator<Item = Part<'_>> {
    let values = json::values(text);
    let documents = split::documents(if values.is_some() { "" } else { text });
    let values = values.into_iter().flatten().map(|(start, text)| Part { start, text: text.into(), is_json: true });
    values.chain(documents.map(|(line, text)| Part {
        start: Position { line, column: 1 },
        text: text.into(),
        is_json: false,
    }))
}

impl Part<'_> {
    pub fn read(&self, alias_bytes: &mut usize, each: &mut impl FnMut(Node)) -> Result<(), DocumentError> {
        if self.is_json {
            return builder::build(&self.text, self.start, json::MARKER, alias_bytes, each);
        }
        if let Some(document) = simple::read(&self.text, self.start.line) {
            each(document);
            return Ok(());
        }
        let built = builder::build(&self.text, self.start, "", alias_bytes, each);
        built.map_err(|error| self.blame_no_break_space(&error).unwrap_or(error))
    }

    /// Text pasted from a web page looks right, and fails on the line of the odd space or the next.
    fn blame_no_break_space(&self, error: &DocumentError) -> Option<DocumentError> {
        let lines = self.text.lines().zip(self.start.line..);
        let nearby = lines
            .skip_while(|(_, line)| line + 1 < error.position.line)
            .take_while(|(_, line)| *line <= error.position.line);
        let mut spaces =
            nearby.filter_map(|(text, line)| Some(Position { line, column: 1 }.after(text.split_once('\u{a0}')?.0)));
        spaces
            .next()
            .filter(|_| matches!(error.cause, Cause::Syntax(_)))
            .map(|position| Cause::NoBreakSpace.at(position))
    }
}
