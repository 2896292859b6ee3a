//! YAML and JSON files, read into trees that remember where each value stood and how it was spelt.

mod builder;
mod encoding;
mod json;
mod lines;
mod part;
mod search;
mod split;

use serde::{Deserialize, Serialize};

use builder::FileState;
pub use encoding::{decode, encode_like};
pub use lines::Lines;
use part::parts;
pub use search::may_hold;
pub use split::documents as split;

/// The largest file, in bytes.
pub const MAX_FILE_BYTES: usize = 32 << 20;
/// The deepest nesting of maps and lists.
pub const MAX_DEPTH: usize = 64;
/// The most values in one document.
pub const MAX_NODES: usize = 2_000_000;
/// The most memory, in bytes, that the anchors and aliases of one file may expand to.
pub const MAX_ALIAS_BYTES: usize = 32 << 20;

/// The one key of a map that stands for a value with this tag, in what [`read_compose`] gives.
pub const RESET: &str = "!reset";
/// The same.
pub const OVERRIDE: &str = "!override";

/// A place in a file. Both numbers start at 1, and columns count characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// Just past it; for a map or list, just past its last value.
    pub end: Position,
    /// It has an anchor, or comes from one, so an edit here would show elsewhere too.
    pub shared: bool,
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
    /// Just past the key.
    pub end: Position,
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

    /// The items of a list; none for other values.
    pub fn items(&self) -> &[Node] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    /// A key of a map, with its value.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    /// The value under a key, unless it is absent or null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value).filter(|value| !value.is_null())
    }

    /// The value under a series of keys.
    pub fn find(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// The position of the value under a series of keys, or of as much of the way as exists.
    pub fn locate(&self, keys: &[&str]) -> Position {
        let Some((key, rest)) = keys.split_first() else { return self.position };
        self.get(key).map_or(self.position, |child| child.locate(rest))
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
    #[error("a `!!binary` value must be the base64 of UTF-8 text; to keep it as base64, remove the tag")]
    BadBinary,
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

/// Hands each document that is not empty to `each`, one at a time, so that a large file is never held as trees. One
/// that is broken does not hide those after it. The error is the first.
pub fn read(bytes: &[u8], each: impl FnMut(Node)) -> Result<(), DocumentError> {
    read_text(&decode(bytes)?, each).into_iter().next().map_or(Ok(()), Err)
}

/// The same for decoded text, with every error.
pub fn read_text(text: &str, each: impl FnMut(Node)) -> Vec<DocumentError> {
    read_file(FileState::default(), text, each)
}

/// The same for a file that may have Docker Compose's tags, [`RESET`] and [`OVERRIDE`].
pub fn read_compose(text: &str, each: impl FnMut(Node)) -> Vec<DocumentError> {
    read_file(FileState { has_compose_tags: true, ..FileState::default() }, text, each)
}

/// The same for some documents of a file. Aliases may only expand to as much as the text is long, so that all excerpts
/// together stay within the file's limit.
pub fn read_excerpt(text: &str, each: impl FnMut(Node)) -> Vec<DocumentError> {
    const { assert!(MAX_FILE_BYTES <= MAX_ALIAS_BYTES) };
    read_file(FileState { alias_bytes: MAX_ALIAS_BYTES.saturating_sub(text.len()), ..FileState::default() }, text, each)
}

fn read_file(mut file: FileState, text: &str, mut each: impl FnMut(Node)) -> Vec<DocumentError> {
    let mut errors = Vec::new();
    for part in parts(text) {
        if let Err(error) = part.read(&mut file, &mut each) {
            errors.push(error);
        }
        if file.alias_bytes > MAX_ALIAS_BYTES {
            break;
        }
    }
    errors
}

/// Reads again only the documents that these lines, which are in order, are in. Errors are known from the first time.
pub fn read_around(text: &str, mut lines: &[u32], mut each: impl FnMut(Node)) {
    let mut parts = parts(text).peekable();
    while let Some(&line) = lines.first()
        && let Some(part) = parts.next()
    {
        // JSON values may share a line.
        let next_line = parts.peek().map_or(u32::MAX, |next| next.start.line);
        if line < next_line || line == next_line && part.is_json {
            _ = part.read(&mut FileState::default(), &mut each);
        }
        lines = &lines[lines.partition_point(|line| *line < next_line)..];
    }
}
