//! What secrets hold, and the chain by which a workload reads one. No message here quotes a value.

mod invalid_base64;
mod invalid_pem;
mod invalid_secret_address;
mod invalid_secret_json;
mod invalid_secret_key;
mod missing_secret_key;
mod pull_secret_type;
mod secret_not_revealed;
mod secret_without_identity;

use crate::cursor::Cursor;
use crate::manifest::{Manifest, Reference};
use crate::rule::Group;

pub const GROUP: Group = Group {
    name: "secrets",
    rules: &[
        &invalid_base64::RULE,
        &invalid_pem::RULE,
        &invalid_secret_address::RULE,
        &invalid_secret_json::RULE,
        &invalid_secret_key::RULE,
        &missing_secret_key::RULE,
        &pull_secret_type::RULE,
        &secret_not_revealed::RULE,
        &secret_without_identity::RULE,
    ],
};

/// Each `cpln://secret/` URI in a manifest.
fn secret_uris<'m, 'a>(manifest: &'m Manifest<'a>) -> impl Iterator<Item = &'m Reference<'a>> {
    manifest.references.iter().filter(|reference| reference.field.uri && reference.target.kind.has_secret_data)
}

/// The `data` of a secret, if it is of one of these types.
fn data_of<'a>(secret: &Manifest<'a>, types: &[&str]) -> Cursor<'a> {
    if secret.get("type").is_one_of(types) { secret.get("data") } else { Cursor::default() }
}

/// Line breaks, a lack of padding and the URL alphabet are let through: it is not known that the platform minds.
fn is_base64(text: &str) -> bool {
    let digits = || text.trim_end().trim_end_matches('=').bytes().filter(|byte| !byte.is_ascii_whitespace());
    digits().all(|byte| byte.is_ascii_alphanumeric() || b"+/-_".contains(&byte)) && digits().count() % 4 != 1
}
