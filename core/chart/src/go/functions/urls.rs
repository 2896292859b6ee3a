//! URLs, as Go divides and writes them. It normalises nothing but the scheme.

use std::net::Ipv6Addr;

use bstr::{ByteSlice, ByteVec};
use percent_encoding::percent_decode;

use super::text::printed;
use super::{Arguments, CallResult, Function, ok, plain};
use crate::go::string::Text;
use crate::go::value::Value;

// What each part may have unescaped, beside letters, digits and `-._~`.
const IN_USER: &[u8] = b"$&+,;=";
const IN_HOST: &[u8] = b"$&+,;=!'()*:[]<>\"";
const IN_PATH: &[u8] = b"$&+,;=/:@";
const IN_FRAGMENT: &[u8] = b"$&+,;=/:@?!()*";

pub static ALL: &[Function] = &[
    plain("urlquery", "a*", |args| ok(escape(&printed(args), b" ").replace(" ", "+"))),
    plain("urlParse", "s", |args| Ok(parse(args.bytes(0)).ok_or("the URL is malformed")?)),
    plain("urlJoin", "m", join),
];

fn is_allowed(byte: u8, others: &[u8]) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) || others.contains(&byte)
}

fn escape(text: &[u8], allowed: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    for &byte in text {
        if is_allowed(byte, allowed) { out.push(byte) } else { out.push_str(format!("%{byte:02X}")) }
    }
    out
}

fn unescape(text: &[u8]) -> Option<Vec<u8>> {
    let is_escape = |after: &[u8]| after.get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    text.split_str("%").skip(1).all(is_escape).then(|| percent_decode(text).collect())
}

fn cut<'a>(text: &'a [u8], mark: &str) -> (&'a [u8], &'a [u8]) {
    text.split_once_str(mark).unwrap_or((text, b""))
}

fn starts_with_colon_segment(path: &[u8]) -> bool {
    cut(path, "/").0.contains(&b':')
}

fn parse(text: &[u8]) -> Option<Value> {
    let (rest, fragment) = cut(text, "#");
    if rest.iter().any(u8::is_ascii_control) {
        return None;
    }
    let (rest, query) = cut(rest, "?");
    let is_scheme = |scheme: &[u8]| {
        let in_scheme = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        scheme.first().is_some_and(u8::is_ascii_alphabetic) && scheme.iter().all(in_scheme)
    };
    let (scheme, rest) = rest.split_once_str(":").filter(|(scheme, _)| is_scheme(scheme)).unwrap_or((b"", rest));
    let scheme = scheme.to_ascii_lowercase();
    let (opaque, rest) = if scheme.is_empty() || rest.starts_with(b"/") { (&[][..], rest) } else { (rest, &[][..]) };
    let (authority, path) = match rest.strip_prefix(b"//") {
        Some(rest) if !scheme.is_empty() || !rest.starts_with(b"/") => rest.split_at(cut(rest, "/").0.len()),
        _ if starts_with_colon_segment(rest) => return None,
        _ => (&[][..], rest),
    };
    let (userinfo, host) = authority.rsplit_once_str("@").unwrap_or((b"", authority));
    let (host, hostname) = (unescape(host)?, unescape(hostname(host, &scheme)?)?);
    let parts = [
        ("scheme", scheme),
        ("host", host),
        ("hostname", hostname),
        ("path", unescape(path)?),
        ("query", query.into()),
        ("opaque", opaque.into()),
        ("fragment", unescape(fragment)?),
        ("userinfo", user(userinfo)?),
    ];
    Some(Value::map(parts.map(|(key, part)| (key, part.into()))))
}

/// Without the port and any brackets.
fn hostname<'a>(host: &'a [u8], scheme: &[u8]) -> Option<&'a [u8]> {
    let (name, port) = if let Some(inner) = host.strip_prefix(b"[") {
        let (name, after) = inner.rsplit_once_str("]")?;
        cut(name, "%25").0.to_str().ok()?.parse::<Ipv6Addr>().ok()?;
        (name, if after.is_empty() { after } else { after.strip_prefix(b":")? })
    } else if matches!(scheme, b"http" | b"https") {
        cut(host, ":")
    } else {
        // Databases list several hosts, each with its port.
        host.rsplit_once_str(":").unwrap_or((host, b""))
    };
    let is_plain = name.iter().all(|byte| !byte.is_ascii() || *byte == b'%' || is_allowed(*byte, IN_HOST));
    let hides_ascii = |after: &[u8]| after.first().is_some_and(|digit| *digit < b'8') && !after.starts_with(b"25");
    let is_valid = is_plain && !name.contains(&b'[') && !name.split_str("%").skip(1).any(hides_ascii);
    (is_valid && port.iter().all(u8::is_ascii_digit)).then_some(name)
}

/// A name and any password, with Go's own escapes.
fn user(text: &[u8]) -> Option<Vec<u8>> {
    if !text.iter().all(|byte| is_allowed(*byte, b"$&+,;=!'()*:%@")) {
        return None;
    }
    let parts = text.splitn_str(2, ":").map(|part| Some(escape(&unescape(part)?, IN_USER)));
    Some(parts.collect::<Option<Vec<_>>>()?.join(&b':'))
}

fn join(args: &Arguments) -> CallResult {
    let part = |key: &str| match args.map(0).get(key) {
        None => Ok(Text::default()),
        Some(Value::Text(text)) => Ok(text),
        Some(_) => Err(format!("`{key}` must be a string")),
    };
    let (scheme, host, path, opaque) = (part("scheme")?, part("host")?, part("path")?, part("opaque")?);
    let userinfo = user(&part("userinfo")?).ok_or("`userinfo` is malformed")?;
    let around = |before: &str, text: &[u8], after: &str| {
        if text.is_empty() { Vec::new() } else { [before.as_bytes(), text, after.as_bytes()].concat() }
    };
    let mut out = around("", &scheme, ":");
    out.push_str(&opaque);
    if opaque.is_empty() {
        let authority = [around("", &userinfo, "@"), escape(&host, IN_HOST)].concat();
        if !authority.is_empty() || !scheme.is_empty() && !path.is_empty() {
            out.push_str([b"//", &authority[..]].concat());
        }
        if !host.is_empty() && !path.is_empty() && !path.starts_with(b"/") {
            out.push(b'/');
        } else if out.is_empty() && starts_with_colon_segment(&path) {
            out.push_str("./");
        }
        out.push_str(escape(&path, if *path == *b"*" { b"*" } else { IN_PATH }));
    }
    ok([out, around("?", &part("query")?, ""), around("#", &escape(&part("fragment")?, IN_FRAGMENT), "")].concat())
}
