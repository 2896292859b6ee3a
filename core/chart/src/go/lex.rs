//! A Go template's text to tokens.

use crate::error::{Position, SyntaxError};

const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// What stands between actions.
    Text,
    Open,
    Close,
    Word,
    /// With its dot.
    Field,
    Variable,
    Dot,
    Number,
    /// With its quotes, of any of the three kinds.
    Quoted,
    /// One of `|`, `(`, `)`, `,`, `=` and `:=`.
    Punctuation,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Where it starts in the source.
    pub offset: usize,
    pub at: Position,
    /// No space comes before it.
    pub is_joined: bool,
}

/// The last is [`Kind::End`].
pub fn tokens(source: &str) -> Result<Vec<Token<'_>>, SyntaxError> {
    let mut lexer = Lexer { size: source.len(), rest: source, at: Position { line: 1, column: 1 }, tokens: Vec::new() };
    let opening = memchr::memmem::Finder::new("{{");
    while let Some(open) = opening.find(lexer.rest.as_bytes()) {
        let trims = lexer.rest[open + 2..].strip_prefix('-').is_some_and(|rest| rest.starts_with(SPACES));
        let text = if trims { lexer.rest[..open].trim_end_matches(SPACES).len() } else { open };
        lexer.text(text);
        lexer.skip(open - text);
        lexer.action(if trims { 4 } else { 2 })?;
    }
    lexer.text(lexer.rest.len());
    lexer.take(Kind::End, 0, false);
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    size: usize,
    rest: &'a str,
    at: Position,
    tokens: Vec<Token<'a>>,
}

impl Lexer<'_> {
    fn skip(&mut self, length: usize) {
        let (passed, rest) = self.rest.split_at(length);
        for byte in passed.bytes() {
            match byte {
                b'\n' => self.at = Position { line: self.at.line + 1, column: 1 },
                // The later bytes of a character.
                0x80..0xc0 => {}
                _ => self.at.column += 1,
            }
        }
        self.rest = rest;
    }

    fn take(&mut self, kind: Kind, length: usize, is_joined: bool) {
        self.tokens.push(Token {
            kind,
            text: &self.rest[..length],
            offset: self.size - self.rest.len(),
            at: self.at,
            is_joined,
        });
        self.skip(length);
    }

    fn text(&mut self, length: usize) {
        if length > 0 {
            self.take(Kind::Text, length, false);
        }
    }

    /// Passes the end of an action, if it is here.
    fn close(&mut self) -> bool {
        let trims = self.rest.strip_prefix(SPACES).is_some_and(|rest| rest.starts_with("-}}"));
        if trims {
            self.skip(self.rest.len() - self.rest[4..].trim_start_matches(SPACES).len());
        } else if self.rest.starts_with("}}") {
            self.skip(2);
        } else {
            return false;
        }
        true
    }

    fn action(&mut self, opening: usize) -> Result<(), SyntaxError> {
        let start = self.at;
        if self.rest[opening..].starts_with("/*") {
            let end = self.rest[opening + 2..].find("*/").ok_or((start, "the comment is not closed".to_owned()))?;
            self.skip(opening + end + 4);
            return if self.close() { Ok(()) } else { Err((self.at, "`}}` must follow a comment at once".to_owned())) };
        }
        self.take(Kind::Open, opening, false);
        let mut is_joined = false;
        loop {
            let (at, offset) = (self.at, self.size - self.rest.len());
            if self.close() {
                self.tokens.push(Token { kind: Kind::Close, text: "}}", offset, at, is_joined });
                return Ok(());
            }
            match self.rest.chars().next() {
                None => return Err((start, "the action is not closed".to_owned())),
                Some(first) if SPACES.contains(&first) => {
                    self.skip(1);
                    is_joined = false;
                }
                Some(first) => {
                    let (kind, length) = self.scan_token(first).map_err(|cause| (at, cause))?;
                    self.take(kind, length, std::mem::replace(&mut is_joined, true));
                }
            }
        }
    }

    fn scan_token(&self, first: char) -> Result<(Kind, usize), String> {
        let (rest, after) = (self.rest, &self.rest[first.len_utf8()..]);
        let name = after.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(after.len()) + first.len_utf8();
        let kind = match first {
            '|' | '(' | ')' | ',' | '=' => return Ok((Kind::Punctuation, 1)),
            ':' if after.starts_with('=') => return Ok((Kind::Punctuation, 2)),
            '"' | '\'' | '`' => return Ok((Kind::Quoted, quoted_length(after, first)?)),
            '.' if after.starts_with(|c: char| c.is_ascii_digit()) => return Ok((Kind::Number, number_length(rest))),
            '+' | '-' | '0'..='9' => return Ok((Kind::Number, number_length(rest))),
            '.' if name == 1 => Kind::Dot,
            '.' => Kind::Field,
            '$' => Kind::Variable,
            _ if first.is_alphabetic() || first == '_' => Kind::Word,
            _ => return Err(format!("unexpected {first:?} in an action")),
        };
        match rest[name..].chars().next() {
            Some(next) if !SPACES.contains(&next) && !".,|:()".contains(next) && !rest[name..].starts_with("}}") => {
                let hint = if next == '-' { "; reach a key with `-` in it by `index`" } else { "" };
                Err(format!("unexpected {next:?} after `{}`{hint}", &rest[..name]))
            }
            _ => Ok((kind, name)),
        }
    }
}

/// With both quotes. `after` follows the first.
fn quoted_length(after: &str, quote: char) -> Result<usize, &'static str> {
    let mut chars = after.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            _ if c == quote => return Ok(at + 2),
            '\n' if quote != '`' => break,
            '\\' if quote != '`' => _ = chars.next(),
            _ => {}
        }
    }
    Err("the quote is not closed")
}

fn number_length(text: &str) -> usize {
    // A sign is that of an exponent, or of the second part of a complex number.
    let continues = |c: char| c.is_ascii_alphanumeric() || "._+-".contains(c);
    text.char_indices().skip(1).find(|&(_, c)| !continues(c)).map_or(text.len(), |(at, _)| at)
}
