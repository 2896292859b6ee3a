//! Trees to YAML, with one value on each line, so that a line tells which file its value came from.

use aileron_model::document::Position;
use aileron_model::yaml;

use crate::tree::{Place, Tree, Value};

/// Where the lines of a written text came from.
#[derive(Clone, Debug, Default)]
pub struct SourceMap(Vec<Line>);

#[derive(Clone, Debug)]
struct Line {
    /// That of what the line starts with.
    start: Place,
    /// The column and the place of the scalar that it ends with.
    value: Option<(u32, Place)>,
}

impl SourceMap {
    /// Where what is at this position was written.
    pub fn place(&self, position: Position) -> Option<&Place> {
        let line = self.line(position)?;
        Some(line.value.as_ref().filter(|(column, _)| position.column >= *column).map_or(&line.start, |(_, at)| at))
    }

    /// Whether the value on this line only stands in for the real one.
    pub fn is_stand_in(&self, position: Position) -> bool {
        self.line(position).and_then(|line| line.value.as_ref()).is_some_and(|(_, place)| place.is_stand_in)
    }

    /// Whether the value on this line was written in another file than its key.
    pub fn is_from_variable(&self, position: Position) -> bool {
        self.line(position)
            .is_some_and(|line| line.value.as_ref().is_some_and(|(_, place)| place.file != line.start.file))
    }

    /// The places of the values that only stand in for the real ones.
    pub fn stand_ins(&self) -> impl Iterator<Item = &Place> {
        self.0.iter().filter_map(|line| line.value.as_ref()).map(|(_, place)| place).filter(|place| place.is_stand_in)
    }

    /// The file of each key and value.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .flat_map(|line| line.value.iter().map(|(_, place)| place).chain([&line.start]))
            .map(|place| &*place.file)
    }

    fn line(&self, position: Position) -> Option<&Line> {
        self.0.get((position.line as usize).saturating_sub(1)).or(self.0.last())
    }
}

/// The text reads back as the same documents. With none it is a comment, since an empty file is taken for an accident.
pub fn write(documents: &[Tree]) -> (String, SourceMap) {
    let mut writer = Writer::default();
    for document in documents {
        writer.text.push_str("---");
        writer.end_line(&document.place, None);
        writer.value(document, 0, &document.place);
    }
    if documents.is_empty() {
        writer.text.push_str("# nothing\n");
    }
    (writer.text, SourceMap(writer.lines))
}

#[derive(Default)]
struct Writer {
    text: String,
    line_start: usize,
    lines: Vec<Line>,
}

impl Writer {
    /// From the current column, on a line that starts with what is at `start`.
    fn value(&mut self, tree: &Tree, indent: usize, start: &Place) {
        let scalar = match &tree.value {
            Value::Map(entries) if !entries.is_empty() => {
                for entry in entries {
                    self.pad(indent);
                    self.text.extend([&quoted(&entry.key), ":"]);
                    if is_block(&entry.tree) {
                        self.end_line(&entry.place, None);
                    } else {
                        self.text.push(' ');
                    }
                    self.value(&entry.tree, indent + 2, &entry.place);
                }
                return;
            }
            Value::List(items) if !items.is_empty() => {
                for item in items {
                    self.pad(indent);
                    self.text.push_str("- ");
                    self.value(item, indent + 2, &item.place);
                }
                return;
            }
            Value::Map(_) => "{}".to_owned(),
            Value::List(_) => "[]".to_owned(),
            Value::Plain(_) if tree.is_null() => "null".to_owned(),
            Value::Plain(text) if may_be_typed(text) => text.clone(),
            Value::Plain(text) | Value::Quoted(text) => quoted(text),
        };
        let column = self.text[self.line_start..].chars().count() as u32 + 1;
        self.text.push_str(&scalar);
        self.end_line(start, Some((column, tree.place.clone())));
    }

    fn pad(&mut self, indent: usize) {
        if self.text.len() == self.line_start {
            self.text.extend(std::iter::repeat_n(' ', indent));
        }
    }

    fn end_line(&mut self, start: &Place, value: Option<(u32, Place)>) {
        self.text.push('\n');
        self.line_start = self.text.len();
        self.lines.push(Line { start: start.clone(), value });
    }
}

fn is_block(tree: &Tree) -> bool {
    !tree.entries().is_empty() || matches!(&tree.value, Value::List(items) if !items.is_empty())
}

/// Any other plain scalar is text to every reader.
fn may_be_typed(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_alphanumeric())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte))
}

fn quoted(text: &str) -> String {
    yaml::to_string(&text.into()).trim_end_matches('\n').to_owned()
}
