//! Whom a file's data key is encrypted for.

use aileron_model::document::Node;

use crate::{Cause, SopsError, metadata};

/// The ways to a file's data key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Envelope {
    /// The data key as an armored age file, for each age recipient who can decrypt it alone.
    pub age: Vec<String>,
    /// Those recipients' public keys, in the same order.
    pub recipients: Vec<String>,
    /// There is a way that only `sops` can take: KMS, PGP, Vault, Shamir groups, an age plugin or an SSH key.
    pub has_other_keys: bool,
}

/// Reads the keys in the `sops` map.
pub fn envelope(documents: &[Node]) -> Result<Envelope, SopsError> {
    let sops = metadata::find(documents)?;
    let group = match sops.get("key_groups").map(Node::items).unwrap_or_default() {
        [] => sops,
        [group] => group,
        // Each group holds only a share of the key.
        _ => return Ok(Envelope { has_other_keys: true, ..Envelope::default() }),
    };
    // Every list is one of keys, so this also covers types of key that SOPS has yet to add.
    let has_other_keys = group.entries().iter().any(|entry| entry.key != "age" && !entry.value.items().is_empty());
    let mut envelope = Envelope { has_other_keys, ..Envelope::default() };
    for key in group.get("age").map(Node::items).unwrap_or_default() {
        let field = |name| key.get(name).and_then(Node::text).ok_or(Cause::Metadata("age").at(key.position));
        let recipient = field("recipient")?;
        envelope.has_other_keys |= !is_native(recipient);
        envelope.recipients.push(recipient.to_owned());
        envelope.age.push(field("enc")?.to_owned());
    }
    if envelope.age.is_empty() && !envelope.has_other_keys {
        return Err(Cause::Metadata("age").at(sops.position));
    }
    Ok(envelope)
}

/// In Bech32 the last `1` ends the prefix, where a plugin's recipient has the plugin's name.
fn is_native(recipient: &str) -> bool {
    matches!(recipient.rsplit_once('1'), Some(("age" | "age1pq", _)))
}
