//! Finding what is used as a host in a variable, an argument or a file. A service's name is often a plain word too, as
//! in `DB_USER=postgres`, so only its place shows that it is a host.

use std::ops::Range;

/// What follows these is a bucket, a kind or a path.
const HOSTLESS_SCHEMES: [&str; 9] = ["cpln", "file", "unix", "s3", "s3a", "gs", "azureblob", "sqlite", "docker"];
/// How the name of a setting ends whose value is a host.
const HOST_ENDINGS: [&str; 17] = [
    "host",
    "hosts",
    "hostname",
    "hostnames",
    "server",
    "servers",
    "addr",
    "address",
    "addresses",
    "endpoint",
    "endpoints",
    "url",
    "uri",
    "brokers",
    "nodes",
    "seeds",
    "upstream",
];
/// A smaller number after a colon is an image's tag.
const LEAST_PORT: u16 = 80;

pub struct Address<'t> {
    pub host: Range<usize>,
    pub port: Option<(Range<usize>, u16)>,
    pub form: Form<'t>,
    /// The setting or flag that it follows, or else the text's label.
    pub key: &'t str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form<'t> {
    /// With its scheme.
    Url(&'t str),
    /// It has a port, a cluster's suffix, or a key that says what it is.
    Host,
    /// As in `nc -z db 5432`. It is one only if the host has that port.
    BeforeNumber,
}

pub fn is_host_key(key: &str) -> bool {
    let key = key.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_').to_ascii_lowercase();
    key == "-h" || HOST_ENDINGS.iter().any(|ending| key.ends_with(ending))
}

pub fn is_cluster_name(host: &str) -> bool {
    host.ends_with(".svc") || host.contains(".svc.cluster")
}

/// `label` is the name of its variable, or the flag before it.
pub fn find<'t>(label: &'t str, text: &'t str) -> Vec<Address<'t>> {
    let (mut found, mut at, mut key, mut previous) = (Vec::new(), 0, label, "");
    // The hosts of the URL that is being read, and its scheme.
    let (mut authority, mut scheme) = (0..0, "");
    while let Some(start) = text[at..].find(is_in_word).map(|offset| at + offset) {
        let end = text[start..].find(|c| !is_in_word(c)).map_or(text.len(), |offset| start + offset);
        let (gap, word) = (&text[at..start], text[start..end].trim_end_matches('.'));
        if let Some(mark) = gap.find("://").filter(|_| !HOSTLESS_SCHEMES.contains(&previous)) {
            scheme = text[..at].rsplit(|c: char| !is_in_word(c) && c != '+').next().unwrap_or_default();
            authority = hosts_of_url(text, at + mark + "://".len());
        } else if !previous.is_empty() && start >= authority.end {
            key = key_after(gap, previous, key);
        }
        let (before, after) = (&text[..start], &text[end..]);
        let port = port_after(after, if key.eq_ignore_ascii_case("server") { &[':', ','] } else { &[':'] });
        let is_part =
            after.starts_with(['$', '{', '(', '%', '*', '=', '@']) || before.ends_with(['$', '{', '}', '%', '*', '\\']);
        let (form, port) = if is_part || after.starts_with("://") || start < authority.start || word.is_empty() {
            (None, None)
        } else if authority.contains(&start) {
            (before.ends_with(['/', '@', ',']).then_some(Form::Url(scheme)), port)
        } else if is_cluster_name(word) {
            (Some(Form::Host), port)
        } else if before.ends_with('/') || key.to_ascii_lowercase().ends_with("image") {
            (None, None)
        } else if port.as_ref().is_some_and(|(_, number)| *number >= LEAST_PORT) || after.starts_with(":$") {
            (Some(Form::Host), port)
        } else if !after.starts_with(':') && is_host_key(key) || before.ends_with('@') && after.starts_with('/') {
            (Some(Form::Host), None)
        } else {
            let number = port_after(after, &[' ']);
            (number.as_ref().map(|_| Form::BeforeNumber), number)
        };
        let port = port.map(|(range, number)| (end + range.start..end + range.end, number));
        (at, previous) =
            (port.as_ref().filter(|_| form != Some(Form::BeforeNumber)).map_or(end, |(range, _)| range.end), word);
        found.extend(form.map(|form| Address { host: start..start + word.len(), port, form, key }));
    }
    found
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '.' | '_')
}

/// After the login, and before the path.
fn hosts_of_url(text: &str, start: usize) -> Range<usize> {
    let length = text[start..].find(|c: char| c.is_whitespace() || "/?\"'".contains(c)).unwrap_or(text.len() - start);
    let authority = &text[start..start + length];
    let first = authority.rfind('@').map_or(0, |at| at + 1);
    start + first..start + authority[first..].find(';').map_or(length, |end| first + end)
}

/// The key of the word that follows `previous` and this gap. The items of a list share theirs.
fn key_after<'t>(gap: &str, previous: &'t str, key: &'t str) -> &'t str {
    match gap.trim_matches([' ', '\t', '"', '\'', '[', ']']) {
        "," => key,
        "=" | ":" | "=>" => previous,
        // `server db;` is nginx's, and `--host db` anyone's. Other words before a space are prose.
        "" if previous.starts_with('-') || ["server", "upstream", "listen", "bind"].contains(&previous) => previous,
        _ => "",
    }
}

/// The number after one of these signs, unless more of a word follows or it is the password in a login.
fn port_after(after: &str, signs: &[char]) -> Option<(Range<usize>, u16)> {
    let digits = after.strip_prefix(signs)?;
    let length = digits.bytes().take_while(u8::is_ascii_digit).count();
    let is_whole = !digits[length..].starts_with(|c| is_in_word(c) || c == '@');
    Some((1..1 + length, digits[..length].parse().ok().filter(|_| is_whole)?))
}
