//! Recognises credentials outside secrets, by their names and their shapes. `plain-credential` warns of them, and the
//! engine masks them.

use std::ops::Range;

/// What a word in a credential's name ends in, as in `PGPASSWORD`.
const ENDINGS: [&str; 10] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "requirepass",
];
/// These only count as whole words.
const WORDS: [&str; 9] =
    ["pass", "pwd", "pw", "passwords", "credential", "credentials", "authorization", "masterauth", "salt"];
/// What stands before `key` in the name of one that opens nothing.
const HARMLESS_KEYS: [&str; 12] = [
    "public",
    "pub",
    "publishable",
    "site",
    "sort",
    "partition",
    "primary",
    "routing",
    "cache",
    "label",
    "topology",
    "tag",
];
/// A name that ends in one of these says something about a credential, as `PASSWORD_FILE` does.
const PROPERTIES: [&str; 22] = [
    "file", "path", "dir", "name", "id", "url", "uri", "endpoint", "host", "env", "ref", "link", "type", "method",
    "mode", "provider", "header", "issuer", "audience", "user", "username", "policy",
];
const TOKEN_PREFIXES: [&str; 7] = ["AKIA", "ghp_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "sk_live_"];
/// Programs that take a password after a flag of one letter.
const CLIENTS: [&str; 7] = ["mysql", "mysqladmin", "mysqldump", "mariadb", "mariadb-admin", "redis-cli", "valkey-cli"];
const KEY_MARK: &str = "PRIVATE KEY-----";
const SHORTEST_TOKEN: usize = 20;
const BOOLEANS: [&str; 8] = ["true", "false", "yes", "no", "on", "off", "0", "1"];
/// Under a name that only mentions a credential, such as `TOKEN_LIFETIME`, anything shorter is a setting.
const MIN_AMBIGUOUS_LENGTH: usize = 12;

/// The bytes of `text` that are credentials. `label` is the name of its variable, or the flag before it, or empty.
pub fn credentials(label: &str, text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if is_credential(label, text) || text.starts_with("-----BEGIN") && text.contains(KEY_MARK) {
        found.push(0..text.len());
        return found;
    }
    if text.len() > KEY_MARK.len() {
        found = private_keys(text);
    }
    if text.contains('@') {
        find_url_passwords(text, &mut found);
        find_other_logins(text, &mut found);
    }
    if text.len() >= SHORTEST_TOKEN || text.bytes().any(|byte| matches!(byte, b'=' | b':' | b' ')) {
        find_after_names(text, &mut found);
    }
    found
}

/// The bytes of `text` that are private keys in PEM, however they are indented, escaped or cut short.
pub fn private_keys(text: &str) -> Vec<Range<usize>> {
    const SHORTEST_BODY: usize = 16;
    const MOST_BEFORE_BODY: usize = 120;
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let (mut found, bytes) = (Vec::new(), text.as_bytes());
    if memchr::memchr(b'Y', bytes).is_none() {
        return found;
    }
    let mut marks = memchr::memmem::find_iter(bytes, KEY_MARK).peekable();
    while let Some(mark) = marks.next() {
        let (before, body) = (&bytes[mark.saturating_sub(24)..mark], mark + KEY_MARK.len());
        // A script may only name the mark.
        let near = &bytes[body..bytes.len().min(body + MOST_BEFORE_BODY)];
        if memchr::memmem::find(before, b"BEGIN ").is_some()
            && near.split(|byte| !is_base64(byte)).any(|run| run.len() >= SHORTEST_BODY)
        {
            found.push(body..marks.peek().copied().unwrap_or(bytes.len()));
        }
    }
    found
}

/// Whether the name says that this value is a credential.
pub(crate) fn is_credential(name: &str, value: &str) -> bool {
    let (mut previous, mut is_named, mut is_mentioned) = (None, false, false);
    for word in words(name) {
        is_mentioned |= is_named;
        is_named = if word.eq_ignore_ascii_case(b"key") {
            previous.is_some_and(|previous| !is_one_of(previous, &HARMLESS_KEYS))
        } else if word.eq_ignore_ascii_case(b"auth") {
            // `USER/PASSWORD`, and not the name of a method or the address of a service.
            let is_login = value
                .split_once('/')
                .is_some_and(|(user, rest)| !user.is_empty() && !user.contains(':') && !rest.contains('/'));
            is_login && name.ends_with("_AUTH")
        } else {
            let ending = |length: usize| word.len().checked_sub(length).map(|start| &word[start..]);
            is_one_of(word, &WORDS)
                || ENDINGS
                    .iter()
                    .any(|known| ending(known.len()).is_some_and(|own| own.eq_ignore_ascii_case(known.as_bytes())))
        };
        previous = Some(word);
    }
    let is_property = || previous.is_some_and(|last| is_one_of(last, &PROPERTIES));
    (is_named || is_mentioned && value.len() >= MIN_AMBIGUOUS_LENGTH && !is_property())
        && !is_reference(value)
        && !is_one_of(value.as_bytes(), &BOOLEANS)
}

/// Without numbers, from snake, kebab or camel case.
fn words(name: &str) -> impl Iterator<Item = &[u8]> {
    let goes_on = |one: &u8, next: &u8| {
        one.is_ascii_uppercase() && next.is_ascii_alphabetic() || one.is_ascii_lowercase() && next.is_ascii_lowercase()
    };
    name.as_bytes().chunk_by(goes_on).filter(|word| word[0].is_ascii_alphabetic())
}

fn is_one_of(word: &[u8], known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

/// It only says where the value is: in a secret, a variable or a file.
fn is_reference(text: &str) -> bool {
    let is_variable = |name: &str| {
        name.starts_with(['(', '{']) && name.ends_with([')', '}'])
            || !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
    };
    // Base64 may start with a slash too, but has capitals.
    let is_path = |rest: &str| {
        rest.contains('/') && rest.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'..=b'/' | b'_'))
    };
    text.is_empty()
        || text.starts_with("cpln://")
        // Compose doubles the dollar that a shell is to see.
        || text.strip_prefix("$$").or(text.strip_prefix('$')).is_some_and(is_variable)
        || text.strip_prefix('/').is_some_and(is_path)
}

/// People leave `@`, `/` and `#` in a password unescaped, so it runs to the last `@` that can end it.
fn find_url_passwords(text: &str, found: &mut Vec<Range<usize>>) {
    let starts: Vec<usize> = text.match_indices("://").map(|(at, mark)| at + mark.len()).collect();
    for (index, &start) in starts.iter().enumerate() {
        let rest = &text[start..starts.get(index + 1).copied().unwrap_or(text.len())];
        let url = rest.split(|c: char| c.is_whitespace() || c == '"').next().unwrap_or_default();
        let Some((user, rest)) = url.split_once(':').filter(|(user, _)| !user.contains(['/', '['])) else { continue };
        let Some(first_at) = rest.find('@') else { continue };
        let port = rest[..first_at].split_once(['/', '?']).map(|(port, _)| port);
        if port.is_some_and(|port| port.parse::<u16>().is_ok()) {
            continue;
        }
        let host_end = rest[first_at..].find(['/', '?']).map_or(rest.len(), |at| first_at + at);
        let password = &rest[..rest[..host_end].rfind('@').unwrap_or(first_at)];
        if !is_reference(password) {
            let from = start + user.len() + 1;
            found.push(from..from + password.len());
        }
    }
}

/// Go's `USER:PASSWORD@tcp(HOST)`, and a URL whose login is one long key.
fn find_other_logins(text: &str, found: &mut Vec<Range<usize>>) {
    for word in text.split(|c: char| c.is_whitespace() || "\"'".contains(c)) {
        let Some((login, host)) = word.rsplit_once('@') else { continue };
        let secret = match login.split_once("://") {
            Some((_, key)) if key.len() >= SHORTEST_TOKEN && key.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
                key
            }
            None if host.starts_with("tcp(") || host.starts_with("unix(") => {
                login.split_once(':').unwrap_or_default().1
            }
            _ => continue,
        };
        let end = word.as_ptr() as usize - text.as_ptr() as usize + login.len();
        found.extend((!is_reference(secret)).then(|| end - secret.len()..end));
    }
}

/// Well-known tokens, and values after a credential's name.
fn find_after_names(text: &str, found: &mut Vec<Range<usize>>) {
    // A table, since this goes through every byte of every script.
    static IS_IN_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
            byte += 1;
        }
        table
    };
    let next = |from: usize, is_in_word: bool| {
        Some(from + text.as_bytes()[from..].iter().position(|byte| IS_IN_WORD[usize::from(*byte)] == is_in_word)?)
    };
    let (mut at, is_document, mut client) = (0, text.contains('\n'), "");
    while let Some(start) = next(at, true) {
        if !client.is_empty() && text[at..start].contains(['\n', ';', '|', '&']) {
            client = "";
        }
        at = next(start, false).unwrap_or(text.len());
        let word = &text[start..at];
        if word.len() >= SHORTEST_TOKEN && TOKEN_PREFIXES.iter().any(|prefix| word.starts_with(prefix)) {
            found.push(start..at);
            continue;
        }
        if let Some(rest) = after_keyword(client, word, &text[start..]) {
            let (value, from) = (first_value(rest, false), text.len() - rest.len());
            found.extend(is_credential("password", &rest[value.clone()]).then(|| from + value.start..from + value.end));
            at = at.max(from + value.end);
            continue;
        }
        if matches!(word.as_bytes(), [b'm' | b'r' | b'v', ..]) && CLIENTS.contains(&word) {
            client = word;
        }
        let starts_line = || is_document && (start == 0 || text[..start].trim_end_matches(' ').ends_with('\n'));
        let Some(rest) = after_separator(word, &text[at..], starts_line) else { continue };
        // A value is only looked for under a likely name, which keeps the search linear.
        if !is_credential(word, "any long enough value") {
            continue;
        }
        let value = first_value(rest, text[..start].ends_with(['?', '&', ';']));
        let from = text.len() - rest.len();
        if is_credential(word, &rest[value.clone()]) {
            found.push(from + value.start..from + value.end);
        }
        at = from + value.end;
    }
}

