//! What secrets hold, and the chain by which a workload reads one. No message here quotes a value.

mod doubtful_secret_value;
mod invalid_base64;
mod invalid_pem;
mod invalid_secret_address;
mod invalid_secret_json;
mod invalid_secret_key;
mod missing_secret_key;
mod pull_secret_type;
mod secret_not_revealed;
mod secret_without_identity;
mod wrong_secret_type;

use std::collections::HashSet;

use crate::cursor::Cursor;
use crate::manifest::{Manifest, Reference};
use crate::rule::Group;

pub const GROUP: Group = Group {
    name: "secrets",
    rules: &[
        &doubtful_secret_value::RULE,
        &invalid_base64::RULE,
        &invalid_pem::RULE,
        &invalid_secret_address::RULE,
        &invalid_secret_json::RULE,
        &invalid_secret_key::RULE,
        &missing_secret_key::RULE,
        &pull_secret_type::RULE,
        &secret_not_revealed::RULE,
        &secret_without_identity::RULE,
        &wrong_secret_type::RULE,
    ],
};

/// Each `cpln://secret/` URI in a manifest.
fn secret_uris<'m, 'a>(manifest: &'m Manifest<'a>) -> impl Iterator<Item = &'m Reference<'a>> {
    manifest.references.iter().filter(|reference| reference.field.uri && reference.target.kind.has_secret_data)
}

/// Each secret that a workload reads as its identity: by a URI, or by `envFrom`. KEDA reads the others that it names.
fn secrets_read<'m, 'a>(workload: &'m Manifest<'a>) -> impl Iterator<Item = &'m Reference<'a>> {
    secret_uris(workload).chain(env_sources(workload))
}

/// Each secret in a container's `envFrom`.
fn env_sources<'m, 'a>(workload: &'m Manifest<'a>) -> impl Iterator<Item = &'m Reference<'a>> {
    let address = |at: Cursor| at.value.map(std::ptr::from_ref);
    let sources = workload.containers().flat_map(|container| container.get("envFrom").items());
    let names: HashSet<_> = sources.map(|source| address(source.get("secretRef.name"))).collect();
    workload.references.iter().filter(move |reference| names.contains(&address(reference.at)))
}

/// The `data` of a secret, if it is of one of these types.
fn data_of<'a>(secret: &Manifest<'a>, types: &[&str]) -> Cursor<'a> {
    if secret.get("type").is_one_of(types) { secret.get("data") } else { Cursor::default() }
}

/// Line breaks, a lack of padding and the URL alphabet are let through, as most decoders take them.
fn is_base64(text: &str) -> bool {
    let digits = || text.trim_end().trim_end_matches('=').bytes().filter(|byte| !byte.is_ascii_whitespace());
    digits().all(|byte| byte.is_ascii_alphanumeric() || b"+/-_".contains(&byte)) && digits().count() % 4 != 1
}
