//! Paths and URLs.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Arguments, Function, Returned, ok, plain};
use crate::go::value::Value;

const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IN_PATH: &AsciiSet = &UNRESERVED
    .remove(b'/')
    .remove(b'$')
    .remove(b'&')
    .remove(b'+')
    .remove(b',')
    .remove(b':')
    .remove(b';')
    .remove(b'=')
    .remove(b'@');

pub static ALL: &[Function] = &[
    plain("base osBase", "s", |it| match it.text(0).trim_end_matches('/').rsplit('/').next() {
        Some("") | None => ok(if it.text(0).is_empty() { "." } else { "/" }),
        Some(last) => ok(last),
    }),
    plain("dir osDir", "s", |it| ok(clean(it.text(0).trim_end_matches(|c| c != '/')))),
    plain("clean osClean", "s", |it| ok(clean(&it.text(0)))),
    plain("ext osExt", "s", |it| {
        let path = it.text(0);
        ok(path.rfind(['.', '/']).map(|at| &path[at..]).filter(|ending| ending.starts_with('.')).unwrap_or_default())
    }),
    plain("isAbs osIsAbs", "s", |it| ok(it.text(0).starts_with('/'))),
    plain("urlParse", "s", parse_url),
    plain("urlJoin", "m", join_url),
];

fn clean(path: &str) -> String {
    let (is_absolute, mut parts) = (path.starts_with('/'), Vec::new());
    for part in path.split('/').filter(|part| !["", "."].contains(part)) {
        match part {
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            ".." if is_absolute => {}
            _ => parts.push(part),
        }
    }
    match parts.join("/") {
        joined if is_absolute => format!("/{joined}"),
        joined if joined.is_empty() => ".".to_owned(),
        joined => joined,
    }
}

/// As RFC 3986 divides one, with nothing normalised.
fn parse_url(it: &Arguments) -> Returned {
    let text = it.text(0);
    let (rest, fragment) = text.split_once('#').unwrap_or((&text, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let is_scheme =
        |it: &str| it.starts_with(char::is_alphabetic) && it.chars().all(|c| c.is_alphanumeric() || "+-.".contains(c));
    let (scheme, rest) = rest.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", rest));
    let (authority, path) =
        rest.strip_prefix("//").map_or(("", rest), |it| it.split_at(it.find('/').unwrap_or(it.len())));
    let (opaque, path) = if !scheme.is_empty() && !rest.starts_with('/') { (rest, "") } else { ("", path) };
    let (userinfo, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let hostname = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(name, _)| name);
    let [path, fragment] = [path, fragment].map(|it| percent_decode_str(it).decode_utf8_lossy());
    let parts = [
        ("scheme", &*scheme.to_lowercase()),
        ("host", host),
        ("hostname", hostname.trim_matches(['[', ']'])),
        ("path", &path),
        ("query", query),
        ("opaque", opaque),
        ("fragment", &fragment),
        ("userinfo", userinfo),
    ];
    Ok(Value::map(parts.map(|(key, part)| (key, part.into()))))
}

fn join_url(it: &Arguments) -> Returned {
    let part = |key| it.map(0).get(key).and_then(|value| value.as_text().map(str::to_owned)).unwrap_or_default();
    let around =
        |before: &str, text: String, after: &str| if text.is_empty() { text } else { [before, &text, after].concat() };
    let [path, fragment] = ["path", "fragment"].map(|key| utf8_percent_encode(&part(key), IN_PATH).to_string());
    let authority = around("", part("userinfo"), "@") + &part("host");
    let middle = match part("opaque") {
        opaque if !opaque.is_empty() => opaque,
        _ if authority.is_empty() && part("scheme").is_empty() => path,
        _ if path.starts_with('/') || authority.is_empty() => around("//", authority + &path, ""),
        _ => format!("//{authority}{}", around("/", path, "")),
    };
    ok([around("", part("scheme"), ":"), middle, around("?", part("query"), ""), around("#", fragment, "")].concat())
}
