//! The ways in which an image is named.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::address::Address;
use crate::kind::Kind;

/// A tagged image in an org's registry, written `ORG/NAME:TAG`.
#[derive(Clone, Debug)]
pub struct ImageReference {
    pub(crate) repository: Repository,
    pub(crate) tag: String,
}

/// Why a text is not an [`ImageReference`].
#[derive(Debug, thiserror::Error)]
#[error("expected an image as ORG/NAME:TAG, found '{0}'")]
pub struct ImageReferenceError(String);

/// Its display is its name in the registry, which starts with the org.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Repository {
    pub org: String,
    pub name: String,
}

/// An image of an org's registry that a container names by digest.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Pin {
    pub repository: Repository,
    pub digest: String,
}

impl ImageReference {
    pub(crate) fn at(address: &Address) -> Option<Self> {
        format!("{}/{}", address.org, address.name).parse().ok()
    }

    pub(crate) fn address(&self) -> Address {
        Address::in_org(Kind::Image, &self.repository.org, &format!("{}:{}", self.repository.name, self.tag))
    }
}

impl FromStr for ImageReference {
    type Err = ImageReferenceError;

    fn from_str(text: &str) -> Result<Self, ImageReferenceError> {
        let invalid = || ImageReferenceError(text.to_owned());
        let (repository, tag) = text.split_once(':').filter(|(_, tag)| is_tag(tag)).ok_or_else(invalid)?;
        Ok(Self { repository: Repository::parse(repository).ok_or_else(invalid)?, tag: tag.to_owned() })
    }
}

impl Repository {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (org, name) = text.split_once('/')?;
        let is_valid = Kind::Org.traits().naming.allows(org) && text.len() <= 255 && name.split('/').all(is_component);
        is_valid.then(|| Self { org: org.to_owned(), name: name.to_owned() })
    }
}

impl Pin {
    /// Reads a link to an image, if it has a digest. A short link is in `own_org`.
    pub(crate) fn of(image: &str, own_org: &str) -> Option<Self> {
        let (link, digest) = image.split_once('@')?;
        let (org, tagged) = match link.strip_prefix("//image/") {
            Some(tagged) => (own_org, tagged),
            None => link.strip_prefix("/org/")?.split_once("/image/")?,
        };
        let name = tagged.split_once(':').map_or(tagged, |(name, _)| name);
        Some(Self { repository: Repository { org: org.to_owned(), name: name.to_owned() }, digest: digest.to_owned() })
    }

    /// Whether a registry could hold it. The API stores links that none could.
    pub(crate) fn is_well_formed(&self) -> bool {
        is_digest(&self.digest) && Repository::parse(&self.repository.to_string()).is_some()
    }
}

impl fmt::Display for ImageReference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.repository, self.tag)
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.org, self.name)
    }
}

pub(crate) fn digest_of(content: &[u8]) -> String {
    format!("sha256:{:x}", Sha256::digest(content))
}

pub(crate) fn is_digest(text: &str) -> bool {
    let is_hex = |hex: &str| hex.len() == 64 && hex.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    text.strip_prefix("sha256:").is_some_and(is_hex)
}

pub(crate) fn is_tag(tag: &str) -> bool {
    (1..=128).contains(&tag.len())
        && !tag.starts_with(['-', '.'])
        && tag.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._".contains(letter))
}

fn is_component(part: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    part.starts_with(is_plain)
        && part.ends_with(is_plain)
        && part.chars().all(|letter| is_plain(letter) || "-._".contains(letter))
}
