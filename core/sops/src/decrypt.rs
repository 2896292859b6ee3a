//! Decrypting with the data key.

use aes_gcm::KeyInit;
use aileron_model::document::{Content, Node};
use sha2::{Digest, Sha256, Sha512};

use crate::cipher::{Cipher, Ciphertext, Type, is_comment};
use crate::scalar::Typed;
use crate::selector::Selector;
use crate::timestamp::Timestamp;
use crate::{Cause, Revealed, SopsError, merge, metadata};

/// Decrypts all the documents of one file, and checks the MAC. On an error they are left as they were.
///
/// Positions stay. The `sops` map, encrypted comments and empty documents go. Text is quoted; numbers, booleans and
/// times are not.
pub fn decrypt(documents: &mut Vec<Node>, data_key: &[u8]) -> Result<Vec<Revealed>, SopsError> {
    let (decrypted, revealed) =
        decrypt_copy(documents, data_key).map_err(|error| joined(documents).unwrap_or(error))?;
    *documents = decrypted;
    Ok(revealed)
}

fn decrypt_copy(documents: &[Node], data_key: &[u8]) -> Result<(Vec<Node>, Vec<Revealed>), SopsError> {
    let sops = metadata::find(documents)?;
    let cipher = Cipher::new_from_slice(data_key).map_err(|_| Cause::KeyLength.at(sops.position))?;
    let expected = stored_mac(sops, &cipher)?;
    let mac_only_encrypted = is_mac_only_encrypted(sops)?;
    let mut mac = Sha512::new();
    if mac_only_encrypted {
        // SOPS's prefix, by which the setting cannot be switched unnoticed.
        mac.update(Sha256::digest("sops"));
    }
    let selector = Selector::read(sops)?;
    let mut walk = Walk { cipher, selector, mac, mac_only_encrypted, path: String::new(), revealed: Vec::new() };

    let mut decrypted = documents.to_vec();
    metadata::remove(&mut decrypted);
    for document in &mut decrypted {
        if document.entries().is_empty() {
            return Err(Cause::NotEncrypted.at(document.position));
        }
        merge::restore_text(document);
        walk.node(document, false)?;
    }
    if format!("{:X}", walk.mac.finalize()).as_bytes() != expected {
        return Err(Cause::MacMismatch.at(sops.locate(&["mac"])));
    }
    Ok((decrypted, walk.revealed))
}

fn stored_mac(sops: &Node, cipher: &Cipher) -> Result<Vec<u8>, SopsError> {
    let damaged = |name| Cause::Metadata(name).at(sops.locate(&[name]));
    let modified = sops.get("lastmodified").and_then(Node::text).and_then(Timestamp::parse);
    let modified = modified.ok_or(damaged("lastmodified"))?.without_decimals();
    let mac = sops.get("mac").and_then(Ciphertext::of).filter(|mac| mac.value_type == Type::Text);
    mac.ok_or(damaged("mac"))?.open(cipher, &modified.to_string()).ok_or(Cause::MacAltered.at(sops.locate(&["mac"])))
}

fn is_mac_only_encrypted(sops: &Node) -> Result<bool, SopsError> {
    let Some(setting) = sops.get("mac_only_encrypted") else { return Ok(false) };
    match setting.text().and_then(|text| Typed::parse(text, Type::Bool)) {
        Some(Typed::Bool(is_set)) => Ok(is_set),
        _ => Err(Cause::Metadata("mac_only_encrypted").at(setting.position)),
    }
}

/// The likelier reason for a failure, where files were put together with `cat`.
fn joined(documents: &[Node]) -> Option<SopsError> {
    let first = metadata::mac(documents.first()?)?.text();
    documents.iter().find_map(|document| match metadata::mac(document) {
        None => Some(Cause::NotEncrypted.at(document.position)),
        Some(mac) if mac.text() != first => Some(Cause::Joined.at(document.position)),
        Some(_) => None,
    })
}

struct Walk {
    cipher: Cipher,
    selector: Selector,
    mac: Sha512,
    mac_only_encrypted: bool,
    /// The keys on the way here, each with a colon. It is the associated data, which ties a value to its place.
    path: String,
    revealed: Vec<Revealed>,
}

impl Walk {
    /// `has_matched` says whether the selector has matched a key on the way here.
    fn node(&mut self, node: &mut Node, has_matched: bool) -> Result<(), SopsError> {
        match &mut node.content {
            Content::Map(entries) => {
                let parent = self.path.len();
                for entry in entries.iter_mut() {
                    let key = merge::key(entry);
                    let has_matched = has_matched || self.selector.matches(key);
                    self.path.extend([key, ":"]);
                    self.node(&mut entry.value, has_matched)?;
                    self.path.truncate(parent);
                }
                merge::expand(entries)
            }
            Content::List(items) => {
                for mut item in std::mem::take(items) {
                    if is_comment(&item) && self.selector.encrypts(&item, has_matched) {
                        self.open(&item)?;
                    } else {
                        self.node(&mut item, has_matched)?;
                        items.push(item);
                    }
                }
                Ok(())
            }
            Content::Plain(_) | Content::Quoted(_) => self.scalar(node, has_matched),
        }
    }

    fn scalar(&mut self, node: &mut Node, has_matched: bool) -> Result<(), SopsError> {
        // SOPS encrypts neither, and neither adds to the MAC.
        if node.is_null() || node.text() == Some("") {
            return Ok(());
        }
        if self.selector.encrypts(node, has_matched) {
            return self.encrypted(node);
        }
        let typed = Typed::resolve(&node.content);
        if !self.mac_only_encrypted {
            self.mac.update(typed.as_ref().map(Typed::hashed).as_deref().or(node.text()).unwrap_or_default());
        }
        // The MAC cannot tell `15` from `017`, but a field of text can.
        if let Some(typed) = typed {
            node.content = typed.content();
        }
        Ok(())
    }

    fn encrypted(&mut self, node: &mut Node) -> Result<(), SopsError> {
        let (plaintext, value_type) = self.open(node)?;
        let text = String::from_utf8(plaintext).map_err(|_| Cause::NotText.at(node.position))?;
        node.content = if value_type == Type::Text {
            self.mac.update(&text);
            Content::Quoted(text)
        } else {
            let typed = Typed::parse(&text, value_type).ok_or(Cause::WrongType.at(node.position))?;
            self.mac.update(typed.hashed());
            typed.content()
        };
        self.revealed.push(Revealed { position: node.position, text: node.text().unwrap_or_default().to_owned() });
        Ok(())
    }

    fn open(&self, node: &Node) -> Result<(Vec<u8>, Type), SopsError> {
        let ciphertext = Ciphertext::of(node).ok_or(Cause::NotCiphertext.at(node.position))?;
        let plaintext = ciphertext.open(&self.cipher, &self.path).ok_or(Cause::Altered.at(node.position))?;
        Ok((plaintext, ciphertext.value_type))
    }
}
