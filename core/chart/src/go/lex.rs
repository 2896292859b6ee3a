//! A Go template's text to tokens.

use super::Position;

const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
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
    Mark,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub sort: Sort,
    pub text: &'a str,
    pub at: Position,
    /// No space comes before it.
    pub is_joined: bool,
}

pub type Failure = (Position, String);

/// The last is [`Sort::End`].
pub fn tokens(source: &str) -> Result<Vec<Token<'_>>, Failure> {
    let mut lexer = Lexer { rest: source, at: Position { line: 1, column: 1 }, tokens: Vec::new() };
    while let Some(open) = lexer.rest.find("{{") {
        let trims = lexer.rest[open + 2..].strip_prefix('-').is_some_and(|rest| rest.starts_with(SPACES));
        let text = if trims { lexer.rest[..open].trim_end_matches(SPACES).len() } else { open };
        lexer.text(text);
        lexer.skip(open - text);
        lexer.action(if trims { 4 } else { 2 })?;
    }
    lexer.text(lexer.rest.len());
    lexer.take(Sort::End, 0, false);
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    rest: &'a str,
    at: Position,
    tokens: Vec<Token<'a>>,
}

impl Lexer<'_> {
    fn skip(&mut self, length: usize) {
        let (passed, rest) = self.rest.split_at(length);
        let (line, column) = match passed.rsplit_once('\n') {
            Some((before, last)) => (self.at.line + 1 + before.matches('\n').count() as u32, 1 + last.chars().count()),
            None => (self.at.line, self.at.column as usize + passed.chars().count()),
        };
        (self.rest, self.at) = (rest, Position { line, column: column as u32 });
    }

    fn take(&mut self, sort: Sort, length: usize, is_joined: bool) {
        self.tokens.push(Token { sort, text: &self.rest[..length], at: self.at, is_joined });
        self.skip(length);
    }

    fn text(&mut self, length: usize) {
        if length > 0 {
            self.take(Sort::Text, length, false);
        }
    }

    fn skip_spaces(&mut self) {
        self.skip(self.rest.len() - self.rest.trim_start_matches(SPACES).len());
    }

    /// Passes the end of an action, if it is here.
    fn close(&mut self) -> bool {
        let trims = self.rest.strip_prefix(SPACES).is_some_and(|rest| rest.starts_with("-}}"));
        if trims {
            self.skip(4);
            self.skip_spaces();
        } else if self.rest.starts_with("}}") {
            self.skip(2);
        } else {
            return false;
        }
        true
    }

    fn action(&mut self, opening: usize) -> Result<(), Failure> {
        let start = self.at;
        if self.rest[opening..].starts_with("/*") {
            let end = self.rest[opening + 2..].find("*/").ok_or((start, "the comment is not closed".to_owned()))?;
            self.skip(opening + end + 4);
            return if self.close() { Ok(()) } else { Err((self.at, "`}}` must follow a comment at once".to_owned())) };
        }
        self.take(Sort::Open, opening, false);
        let mut is_joined = false;
        loop {
            let at = self.at;
            if self.close() {
                self.tokens.push(Token { sort: Sort::Close, text: "}}", at, is_joined });
                return Ok(());
            }
            match self.rest.chars().next() {
                None => return Err((start, "the action is not closed".to_owned())),
                Some(first) if SPACES.contains(&first) => {
                    self.skip(1);
                    is_joined = false;
                }
                Some(first) => {
                    let (sort, length) = self.measure(first).map_err(|cause| (at, cause))?;
                    self.take(sort, length, std::mem::replace(&mut is_joined, true));
                }
            }
        }
    }

    fn measure(&self, first: char) -> Result<(Sort, usize), String> {
        let (rest, after) = (self.rest, &self.rest[first.len_utf8()..]);
        let name = after.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(after.len()) + first.len_utf8();
        let sort = match first {
            '|' | '(' | ')' | ',' | '=' => return Ok((Sort::Mark, 1)),
            ':' if after.starts_with('=') => return Ok((Sort::Mark, 2)),
            '"' | '\'' | '`' => {
                return Ok((Sort::Quoted, quoted_length(after, first).ok_or("the quote is not closed")?));
            }
            '.' if after.starts_with(|c: char| c.is_ascii_digit()) => return Ok((Sort::Number, number_length(rest))),
            '+' | '-' | '0'..='9' => return Ok((Sort::Number, number_length(rest))),
            '.' if name == 1 => Sort::Dot,
            '.' => Sort::Field,
            '$' => Sort::Variable,
            _ if first.is_alphabetic() || first == '_' => Sort::Word,
            _ => return Err(format!("unexpected {first:?} in an action")),
        };
        match rest[name..].chars().next() {
            Some(next) if !SPACES.contains(&next) && !".,|:()".contains(next) && !rest[name..].starts_with("}}") => {
                let hint = if next == '-' { "; reach a key with `-` in it by `index`" } else { "" };
                Err(format!("unexpected {next:?} after `{}`{hint}", &rest[..name]))
            }
            _ => Ok((sort, name)),
        }
    }
}

/// With both quotes. `after` follows the first.
fn quoted_length(after: &str, quote: char) -> Option<usize> {
    let mut chars = after.char_indices();
    loop {
        match chars.next()? {
            (at, c) if c == quote => return Some(at + 2),
            _ if quote == '`' => {}
            (_, '\n') => return None,
            (_, '\\') => drop(chars.next()),
            _ => {}
        }
    }
}

fn number_length(text: &str) -> usize {
    let goes_on = |(at, c): &(usize, char)| {
        c.is_ascii_alphanumeric() || "._".contains(*c) || "+-".contains(*c) && text[..*at].ends_with(['e', 'E'])
    };
    text.char_indices().skip(1).find(|it| !goes_on(it)).map_or(text.len(), |(at, _)| at)
}
