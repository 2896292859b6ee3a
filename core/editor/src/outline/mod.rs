//! The shape of any text, read as YAML or JSON. It never fails, so it serves where the real parser gives nothing: in a
//! half-typed file, or a chart's template.
//!
//! Values are as they are spelt, and places are bytes. Escapes, folding and aliases are left as they stand.

mod scanner;

use std::ops::Range;

/// A key or a scalar, without its quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub style: Style,
    /// An alias may stand for it elsewhere.
    pub has_anchor: bool,
}

/// How a token is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// With no quotes.
    Plain,
    /// The same, within `[ ]` or `{ }`.
    InFlow,
    /// In either kind of quotes.
    Quoted,
    /// Under `|` or `>`.
    Block,
}

/// A value.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Node<'a> {
    Empty,
    Scalar(Token<'a>),
    List(Vec<Node<'a>>),
    Map(Vec<Entry<'a>>),
}

/// One key of a map. What is indented so that it belongs to no key has an empty one.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Entry<'a> {
    pub key: Token<'a>,
    /// A key that is being typed has none yet.
    pub has_colon: bool,
    pub value: Node<'a>,
}

/// Each document in the text.
pub fn read(text: &str) -> Vec<Node<'_>> {
    scanner::Scanner::new(text).documents()
}

impl<'a> Token<'a> {
    /// Its bytes in the file.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether a cursor at this byte is in it, or at either end.
    pub fn touches(&self, offset: usize) -> bool {
        (self.start..=self.range().end).contains(&offset)
    }

    /// A part of it, given as a slice of its text.
    pub fn part(&self, part: &'a str) -> Token<'a> {
        let before = (part.as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize);
        Token { text: part, start: self.start + before.min(self.text.len()), ..*self }
    }
}

impl<'a> Node<'a> {
    /// The keys of a map; none for other values.
    pub fn entries(&self) -> &[Entry<'a>] {
        if let Node::Map(entries) = self { entries } else { &[] }
    }

    /// The items of a list; none for other values.
    pub fn items(&self) -> &[Node<'a>] {
        if let Node::List(items) = self { items } else { &[] }
    }

    /// The value under a series of keys. It is empty if there is none.
    pub fn at(&self, keys: &[&str]) -> &Node<'a> {
        keys.iter().fold(self, |node, key| {
            let mut entries = node.entries().iter();
            entries.find(|entry| entry.has_colon && entry.key.text == *key).map_or(&Node::Empty, |entry| &entry.value)
        })
    }

    /// Whether it is a map with this key.
    pub fn has(&self, key: &str) -> bool {
        self.entries().iter().any(|entry| entry.has_colon && entry.key.text == key)
    }

    /// A scalar's token.
    pub fn token(&self) -> Option<Token<'a>> {
        if let Node::Scalar(token) = self { Some(*token) } else { None }
    }

    /// The scalar under a key.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        Some(self.at(&[key]).token()?.text)
    }

    /// Every key and scalar, in order.
    pub fn each_token(&self, each: &mut impl FnMut(Token<'a>)) {
        match self {
            Node::Empty => {}
            Node::Scalar(token) => each(*token),
            Node::List(items) => {
                for item in items {
                    item.each_token(each);
                }
            }
            Node::Map(entries) => {
                for entry in entries {
                    each(entry.key);
                    entry.value.each_token(each);
                }
            }
        }
    }

    /// From its first token to its last.
    pub fn range(&self) -> Option<Range<usize>> {
        let mut whole = None::<Range<usize>>;
        self.each_token(&mut |token| whole.get_or_insert(token.range()).end = token.range().end);
        whole
    }
}
