//! A short cut through the YAML that most manifests are written in: block maps and lists, scalars on one line, and
//! literal blocks. It is several times quicker than the parser.
//!
//! It never reports an error, and gives up on all that it is not sure of, so the parser stays the one judge of what
//! YAML is. Tests hold it to giving the parser's very tree, positions included.

use super::builder::refuse_duplicates;
use super::{Content, Entry, MAX_DEPTH, MAX_NODES, Node, Position};

/// The parser wants a key within 1,024 characters.
const LONGEST_KEY: usize = 200;

/// The tree of one document, which starts on `first_line` of its file.
pub fn read(text: &str, first_line: u32) -> Option<Node> {
    if text.len() > MAX_NODES || memchr::memchr(b'\r', text.as_bytes()).is_some() {
        return None;
    }
    let mut reader = Reader { rest: text, line: "", number: first_line - 1, column: 0, is_done: false };
    reader.next_line()?;
    if reader.number == first_line && reader.line == "---" {
        reader.next_line()?;
    }
    let root = reader.block(0)?;
    reader.is_done.then_some(root)
}

struct Reader<'a> {
    /// What follows the current line.
    rest: &'a str,
    /// The current line, which is printable and neither blank nor a comment.
    line: &'a str,
    number: u32,
    /// How far into it reading has come. All before that is ASCII.
    column: usize,
    is_done: bool,
}

fn split_line(text: &str) -> (&str, &str) {
    memchr::memchr(b'\n', text.as_bytes()).map_or((text, ""), |end| (&text[..end], &text[end + 1..]))
}

fn spaces(text: &str) -> usize {
    text.bytes().take_while(|byte| *byte == b' ').count()
}

fn is_printable(text: &str) -> bool {
    text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte))
        || !text.contains(|c: char| c.is_control() || c == '\u{feff}')
}

impl<'a> Reader<'a> {
    fn next_line(&mut self) -> Option<()> {
        while !self.rest.is_empty() {
            (self.line, self.rest) = split_line(self.rest);
            (self.number, self.column) = (self.number + 1, spaces(self.line));
            match self.ahead().bytes().next() {
                None => {}
                Some(b'#') if !self.line.contains('\u{feff}') => {}
                Some(_) => return is_printable(self.line).then_some(()),
            }
        }
        (self.line, self.column, self.is_done) = ("", 0, true);
        Some(())
    }

