//! YAML 1.1 to JSON's values, as Helm has them: every number is a float, and of two equal keys the last wins.

use std::borrow::Cow;

use aileron_yaml::{self as syntax, Content, Dialect, Entries, Node, Options, Parser, Tag};
use serde_json::{Map, Value};

use super::resolve::Scalar;
use crate::error::{Position, SyntaxError};

const MAX_DEPTH: usize = 100;
/// The most bytes that aliases may expand to.
const MAX_ALIAS_BYTES: usize = 32 << 20;

/// Every document of a file of values. No error quotes a value, which may be a secret.
pub fn read(text: &str) -> Result<Vec<Value>, SyntaxError> {
    // Helm reads such a file by lines, so the last gets a break. It cuts the file at each line that starts with `---`.
    let text = if text.ends_with('\n') { Cow::Borrowed(text) } else { Cow::Owned([text, "\n"].concat()) };
    // After an indented first line Helm drops the rest in silence, and a chart's default password would be deployed.
    let mut reader = Reader { checks_rest: true, ..Reader::default() };
    let (mut documents, mut rest, mut line) = (Vec::new(), &*text, 1);
    loop {
        let cut = memchr::memmem::find(rest.as_bytes(), b"\n---").map(|at| at + 1);
        let (piece, after) = rest.split_at(cut.unwrap_or(rest.len()));
        documents.push(reader.first_document(without_marker(piece), line)?);
        if after.is_empty() {
            return Ok(documents);
        }
        (rest, line) = (after, line + memchr::memchr_iter(b'\n', piece.as_bytes()).count() as u32);
    }
}

/// The first document, or null. Like Helm, it does not look at what follows.
pub fn read_first(text: &str) -> Result<Value, SyntaxError> {
    Reader::default().first_document(text, 1)
}

/// As [`read_first`], but of a map it may leave out all but these keys, in any case. The rest is still checked.
pub fn read_keys(text: &str, keys: &'static [&'static str]) -> Result<Value, SyntaxError> {
    Reader { wanted: Some(keys), ..Reader::default() }.first_document(text, 1)
}

/// The parser would take `---#` for text.
fn without_marker(piece: &str) -> &str {
    piece.strip_prefix("---").filter(|rest| rest.starts_with('#')).unwrap_or(piece)
}

fn error(at: syntax::Position, cause: impl std::fmt::Display) -> SyntaxError {
    (Position { line: at.line, column: at.column }, format!("invalid YAML: {cause}"))
}

#[derive(Default)]
struct Reader {
    /// The keys of the top map that must be read, if not all.
    wanted: Option<&'static [&'static str]>,
    /// Where the outermost alias that is being expanded stands.
    alias: Option<syntax::Position>,
    copied: usize,
    checks_rest: bool,
}

impl Reader {
    fn first_document(&mut self, text: &str, line: u32) -> Result<Value, SyntaxError> {
        let (max_nodes, ignores_rest) = (u32::MAX as usize, !self.checks_rest);
        let options = Options { dialect: Dialect::Helm, max_depth: MAX_DEPTH, max_nodes, ignores_rest };
        let mut parser =
            Parser::new(text.trim_start_matches('\u{feff}'), syntax::Position { line, column: 1 }, options);
        match parser.next_document().map_err(|refusal| error(refusal.position, refusal.kind))? {
            Some(root) => self.value(root, 0),
            None => Ok(Value::Null),
        }
    }

    fn value(&mut self, node: Node, depth: usize) -> Result<Value, SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(error(self.alias.unwrap_or(node.start()), "values are nested too deep"));
        }
        self.count_copy(self.alias, 0)?;
        match node.content() {
            Content::Plain(_) | Content::Quoted(_) => {
                self.scalar(node, self.alias)?.into_value().map_err(|cause| error(node.start(), cause))
            }
            Content::List(items) => {
                let mut list = Vec::with_capacity(items.len());
                for item in items {
                    list.push(self.value(item, depth + 1)?);
                }
                Ok(list.into())
            }
            Content::Map(entries) => self.map(entries, depth).map(Value::Object),
            Content::Alias(target) => {
                let outer = self.alias;
                self.alias = outer.or(Some(node.start()));
                let copy = self.value(target, depth);
                self.alias = outer;
                copy
            }
        }
    }

    fn scalar<'a>(&mut self, node: Node<'a>, alias: Option<syntax::Position>) -> Result<Scalar<'a>, SyntaxError> {
        let (text, is_plain) = match node.content() {
            Content::Plain(text) => (text, true),
            Content::Quoted(text) => (text, false),
            Content::Alias(target) => return self.scalar(target, alias.or(Some(node.start()))),
            Content::List(_) | Content::Map(_) => return Err(error(node.start(), "a key must be text")),
        };
        self.count_copy(alias, text.len())?;
        Scalar::new(text, is_plain, node.tag()).map_err(|cause| error(node.start(), cause))
    }

    fn count_copy(&mut self, alias: Option<syntax::Position>, text_bytes: usize) -> Result<(), SyntaxError> {
        let Some(alias) = alias else { return Ok(()) };
        self.copied += size_of::<Value>() + text_bytes;
        if self.copied > MAX_ALIAS_BYTES { Err(error(alias, "aliases expand to more than 32 MiB")) } else { Ok(()) }
    }

    fn map(&mut self, written: Entries, depth: usize) -> Result<Map<String, Value>, SyntaxError> {
        let mut entries = Map::with_capacity(written.len());
        for (key, value) in written {
            if !is_merge(key) {
                let name = self.scalar(key, self.alias)?.into_key().map_err(|cause| error(key.start(), cause))?;
                let is_unwanted = depth == 0
                    && self.wanted.is_some_and(|keys| !keys.iter().any(|key| key.eq_ignore_ascii_case(&name)));
                if !(is_unwanted && is_surely_valid(value)) {
                    entries.insert(name, self.value(value, depth + 1)?);
                }
                continue;
            }
            let maps = match self.value(value, depth + 1)? {
                Value::Array(maps) => maps,
                map => vec![map],
            };
            // Unlike in the standard, what is merged replaces the keys before it.
            for map in maps.into_iter().rev() {
                let Value::Object(map) = map else {
                    return Err(error(value.start(), "`<<` merges a map or a list of maps"));
                };
                entries.extend(map);
            }
        }
        Ok(entries)
    }
}

/// Whether it has nothing that reading could refuse.
fn is_surely_valid(node: Node) -> bool {
    let is_word = |key: Node| match key.content() {
        Content::Plain(text) => !matches!(text, "" | "~" | "null" | "Null" | "NULL" | "<<"),
        content => matches!(content, Content::Quoted(_)),
    };
    node.tag().is_none()
        && match node.content() {
            Content::Plain(text) => !matches!(text.as_bytes(), [b'.', ..] | [b'+' | b'-', b'.', ..]),
            Content::Quoted(_) => true,
            Content::List(mut items) => items.all(is_surely_valid),
            Content::Map(mut entries) => {
                entries.all(|(key, value)| key.tag().is_none() && is_word(key) && is_surely_valid(value))
            }
            Content::Alias(_) => false,
        }
}

fn is_merge(key: Node) -> bool {
    matches!(
        (key.content(), key.tag()),
        (Content::Plain("<<"), None)
            | (Content::Plain("<<") | Content::Quoted("<<"), Some(Tag::Merge | Tag::NonSpecific))
    )
}
