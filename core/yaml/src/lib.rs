//! The syntax of YAML, as the tools that users already have read it.
//!
//! `cpln` reads with js-yaml, and Helm with go-yaml. Both take more than the specification allows, such as closing
//! brackets and the further lines of a quoted scalar at any indentation. This parser takes what either takes. Where
//! they give the same text different meanings, a [`Dialect`] chooses.
//!
//! It makes one pass, and leaves a document as a tree of [`Node`]s that borrow from the text. What a scalar means, and
//! the expanding of aliases and merge keys, are left to the caller.

mod block;
mod block_scalar;
mod cursor;
mod error;
mod flow;
mod plain;
mod properties;
mod quoted;
mod tree;

use std::collections::HashMap;

use block::Place;
use cursor::Cursor;
pub use error::{Error, ErrorKind};
pub use properties::Tag;
pub use tree::{Content, Entries, Items, Node};
use tree::{Id, Tree};

/// Whose reading to follow where the two differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// js-yaml 4, which is close to YAML 1.2.
    Cpln,
    /// go-yaml 2, which is close to YAML 1.1. It reads one document.
    Helm,
}

/// How to read.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whose reading to follow.
    pub dialect: Dialect,
    /// The deepest nesting of maps and lists, aliases aside. The parser recurses this deep.
    pub max_depth: usize,
    /// The most keys and values in one document. An alias counts as one.
    pub max_nodes: usize,
    /// Text after the top map or list is not looked at, as by Helm. Otherwise it is an error.
    pub ignores_rest: bool,
}

/// A place in a file. Both numbers start at 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// Reads the documents of a text, one at a time.
pub struct Parser<'a> {
    start: Position,
    cursor: Cursor<'a>,
    options: Options,
    tree: Tree<'a>,
    depth: usize,
    /// Each anchor's latest place in `anchored`.
    anchors: HashMap<&'a str, u32>,
    /// The node of each anchor, once it is complete.
    anchored: Vec<Option<Id>>,
    /// What `%TAG` directives have declared.
    tag_prefixes: HashMap<&'a str, &'a str>,
    is_done: bool,
}

impl<'a> Parser<'a> {
    /// A parser of `text`, which starts at `start` in its file.
    pub fn new(text: &'a str, start: Position, options: Options) -> Parser<'a> {
        Parser {
            start,
            cursor: Cursor::new(text, start, options.dialect),
            options,
            tree: Tree::new(text),
            depth: 0,
            anchors: HashMap::new(),
            anchored: Vec::new(),
            tag_prefixes: HashMap::new(),
            is_done: false,
        }
    }

    /// The root of the next document, which is an empty scalar if the document is empty. There is none after an error.
    pub fn next_document(&mut self) -> Result<Option<Node<'_>>, Error> {
        if self.is_done {
            return Ok(None);
        }
        let root = self.document().map_err(|error| error.or_no_break_space(self.cursor.text(), self.start));
        self.is_done = root.is_err() || self.is_helm();
        Ok(root?.map(|root| self.tree.node(root)))
    }

    fn document(&mut self) -> Result<Option<Id>, Error> {
        let is_first = self.cursor.offset() == 0;
        self.tree.clear();
        self.anchored.clear();
        (self.anchors, self.tag_prefixes) = Default::default();

        let has_directives = self.directives()?;
        // At the top of a file, cpln needs no space after the marker.
        let needs_no_space = is_first && !self.is_helm() && self.cursor.indent() == 0;
        if self.cursor.rest().starts_with("---") && (self.cursor.is_past_document() || needs_no_space) {
            self.cursor.pass_marker();
        } else if has_directives {
            return Err(self.error(ErrorKind::Directive));
        } else if self.cursor.rest().is_empty() {
            return Ok(None);
        }
        let start = self.cursor.position();
        let root = self.block_node(-1, Place::Root, start)?;
        self.cursor.skip_to_token();
        if !self.options.ignores_rest && !self.cursor.is_past_document() {
            return Err(self.stray_text(root));
        }
        if self.cursor.rest().starts_with("...") {
            self.cursor.pass_marker();
        }
        Ok(Some(root))
    }

    /// Reads the lines that start with `%`, and tells whether there were any.
    fn directives(&mut self) -> Result<bool, Error> {
        let mut has_any = false;
        loop {
            self.cursor.skip_to_token();
            if self.cursor.peek() != b'%' || self.cursor.indent() != 0 {
                return Ok(has_any);
            }
            let start = self.cursor.position();
            let mut words = self.cursor.take_line().split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
            match (words.next(), words.next(), words.next(), words.next()) {
                (Some("%TAG"), Some(handle), Some(prefix), None) => _ = self.tag_prefixes.insert(handle, prefix),
                (Some("%YAML"), Some(version), None, _) if version.starts_with("1.") => {}
                (Some("%TAG" | "%YAML" | "%"), ..) => return Err(ErrorKind::Directive.at(start)),
                _ => {}
            }
            has_any = true;
        }
    }

    fn is_helm(&self) -> bool {
        self.options.dialect == Dialect::Helm
    }

    fn error(&mut self, kind: ErrorKind) -> Error {
        kind.at(self.cursor.position())
    }

    /// Goes into a map or list that starts at `start`.
    fn descend(&mut self, start: Position) -> Result<(), Error> {
        self.depth += 1;
        if self.depth > self.options.max_depth + 1 { Err(ErrorKind::TooDeep.at(start)) } else { Ok(()) }
    }

    fn add(&mut self, shape: tree::Shape, start: Position, end: Position) -> Result<Id, Error> {
        if self.tree.len() >= self.options.max_nodes {
            return Err(ErrorKind::TooManyNodes.at(start));
        }
        Ok(self.tree.add(shape, start, end))
    }

    fn add_empty(&mut self, at: Position) -> Result<Id, Error> {
        self.add(tree::Shape::Plain(tree::Text::Source(0, 0)), at, at)
    }
}
