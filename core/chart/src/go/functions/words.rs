//! Strings as words: their case, abbreviating and wrapping.

use std::sync::LazyLock;

use aileron_regex::Regex;

use super::text::{lower, map_chars, upper};
use super::{CallResult, Function, ok, plain};
use crate::go::string::runes;
use crate::go::value::Value;

const ELLIPSIS: &[u8] = b"...";

pub static ALL: &[Function] = &[
    plain("title", "s", |args| at_word_starts(&args.text(0), ends_title_word, upper)),
    plain("untitle", "s", |args| at_word_starts(&args.text(0), char::is_whitespace, lower)),
    plain("swapcase", "s", |args| map_chars(args, |c| if c.is_uppercase() { lower(c) } else { upper(c) })),
    plain("initials", "s", |args| {
        // Sprig takes each byte for a character.
        let words = args.bytes(0).split(|byte| char::from(*byte).is_whitespace());
        ok(words.filter_map(|word| word.first().copied().map(char::from)).collect::<String>())
    }),
    plain("snakecase", "s", |args| ok(joined_in_lower_case(args.bytes(0), b'_'))),
    plain("kebabcase", "s", |args| ok(joined_in_lower_case(args.bytes(0), b'-'))),
    plain("camelcase", "s", |args| ok(pascal_case(&args.text(0)))),
    plain("abbrev", "is", |args| Ok(abbreviate(args.bytes(1), 0, args.int(0)))),
    plain("abbrevboth", "iis", |args| Ok(abbreviate(args.bytes(2), args.int(0), args.int(1)))),
    plain("wrap", "is", |args| Ok(wrap(args.bytes(1), args.int(0), b"\n", false))),
    plain("wrapWith", "iss", |args| Ok(wrap(args.bytes(2), args.int(0), args.bytes(1), true))),
];

fn is_connector(c: char) -> bool {
    c == '-' || c == '_' || c.is_whitespace()
}

fn ends_title_word(c: char) -> bool {
    if c.is_ascii() { !c.is_ascii_alphanumeric() && c != '_' } else { c.is_whitespace() }
}

fn at_word_starts(text: &str, separates: fn(char) -> bool, change: fn(char) -> char) -> CallResult {
    let before = std::iter::once(' ').chain(text.chars());
    ok(before.zip(text.chars()).map(|(before, c)| if separates(before) { change(c) } else { c }).collect::<String>())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Connector,
    Punctuation,
    Upper,
    /// Any other letter, except those of Chinese.
    Lower,
    Number,
    Other,
}

impl Class {
    fn of(c: char) -> Class {
        match c {
            _ if is_connector(c) => Class::Connector,
            _ if is_punctuation(c) => Class::Punctuation,
            _ if c.is_uppercase() => Class::Upper,
            '\u{3400}'..='\u{4d85}' | '\u{4e00}'..='\u{9fcc}' | '\u{20000}'..='\u{2b81d}' => Class::Other,
            _ if c.is_numeric() => Class::Number,
            _ if c.is_alphabetic() => Class::Lower,
            _ => Class::Other,
        }
    }
}

fn is_punctuation(c: char) -> bool {
    static PUNCTUATION: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\pP").ok());
    if c.is_ascii() {
        return c.is_ascii_punctuation() && !"$+<=>^`|~".contains(c);
    }
    PUNCTUATION.as_ref().is_some_and(|pattern| pattern.is_match(c.to_string().as_bytes()))
}

/// Each character with its bytes, and with any stray bytes before it. The last has those after it too.
fn letters(text: &[u8]) -> Vec<(char, &[u8])> {
    let (mut letters, mut start, mut end) = (Vec::new(), 0, 0);
    for (c, bytes) in runes(text) {
        end += bytes.len();
        if c != char::REPLACEMENT_CHARACTER {
            letters.push((c, &text[start..end]));
            start = end;
        }
    }
    let (c, last) = letters.pop().unwrap_or_default();
    letters.push((c, &text[start - last.len()..]));
    letters
}

