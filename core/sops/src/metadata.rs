//! The top-level `sops` map.

use aileron_model::document::{Content, Node, Position};

use crate::{Cause, SopsError};

const KEY: &str = "sops";

/// Whether any document has a top-level `sops` map with a `mac`.
pub fn is_encrypted(documents: &[Node]) -> bool {
    documents.iter().any(|document| mac(document).is_some())
}

pub fn mac(document: &Node) -> Option<&Node> {
    document.find(&[KEY, "mac"])
}

/// Each document repeats the map, and SOPS reads only the first one's.
pub fn find(documents: &[Node]) -> Result<&Node, SopsError> {
    let first = documents.first().ok_or(Cause::NotEncrypted.at(Position::START))?;
    first.get(KEY).filter(|_| mac(first).is_some()).ok_or(Cause::NotEncrypted.at(first.position))
}

/// Takes the map out of each document. One that holds nothing else was empty, and goes too.
pub fn remove(documents: &mut Vec<Node>) {
    documents.retain_mut(|document| {
        let Content::Map(entries) = &mut document.content else { return true };
        entries.retain(|entry| entry.key != KEY);
        let Some(last) = entries.last() else { return false };
        document.end = last.value.end;
        true
    });
}
