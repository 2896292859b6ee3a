//! Parser events to trees: aliases, merge keys, duplicate keys and the limits.

use std::collections::{HashMap, HashSet};
use std::str::Chars;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput, Tag};

use super::{Cause, Content, DocumentError, Entry, MAX_ALIAS_BYTES, MAX_DEPTH, MAX_NODES, Node, Position};

/// Reads `text`, which starts at `start` in its file, after a `prefix` that the file does not have. `alias_bytes`
/// counts what the file's aliases have expanded to.
pub fn build(
    text: &str,
    start: Position,
    prefix: &str,
    alias_bytes: &mut usize,
    each: &mut impl FnMut(Node),
) -> Result<(), DocumentError> {
    let (parser, prefix) = (Parser::new_from_str(text), prefix.len() as u32);
    let source = (0, text.chars());
    let mut builder =
        Builder { parser, start, prefix, source, end: start, anchors: HashMap::new(), nodes: 0, alias_bytes };
    loop {
        match builder.next()? {
            (Event::StreamEnd, _) => return Ok(()),
            (Event::StreamStart | Event::DocumentEnd, _) => {}
            (Event::DocumentStart(_), _) => builder.nodes = 0,
            (event, position) => {
                let document = builder.node(event, position, 0)?;
                if !document.is_null() {
                    each(document);
                }
            }
        }
    }
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    start: Position,
    prefix: u32,
    /// How many characters lie before the last quoted scalar, and those from there on.
    source: (usize, Chars<'a>),
    /// Of the last event.
    end: Position,
    anchors: HashMap<usize, (Node, Size)>,
    nodes: usize,
    alias_bytes: &'a mut usize,
}

#[derive(Clone, Copy)]
struct Size {
    bytes: usize,
    depth: usize,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Position), DocumentError> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                let start = self.position(span.start);
                // The span of a closing bracket or quote takes in the spaces and the comment after it.
                let width = match event {
                    Event::MappingEnd | Event::SequenceEnd => Some(1),
                    Event::Scalar(_, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, ..) => {
                        self.quoted_width(span.start)
                    }
                    _ => None,
                };
                self.end =
                    width.map_or(self.position(span.end), |width| Position { column: start.column + width, ..start });
                Ok((event, start))
            }
            Some(Err(error)) => Err(syntax(error.info()).at(self.position(*error.marker()))),
            None => Ok((Event::StreamEnd, self.start)),
        }
    }

    /// In characters, if the quoted scalar that starts here ends on the same line.
    fn quoted_width(&mut self, start: Marker) -> Option<u32> {
        let (passed, rest) = &mut self.source;
        if let Some(skipped) = start.index().checked_sub(*passed)?.checked_sub(1) {
            rest.nth(skipped);
        }
        *passed = start.index();
        let mut chars = rest.clone().take_while(|c| !matches!(c, '\n' | '\r')).zip(1..).peekable();
        let (quote, _) = chars.next().filter(|(c, _)| matches!(c, '"' | '\''))?;
        loop {
            match chars.next()? {
                ('\\', _) if quote == '"' => drop(chars.next()),
                ('\'', _) if quote == '\'' && chars.next_if(|(c, _)| *c == quote).is_some() => {}
                (c, width) if c == quote => return Some(width),
                _ => {}
            }
        }
    }

    fn position(&self, marker: Marker) -> Position {
        let (lines, columns) = (marker.line().saturating_sub(1) as u32, marker.col() as u32);
        let column = if lines == 0 { columns.saturating_sub(self.prefix) + self.start.column } else { columns + 1 };
        Position { line: self.start.line + lines, column }
    }

    fn node(&mut self, event: Event<'a>, position: Position, depth: usize) -> Result<Node, DocumentError> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return Err(Cause::TooManyNodes.at(position));
        }
        if depth > MAX_DEPTH {
            return Err(Cause::TooDeep.at(position));
        }
        let (content, anchor, tag) = match event {
            Event::Alias(anchor) => return self.alias(anchor, position, depth),
            Event::Scalar(text, style, anchor, tag) => {
                let is_text = match tag.as_deref() {
                    Some(tag) => tag.suffix == "str" || !tag.is_yaml_core_schema(),
                    None => style != ScalarStyle::Plain,
                };
                // A copy, since the parser leaves over a hundred spare bytes in each.
                let text = String::from(&*text);
                (if is_text { Content::Quoted(text) } else { Content::Plain(text) }, anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => (Content::List(self.list(depth)?), anchor, tag),
            Event::MappingStart(anchor, tag) => (Content::Map(self.map(depth)?), anchor, tag),
            _ => return Err(syntax("a value is missing").at(position)),
        };
        if tag.as_deref().is_some_and(|tag| !is_supported(tag)) {
            return Err(Cause::UnknownTag.at(position));
        }
        // A block's own end is only known at the next token, which may be lines later.
        let end = match &content {
            Content::List(items) => items.last().map(|item| item.end),
            Content::Map(entries) => entries.last().map(|entry| entry.value.end),
            _ => None,
        };
        let node = Node { position, end: end.unwrap_or(self.end).max(position), shared: anchor != 0, content };
        if anchor != 0 {
            let size = measure(&node);
            self.count_alias_bytes(size, position)?;
            self.anchors.insert(anchor, (node.clone(), size));
        }
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, position: Position, depth: usize) -> Result<Node, DocumentError> {
        let (node, size) = self.anchors.get(&anchor).cloned().ok_or(Cause::RecursiveAlias.at(position))?;
        if depth + size.depth > MAX_DEPTH {
            return Err(Cause::TooDeep.at(position));
        }
        self.count_alias_bytes(size, position)?;
        Ok(Node { position, end: self.end, ..node })
    }

    fn count_alias_bytes(&mut self, size: Size, position: Position) -> Result<(), DocumentError> {
        *self.alias_bytes += size.bytes;
        if *self.alias_bytes > MAX_ALIAS_BYTES { Err(Cause::AliasExpansion.at(position)) } else { Ok(()) }
    }

    fn list(&mut self, depth: usize) -> Result<Vec<Node>, DocumentError> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(items),
                (event, position) => items.push(self.node(event, position, depth + 1)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Vec<Entry>, DocumentError> {
        let (mut entries, mut merged, mut merge_line) = (Vec::new(), Vec::new(), None);
        loop {
            let key = match self.next()? {
                (Event::MappingEnd, _) => break,
                (event, position) => self.node(event, position, depth + 1)?,
            };
            let (event, position) = self.next()?;
            let value = self.node(event, position, depth + 1)?;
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

fn syntax(parser_message: &str) -> Cause {
    match parser_message {
        "recursion limit exceeded" => Cause::TooDeep,
        // What follows a backtick is quoted from the file.
        _ => Cause::Syntax(parser_message.split('`').next().unwrap_or_default().trim_end_matches([' ', ':']).into()),
    }
}

fn is_supported(tag: &Tag) -> bool {
    tag.is_yaml_core_schema()
        && matches!(tag.suffix.as_str(), "str" | "int" | "float" | "bool" | "null" | "seq" | "map" | "merge")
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

pub fn refuse_duplicates(entries: &[Entry]) -> Result<(), DocumentError> {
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

fn measure(node: &Node) -> Size {
    let leaf = |bytes| Size { bytes: bytes + size_of::<Entry>(), depth: 0 };
    let add = |total: Size, child: Size, key: usize| Size {
        bytes: total.bytes + child.bytes + key,
        depth: total.depth.max(child.depth + 1),
    };
    match &node.content {
        Content::Plain(text) | Content::Quoted(text) => leaf(text.len()),
        Content::List(items) => items.iter().fold(leaf(0), |total, item| add(total, measure(item), 0)),
        Content::Map(entries) => {
            entries.iter().fold(leaf(0), |total, entry| add(total, measure(&entry.value), entry.key.len()))
        }
    }
}
