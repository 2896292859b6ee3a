//! Keys and certificates in a text. Two of a kind differ in length and agree in parts, so each is taken as a whole.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use der::{AnyRef, Decode, Encode};

const BEGIN: &str = "-----BEGIN ";
const END: &str = "-----END ";
const DASHES: &str = "-----";
/// How the base 64 of one starts.
const ENCODED_BEGIN: &str = "LS0tLS1CRUdJTi";

pub(super) fn is_block(text: &str) -> bool {
    length(text) == Some(text.len())
}

/// Of the block that `text` starts with, however its lines are indented or escaped.
fn length(text: &str) -> Option<usize> {
    if text.starts_with(ENCODED_BEGIN) {
        return Some(text.find(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c)).unwrap_or(text.len()));
    }
    let inside = text.strip_prefix(BEGIN)?;
    // Stopping at the next start keeps a text with many starts and no end from being read again and again.
    let inside = inside.split_once(BEGIN).map_or(inside, |(own, _)| own);
    let label = inside.find(END)? + END.len();
    Some(BEGIN.len() + label + inside[label..].find(DASHES)? + DASHES.len())
}

/// Of the blocks that two texts start with, unless those are equal.
pub(super) fn differing_lengths(real: &str, decoy: &str) -> Option<(usize, usize)> {
    let (own, other) = (length(real)?, length(decoy)?);
    (real[..own] != decoy[..other]).then_some((own, other))
}

/// Of the block that `live` starts with, if that is of the kind of `own`. If nothing is to follow, it takes in the
/// blocks after it, as when someone has put a chain in the place of one certificate.
pub(super) fn length_like(live: &str, own: &str, is_last: bool) -> Option<usize> {
    let kind = |block: &str| (block.starts_with(BEGIN), block.ends_with(" KEY-----"));
    let mut end = length(live).filter(|end| kind(&live[..*end]) == kind(own))?;
    while is_last
        && let rest = live[end..].trim_start()
        && let Some(next) = length(rest)
    {
        end = live.len() - rest.len() + next;
    }
    Some(end)
}

pub(super) fn is_certificate(block: &str) -> bool {
    timeless(block).is_some()
}

/// Whether both are one certificate, issued at two times. Either then verifies what the other does.
pub(super) fn is_reissue(one: &str, other: &str) -> bool {
    timeless(one).is_some_and(|own| Some(own) == timeless(other))
}

/// What a certificate says besides when it is valid.
fn timeless(block: &str) -> Option<Vec<Vec<u8>>> {
    const VALIDITY: usize = 4;
    let decoded = BASE64_STANDARD.decode(block).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let block = decoded.as_deref().unwrap_or(block).trim();
    let inside = block.strip_prefix("-----BEGIN CERTIFICATE-----")?.strip_suffix("-----END CERTIFICATE-----")?;
    let der = BASE64_STANDARD.decode(inside.replace("\\n", "").split_whitespace().collect::<String>()).ok()?;
    let body = Vec::<AnyRef>::from_der(&der).ok()?.first()?.to_der().ok()?;
    let parts = Vec::<AnyRef>::from_der(&body).ok()?.into_iter().enumerate();
    parts.filter(|(at, _)| *at != VALIDITY).map(|(_, part)| part.to_der().ok()).collect()
}
