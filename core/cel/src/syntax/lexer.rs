//! Text into tokens.

use crate::error::Mistake;
use crate::value::Value;

/// Longer ones come first.
const SYMBOLS: [&str; 24] = [
    "==", "!=", "<=", ">=", "&&", "||", "<", ">", "+", "-", "*", "/", "%", "!", "?", ":", ".", ",", "(", ")", "[", "]",
    "{", "}",
];

#[derive(Clone)]
pub(super) enum Token<'a> {
    Literal(Value),
    /// Without its sign, since the least `int` has no positive twin.
    Integer(u64),
    Word(&'a str),
    /// A field's name between backquotes.
    Quoted(&'a str),
    Symbol(&'static str),
    End,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer { text, offset: 0 }
    }

    /// The next token, and where it starts.
    pub fn next(&mut self) -> Result<(usize, Token<'a>), Mistake> {
        self.take_while(|c| c.is_ascii_whitespace());
        while self.eat("//") {
            self.take_while(|c| c != '\n');
            self.take_while(|c| c.is_ascii_whitespace());
        }
        let start = self.offset;
        self.token().map(|token| (start, token)).map_err(|cause| Mistake::new(start, cause))
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.rest().starts_with(prefix);
        if is_there {
            self.offset += prefix.len();
        }
        is_there
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !fits(c)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    fn token(&mut self) -> Result<Token<'a>, &'static str> {
        match self.rest().as_bytes() {
            [] => Ok(Token::End),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(),
            [b'\'' | b'"', ..] => self.string(false, false),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => self.word(),
            [b'`', ..] => {
                self.offset += 1;
                let name = self.take_while(|c| c.is_ascii_alphanumeric() || "_.-/ ".contains(c));
                if self.eat("`") && !name.is_empty() { Ok(Token::Quoted(name)) } else { Err("the name has no end") }
            }
            _ => SYMBOLS.into_iter().find(|symbol| self.eat(symbol)).map(Token::Symbol).ok_or("unexpected character"),
        }
    }

    fn word(&mut self) -> Result<Token<'a>, &'static str> {
        let word = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if self.rest().starts_with(['\'', '"']) {
            match word.to_ascii_lowercase().as_str() {
                "r" => return self.string(true, false),
                "b" => return self.string(false, true),
                "br" => return self.string(true, true),
                _ => {}
            }
        }
        Ok(match word {
            "true" => Token::Literal(true.into()),
            "false" => Token::Literal(false.into()),
            "null" => Token::Literal(Value::Null),
            "in" => Token::Symbol("in"),
            _ => Token::Word(word),
        })
    }

    fn number(&mut self) -> Result<Token<'a>, &'static str> {
        const TOO_LARGE: &str = "the number is out of range";
        let (start, radix) = (self.offset, if self.eat("0x") { 16 } else { 10 });
        let digits = self.take_while(|c| c.is_digit(radix));
        if radix == 10 {
            if let [b'.', b'0'..=b'9', ..] = self.rest().as_bytes() {
                self.offset += 1;
                self.take_while(|c| c.is_ascii_digit());
            }
            if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = self.rest().as_bytes()
            {
                self.offset += 2;
                self.take_while(|c| c.is_ascii_digit());
            }
            if self.offset > start + digits.len() {
                let number = self.text[start..self.offset].parse().ok().filter(|number: &f64| number.is_finite());
                return Ok(Token::Literal(number.ok_or(TOO_LARGE)?.into()));
            }
        }
        if digits.is_empty() {
            return Err("the number has no digits");
        }
        let number = u64::from_str_radix(digits, radix).map_err(|_| TOO_LARGE)?;
        Ok(if self.eat("u") || self.eat("U") { Token::Literal(number.into()) } else { Token::Integer(number) })
    }

    fn string(&mut self, is_raw: bool, is_bytes: bool) -> Result<Token<'a>, &'static str> {
        const UNCLOSED: &str = "the string has no closing quote";
        let quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| self.eat(quote)).ok_or(UNCLOSED)?;
        let mut bytes = Vec::new();
        while !self.eat(quote) {
            let character = match self.character().ok_or(UNCLOSED)? {
                '\n' | '\r' if quote.len() == 1 => return Err(UNCLOSED),
                '\r' => {
                    self.eat("\n");
                    '\n'
                }
                '\\' if !is_raw => {
                    let escaped = self.escape(is_bytes).ok_or("unknown escape; write `\\\\` for a backslash")?;
                    if is_bytes {
                        bytes.push(escaped as u8);
                        continue;
                    }
                    escaped
                }
                other => other,
            };
            bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
        let value = if is_bytes { Value::Bytes(bytes.into()) } else { String::from_utf8_lossy(&bytes).as_ref().into() };
        Ok(Token::Literal(value))
    }

    fn character(&mut self) -> Option<char> {
        let character = self.rest().chars().next()?;
        self.offset += character.len_utf8();
        Some(character)
    }

    /// What follows a backslash.
    fn escape(&mut self, is_bytes: bool) -> Option<char> {
        let (count, radix) = match self.character()? {
            'a' => return Some('\x07'),
            'b' => return Some('\x08'),
            'f' => return Some('\x0c'),
            'n' => return Some('\n'),
            'r' => return Some('\r'),
            't' => return Some('\t'),
            'v' => return Some('\x0b'),
            itself @ ('\\' | '\'' | '"' | '`' | '?') => return Some(itself),
            'x' | 'X' => (2, 16),
            'u' if !is_bytes => (4, 16),
            'U' if !is_bytes => (8, 16),
            '0'..='3' => {
                self.offset -= 1;
                (3, 8)
            }
            _ => return None,
        };
        let mut code = 0;
        for _ in 0..count {
            code = code * radix + self.character()?.to_digit(radix)?;
        }
        char::from_u32(code)
    }
}
