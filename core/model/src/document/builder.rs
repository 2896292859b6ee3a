//! The parser's nodes to ours: aliases, tags, merge keys, duplicate keys and the limits.

use std::collections::HashSet;

use aileron_yaml::{self as syntax, Dialect, ErrorKind, Options, Parser, Tag};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::{Cause, Content, DocumentError, Entry, MAX_ALIAS_BYTES, MAX_DEPTH, MAX_NODES, Node, Position};
use super::{OVERRIDE, RESET};

const OPTIONS: Options =
    Options { dialect: Dialect::Cpln, max_depth: MAX_DEPTH, max_nodes: MAX_NODES, ignores_rest: false };

/// What holds for all documents of a file.
#[derive(Default)]
pub struct FileState {
    /// What its aliases have expanded to.
    pub alias_bytes: usize,
    pub has_compose_tags: bool,
}

/// Reads `text`, which starts at `start` in its file.
pub fn build(
    text: &str,
    start: Position,
    file: &mut FileState,
    each: &mut impl FnMut(Node),
) -> Result<(), DocumentError> {
    let mut parser = Parser::new(text, syntax::Position { line: start.line, column: start.column }, OPTIONS);
    let mut builder = Builder { file, alias: None };
    while let Some(root) = parser.next_document()? {
        let document = builder.node(root, 0)?;
        if !document.is_null() {
            each(document);
        }
    }
    Ok(())
}

impl From<syntax::Position> for Position {
    fn from(syntax::Position { line, column }: syntax::Position) -> Position {
        Position { line, column }
    }
}

impl From<syntax::Error> for DocumentError {
    fn from(error: syntax::Error) -> DocumentError {
        let cause = match error.kind {
            ErrorKind::TooDeep => Cause::TooDeep,
            ErrorKind::TooManyNodes => Cause::TooManyNodes,
            ErrorKind::RecursiveAlias => Cause::RecursiveAlias,
            ErrorKind::NoBreakSpace => Cause::NoBreakSpace,
            kind => Cause::Syntax(kind.to_string()),
        };
        cause.at(error.position.into())
    }
}

struct Builder<'a> {
    file: &'a mut FileState,
    /// Where the outermost alias that is being expanded stands.
    alias: Option<Position>,
}

impl Builder<'_> {
    fn node(&mut self, node: syntax::Node, depth: usize) -> Result<Node, DocumentError> {
        let (position, mut end) = (node.start().into(), node.end().into());
        if depth > MAX_DEPTH {
            return Err(Cause::TooDeep.at(self.alias.unwrap_or(position)));
        }
        let mut content = match node.content() {
            syntax::Content::Plain(text) => Content::Plain(text.to_owned()),
            syntax::Content::Quoted(text) => Content::Quoted(text.to_owned()),
            syntax::Content::List(items) => {
                let mut list = Vec::with_capacity(items.len());
                for item in items {
                    let item = self.node(item, depth + 1)?;
                    end = item.end;
                    list.push(item);
                }
                Content::List(list)
            }
            syntax::Content::Map(entries) => Content::Map(self.map(entries, depth, &mut end)?),
            syntax::Content::Alias(target) => {
                let outer = self.alias;
                self.alias = outer.or(Some(position));
                let copy = self.node(target, depth)?;
                self.alias = outer;
                return Ok(Node { position, end, ..copy });
            }
        };
        if let Some(alias) = self.alias {
            self.count_copy(&content, alias)?;
        }
        content = match node.tag() {
            None => content,
            Some(tag @ (Tag::Reset | Tag::Override)) if self.file.has_compose_tags => {
                let key = if tag == Tag::Reset { RESET } else { OVERRIDE }.to_owned();
                Content::Map(vec![Entry { key, position, end, value: Node { position, end, shared: false, content } }])
            }
            Some(tag) => tagged(content, tag).map_err(|cause| cause.at(position))?,
        };
        Ok(Node { position, end, shared: node.has_anchor(), content })
    }

    fn count_copy(&mut self, content: &Content, alias: Position) -> Result<(), DocumentError> {
        self.file.alias_bytes += size_of::<Entry>();
        if let Content::Plain(text) | Content::Quoted(text) = content {
            self.file.alias_bytes += text.len();
        }
        if self.file.alias_bytes > MAX_ALIAS_BYTES { Err(Cause::AliasExpansion.at(alias)) } else { Ok(()) }
    }

    /// Moves `end` to that of the last value as written.
    fn map(&mut self, written: syntax::Entries, depth: usize, end: &mut Position) -> Result<Vec<Entry>, DocumentError> {
        let (mut entries, mut merged, mut merge_line) = (Vec::with_capacity(written.len()), Vec::new(), None);
        for (key, value) in written {
            // Nearly every key is a plain word, which needs none of the work of a node.
            if let syntax::Content::Plain(text) = key.content()
                && text != "<<"
                && key.tag().is_none()
                && self.alias.is_none()
            {
                let value = self.node(value, depth + 1)?;
                *end = value.end;
                entries.push(Entry {
                    key: text.to_owned(),
                    position: key.start().into(),
                    end: key.end().into(),
                    value,
                });
                continue;
            }
            let (key, value) = (self.node(key, depth + 1)?, self.node(value, depth + 1)?);
            *end = value.end;
            match key.content {
                Content::Plain(text) if text == "<<" => match merge_line.replace(key.position.line) {
                    // Readers disagree on which of two would win.
                    Some(first_line) => return Err(Cause::DuplicateKey { key: text, first_line }.at(key.position)),
                    None => merged = entries_to_merge(value)?,
                },
                Content::Plain(text) | Content::Quoted(text) => {
                    entries.push(Entry { key: text, position: key.position, end: key.end, value });
                }
                _ => return Err(Cause::ComplexKey.at(key.position)),
            }
        }
        refuse_duplicates(&entries)?;
        if !merged.is_empty() {
            // The map's own keys win over merged ones, and an earlier merged map over a later one.
            let mut taken: HashSet<String> = entries.iter().map(|entry| entry.key.clone()).collect();
            merged.retain(|entry| taken.insert(entry.key.clone()));
            entries.splice(..0, merged);
        }
        Ok(entries)
    }
}

