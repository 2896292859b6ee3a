//! One encrypted value: `ENC[AES256_GCM,data:…,iv:…,tag:…,type:…]`.

use aes_gcm::aead::consts::U32;
use aes_gcm::aes::Aes256;
use aes_gcm::{AeadInPlace, AesGcm};
use aileron_model::document::Node;
use base64::prelude::{BASE64_STANDARD, Engine};

/// AES-GCM with the 32-byte nonce that SOPS uses.
pub type Cipher = AesGcm<Aes256, U32>;

/// What a value was before it was encrypted. Neither the cipher nor the MAC vouches for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Text,
    Int,
    Float,
    Bool,
    Time,
    /// SOPS writes a comment in a list as an item of it.
    Comment,
}

pub struct Ciphertext<'a> {
    data: &'a str,
    nonce: &'a str,
    tag: &'a str,
    pub value_type: Type,
}

impl Ciphertext<'_> {
    pub fn of(node: &Node) -> Option<Ciphertext<'_>> {
        let rest = node.text()?.strip_prefix("ENC[AES256_GCM,data:")?.strip_suffix(']')?;
        let (data, rest) = rest.split_once(",iv:")?;
        let (nonce, rest) = rest.split_once(",tag:")?;
        let (tag, name) = rest.split_once(",type:")?;
        let value_type = match name {
            "str" | "bytes" => Type::Text,
            "int" => Type::Int,
            "float" => Type::Float,
            "bool" => Type::Bool,
            "time" => Type::Time,
            "comment" => Type::Comment,
            _ => return None,
        };
        Some(Ciphertext { data, nonce, tag, value_type })
    }

    /// The plaintext, if it was encrypted with this key and this associated data.
    pub fn open(&self, cipher: &Cipher, associated: &str) -> Option<Vec<u8>> {
        let nonce: [u8; 32] = BASE64_STANDARD.decode(self.nonce).ok()?.try_into().ok()?;
        let tag: [u8; 16] = BASE64_STANDARD.decode(self.tag).ok()?.try_into().ok()?;
        let mut data = BASE64_STANDARD.decode(self.data).ok()?;
        cipher.decrypt_in_place_detached(&nonce.into(), associated.as_bytes(), &mut data, &tag.into()).ok()?;
        Some(data)
    }
}

pub fn is_comment(node: &Node) -> bool {
    Ciphertext::of(node).is_some_and(|ciphertext| ciphertext.value_type == Type::Comment)
}
