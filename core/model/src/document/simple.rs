//! A short cut through the YAML that most manifests are written in: block maps and lists, scalars on one line, and
//! literal blocks. It is several times quicker than the parser.
//!
//! It never reports an error, and gives up on all that it is not sure of, so the parser stays the one judge of what
//! YAML is. A property test holds it to giving the parser's very tree, positions included.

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
        let length =
            bytes.iter().take_while(|it| it.is_ascii_alphanumeric() || matches!(it, b'_' | b'-' | b'.' | b'/')).count();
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
        refuse_duplicates(&entries).ok().filter(|()| self.is_done || self.column < indent)?;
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
        let end = items.last().filter(|_| self.column <= indent)?.end;
        Some(Node { position, end, shared: false, content: Content::List(items) })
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
        let indent = Some(spaces(first)).filter(|indent| *indent > parent_indent && *indent < first.len())?;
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
        self.next_line().filter(|()| !first[indent..].starts_with('\t'))?;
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
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const DOCUMENT: &str = "---\n# nöte\nkind: a b # c\nlist:\n- x: 'it''s'\n  y:\n  z: |\n    one\n\n      é\t#\n- \"q\\\"\\n\"\n- |-\n  t\nmap:\n\n  k.e/y: http://h:1/#f\n  e: []\n  f: {}  \n  l:\n    -   -1\n    - a: b\nlast:\n";
    const SLIPS: [&str; 39] = [
        "é", "\u{a0}", "\u{2028}", "", "", "", "", " ", " ", "  ", "\n", "\n", "\n ", "\n  ", "\n   \n", "\t", "\r",
        "-", "- ", ":", ": ", "#", " #", "'", "\"", "\\", "|", ">", "[", "}", ",", "&a ", "*a", "!", "? ", "%", "...",
        "\u{feff}", "a: b\n",
    ];

    /// Whether the short cut took it.
    fn agrees(text: &str) -> bool {
        let Some(ours) = read(text, 1) else { return false };
        let mut theirs = Vec::new();
        let built = super::super::builder::build(text, Position::START, "", &mut 0, &mut |node| theirs.push(node));
        assert_eq!((built, theirs), (Ok(()), vec![ours]), "{text:?}");
        true
    }

    #[test]
    fn the_usual_forms_take_the_short_cut() {
        assert!(agrees(DOCUMENT));
    }

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

        #[test]
        fn what_it_reads_the_parser_reads_alike(
            slips in prop::collection::vec((any::<Index>(), select(&SLIPS[..])), 1..6),
            cut in prop::option::weighted(0.3, any::<Index>()),
        ) {
            let mut text: Vec<String> = DOCUMENT.chars().map(String::from).collect();
            for (at, slip) in slips {
                let at = at.index(text.len());
                if slip.is_empty() { text[at].clear() } else { text[at].push_str(slip) }
            }
            text.truncate(cut.map_or(text.len(), |cut| cut.index(text.len())));
            agrees(&text.concat());
        }
    }
}
