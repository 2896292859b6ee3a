//! Documents whose values know their file, so that several can be merged.

use std::borrow::Cow;

use aileron_model::document::{self, Content, DocumentError};
use aileron_model::sops;

use crate::report::{FileId, Place, Report};

pub type Map = indexmap::IndexMap<String, Node, foldhash::fast::FixedState>;

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Of its key, if it has one.
    pub place: Place,
    pub value: Value,
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    /// A scalar without quotes.
    Plain(String),
    Text(String),
    List(Vec<Node>),
    Map(Map),
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Value::Map(map) = &self.value else { return None };
        map.get(key).filter(|node| !matches!(node.value, Value::Null))
    }

    pub fn map_mut(&mut self) -> Option<&mut Map> {
        if let Value::Map(map) = &mut self.value { Some(map) } else { None }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.map_mut()?.get_mut(key)
    }

    /// Removes a key. Its value is given unless it is null.
    pub fn take(&mut self, key: &str) -> Option<Node> {
        self.map_mut()?.shift_remove(key).filter(|node| !matches!(node.value, Value::Null))
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Plain(text) | Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// A list's items, or else the value itself.
    pub fn into_items(self) -> Vec<Node> {
        match self.value {
            Value::List(items) => items,
            Value::Null => Vec::new(),
            _ => vec![self],
        }
    }

    /// Roughly what a copy takes, in bytes.
    pub fn size(&self) -> usize {
        size_of::<Node>()
            + match &self.value {
                Value::Null => 0,
                Value::Plain(text) | Value::Text(text) => text.len(),
                Value::List(items) => items.iter().map(Node::size).sum(),
                Value::Map(map) => map.iter().map(|(key, node)| key.len() + node.size()).sum(),
            }
    }

    fn of(node: document::Node, place: Place) -> Node {
        let at = |position| Place { position, ..place };
        let value = match node.content {
            _ if node.is_null() => Value::Null,
            Content::Plain(text) => Value::Plain(text),
            Content::Quoted(text) => Value::Text(text),
            Content::List(items) => Value::List(
                items.into_iter().map(|item| (at(item.position), item)).map(|(at, item)| Node::of(item, at)).collect(),
            ),
            Content::Map(entries) => Value::Map(
                entries.into_iter().map(|entry| (entry.key, Node::of(entry.value, at(entry.position)))).collect(),
            ),
        };
        Node { place, value }
    }
}

/// The text of a file. Ciphertext is refused, or it would be deployed in the place of its value.
pub fn decode<'a>(bytes: &'a [u8], file: FileId, report: &Report) -> Option<Cow<'a, str>> {
    let text = document::decode(bytes).map_err(|error| refuse(&error, file, report)).ok()?;
    if sops::has_ciphertext(&text) {
        report.refuse(file.start(), format!("the file {}", sops::REFUSAL));
        return None;
    }
    Some(text)
}

/// The documents of a file. A value with one of Compose's tags is a map with that tag as its key.
pub fn parse(bytes: &[u8], file: FileId, is_compose: bool, report: &Report) -> Vec<Node> {
    let mut documents = Vec::new();
    let Some(text) = decode(bytes, file, report) else { return documents };
    let add = |node: document::Node| {
        let place = Place { file, position: node.position };
        documents.push(Node::of(node, place));
    };
    for error in if is_compose { document::read_compose(&text, add) } else { document::read_text(&text, add) } {
        refuse(&error, file, report);
    }
    documents
}

fn refuse(error: &DocumentError, file: FileId, report: &Report) {
    report.refuse(Place { file, position: error.position }, error);
}
