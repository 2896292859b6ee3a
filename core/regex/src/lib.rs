//! Regular expressions as Go's `regexp` reads and matches them. Helm, SOPS and Kubernetes all use that dialect of RE2.
//!
//! This crate reads the syntax, and `regex-automata` does the matching. Texts are bytes. As in Go, each byte that is
//! not part of a UTF-8 character is matched as one U+FFFD.

mod class;
mod error;
mod expand;
mod parse;
mod program;
mod search;
mod tree;
mod unicode;

use std::ops::Range;
use std::sync::OnceLock;

pub use error::{Error, ErrorKind};
use program::{Alphabet, Program};
use search::Search;
use tree::Tree;

/// What each group matched, by its number. Group 0 is the whole match.
pub type Captures = Vec<Option<Range<usize>>>;

/// A valid pattern. It is compiled when it is first used.
#[derive(Clone, Debug)]
pub struct Regex {
    tree: Tree,
    /// The name of each group, by its number.
    names: Vec<Option<String>>,
    is_empty: bool,
    for_ascii: OnceLock<Option<Program>>,
    for_unicode: OnceLock<Option<Program>>,
}

impl Regex {
    /// Go's `Compile`.
    pub fn new(pattern: &str) -> Result<Regex, Error> {
        Regex::with(pattern, &unicode::FULL)
    }

    /// As [`Regex::new`], but `\p` is refused, and `(?i)` pairs a letter only with its upper and lower case. This is for
    /// the engine, where Unicode's tables would be some 150 KB more to copy at the start of every command.
    pub fn without_tables(pattern: &str) -> Result<Regex, Error> {
        Regex::with(pattern, &unicode::NONE)
    }

    fn with(pattern: &str, tables: &'static unicode::Tables) -> Result<Regex, Error> {
        let (tree, names) = parse::parse(pattern, tables)?;
        Ok(Regex {
            tree,
            names,
            is_empty: pattern.is_empty(),
            for_ascii: OnceLock::new(),
            for_unicode: OnceLock::new(),
        })
    }

    /// As [`Regex::new`], for a pattern that may not be UTF-8.
    pub fn from_bytes(pattern: &[u8]) -> Result<Regex, Error> {
        match str::from_utf8(pattern) {
            Ok(pattern) => Regex::new(pattern),
            Err(error) => Err(ErrorKind::InvalidUtf8.at(&String::from_utf8_lossy(&pattern[error.valid_up_to()..]))),
        }
    }

    /// Whether any part of the text matches.
    pub fn is_match(&self, text: &[u8]) -> bool {
        self.find(text).is_some()
    }

    /// The leftmost match.
    pub fn find(&self, text: &[u8]) -> Option<Range<usize>> {
        self.find_iter(text).next()
    }

    /// Go's `FindAll`: every match, except an empty one right after another match.
    pub fn find_iter<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut search = self.search(text, 1);
        std::iter::from_fn(move || search.advance())
    }

    /// The groups of the leftmost match.
    pub fn captures(&self, text: &[u8]) -> Option<Captures> {
        let mut search = self.search(text, self.names.len());
        search.advance()?;
        Some((0..self.names.len()).map(|number| search.group(number)).collect())
    }

    /// Go's `ReplaceAll`. In the template, `$1`, `$name` and `${name}` stand for groups, and `$$` for `$`.
    pub fn replace_all(&self, text: &[u8], template: &[u8]) -> Vec<u8> {
        let pieces = expand::pieces(template, &self.names);
        self.replace(text, self.names.len(), |search, out| expand::write(&pieces, search, text, out))
    }

    /// Go's `ReplaceAllLiteral`.
    pub fn replace_all_literal(&self, text: &[u8], replacement: &[u8]) -> Vec<u8> {
        self.replace(text, 1, |_, out| out.extend_from_slice(replacement))
    }

    /// Go's `Split`, into at most `limit` parts. An empty match at either end makes no part.
    pub fn split<'a>(&self, text: &'a [u8], limit: Option<usize>) -> Vec<&'a [u8]> {
        let Some(cuts) = limit.unwrap_or(usize::MAX).checked_sub(1) else { return Vec::new() };
        if text.is_empty() && !self.is_empty {
            return vec![text];
        }
        let (mut parts, mut last) = (Vec::new(), 0..0);
        for found in self.find_iter(text).filter(|found| found.end > 0).take(cuts) {
            parts.push(&text[last.end..found.start]);
            last = found;
        }
        if last.start < text.len() {
            parts.push(&text[last.end..]);
        }
        parts
    }

    fn replace(&self, text: &[u8], groups: usize, write: impl Fn(&Search, &mut Vec<u8>)) -> Vec<u8> {
        let mut search = self.search(text, groups);
        let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
        while let Some(found) = search.advance() {
            out.extend_from_slice(&text[copied..found.start]);
            write(&search, &mut out);
            copied = found.end;
        }
        out.extend_from_slice(&text[copied..]);
        out
    }

    fn search<'a>(&'a self, text: &'a [u8], groups: usize) -> Search<'a> {
        let (program, alphabet) =
            if text.is_ascii() { (&self.for_ascii, Alphabet::Ascii) } else { (&self.for_unicode, Alphabet::Unicode) };
        Search::new(program.get_or_init(|| Program::compile(&self.tree, alphabet)).as_ref(), text, groups)
    }
}

/// Go's `QuoteMeta`: a pattern that matches just this text.
pub fn quote_meta(text: &[u8]) -> Vec<u8> {
    let mut quoted = Vec::with_capacity(text.len());
    for &byte in text {
        if br"\.+*?()|[]{}^$".contains(&byte) {
            quoted.push(b'\\');
        }
        quoted.push(byte);
    }
    quoted
}
