//! URLs and absolute paths, taken apart as Go does it. The `url` crate follows browsers, which rewrite what they read.

use std::collections::BTreeMap;
use std::net::Ipv6Addr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::{Function, function, is_digits, method, usable};
use crate::error::Evaluated;
use crate::value::{Map, Value};

/// Beside letters and digits, what may stand unescaped in a host, a user's name and a path.
const IN_ANY_PART: &str = "-._~!$&'()*+,;=:%";
const IN_HOST: &str = "[]<>\"";
const IN_USER: &str = "@";
const IN_PATH: &str = "@[]/";
/// What is escaped in a path that has to be spelt anew.
const ESCAPED: &AsciiSet = &{
    let (mut set, mut kept) = (NON_ALPHANUMERIC.remove(b'/'), b"-._~$&+,:;=@".as_slice());
    while let [first, rest @ ..] = kept {
        (set, kept) = (set.remove(*first), rest);
    }
    set
};

pub(super) const FUNCTIONS: &[Function] = &[
    function("url", 1..=1, |call| usable(Url::parse(call.text(0)?))),
    function("isURL", 1..=1, |call| Ok(is_url(call.text(0)?).into())),
    method("getScheme", 0..=0, |call| part(call, |url| &url.scheme)),
    method("getHost", 0..=0, |call| part(call, |url| &url.host)),
    method("getHostname", 0..=0, |call| part(call, |url| url.name_and_port().0)),
    method("getPort", 0..=0, |call| part(call, |url| url.name_and_port().1)),
    method("getEscapedPath", 0..=0, |call| part(call, |url| &url.path)),
    method("getQuery", 0..=0, |call| {
        let query = call.url(0)?.query.as_deref().unwrap_or_default();
        call.budget.spend(query.len()).and_then(|()| parameters(query))
    }),
];

#[derive(Default, PartialEq)]
pub(crate) struct Url {
    scheme: String,
    /// What follows the scheme, if no slash does.
    opaque: String,
    user: Option<String>,
    /// With its port.
    host: String,
    /// Escaped.
    path: String,
    query: Option<String>,
    fragment: String,
}

/// Whether a request could ask for it. Here a `#` starts nothing, and is part of what it follows.
pub(super) fn is_url(text: &str) -> bool {
    Url::split(text, true).is_some()
}

impl Url {
    fn parse(text: &str) -> Option<Url> {
        let (rest, fragment) = text.split_once('#').unwrap_or((text, ""));
        Some(Url { fragment: decoded(fragment)?, ..Url::split(rest, false).filter(|_| is_url(text))? })
    }

    /// In a request, `//a/b` is a path, and elsewhere it has a host.
    fn split(text: &str, is_request: bool) -> Option<Url> {
        if text.contains(|c: char| c.is_ascii_control()) {
            return None;
        }
        let is_scheme = |name: &str| name.starts_with(|c: char| c.is_ascii_alphabetic()) && is_made_of(name, &["+-."]);
        let (scheme, rest) = text.split_once(':').filter(|(name, _)| is_scheme(name)).unwrap_or(("", text));
        let (mut path, query) = rest.split_once('?').map_or((rest, None), |(path, query)| (path, Some(query.into())));
        let mut url = Url { scheme: scheme.to_ascii_lowercase(), query, ..Url::default() };
        if !path.starts_with('/') && text != "*" {
            return (!scheme.is_empty()).then(|| Url { opaque: path.to_owned(), ..url });
        }
        if let Some(rest) = path.strip_prefix("//")
            && (!scheme.is_empty() || !is_request && !rest.starts_with('/'))
        {
            let authority;
            (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let (user, host) = authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
            if let Some(user) = user {
                url.user = Some(decoded(user).filter(|_| is_made_of(user, &[IN_ANY_PART, IN_USER]))?);
            }
            url.host = decoded(host).filter(|_| is_host(host))?;
        }
        decoded(path)?;
        url.path = if is_made_of(path, &[IN_ANY_PART, IN_PATH]) {
            path.to_owned()
        } else {
            percent_encode(&Vec::from_iter(percent_decode_str(path)), ESCAPED).to_string()
        };
        Some(url)
    }

    fn name_and_port(&self) -> (&str, &str) {
        let (name, port) = self.host.rsplit_once(':').filter(|(_, port)| is_digits(port)).unwrap_or((&self.host, ""));
        (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
    }
}

fn part(call: &super::Call, read: fn(&Url) -> &str) -> Evaluated {
    let text = read(call.url(0)?);
    call.budget.spend_on_bytes(text.len()).map(|()| text.into())
}

fn is_made_of(text: &str, marks: &[&str]) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || marks.iter().any(|marks| marks.contains(c)))
}

fn is_host(host: &str) -> bool {
    let is_allowed = |c: char| !c.is_ascii() || is_made_of(c.encode_utf8(&mut [0; 4]), &[IN_ANY_PART, IN_HOST]);
    if !host.chars().all(is_allowed) {
        return false;
    }
    if let Some((_, bracketed)) = host.rsplit_once('[') {
        let Some((address, port)) = bracketed.rsplit_once(']') else { return false };
        let (address, zone) = address.split_once("%25").unwrap_or((address, "none"));
        let has_port = port.is_empty() || port.strip_prefix(':').is_some_and(is_digits);
        return host.starts_with('[') && has_port && !zone.is_empty() && address.parse::<Ipv6Addr>().is_ok();
    }
    // No ASCII character may be escaped, but for the percent sign.
    let is_needless = |escape: &str| escape.starts_with(|c| ('0'..='7').contains(&c)) && !escape.starts_with("25");
    !host.split('%').skip(1).any(is_needless) && host.rsplit_once(':').is_none_or(|(_, port)| is_digits(port))
}

/// `None` if a percent sign starts no escape.
fn decoded(text: &str) -> Option<String> {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    text.split('%').skip(1).all(is_escape).then(|| percent_decode_str(text).decode_utf8_lossy().into_owned())
}

/// Each name's values. A pair that cannot be read is left out.
fn parameters(query: &str) -> Evaluated {
    let mut values = BTreeMap::<String, Vec<Value>>::new();
    for pair in query.replace('+', " ").split('&').filter(|pair| !pair.is_empty() && !pair.contains(';')) {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        if let Some((name, value)) = decoded(name).zip(decoded(value)) {
            values.entry(name).or_default().push(value.into());
        }
    }
    Ok(Map::new(values.into_iter().map(|(name, values)| (name.into(), values.into())).collect())?.into())
}