/// What follows `mysql -p`, `redis-cli -a `, Redis's `requirepass `, or SQL's `PASSWORD ` or `IDENTIFIED BY `. `text`
/// starts with `word`.
fn after_keyword<'a>(client: &str, word: &str, text: &'a str) -> Option<&'a str> {
    match word {
        "requirepass" | "masterauth" => text[word.len()..].strip_prefix(' '),
        "PASSWORD" | "IDENTIFIED" => {
            let rest = text.strip_prefix("PASSWORD ").or_else(|| text.strip_prefix("IDENTIFIED BY "));
            rest.filter(|rest| rest.starts_with('\''))
        }
        _ if client.starts_with('m') => text.strip_prefix("-p"),
        "-a" if !client.is_empty() => text.strip_prefix("-a "),
        _ => None,
    }
}

/// What follows the name in `NAME=x`, `--name x`, `"name": "x"`, `Authorization: Bearer x` or a line `name: x`.
fn after_separator<'a>(name: &str, rest: &'a str, starts_line: impl Fn() -> bool) -> Option<&'a str> {
    if let Some(value) = rest.strip_prefix('=') {
        let after_scheme = value.strip_prefix("Bearer ").or_else(|| value.strip_prefix("Basic "));
        return after_scheme.or(Some(value)).filter(|value| !value.starts_with('='));
    }
    if let Some(value) = rest.strip_prefix("\":") {
        return Some(value.trim_start_matches(' ')).filter(|value| value.starts_with('"'));
    }
    if name.starts_with("--") {
        return rest.strip_prefix(' ').filter(|value| !value.starts_with(['-', '\\', '|', '<', '>']));
    }
    let with_scheme = rest.strip_prefix(": Bearer ").or_else(|| rest.strip_prefix(": Basic "));
    with_scheme.or_else(|| rest.strip_prefix(": ").or_else(|| rest.strip_prefix(" = ")).filter(|_| starts_line()))
}

