//! Forms of string that several kinds share.

use std::net::Ipv6Addr;

use crate::kind::{Kind, Naming};

/// As JavaScript counts, which the API is written in.
pub(super) fn length(text: &str) -> u32 {
    text.encode_utf16().count().try_into().unwrap_or(u32::MAX)
}

pub(super) fn trimmed(text: &str) -> String {
    text.trim().to_owned()
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Digits, with or without a fraction.
pub(super) fn is_decimal(text: &str) -> bool {
    text.splitn(2, '.').all(is_digits)
}

/// One or more letters, digits and characters of `others`.
pub(super) fn is_word(text: &str, others: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
}

pub(super) fn is_lowercase(text: &str) -> bool {
    !text.contains(char::is_uppercase)
}

pub(super) fn is_name(text: &str) -> bool {
    Naming::Label(64).allows(text)
}

pub(super) fn is_host(text: &str) -> bool {
    Naming::Hostname.allows(&text.to_ascii_lowercase())
}

/// A long link to a resource of this kind in this org. The kind `internal` stands for the platform's own services.
pub(super) fn is_link(link: &str, org: &str, kind: &str) -> bool {
    if kind == "internal" {
        return link == "cpln://internal/keda";
    }
    let in_gvc = Kind::named(kind).is_some_and(|kind| kind.traits().in_gvc);
    let (given_org, given_kind, name) = match link.split('/').collect::<Vec<_>>()[..] {
        ["", "org", org, "gvc", _, kind, name] if in_gvc => (org, kind, name),
        ["", "org", org, kind, name, ..] if !in_gvc => (org, kind, name),
        _ => return false,
    };
    given_org == org && given_kind == kind && !name.is_empty() && is_lowercase(link)
}

/// An address or a range. The API allows zeros before an octet, which the standard parser does not.
pub(super) fn is_ipv4(text: &str) -> bool {
    let is_octet = |octet: &str| octet.len() <= 3 && is_digits(octet) && octet.parse::<u8>().is_ok();
    without_mask(text, 32).is_some_and(|address| address.split('.').count() == 4 && address.split('.').all(is_octet))
}

pub(super) fn is_ip(text: &str) -> bool {
    is_ipv4(text) || without_mask(text, 128).is_some_and(|address| address.parse::<Ipv6Addr>().is_ok())
}

fn without_mask(text: &str, widest: u8) -> Option<&str> {
    let (address, mask) = text.split_once('/').unwrap_or((text, "0"));
    (is_digits(mask) && mask.parse::<u8>().ok()? <= widest).then_some(address)
}

/// An absolute path without `.`, `..` and spare slashes. Any other text stays as it is.
pub(super) fn clean_path(path: &str) -> String {
    if !path.starts_with('/') {
        return path.to_owned();
    }
    let mut steps = Vec::new();
    for step in path.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    format!("/{}", steps.join("/"))
}
