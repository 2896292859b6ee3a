//! Paths and URLs.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::text::printed;
use super::{Arguments, CallResult, Function, ok, plain};
use crate::go::value::Value;

const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IN_SEGMENT: &AsciiSet = &UNRESERVED.remove(b'$').remove(b'&').remove(b'+').remove(b',').remove(b'=');
const IN_PATH: &AsciiSet = &IN_SEGMENT.remove(b';').remove(b'/').remove(b':').remove(b'@');

pub static ALL: &[Function] = &[
    plain("base osBase", "s", |args| match args.text(0).trim_end_matches('/').rsplit('/').next() {
        Some("") | None => ok(if args.text(0).is_empty() { "." } else { "/" }),
        Some(last) => ok(last),
    }),
    plain("dir osDir", "s", |args| ok(clean(args.text(0).trim_end_matches(|c| c != '/')))),
    plain("clean osClean", "s", |args| ok(clean(&args.text(0)))),
    plain("ext osExt", "s", |args| {
        let path = args.text(0);
        ok(path.rfind(['.', '/']).map(|at| &path[at..]).filter(|ending| ending.starts_with('.')).unwrap_or_default())
    }),
    plain("isAbs osIsAbs", "s", |args| ok(args.text(0).starts_with('/'))),
    plain("urlquery", "a*", |args| ok(utf8_percent_encode(&printed(args), UNRESERVED).to_string().replace("%20", "+"))),
    plain("urlParse", "s", parse_url),
    plain("urlJoin", "m", join_url),
];

fn clean(path: &str) -> String {
    let (is_absolute, mut parts) = (path.starts_with('/'), Vec::new());
    for part in path.split('/').filter(|part| !["", "."].contains(part)) {
        match part {
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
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
fn parse_url(args: &Arguments) -> CallResult {
    let text = args.text(0);
    let (rest, fragment) = text.split_once('#').unwrap_or((&text, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let in_scheme = |c: char| c.is_alphanumeric() || "+-.".contains(c);
    let is_scheme = |scheme: &str| scheme.starts_with(char::is_alphabetic) && scheme.chars().all(in_scheme);
    let (scheme, rest) = rest.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", rest));
    let (authority, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", rest),
    };
    let (opaque, path) = if !scheme.is_empty() && !rest.starts_with('/') { (rest, "") } else { ("", path) };
    let (userinfo, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let hostname = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(name, _)| name);
    let [path, fragment] = [path, fragment].map(|part| percent_decode_str(part).decode_utf8_lossy());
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

fn join_url(args: &Arguments) -> CallResult {
    let part = |key| args.map(0).get(key).and_then(|value| value.as_text().map(str::to_owned)).unwrap_or_default();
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