fn tagged(content: Content, tag: Tag) -> Result<Content, Cause> {
    Ok(match (tag, content) {
        (Tag::Other | Tag::Reset | Tag::Override, _) => return Err(Cause::UnknownTag),
        (Tag::Seq | Tag::Omap | Tag::Pairs, Content::Plain(text)) if text.is_empty() => Content::List(Vec::new()),
        (Tag::Map | Tag::Set, Content::Plain(text)) if text.is_empty() => Content::Map(Vec::new()),
        (Tag::NonSpecific, Content::Plain(text)) if text.is_empty() => Content::Plain(text),
        (Tag::Str | Tag::NonSpecific, Content::Plain(text) | Content::Quoted(text)) => Content::Quoted(text),
        (Tag::Binary, Content::Plain(text) | Content::Quoted(text)) => {
            let bytes = BASE64.decode(text.replace([' ', '\n', '\r'], "")).map_err(|_| Cause::BadBinary)?;
            Content::Quoted(String::from_utf8(bytes).map_err(|_| Cause::BadBinary)?)
        }
        (_, Content::Quoted(text)) => Content::Plain(text),
        (_, content) => content,
    })
}

fn entries_to_merge(value: Node) -> Result<Vec<Entry>, DocumentError> {
    let maps = match value.content {
        Content::List(maps) => maps,
        _ => vec![value],
    };
    let mut merged = Vec::new();
    for map in maps {
        let Content::Map(entries) = map.content else { return Err(Cause::BadMerge.at(map.position)) };
        merged.extend(entries.into_iter().map(|entry| Entry { value: Node { shared: true, ..entry.value }, ..entry }));
    }
    Ok(merged)
}

fn refuse_duplicates(entries: &[Entry]) -> Result<(), DocumentError> {
    // Most maps are small, and comparing their keys pair by pair is quicker than sorting them.
    let is_repeat = |(index, entry): (usize, &Entry)| entries[..index].iter().any(|earlier| earlier.key == entry.key);
    if entries.len() <= 16 && !entries.iter().enumerate().any(is_repeat) {
        return Ok(());
    }
    let mut sorted: Vec<&Entry> = entries.iter().collect();
    sorted.sort_by(|a, b| a.key.cmp(&b.key));
    let repeats = sorted.windows(2).filter(|pair| pair[0].key == pair[1].key);
    let Some([first, second]) = repeats.min_by_key(|pair| pair[1].position.line) else { return Ok(()) };
    // In `{a: x,y, b: x,y}`, the key `y` is the end of two values, which may be secret.
    let is_stray = second.value.text() == Some("") && first.position.line == second.position.line;
    let key = if is_stray { "…".to_owned() } else { second.key.clone() };
    Err(Cause::DuplicateKey { key, first_line: first.position.line }.at(second.position))
}
