//! YAML and JSON files, read into trees that remember where each value stood and how it was spelt.

mod builder;
mod encoding;
mod json;

use serde::{Deserialize, Serialize};

/// The largest file, in bytes.
pub const MAX_FILE_BYTES: usize = 32 << 20;
/// The deepest nesting of maps and lists.
pub const MAX_DEPTH: usize = 64;
/// The most values in one document.
pub const MAX_NODES: usize = 2_000_000;
/// The most memory, in bytes, that the anchors and aliases of one file may expand to.
pub const MAX_ALIAS_BYTES: usize = 32 << 20;

/// A place in a file. Both numbers start at 1, and columns count characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

impl Position {
    /// The first character of a file.
    pub const START: Position = Position { line: 1, column: 1 };

    /// The position just past `text`, when `text` starts here.
    fn after(self, text: &str) -> Position {
        text.chars().fold(self, |at, c| match c {
            '\n' => Position { line: at.line + 1, column: 1 },
            _ => Position { column: at.column + 1, ..at },
        })
    }
}

/// A value and where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Where it starts.
    pub position: Position,
    /// What it is.
    pub content: Content,
}

/// A value, with aliases and merge keys already expanded.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// An unquoted scalar, whose type depends on the field that it fills.
    Plain(String),
    /// A quoted or block scalar.
    Quoted(String),
    /// A list.
    List(Vec<Node>),
    /// A map, in the order written. Its keys are unique.
    Map(Vec<Entry>),
}

/// One key of a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The key, as spelt.
    pub key: String,
    /// Where the key stands.
    pub position: Position,
    /// Its value.
    pub value: Node,
}

impl Node {
    /// The keys of a map; none for other values.
    pub fn entries(&self) -> &[Entry] {
        match &self.content {
            Content::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The value under a key, unless it is absent or null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.value).filter(|it| !it.is_null())
    }

    /// The value under a series of keys.
    pub fn find(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// The position of the value under a series of keys, or of as much of the way as exists.
    pub fn locate(&self, keys: &[&str]) -> Position {
        match keys.split_first().and_then(|(key, rest)| Some((self.get(key)?, rest))) {
            Some((child, rest)) => child.locate(rest),
            None => self.position,
        }
    }

    /// A scalar's spelling.
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Plain(text) | Content::Quoted(text) => Some(text),
            _ => None,
        }
    }

    /// Whether it is null or left empty.
    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Plain(text) if matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL"))
    }
}

/// Why a file cannot be read, and where.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct DocumentError {
    /// Where.
    pub position: Position,
    /// Why.
    pub cause: Cause,
}

/// Why a file cannot be read. No message quotes a value, which may be a secret.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Cause {
    #[error("the file is larger than {} MiB; split it", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("the file is not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8")]
    Encoding,
    #[error("invalid YAML or JSON: {0}")]
    Syntax(String),
    #[error("this is a no-break space, which YAML does not take for a space; retype it")]
    NoBreakSpace,
    #[error("duplicate key `{key}`, first on line {first_line}")]
    DuplicateKey { key: String, first_line: u32 },
    #[error("a key must be text, not a map or list; if this is a `{{{{ template }}}}`, render it first")]
    ComplexKey,
    #[error("`<<` merges a map or a list of maps")]
    BadMerge,
    #[error("this alias is inside the value that it stands for")]
    RecursiveAlias,
    #[error("YAML tags other than the standard ones are not supported; quote the value if it starts with `!`")]
    UnknownTag,
    #[error("values are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("the document has more than {MAX_NODES} values; split it")]
    TooManyNodes,
    #[error("aliases expand to more than {} MiB", MAX_ALIAS_BYTES >> 20)]
    AliasExpansion,
}

impl Cause {
    fn at(self, position: Position) -> DocumentError {
        DocumentError { position, cause: self }
    }
}

/// Hands each document that is not empty to `each`, one at a time, so that a large file is never held as trees.
pub fn read(bytes: &[u8], mut each: impl FnMut(Node)) -> Result<(), DocumentError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Cause::TooLarge.at(Position::START));
    }
    let text = encoding::decode(bytes)?;
    let built = match json::values(&text) {
        Some(values) => {
            values.iter().try_for_each(|(start, value)| builder::build(value, *start, json::MARKER, &mut each))
        }
        None => builder::build(&text, Position::START, "", &mut each),
    };
    built.map_err(|error| blame_no_break_space(&text, &error).unwrap_or(error))
}

/// Text pasted from a web page looks right, and fails on the line of the odd space or the next.
fn blame_no_break_space(text: &str, error: &DocumentError) -> Option<DocumentError> {
    let nearby = text.lines().zip(1..).skip(error.position.line.saturating_sub(2) as usize).take(2);
    let mut spaces =
        nearby.filter_map(|(text, line)| Some(Position { line, column: 1 }.after(text.split_once('\u{a0}')?.0)));
    spaces.next().filter(|_| matches!(error.cause, Cause::Syntax(_))).map(|position| Cause::NoBreakSpace.at(position))
}
