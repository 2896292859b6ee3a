//! Taking the values from what `sops` has decrypted.

use aileron_model::document::{Content, Node, Position};

use crate::cipher::{Ciphertext, Type, is_comment};
use crate::scalar::Typed;
use crate::{Cause, Revealed, SopsError, merge, metadata};

/// Gives the result of [`decrypt`](crate::decrypt) from the documents that `sops -d` printed for the same file, so
/// that positions are still those of the user's file. `sops` has checked the MAC. On an error nothing is changed.
pub fn graft(documents: &mut Vec<Node>, plaintext: &[Node]) -> Result<Vec<Revealed>, SopsError> {
    metadata::find(documents)?;
    let mut grafted = documents.clone();
    metadata::remove(&mut grafted);
    // `sops` prints an empty document as `{}`.
    let plaintext: Vec<&Node> = plaintext.iter().filter(|document| !document.entries().is_empty()).collect();
    if grafted.len() != plaintext.len() {
        return Err(Cause::OtherShape.at(Position::START));
    }
    let mut revealed = Vec::new();
    for (document, plain) in grafted.iter_mut().zip(plaintext) {
        merge::restore_text(document);
        align(document)?;
        fill(document, plain, &mut revealed)?;
    }
    *documents = grafted;
    Ok(revealed)
}

/// Gives a tree the shape that its plaintext has once it is parsed.
fn align(node: &mut Node) -> Result<(), SopsError> {
    match &mut node.content {
        Content::Map(entries) => {
            entries.iter_mut().try_for_each(|entry| align(&mut entry.value))?;
            merge::expand(entries)
        }
        Content::List(items) => {
            items.retain(|item| !is_comment(item));
            items.iter_mut().try_for_each(align)
        }
        Content::Plain(_) | Content::Quoted(_) => Ok(()),
    }
}

fn fill(node: &mut Node, plain: &Node, revealed: &mut Vec<Revealed>) -> Result<(), SopsError> {
    match (&mut node.content, &plain.content) {
        (Content::Map(entries), Content::Map(others))
            if entries.iter().map(|entry| &entry.key).eq(others.iter().map(|other| &other.key)) =>
        {
            entries.iter_mut().zip(others).try_for_each(|(entry, other)| fill(&mut entry.value, &other.value, revealed))
        }
        (Content::List(items), Content::List(others)) if items.len() == others.len() => {
            items.iter_mut().zip(others).try_for_each(|(item, other)| fill(item, other, revealed))
        }
        (Content::Plain(_) | Content::Quoted(_), Content::Plain(text) | Content::Quoted(text)) => {
            // A selector may leave alone a value that only looks encrypted.
            let ciphertext = Ciphertext::of(node).filter(|_| node.text() != Some(text));
            let Some(Ciphertext { value_type, .. }) = ciphertext else {
                if let Some(typed) = Typed::resolve(&node.content) {
                    node.content = typed.content();
                }
                return Ok(());
            };
            node.content = match value_type {
                Type::Text => Content::Quoted(text.clone()),
                // JSON quotes a time.
                _ => Typed::resolve(&Content::Plain(text.clone())).ok_or(Cause::WrongType.at(node.position))?.content(),
            };
            revealed.push(Revealed { position: node.position, text: node.text().unwrap_or_default().to_owned() });
            Ok(())
        }
        _ => Err(Cause::OtherShape.at(node.position)),
    }
}