/// A quoted value without its quotes, or one word. In a query or a connection string, it ends at the next parameter.
fn first_value(text: &str, is_parameter: bool) -> Range<usize> {
    if let Some(quote) = text.chars().next().filter(|c| "\"'".contains(*c)) {
        let is_end = |&(at, c): &(usize, char)| c == '\n' || c == quote && !text[..at].ends_with('\\');
        return 1..text.char_indices().skip(1).find(is_end).map_or(text.len(), |(at, _)| at);
    }
    // What a command prints is not written here.
    if text.starts_with("$(") || text.starts_with('`') {
        return 0..0;
    }
    let is_end = |c: char| c.is_whitespace() || "\"'`".contains(c) || is_parameter && "&;".contains(c);
    0..text[..text.find(is_end).unwrap_or(text.len())].trim_end_matches(';').len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(label: &str, text: &'a str) -> Vec<&'a str> {
        credentials(label, text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn a_name_tells_a_credential_from_a_setting() {
        for name in ["PGPASSWORD", "db.pass", "SECRET_KEY_BASE", "stripeKey", "TOKEN_2", "--requirepass"] {
            assert_eq!(found(name, "/Zq7x/Zq7xZq7x"), ["/Zq7x/Zq7xZq7x"], "{name}");
        }
        assert_eq!(found("NEO4J_AUTH", "neo4j/Zq7x"), ["neo4j/Zq7x"]);
        for (name, value) in [
            ("PASSWORD", "cpln://secret/db.password"),
            ("PASSWORD", "$(OTHER)"),
            ("ALLOW_EMPTY_PASSWORD", "yes"),
            ("TLS_KEY", "/certs/tls.key"),
            ("PASSWORD_FILE", "password-of-the-day"),
            ("TOKEN_LIFETIME", "3600"),
            ("PUBLIC_KEY", "abc"),
            ("NEO4J_AUTH", "none"),
            ("SERVICE_AUTH", "http://auth"),
            ("BYPASS", "abc"),
        ] {
            assert_eq!(found(name, value), [""; 0], "{name}");
        }
    }

    #[test]
    fn a_credential_is_found_inside_text() {
        for (text, expected) in [
            ("postgres://app:p@ss@db:5432/app", &["p@ss"][..]),
            ("redis://:a/b@one,redis://:c@two", &["a/b", "c"]),
            ("run --password=a&b --token c --user d", &["a&b", "c"]),
            ("jdbc:x://h?user=u&password=p&ssl=true", &["p"]),
            ("export API_KEY='a b'; curl -H 'Authorization: Bearer t'", &["a b", "t"]),
            ("{\"password\": \"a\\\"b\"}", &["a\\\"b"]),
            ("Authorization=Basic dTpw", &["dTpw"]),
            ("db:\n  password: p\n", &["p"]),
            (
                "root:p@ss@tcp(db:3306)/x https://0123456789abcdef0123@o1.example.com/2",
                &["p@ss", "0123456789abcdef0123"],
            ),
            ("mysqladmin ping -h db -pZq7 && mkdir -pv a; redis-cli -a 'a b' ping; ls -a b", &["Zq7", "a b"]),
            ("port 6379\nrequirepass p\nCREATE USER a WITH PASSWORD 'q' IDENTIFIED BY 'r';", &["p", "q", "r"]),
            ("mysql -p db -p\"$PASSWORD\" ssh://git@host app:1@sha256:0123 requirepass ${P}", &[]),
            (
                "{\"x\": \"-----BEGIN EC PRIVATE KEY-----\\n0123456789abcdef\\n-----END EC PRIVATE KEY-----\"}",
                &["\\n0123456789abcdef\\n-----END EC "],
            ),
            ("bad name -----BEGIN PRIVATE KEY----- 0123456789abcdef…", &[" 0123456789abcdef…"]),
            (
                "BEGIN PRIVATE KEY-----0123456789abcdef BEGIN PRIVATE KEY-----fedcba9876543210",
                &["0123456789abcdef BEGIN ", "fedcba9876543210"],
            ),
            ("grep -q -- '-----BEGIN PRIVATE KEY-----' \"$file\"", &[]),
            ("https://host:8080/a@b postgres://u:$(PASSWORD)@h --password=\"$PASSWORD\" --password-file=f", &[]),
        ] {
            assert_eq!(found("", text), expected, "{text}");
        }
    }
}