/// `HTTPServer` is `http_server`, `http2xx` is `http_2xx`, and `Bld4Floor` is `bld4_floor`.
fn joined_in_lower_case(text: &[u8], connector: u8) -> Vec<u8> {
    let letters = letters(text);
    let (mut out, mut before, mut follows_number) = (Vec::new(), Class::Connector, false);
    let mut is_capitalised = false;
    for (index, &(c, bytes)) in letters.iter().enumerate() {
        let mut later = letters[index + 1..].iter().map(|(c, _)| Class::of(*c));
        let class = if before == Class::Punctuation && is_punctuation(c) { before } else { Class::of(c) };
        let starts_word = match (before, class) {
            (Class::Connector | Class::Punctuation, _) | (_, Class::Connector | Class::Punctuation) => false,
            (Class::Upper, Class::Upper) => later.next() == Some(Class::Lower),
            (Class::Upper, Class::Lower) => false,
            _ if before == class => false,
            (_, Class::Lower | Class::Number) if follows_number => false,
            (_, Class::Number) => later.find(|class| *class != Class::Number) == Some(Class::Lower),
            _ => true,
        };
        if starts_word {
            out.push(connector);
        }
        is_capitalised = class == Class::Upper || is_capitalised && class == Class::Lower;
        if is_capitalised || class == Class::Connector {
            let change = |(c, _)| if is_connector(c) { connector.into() } else { lower(c) };
            out.extend(runes(bytes).map(change).collect::<String>().bytes());
        } else {
            out.extend(bytes);
        }
        follows_number = class == Class::Number || follows_number && class == Class::Lower;
        before = class;
    }
    out
}

/// One connector before each word goes, and any others stay.
fn pascal_case(text: &str) -> String {
    let (mut out, mut is_start, mut has_word, mut in_capitals) = (String::new(), true, false, false);
    for c in text.chars() {
        if is_connector(c) {
            out.push(c);
            is_start = true;
        } else if std::mem::take(&mut is_start) {
            if std::mem::replace(&mut has_word, true) {
                out.pop();
            }
            in_capitals = c.is_uppercase();
            out.push(upper(c));
        } else {
            in_capitals &= c.is_uppercase();
            out.push(if in_capitals { lower(c) } else { c });
        }
    }
    if !has_word {
        // Sprig repeats the last connector of a text that has nothing else.
        out.extend(text.chars().next_back());
    }
    out
}

fn abbreviate(text: &[u8], offset: i64, width: i64) -> Value {
    if width < 4 || offset > 0 && width < 7 || text.len() as i64 <= width {
        return text.into();
    }
    let width = width as usize;
    let offset = (offset.clamp(0, text.len() as i64) as usize).min(text.len() - (width - 3));
    Value::from(match offset {
        ..=4 => [&text[..width - 3], ELLIPSIS].concat(),
        _ if offset + width - 3 < text.len() => [ELLIPSIS, &text[offset..offset + width - 6], ELLIPSIS].concat(),
        _ => [ELLIPSIS, &text[offset..]].concat(),
    })
}

fn wrap(mut text: &[u8], width: i64, newline: &[u8], breaks_words: bool) -> Value {
    let (width, mut out) = (usize::try_from(width.max(1)).unwrap_or(usize::MAX), Vec::new());
    while text.len() > width {
        if text[0] == b' ' {
            text = &text[1..];
            continue;
        }
        let is_space = |byte: &u8| *byte == b' ';
        let (end, skipped) = match text[..=width].iter().rposition(is_space) {
            Some(space) => (space, 1),
            None if breaks_words => (width, 0),
            None if let Some(beyond) = text[width..].iter().position(is_space) => (width + beyond, 1),
            None => break,
        };
        out.extend([&text[..end], if newline.is_empty() { b"\n" } else { newline }].concat());
        text = &text[end + skipped..];
    }
    Value::from([&out, text].concat())
}
