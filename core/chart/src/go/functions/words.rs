//! Strings as words: their case, abbreviating and wrapping.

use super::text::{lower, map_chars, upper};
use super::{CallResult, Function, ok, plain};
use crate::go::value::Value;

const ELLIPSIS: &[u8] = b"...";

pub static ALL: &[Function] = &[
    plain("title", "s", |args| at_word_starts(&args.text(0), |c| !c.is_alphanumeric() && c != '_', upper)),
    plain("untitle", "s", |args| at_word_starts(&args.text(0), char::is_whitespace, lower)),
    plain("swapcase", "s", |args| map_chars(args, |c| if c.is_uppercase() { lower(c) } else { upper(c) })),
    plain("initials", "s", |args| {
        ok(args.text(0).split_whitespace().flat_map(|word| word.chars().next()).collect::<String>())
    }),
    plain("snakecase", "s", |args| ok(joined_in_lower_case(&args.text(0), '_'))),
    plain("kebabcase", "s", |args| ok(joined_in_lower_case(&args.text(0), '-'))),
    plain("camelcase", "s", |args| ok(pascal_case(&args.text(0)))),
    plain("abbrev", "is", |args| Ok(abbreviate(args.bytes(1), 0, args.int(0)))),
    plain("abbrevboth", "iis", |args| Ok(abbreviate(args.bytes(2), args.int(0), args.int(1)))),
    plain("wrap", "is", |args| Ok(wrap(args.bytes(1), args.int(0), b"\n", false))),
    plain("wrapWith", "iss", |args| Ok(wrap(args.bytes(2), args.int(0), args.bytes(1), true))),
];

fn is_connector(c: char) -> bool {
    c == '-' || c == '_' || c.is_whitespace()
}

fn at_word_starts(text: &str, separates: fn(char) -> bool, change: fn(char) -> char) -> CallResult {
    let before = std::iter::once(' ').chain(text.chars());
    ok(before.zip(text.chars()).map(|(before, c)| if separates(before) { change(c) } else { c }).collect::<String>())
}

/// `HTTPServer` is `http_server`, `http2xx` is `http_2xx`, and `Bld4Floor` is `bld4_floor`.
fn joined_in_lower_case(text: &str, connector: char) -> String {
    let (chars, mut out): (Vec<char>, _) = (text.chars().collect(), String::new());
    for (index, &c) in chars.iter().enumerate() {
        let (before, after) = (chars[..index].last().unwrap_or(&' '), &chars[index + 1..]);
        let is_lower = |next: Option<&char>| next.is_some_and(|next| next.is_lowercase());
        let starts_word = match c {
            _ if !before.is_alphanumeric() => false,
            _ if c.is_uppercase() => !before.is_uppercase() || is_lower(after.first()),
            _ if c.is_numeric() => {
                let is_in_suffix = out.rsplit(connector).next().is_some_and(|word| word.starts_with(char::is_numeric));
                !before.is_numeric() && !is_in_suffix && is_lower(after.iter().find(|next| !next.is_numeric()))
            }
            _ => false,
        };
        if starts_word {
            out.push(connector);
        }
        out.push(if is_connector(c) { connector } else { lower(c) });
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
    out
}

fn abbreviate(text: &[u8], offset: i64, width: i64) -> Value {
    if width < 4 || offset > 0 && width < 7 || text.len() as i64 <= width {
        return Value::from_bytes(text);
    }
    let width = width as usize;
    let offset = (offset.clamp(0, text.len() as i64) as usize).min(text.len() - (width - 3));
    Value::from_bytes(&match offset {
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
    Value::from_bytes(&[&out, text].concat())
}
