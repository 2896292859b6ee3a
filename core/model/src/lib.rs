//! What Control Plane resources are, and how they are written down.
//!
//! ```text
//! bytes ──document──▶ Node (text, positions) ──typing──▶ JSON value ──yaml──▶ text
//!                                                 ▲
//!                              kind ──▶ schema ───┘
//! ```
//!
//! Everything that differs between kinds is data: the table in [`kind`] and the files in `schemas/`.

pub mod document;
pub mod kind;
pub mod link;
pub mod path;
pub mod quantity;
pub mod schema;
pub mod sops;
pub mod typing;
pub mod yaml;

/// A JSON object that keeps the order of its keys.
pub type Object = serde_json::Map<String, serde_json::Value>;

/// The value under a key. Most objects are small, and looking through one is quicker than hashing the key.
pub fn lookup<'a>(object: &'a Object, key: &str) -> Option<&'a serde_json::Value> {
    if object.len() > 24 {
        return object.get(key);
    }
    object.iter().find(|(name, _)| is_same_text(name, key)).map(|(_, value)| value)
}

/// Comparing whole texts is a call in wasm, which the length and the first byte mostly spare.
#[inline]
fn is_same_text(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.as_bytes().first() == other.as_bytes().first() && one == other
}
