//! `.env` and `env_file`, as Compose reads them. Other readers of such files differ in quoting and in interpolation.

use aileron_model::document::Position;

use super::interpolate::{Interpolator, Variables};
use crate::report::{FileId, Place};
use crate::source::decode;

#[derive(Debug, thiserror::Error)]
enum Mistake {
    #[error("this line is not `NAME=VALUE`; a name has no spaces or quotes")]
    Name,
    #[error("the quote that starts this value is never closed")]
    Unclosed,
}

pub struct Assignment {
    pub place: Place,
    pub name: String,
    pub value: String,
}

/// `outer` go before the file's own earlier lines. With `is_raw`, a value is the rest of its line.
pub fn read(bytes: &[u8], file: FileId, is_raw: bool, outer: &[&Variables], with: &Interpolator) -> Vec<Assignment> {
    let text = decode(bytes, file, with.report).unwrap_or_default().replace("\r\n", "\n").replace('\r', "\n");
    let (mut assignments, mut own, mut rest, mut line) = (Vec::new(), Variables::default(), text.as_str(), 1);
    while !rest.is_empty() {
        let place = Place { file, position: Position { line, column: 1 } };
        let (statement, after) = match statement(rest, is_raw) {
            Ok(read) => read,
            Err(mistake) => {
                with.report.refuse(place, mistake);
                break;
            }
        };
        line += rest[..rest.len() - after.len()].matches('\n').count() as u32;
        rest = after;
        let Some((name, value)) = statement else { continue };
        let value = match value {
            Written::Inherited => outer.iter().find_map(|variables| variables.get(name)).cloned(),
            Written::Literal(text) => Some(text),
            Written::Template(text) => Some(with.text(&text, place, &[outer, &[&own]].concat())),
        };
        if let Some(value) = value {
            own.insert(name.to_owned(), value.clone());
            assignments.push(Assignment { place, name: name.to_owned(), value });
        }
    }
    assignments
}

enum Written {
    /// A name alone.
    Inherited,
    Literal(String),
    Template(String),
}

type Statement<'t> = Option<(&'t str, Written)>;

/// The first statement, and what follows it. An empty line or a comment has none.
fn statement(text: &str, is_raw: bool) -> Result<(Statement<'_>, &str), Mistake> {
    let text = text.trim_start_matches(is_blank);
    let (line, after_line) = text.split_once('\n').unwrap_or((text, ""));
    if line.is_empty() || line.starts_with('#') {
        return Ok((None, after_line));
    }
    let (name, value) = line.split_once(['=', ':']).map_or((line, None), |(name, value)| (name, Some(value)));
    let name = name.strip_prefix("export").filter(|rest| rest.starts_with(is_blank)).unwrap_or(name).trim();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_.-[]".contains(c)) {
        return Err(Mistake::Name);
    }
    let (value, rest) = match value.map(|value| (value, value.trim_start_matches(is_blank))) {
        None => (Written::Inherited, after_line),
        Some((value, _)) if is_raw => (Written::Literal(value.to_owned()), after_line),
        Some((_, value)) if value.starts_with(['"', '\'']) => quoted(&text[line.len() - value.len()..])?,
        Some((_, value)) => {
            (Written::Template(value.split(" #").next().unwrap_or_default().trim_end().to_owned()), after_line)
        }
    };
    Ok((Some((name, value)), rest))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

/// `text` starts with the quote.
fn quoted(text: &str) -> Result<(Written, &str), Mistake> {
    let (mut value, mut chars) = (String::new(), text.chars());
    let quote = chars.next().ok_or(Mistake::Unclosed)?;
    loop {
        match chars.next().ok_or(Mistake::Unclosed)? {
            c if c == quote => break,
            '\\' => match chars.next().ok_or(Mistake::Unclosed)? {
                c if c == quote => value.push(c),
                c if quote == '\'' => value.extend(['\\', c]),
                '$' => value += "$$",
                c => match "abfnrtv\\".find(c) {
                    Some(index) => value.push(char::from(b"\x07\x08\x0c\n\r\t\x0b\\"[index])),
                    None => value.extend(['\\', c]),
                },
            },
            c => value.push(c),
        }
    }
    Ok((if quote == '\'' { Written::Literal(value) } else { Written::Template(value) }, chars.as_str()))
}
