//! Digests, such as `sha256:…`, and holding content to them.

use sha2::digest::DynDigest;
use sha2::{Digest, Sha256, Sha512};

use crate::RegistryError;

/// It becomes part of a URL.
pub fn is_digest(text: &str) -> bool {
    let Some((algorithm, hex)) = text.split_once(':') else { return false };
    matches!((algorithm, hex.len()), ("sha256", 64) | ("sha512", 128))
        && hex.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

pub fn sha256(bytes: &[u8]) -> String {
    format!("sha256:{:x}", Sha256::digest(bytes))
}

pub fn check(bytes: &[u8], digest: &str) -> Result<(), RegistryError> {
    let mut check = Check::new(digest);
    check.add(bytes);
    check.finish()
}

/// For content that comes in pieces.
pub struct Check<'a> {
    wanted: &'a str,
    hasher: Box<dyn DynDigest>,
}

impl<'a> Check<'a> {
    pub fn new(digest: &'a str) -> Check<'a> {
        match digest.strip_prefix("sha512:") {
            Some(wanted) => Check { wanted, hasher: Box::new(Sha512::new()) },
            None => Check { wanted: digest.trim_start_matches("sha256:"), hasher: Box::new(Sha256::new()) },
        }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.hasher.update(bytes);
    }

    pub fn finish(&mut self) -> Result<(), RegistryError> {
        let found: String = self.hasher.finalize_reset().iter().map(|byte| format!("{byte:02x}")).collect();
        if found == self.wanted { Ok(()) } else { Err(RegistryError::WrongDigest) }
    }
}