    fn ahead(&self) -> &'a str {
        &self.line[self.column..]
    }

    fn here(&self) -> Position {
        Position { line: self.number, column: self.column as u32 + 1 }
    }

    fn skip(&mut self, count: usize) {
        self.column += count;
        self.column += spaces(self.ahead());
    }

    fn is_at_dash(&self) -> bool {
        self.ahead().starts_with("- ")
    }

    /// The length of the key that starts here, if one does.
    fn key_length(&self) -> Option<usize> {
        let bytes = self.ahead().as_bytes();
        let length = bytes
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/'))
            .count();
        let is_key = matches!(bytes[length..], [b':'] | [b':', b' ', ..]) && bytes[0].is_ascii_alphanumeric();
        (is_key && length <= LONGEST_KEY).then_some(length)
    }

    fn block(&mut self, depth: usize) -> Option<Node> {
        if self.is_at_dash() { self.list(depth) } else { self.map(depth) }
    }

    fn map(&mut self, depth: usize) -> Option<Node> {
        let (indent, start, mut entries) = (self.column, self.here(), Vec::new());
        while depth < MAX_DEPTH / 2 && !self.is_done && self.column == indent {
            let (position, key) = (self.here(), &self.ahead()[..self.key_length()?]);
            let end = Position { column: position.column + key.len() as u32, ..position };
            self.skip(key.len() + 1);
            let value = if self.ahead().is_empty() || self.ahead().starts_with('#') {
                self.value_below(indent, end, depth + 1)?
            } else {
                self.scalar(indent)?
            };
            entries.push(Entry { key: key.to_owned(), position, end, value });
        }
        if refuse_duplicates(&entries).is_err() || !self.is_done && self.column >= indent {
            return None;
        }
        Some(Node { position: start, end: entries.last()?.value.end, shared: false, content: Content::Map(entries) })
    }

    /// What follows a key that ends its line.
    fn value_below(&mut self, indent: usize, colon: Position, depth: usize) -> Option<Node> {
        self.next_line()?;
        if self.column > indent {
            self.block(depth)
        } else if self.column == indent && self.is_at_dash() {
            // The parser starts a list that is not indented at its first item.
            let list = self.list(depth)?;
            Some(Node { position: list.items().first()?.position, ..list })
        } else {
            Some(Node { position: colon, end: colon, shared: false, content: Content::Plain(String::new()) })
        }
    }

    fn list(&mut self, depth: usize) -> Option<Node> {
        let (indent, position, mut items) = (self.column, self.here(), Vec::new());
        while self.column == indent && self.is_at_dash() {
            self.skip(1);
            items.push(if self.key_length().is_some() { self.map(depth + 1)? } else { self.scalar(indent)? });
        }
        if self.column > indent {
            return None;
        }
        Some(Node { position, end: items.last()?.end, shared: false, content: Content::List(items) })
    }

    /// The rest of the line, as a value of the map or list at `indent`.
    fn scalar(&mut self, indent: usize) -> Option<Node> {
        let (position, text) = (self.here(), self.ahead());
        let (content, length) = match text.as_bytes() {
            [b'|'] | [b'|', b'-'] => return self.literal(indent, text.len() == 1),
            [b'[', b']', ..] => (Content::List(Vec::new()), 2),
            [b'{', b'}', ..] => (Content::Map(Vec::new()), 2),
            [quote @ (b'"' | b'\''), ..] => quoted(text, char::from(*quote))?,
            [b'-'] | [b'-', b' ', ..] => return None,
            [first, ..] if first.is_ascii_alphanumeric() || b"-/._$(+=<~^".contains(first) => plain(text)?,
            _ => return None,
        };
        let after = &text[length..];
        if !(after.len() == spaces(after) || after.starts_with(' ') && after[spaces(after)..].starts_with('#')) {
            return None;
        }
        let end = Position { column: position.column + text[..length].chars().count() as u32, ..position };
        self.next_line()?;
        Some(Node { position, end, shared: false, content })
    }

    fn literal(&mut self, parent_indent: usize, keeps_line_break: bool) -> Option<Node> {
        let first = split_line(self.rest).0;
        let indent = spaces(first);
        if indent <= parent_indent || indent == first.len() || first[indent..].starts_with('\t') {
            return None;
        }
        let position = self.here();
        let mut text = String::new();
        let next_indent = loop {
            let (line, rest) = split_line(self.rest);
            let own_indent = spaces(line);
            if self.rest.is_empty() || own_indent < indent && own_indent < line.len() {
                break own_indent;
            }
            if line.len() == self.rest.len() || !line.is_ascii() && line.contains('\u{feff}') {
                return None;
            }
            text.extend([line.get(indent..).unwrap_or_default(), "\n"]);
            (self.rest, self.number) = (rest, self.number + 1);
        };
        text.truncate(text.trim_end_matches('\n').len() + usize::from(keeps_line_break));
        let end = Position { line: self.number + 1, column: next_indent as u32 + 1 };
        self.next_line()?;
        Some(Node { position, end, shared: false, content: Content::Quoted(text) })
    }
}

/// The scalar at the start of `text`, and how long it is there.
fn plain(text: &str) -> Option<(Content, usize)> {
    let stop = text.as_bytes().windows(2).position(|pair| matches!(pair, [b' ', b'#'] | [b':', b' ']));
    let value = text[..stop.unwrap_or(text.len())].trim_ascii_end();
    (!value.ends_with(':')).then(|| (Content::Plain(value.to_owned()), value.len()))
}

