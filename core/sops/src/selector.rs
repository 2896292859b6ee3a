//! The setting that chooses which values are encrypted.

use aileron_model::document::Node;
use aileron_regex::Regex;

use crate::cipher::Ciphertext;
use crate::{Cause, SopsError};

const SETTINGS: [&str; 6] = [
    "unencrypted_suffix",
    "encrypted_suffix",
    "unencrypted_regex",
    "encrypted_regex",
    "unencrypted_comment_regex",
    "encrypted_comment_regex",
];

pub enum Selector {
    /// All but what lies under a key that matches.
    Except(Pattern),
    /// Only what lies under a key that matches.
    Only(Pattern),
    /// Comments choose. Documents have none, so a value is taken for what it looks like. That gives a forger nothing,
    /// since the MAC does not cover comments either.
    Comments,
}

pub enum Pattern {
    Suffix(String),
    Regex(Box<Regex>),
}

impl Selector {
    pub fn read(sops: &Node) -> Result<Selector, SopsError> {
        let setting = |name| Some((name, sops.get(name)?.text().filter(|text| !text.is_empty())?));
        let mut settings = SETTINGS.into_iter().filter_map(setting);
        let (name, text) = settings.next().unwrap_or(("unencrypted_suffix", "_unencrypted"));
        if let Some((second, _)) = settings.next() {
            return Err(Cause::SeveralSelectors.at(sops.locate(&[second])));
        }
        if name.ends_with("_comment_regex") {
            return Ok(Selector::Comments);
        }
        let pattern = if name.ends_with("_suffix") {
            Pattern::Suffix(text.to_owned())
        } else {
            let regex = Regex::without_tables(text).map_err(|_| Cause::Pattern(name).at(sops.locate(&[name])))?;
            Pattern::Regex(Box::new(regex))
        };
        Ok(if name.starts_with("unencrypted_") { Selector::Except(pattern) } else { Selector::Only(pattern) })
    }

    pub fn matches(&self, key: &str) -> bool {
        let (Selector::Except(pattern) | Selector::Only(pattern)) = self else { return false };
        match pattern {
            Pattern::Suffix(suffix) => key.ends_with(suffix),
            Pattern::Regex(regex) => regex.is_match(key.as_bytes()),
        }
    }

    /// Whether a scalar is due to be encrypted, given whether any key on the way to it has matched.
    pub fn encrypts(&self, scalar: &Node, has_matched: bool) -> bool {
        match self {
            Selector::Except(_) => !has_matched,
            Selector::Only(_) => has_matched,
            Selector::Comments => Ciphertext::of(scalar).is_some(),
        }
    }
}
