//! Short digests, for names and for noticing change.

use sha2::{Digest, Sha256};

/// The first 16 hex digits of the text's SHA-256.
pub fn digest(text: &str) -> String {
    Sha256::digest(text).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}

/// The same for a value, whatever the order of its keys.
pub fn digest_of(value: serde_json::Value) -> String {
    digest(&crate::json::sorted_text(value))
}
