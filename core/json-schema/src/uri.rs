//! URIs, which are read as leniently as Go reads them.

use std::net::Ipv6Addr;

pub fn split_fragment(text: &str) -> (&str, &str) {
    text.split_once('#').unwrap_or((text, ""))
}

fn split_scheme(text: &str) -> Option<(&str, &str)> {
    text.split_once(':').filter(|(scheme, _)| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    })
}

/// The authority with its `//`, if there is one, and the path.
fn split_authority(text: &str) -> (&str, &str) {
    let Some(rest) = text.strip_prefix("//") else { return ("", text) };
    text.split_at(rest.find('/').map_or(text.len(), |at| at + 2))
}

/// Neither has a fragment, and `base` has a scheme.
pub fn resolve(base: &str, reference: &str) -> String {
    let (scheme, rest) = split_scheme(base).unwrap_or_default();
    let (authority, path) = split_authority(rest.split('?').next().unwrap_or_default());
    let merged = match reference {
        "" => return base.to_owned(),
        _ if split_scheme(reference).is_some() => return reference.to_owned(),
        _ if reference.starts_with("//") => return format!("{scheme}:{reference}"),
        _ if reference.starts_with('/') => reference.to_owned(),
        _ => format!("{}/{reference}", path.rsplit_once('/').unwrap_or_default().0),
    };
    let mut segments = Vec::new();
    for segment in merged.split('/').skip(1) {
        match segment {
            "." => {}
            ".." => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    format!("{scheme}:{authority}/{}", segments.join("/"))
}

pub fn is_absolute(text: &str) -> bool {
    split_scheme(text).is_some() && can_be_read(text)
}

pub fn is_reference(text: &str) -> bool {
    !text.contains('\\') && can_be_read(text)
}

pub fn can_be_read(text: &str) -> bool {
    let (text, fragment) = split_fragment(text);
    if text.contains(|c: char| c.is_ascii_control()) || !has_whole_escapes(fragment) {
        return false;
    }
    let text = text.split('?').next().unwrap_or_default();
    let rest = match split_scheme(text) {
        Some((_, rest)) if !rest.starts_with('/') => return true,
        Some((_, rest)) => rest,
        None if text.split('/').next().is_some_and(|first| first.contains(':')) => return false,
        None => text,
    };
    has_whole_escapes(rest) && split_authority(rest).0.strip_prefix("//").is_none_or(is_authority)
}

fn is_authority(text: &str) -> bool {
    let (user, host) = text.rsplit_once('@').unwrap_or(("", text));
    let (is_host, port) = match host.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((address, port)) => (address.parse::<Ipv6Addr>().is_ok(), port),
        None => {
            let (name, port) = host.split_at(host.find(':').unwrap_or(host.len()));
            (
                name.chars().all(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || "-._~!$&'()*+,;=<>\"".contains(c)),
                port,
            )
        }
    };
    let is_port =
        port.is_empty() || port.strip_prefix(':').is_some_and(|port| port.bytes().all(|c| c.is_ascii_digit()));
    is_host && is_port && user.chars().all(|c| c.is_ascii_alphanumeric() || "-._:~!$&'()*+,;=%@".contains(c))
}

fn has_whole_escapes(text: &str) -> bool {
    text.split('%')
        .skip(1)
        .all(|rest| rest.get(..2).is_some_and(|digits| digits.bytes().all(|c| c.is_ascii_hexdigit())))
}
