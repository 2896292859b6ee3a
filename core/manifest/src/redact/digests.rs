//! Digests from which a secret could be guessed.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use serde_json::Value;
use sha1::Sha1;
use sha2::{Digest, Sha256};

/// A digest is known by this many of its first digits, since charts cut them short.
const DIGITS: usize = 16;
const SHORTEST_CHECKSUM: usize = 8;
const CHECKSUM_WORDS: [&str; 3] = ["checksum", "hash", "digest"];
/// A key with one of these is for the digest of something that is not secret.
const PUBLIC_WORDS: [&str; 4] = ["image", "commit", "git", "revision"];

/// The SHA-256 and SHA-1 of some texts. They are worked out only when something looks like a digest.
#[derive(Clone, Default)]
pub(super) struct Digests {
    known: RefCell<BTreeSet<u64>>,
    waiting: RefCell<Vec<Rc<str>>>,
}

impl Digests {
    pub fn add(&mut self, text: Rc<str>) {
        self.waiting.get_mut().push(text);
    }

    fn has(&self, start: u64) -> bool {
        let mut known = self.known.borrow_mut();
        for text in self.waiting.take() {
            for digest in [&Sha256::digest(&*text)[..], &Sha1::digest(&*text)[..]] {
                known.extend(digest.first_chunk().copied().map(u64::from_be_bytes));
            }
        }
        known.contains(&start)
    }

    /// The bytes of `text` that spell one of them in hex.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let (mut found, mut start) = (Vec::new(), 0);
        if text.len() < DIGITS {
            return found;
        }
        for run in text.as_bytes().split(|byte| !byte.is_ascii_hexdigit()) {
            let first = run.get(..DIGITS).and_then(|digits| u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
            if first.is_some_and(|first| self.has(first)) {
                found.push(start..start + run.len());
            }
            start += run.len() + 1;
        }
        found
    }
}

/// Whether it is an entry such as Helm's `checksum/config`, which may be the digest of a text that holds a secret.
pub(super) fn is_checksum(key: &str, value: &Value) -> bool {
    let is_hex = |text: &str| text.len() >= SHORTEST_CHECKSUM && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !value.as_str().is_some_and(is_hex) {
        return false;
    }
    let key = key.to_ascii_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| key.contains(word));
    // What follows the slash is the name of a template, which may be anything.
    key.starts_with("checksum/") || has(&CHECKSUM_WORDS) && !has(&PUBLIC_WORDS)
}