fn quoted(text: &str, quote: char) -> Option<(Content, usize)> {
    let (mut value, mut rest) = (String::new(), &text[1..]);
    loop {
        let stop = rest.bytes().position(|byte| char::from(byte) == quote || byte == b'\\' && quote == '"')?;
        value.push_str(&rest[..stop]);
        value.push(match rest.as_bytes()[stop..] {
            [b'\'', b'\'', ..] => '\'',
            [b'\\', escaped @ (b'"' | b'\\'), ..] => char::from(escaped),
            [b'\\', b'n', ..] => '\n',
            [b'\\', ..] => return None,
            _ => return Some((Content::Quoted(value), text.len() - rest.len() + stop + 1)),
        });
        rest = &rest[stop + 2..];
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::strategy::ValueTree;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;
    use crate::document::{builder, split};

    const DOCUMENT: &str = "---\n# nöte\nkind: a b # c\nlist:\n- x: 'it''s'\n  y:\n  z: |\n    one\n\n      é\t#\n- \"q\\\"\\n\"\n- |-\n  t\nmap:\n\n  k.e/y: http://h:1/#f\n  e: []\n  f: {}  \n  l:\n    -   -1\n    - a: b\nlast:\n";
    const INSERTIONS: [&str; 39] = [
        "é", "\u{a0}", "\u{2028}", "", "", "", "", " ", " ", "  ", "\n", "\n", "\n ", "\n  ", "\n   \n", "\t", "\r",
        "-", "- ", ":", ": ", "#", " #", "'", "\"", "\\", "|", ">", "[", "}", ",", "&a ", "*a", "!", "? ", "%", "...",
        "\u{feff}", "a: b\n",
    ];

    /// Whether the short cut took it.
    fn agrees(text: &str, line: u32) -> bool {
        let Some(ours) = read(text, line) else { return false };
        let mut theirs = Vec::new();
        let built = builder::build(text, Position { line, column: 1 }, "", &mut 0, &mut |node| theirs.push(node));
        assert_eq!((built, theirs), (Ok(()), vec![ours]), "{text:?}");
        true
    }

    /// What to insert after which characters, where nothing deletes the character, and where to cut the text off.
    type Mutation = (Vec<(Index, &'static str)>, Option<Index>);

    fn mutations() -> impl Strategy<Value = Mutation> {
        let edits = prop::collection::vec((any::<Index>(), select(&INSERTIONS[..])), 1..6);
        (edits, prop::option::weighted(0.3, any::<Index>()))
    }

    fn mutated(text: &str, (edits, cut): Mutation) -> String {
        let mut pieces: Vec<String> = text.chars().map(String::from).collect();
        for (at, insertion) in edits {
            let piece = at.get_mut(&mut pieces);
            if insertion.is_empty() { piece.clear() } else { piece.push_str(insertion) }
        }
        if let Some(cut) = cut {
            pieces.truncate(cut.index(pieces.len()));
        }
        pieces.concat()
    }

    /// The text of every YAML file in a folder of the repository, and below it.
    fn yaml_files(folder: &Path) -> Vec<String> {
        let mut files = Vec::new();
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                files.extend(yaml_files(&path));
            } else if path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml") {
                files.push(fs::read_to_string(path).unwrap());
            }
        }
        files.sort();
        files
    }

    /// Each document of those files, with its first line.
    fn documents(folder: &str) -> Vec<(u32, String)> {
        let files = yaml_files(Path::new(folder));
        let documents = files.iter().flat_map(|file| split::documents(file));
        documents.map(|(line, text)| (line, text.to_owned())).collect()
    }

    #[test]
    fn the_usual_forms_take_the_short_cut() {
        assert!(agrees(DOCUMENT, 1));
    }

    #[test]
    fn the_corpus_and_the_examples_read_alike() {
        for folder in ["tests/corpus", "examples"] {
            let documents = documents(folder);
            let taken = documents.iter().filter(|(line, text)| agrees(text, *line)).count();
            assert!(taken >= 5 && taken * 3 >= documents.len(), "{folder}: took {taken} of {}", documents.len());
        }
    }

    #[test]
    fn the_corpus_and_the_examples_read_alike_when_mutated() {
        const ROUNDS: usize = 100;
        let mut runner = TestRunner::deterministic();
        for folder in ["tests/corpus", "examples"] {
            let (documents, mut taken) = (documents(folder), 0);
            for (line, text) in &documents {
                for _ in 0..ROUNDS {
                    let mutation = mutations().new_tree(&mut runner).unwrap().current();
                    taken += usize::from(agrees(&mutated(text, mutation), *line));
                }
            }
            let tried = documents.len() * ROUNDS;
            assert!(taken >= 50 && taken * 20 >= tried, "{folder}: took {taken} of {tried}");
        }
    }

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

        #[test]
        fn what_it_reads_the_parser_reads_alike(mutation in mutations()) {
            agrees(&mutated(DOCUMENT, mutation), 1);
        }
    }
}
