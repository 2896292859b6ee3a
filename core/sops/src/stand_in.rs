//! Reading a file without its key.

use aileron_model::document::{Content, Node, Position};

use crate::cipher::{Ciphertext, Type, is_comment};
use crate::{merge, metadata};

/// Drops the `sops` map, and puts a harmless value of the right type in place of each ciphertext, so that the rest
/// can be linted. It gives those values' positions. Nothing is verified.
pub fn stand_in(documents: &mut Vec<Node>) -> Vec<Position> {
    metadata::remove(documents);
    let mut positions = Vec::new();
    for document in documents {
        merge::restore_text(document);
        replace(document, &mut positions);
    }
    positions
}

fn replace(node: &mut Node, positions: &mut Vec<Position>) {
    if let Some(Ciphertext { value_type, .. }) = Ciphertext::of(node) {
        node.content = match value_type {
            Type::Text | Type::Comment => Content::Quoted(text(positions.len())),
            Type::Int | Type::Float => Content::Plain("1".into()),
            Type::Bool => Content::Plain("false".into()),
            Type::Time => Content::Plain("2000-01-01T00:00:00Z".into()),
        };
        positions.push(node.position);
    }
    match &mut node.content {
        Content::Map(entries) => {
            for entry in entries.iter_mut() {
                replace(&mut entry.value, positions);
            }
            // Decrypting reports a bad merge.
            _ = merge::expand(entries);
        }
        Content::List(items) => {
            items.retain(|item| !is_comment(item));
            for item in items {
                replace(item, positions);
            }
        }
        Content::Plain(_) | Content::Quoted(_) => {}
    }
}

/// 32 lower-case letters that are also the base64 of letters, which suits names and encoded fields alike. Each is
/// different, so that two encrypted names are not taken for duplicates.
fn text(serial: usize) -> String {
    // `cmlh` to `cmlw` decode to `ria` to `rip`.
    let group = |place: u32| ['c', 'm', 'l', char::from(b'h' + (serial >> (4 * place) & 0xF) as u8)];
    (0..8).rev().flat_map(group).collect()
}
