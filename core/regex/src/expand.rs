//! The template of a replacement.

use crate::search::Search;

pub enum Piece<'a> {
    Text(&'a [u8]),
    /// The first of these groups that took part in the match. Groups may share a name.
    Groups(Vec<usize>),
}

pub fn pieces<'a>(template: &'a [u8], names: &[Option<String>]) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    for chunk in template.utf8_chunks() {
        let mut rest = chunk.valid();
        while let Some((before, after)) = rest.split_once('$') {
            pieces.push(Piece::Text(before.as_bytes()));
            if let Some((name, after)) = reference(after) {
                pieces.push(Piece::Groups(groups(name, names)));
                rest = after;
            } else {
                pieces.push(Piece::Text(b"$"));
                rest = after.strip_prefix('$').unwrap_or(after);
            }
        }
        pieces.extend([Piece::Text(rest.as_bytes()), Piece::Text(chunk.invalid())]);
    }
    pieces
}

/// The name after a `$`, and what follows it. It is as long as can be, so `$1x` names `1x`.
fn reference(text: &str) -> Option<(&str, &str)> {
    let braced = text.strip_prefix('{');
    let inside = braced.unwrap_or(text);
    let (name, rest) = inside.split_at(inside.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(inside.len()));
    let rest = if braced.is_some() { rest.strip_prefix('}')? } else { rest };
    (!name.is_empty()).then_some((name, rest))
}

fn groups(name: &str, names: &[Option<String>]) -> Vec<usize> {
    match name.parse() {
        Ok(number) if name == "0" || !name.starts_with('0') => vec![number],
        _ => (0..names.len()).filter(|&number| names[number].as_deref() == Some(name)).collect(),
    }
}

pub fn write(pieces: &[Piece], search: &Search, text: &[u8], out: &mut Vec<u8>) {
    for piece in pieces {
        match piece {
            Piece::Text(bytes) => out.extend_from_slice(bytes),
            Piece::Groups(numbers) => {
                if let Some(span) = numbers.iter().find_map(|&number| search.group(number)) {
                    out.extend_from_slice(&text[span]);
                }
            }
        }
    }
}
