//! The names of a release's records and lock, by which they are told from users' resources.

use std::sync::LazyLock;

use sha1::{Digest, Sha1};

/// What the names of all records start with, but for legacy ones.
pub const PREFIX: &str = "cpln-helm-release";
const LOCK_PREFIX: &str = "aileron-lock";

/// What the names of a release's secrets start with.
pub fn stem(release: &str) -> String {
    legal_name(PREFIX, release) + "-v"
}

/// That of the resources which a run of the release creates for as long as it writes.
pub fn lock_name(release: &str) -> String {
    legal_name(LOCK_PREFIX, release)
}

/// Whether a secret or an identity of this name is some release's lock.
pub fn is_lock(name: &str) -> bool {
    without_digest(LOCK_PREFIX, name).is_some()
}

/// What is left of the release's name in a [`legal_name`].
fn without_digest<'a>(prefix: &str, name: &'a str) -> Option<&'a str> {
    let (release, digest) = name.strip_prefix(prefix)?.strip_prefix('-')?.rsplit_once('-')?;
    (digest.len() == 8).then_some(release)
}

/// A name that the API takes, and that no other release gives. For a chart's release it is `cpln helm`'s.
fn legal_name(prefix: &str, release: &str) -> String {
    static CROCKFORD: LazyLock<Option<data_encoding::Encoding>> = LazyLock::new(|| {
        let mut alphabet = data_encoding::Specification::new();
        alphabet.symbols.push_str("0123456789abcdefghjkmnpqrstvwxyz");
        alphabet.encoding().ok()
    });
    let name = format!("{prefix}-{release}");
    let digest = CROCKFORD.as_ref().map(|base32| base32.encode(&Sha1::digest(&name)[..5])).unwrap_or_default();
    format!("{}-{digest}", name.to_ascii_lowercase().replace(['_', '.'], "-").chars().take(50).collect::<String>())
}

/// The name of a release's record in the legacy format, which has no revision number.
pub fn legacy_name(release: &str) -> String {
    format!("cpln-release-{release}")
}

/// Whether a secret of this name would be one of the release's.
pub(crate) fn is_record_of(release: &str, secret: &str) -> bool {
    number_in(release, secret).is_some() || secret == legacy_name(release)
}

/// The release whose record has this name, unless its name was too long to stand there.
pub(crate) fn named_by(secret: &str) -> Option<&str> {
    without_digest(PREFIX, secret.rsplit_once("-v")?.0).filter(|release| is_record_of(release, secret))
}

/// The revision number in the name of one of the release's records.
pub fn number_in(release: &str, secret: &str) -> Option<u32> {
    secret.strip_prefix(&stem(release))?.parse().ok()
}

/// Whether a secret of this name is some release's record.
pub fn is_record(secret: &str) -> bool {
    let Some((stem, number)) = secret.rsplit_once("-v") else { return false };
    number.parse::<u32>().is_ok() && without_digest(PREFIX, stem).is_some()
}
