//! Refusing SOPS ciphertext, which would be deployed in place of the value that it hides.

use aileron_model::document::{Content, Node, Position};
use aileron_model::kind::Kind;
use aileron_model::path::{FieldPath, Step};
use aileron_model::sops;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::error::{Located, ReadError};
use super::{LAST_APPLIED, MANAGED_BY};

/// The error is the document's first encrypted value. What a cluster records of its past is not deployed.
pub fn refuse(document: &Node) -> Result<(), Located> {
    let kind = document.get("kind").and_then(Node::text).and_then(Kind::named);
    let is_secret = kind.is_some_and(|kind| kind.has_secret_data);
    for entry in document.entries() {
        let is_secret_data = is_secret && ["data", "stringData"].contains(&entry.key.as_str());
        if entry.key != "status"
            && let Some((position, mut steps)) = find(&entry.value, is_secret_data)
        {
            steps.push(Step::Field(entry.key.clone()));
            steps.reverse();
            return Err(ReadError::Encrypted(FieldPath(steps)).at(position));
        }
    }
    Ok(())
}

/// Whether ciphertext stands where the document would say that it is a resource.
pub(super) fn hides_identity(document: &Node) -> bool {
    let places = [&["apiVersion"][..], &["kind"], &["metadata", "labels", MANAGED_BY.0]];
    places.iter().filter_map(|keys| document.find(keys)?.text()).any(sops::has_ciphertext)
}

/// Where it is, and the steps to it from the last to the first.
fn find(node: &Node, is_secret_data: bool) -> Option<(Position, Vec<Step>)> {
    let (step, (position, mut steps)) = match &node.content {
        Content::Plain(text) | Content::Quoted(text) => {
            let is_encrypted = if is_secret_data { is_encrypted_secret(text) } else { sops::has_ciphertext(text) };
            return is_encrypted.then(|| (node.position, Vec::new()));
        }
        Content::List(items) => items
            .iter()
            .enumerate()
            .find_map(|(index, item)| find(item, is_secret_data).map(|found| (Step::Item(index.to_string()), found)))?,
        Content::Map(entries) => entries.iter().filter(|entry| entry.key != LAST_APPLIED).find_map(|entry| {
            find(&entry.value, is_secret_data).map(|found| (Step::Field(entry.key.clone()), found))
        })?,
    };
    steps.push(step);
    Some((position, steps))
}

/// A secret's value may be in base64, and may be a whole encrypted file that its reader decrypts.
fn is_encrypted_secret(value: &str) -> bool {
    let is_stray = |text: &str| sops::has_ciphertext(text) && !sops::is_whole_file(text);
    // Most long values are scripts, which are not worth copying to find that they are no base64.
    let may_be_base64 = value.chars().all(|c| c.is_ascii_alphanumeric() || c.is_whitespace() || "+/=".contains(c));
    let decoded = may_be_base64.then(|| BASE64_STANDARD.decode(value.split_whitespace().collect::<String>()).ok());
    let decoded = decoded.flatten().unwrap_or_default();
    is_stray(value) || str::from_utf8(&decoded).is_ok_and(is_stray)
}
