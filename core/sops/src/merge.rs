//! Merge keys. To SOPS, `<<` is a key like any other: it is in the path of the values below it, and the MAC covers
//! those that the map overrides. The parser would merge them away, so the key is hidden from it, and merged here.

use std::borrow::Cow;
use std::collections::HashSet;

use aileron_model::document::{Content, Entry, Node};

use crate::{Cause, SopsError};

/// How SOPS writes the key.
const WRITTEN: &str = "!!merge <<:";
/// As long as that, so that no position moves.
const HIDDEN: &str = "<<merge.<<:";

/// The text to parse in place of an encrypted file's. Without it, [`decrypt`](crate::decrypt) refuses a file that has
/// a merge key. It, [`graft`](crate::graft) and [`stand_in`](crate::stand_in) each undo the change.
pub fn protect_merges(text: &str) -> Cow<'_, str> {
    if text.contains(WRITTEN) && !text.contains(HIDDEN) { text.replace(WRITTEN, HIDDEN).into() } else { text.into() }
}

/// The key as SOPS knows it.
pub fn key(entry: &Entry) -> &str {
    if is_hidden(entry) { "<<" } else { &entry.key }
}

fn is_hidden(entry: &Entry) -> bool {
    HIDDEN.strip_suffix(':') == Some(&entry.key)
}

/// Mends the scalars that only mention a merge key, such as a YAML file inside a value.
pub fn restore_text(node: &mut Node) {
    match &mut node.content {
        Content::Plain(text) | Content::Quoted(text) if text.contains(HIDDEN) => *text = text.replace(HIDDEN, WRITTEN),
        Content::Plain(_) | Content::Quoted(_) => {}
        Content::List(items) => items.iter_mut().for_each(restore_text),
        Content::Map(entries) => entries.iter_mut().map(|entry| &mut entry.value).for_each(restore_text),
    }
}

/// Merges a map's hidden key as the parser would have. The maps below it must be merged already.
pub fn expand(entries: &mut Vec<Entry>) -> Result<(), SopsError> {
    let Some(index) = entries.iter().position(is_hidden) else { return Ok(()) };
    let source = entries.remove(index).value;
    let maps = match source.content {
        Content::List(maps) => maps,
        _ => vec![source],
    };
    let mut taken: HashSet<String> = entries.iter().map(|entry| entry.key.clone()).collect();
    let mut merged = Vec::new();
    for map in maps {
        let Content::Map(offered) = map.content else { return Err(Cause::BadMerge.at(map.position)) };
        merged.extend(offered.into_iter().filter(|entry| taken.insert(entry.key.clone())));
    }
    entries.splice(..0, merged);
    Ok(())
}
