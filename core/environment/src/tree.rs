//! A document whose values may come from several files.

use std::rc::Rc;

use aileron_model::document::{Content, Node, Position};
use aileron_model::kind::Kind;
use aileron_model::schema::Field;
use aileron_protocol::{Origin, Problem, Severity};

/// Where a key or a value was written.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Place {
    pub file: Rc<str>,
    pub position: Position,
    pub last_line: u32,
    /// The value only stands in for one that cannot be had, so nothing can be said of it.
    pub is_stand_in: bool,
    /// This command's `--var` has a part in the value.
    pub is_given: bool,
}

/// A value and its place.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Tree {
    pub place: Place,
    pub value: Value,
}

/// As [`Content`].
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Value {
    Plain(String),
    Quoted(String),
    List(Vec<Tree>),
    Map(Vec<Entry>),
}

/// One key of a map.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Entry {
    pub key: String,
    pub place: Place,
    pub tree: Tree,
}

impl Place {
    /// As messages give it.
    pub fn origin(&self) -> Origin {
        Origin::new(&self.file, self.position)
    }

    /// An error here.
    pub fn error(&self, message: impl std::fmt::Display) -> Problem {
        self.origin().report(Severity::Error, message)
    }
}

impl Tree {
    /// `stand_ins` are in order.
    pub fn of(node: &Node, file: &Rc<str>, stand_ins: &[Position]) -> Tree {
        let place = |position, end: Position| Place {
            file: file.clone(),
            position,
            last_line: end.line,
            is_stand_in: stand_ins.binary_search(&position).is_ok(),
            is_given: false,
        };
        let entry = |entry: &aileron_model::document::Entry| Entry {
            key: entry.key.clone(),
            place: place(entry.position, entry.end),
            tree: Tree::of(&entry.value, file, stand_ins),
        };
        let value = match &node.content {
            Content::Plain(text) => Value::Plain(text.clone()),
            Content::Quoted(text) => Value::Quoted(text.clone()),
            Content::List(items) => Value::List(items.iter().map(|item| Tree::of(item, file, stand_ins)).collect()),
            Content::Map(entries) => Value::Map(entries.iter().map(entry).collect()),
        };
        Tree { place: place(node.position, node.end), value }
    }

    /// A scalar's spelling.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Plain(text) | Value::Quoted(text) => Some(text),
            _ => None,
        }
    }

    /// Whether it is null or left empty.
    pub fn is_null(&self) -> bool {
        matches!(&self.value, Value::Plain(text) if matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL"))
    }

    /// The keys of a map; none for other values.
    pub fn entries(&self) -> &[Entry] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The value under a key, unless it is absent or null.
    pub fn get(&self, key: &str) -> Option<&Tree> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.tree).filter(|tree| !tree.is_null())
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut Tree> {
        let Value::Map(entries) = &mut self.value else { return None };
        entries.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.tree)
    }

    /// The scalar under a key.
    pub fn text_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    /// The name of a manifest in either form.
    pub fn name(&self) -> Option<&Tree> {
        let metadata = self.get("metadata");
        let replaced = || metadata?.get("annotations")?.get(aileron_manifest::tags::NAME_REPLACEMENT);
        self.get("name").or_else(replaced).or_else(|| metadata?.get("name"))
    }

    /// The kind of a manifest in either form.
    pub fn kind(&self) -> Option<&'static Kind> {
        Kind::named(self.text_at("kind")?)
    }

    /// The fields of a manifest's kind.
    pub fn schema(&self) -> &'static Field {
        self.kind().map_or(Field::any(), Kind::schema)
    }

    /// Whether its kind or its name is encrypted, with no key at hand.
    pub fn is_unidentified(&self) -> bool {
        [self.get("kind"), self.get("apiVersion"), self.name()].into_iter().flatten().any(|tree| tree.place.is_stand_in)
    }

    /// Every scalar that is not a key.
    pub fn scalars(&self) -> Vec<&Tree> {
        match &self.value {
            Value::List(items) => items.iter().flat_map(Tree::scalars).collect(),
            Value::Map(entries) => entries.iter().flat_map(|entry| entry.tree.scalars()).collect(),
            _ => vec![self],
        }
    }

    /// The texts that only stand in for the real ones.
    pub fn stand_ins(&self) -> impl Iterator<Item = &str> {
        self.scalars().into_iter().filter(|scalar| scalar.place.is_stand_in).filter_map(Tree::text)
    }

    /// Calls `each` with every key and scalar.
    pub fn each_text<'a>(&'a self, each: &mut impl FnMut(&'a str)) {
        match &self.value {
            Value::Plain(text) | Value::Quoted(text) => each(text),
            Value::List(items) => {
                for item in items {
                    item.each_text(each);
                }
            }
            Value::Map(entries) => {
                for entry in entries {
                    each(&entry.key);
                    entry.tree.each_text(each);
                }
            }
        }
    }
}
