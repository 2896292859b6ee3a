//! The two dialects of patterns for paths.

use regex_lite::Regex;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// `.helmignore`.
    Shell,
    /// `.Files.Glob`, which has `**` and `{a,b}` too.
    Files,
}

/// `None` if it is malformed.
pub fn compile(pattern: &str, dialect: Dialect) -> Option<Regex> {
    let (mut out, mut chars, mut braces) = (String::from("(?s)^"), pattern.chars().peekable(), 0);
    let literal = |c: char| regex_lite::escape(&c.to_string());
    while let Some(c) = chars.next() {
        match c {
            '*' if dialect == Dialect::Files && chars.next_if_eq(&'*').is_some() => out += ".*",
            '*' => out += "[^/]*",
            '?' => out += "[^/]",
            '\\' => out += &literal(chars.next()?),
            '[' => {
                let negation = if dialect == Dialect::Files { '!' } else { '^' };
                out += if chars.next_if_eq(&negation).is_some() { "[^" } else { "[" };
                while let Some(c) = Some(chars.next()?).filter(|c| *c != ']') {
                    out += &if c == '-' { c.into() } else { literal(c) };
                }
                out.push(']');
            }
            '{' if dialect == Dialect::Files => (out, braces) = (out + "(?:", braces + 1),
            '}' if braces > 0 => (out, braces) = (out + ")", braces - 1),
            ',' if braces > 0 => out.push('|'),
            _ => out += &literal(c),
        }
    }
    Regex::new(&(out + "$")).ok()
}
