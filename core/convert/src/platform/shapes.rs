//! What credentials look like, beyond the names and shapes that lint knows. Lint must not cry wolf, while here a false
//! alarm only moves a value into a secret.

use std::ops::Range;

use aileron_lint::credentials;

use crate::known::has_one_of;

/// A run of so many letters and digits is a key, whatever it is called.
const SHORTEST_KEY: usize = 24;
/// How the names of values end that look like keys and are none.
const DIGEST_ENDINGS: &str = "sha sha256 commit version revision digest image tag";
/// A name with one of these in it may be a credential's.
const HINTS: &str = "pass pwd psw secret token auth key cookie claim credential salt dsn license";
/// A file with one of these in it may hold a credential, in whatever syntax.
const FILE_HINTS: &str = "passw passphrase secret token credential authorization identified requirepass masterauth \
    apikey api_key api-key access_key private_key userlist";
/// How a word ends that a password follows.
const PASSWORD_ENDINGS: &str = "password passwd requirepass masterauth";
/// Programs, each with the flag that its password follows.
const PASSWORD_FLAGS: [(&str, &str); 9] = [
    ("redis-cli", "-a"),
    ("valkey-cli", "-a"),
    ("mysql", "-p"),
    ("mariadb", "-p"),
    ("mongo", "-p"),
    ("sshpass", "-p"),
    ("sqlcmd", "-P"),
    ("curl", "-u"),
    ("curl", "--user"),
];

/// Whether lint takes all of the text for one credential.
pub fn is_credential(label: &str, text: &str) -> bool {
    credentials(label, text).first() == Some(&(0..text.len()))
}

pub fn mentions_credential(text: &str) -> bool {
    // nginx has this setting in nearly every file.
    has_one_of(&text.replace("server_tokens", ""), FILE_HINTS)
}

/// Whether it is made of words and small numbers, as a setting is and a drawn value is not.
pub fn is_plain(text: &str) -> bool {
    let words = || text.split(|c: char| !c.is_ascii_alphanumeric());
    let is_mixed = |word: &&str| word.contains(|c: char| c.is_ascii_digit()) && word.contains(char::is_alphabetic);
    is_domain(text)
        || words().filter(is_mixed).count() < 3
            && words().all(|word| {
                let is_all = |test: fn(&u8) -> bool| word.as_bytes().iter().skip(1).all(test);
                let digits = word.trim_end_matches(|c: char| c.is_ascii_alphabetic());
                let is_amount = !digits.is_empty()
                    && digits.len() <= 6
                    && word.len() <= digits.len() + 3
                    && digits.bytes().all(|byte| byte.is_ascii_digit());
                word.len() <= 4
                    || is_amount
                    || word.len() <= 20 && is_camel_case(word)
                    || word.len() <= 12 && is_all(u8::is_ascii_uppercase)
            })
}

fn is_domain(text: &str) -> bool {
    let has_ending = text
        .rsplit_once('.')
        .is_some_and(|(_, last)| (2..=5).contains(&last.len()) && last.bytes().all(|byte| byte.is_ascii_lowercase()));
    has_ending && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'))
}

/// Or all in lower case.
fn is_camel_case(word: &str) -> bool {
    let is_part = |part: &[u8]| part.len() > 2 && part[0].is_ascii_alphabetic();
    word.as_bytes().chunk_by(|_, next| next.is_ascii_lowercase()).all(is_part)
}

/// `label` is the name of its variable, or the flag before it.
pub fn find(label: &str, text: &str, found: &mut Vec<Range<usize>>) {
    let is_digest = DIGEST_ENDINGS.split(' ').any(|ending| label.to_ascii_lowercase().ends_with(ending));
    let is_one_value = !text.contains(char::is_whitespace)
        && !text.contains("://")
        && !text.starts_with(['/', '-'])
        && !text.starts_with("$(");
    let is_mixed = |word: &str| {
        [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit]
            .iter()
            .all(|test| word.as_bytes().iter().any(test))
    };
    let looks_drawn = || !label.is_empty() && text.split(['.', ':']).count() <= 2 && text.len() >= 8 && is_mixed(text);
    // No shell expands `$WORD` here, so it is the password itself.
    let is_unexpanded = || text.strip_prefix('$').is_some_and(|rest| is_credential(label, rest));
    let is_named =
        text.len() >= 12 && ["_auth", "_cookie"].iter().any(|ending| label.to_ascii_lowercase().ends_with(ending));
    let is_hinted = || text.len() >= 6 && has_one_of(&label.to_ascii_lowercase().replace("keycloak", ""), HINTS);
    if is_one_value && (is_named || is_unexpanded() || !is_digest && !is_plain(text) && (is_hinted() || looks_drawn()))
    {
        return found.push(0..text.len());
    }
    let (mut start, mut taken) = (0, 0);
    for run in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()) {
        let (range, has) = (start..start + run.len(), |test: fn(&u8) -> bool| run.iter().any(test));
        start = range.end + 1;
        if run.len() >= SHORTEST_KEY && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) && !is_digest {
            // The rest of a key in base64 is secret too.
            if !text.contains([' ', '\n', ':']) {
                return found.push(0..text.len());
            }
            found.extend((!text[..range.start].ends_with("sha256:")).then_some(range));
        } else if !run.is_empty()
            && range.start >= taken
            && let Some(password) = after_password_word(text, range)
        {
            taken = password.end;
            found.push(password);
        }
    }
    find_logins(text, found);
    find_after_flags(text, found);
}

/// As in `requirepass X`, `PASSWORD 'X'`, `IDENTIFIED BY 'X'`, `<password>X` and `['smtp_password'] = "X"`.
fn after_password_word(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let name = text[word.clone()].to_ascii_lowercase();
    let is_identified = name == "by"
        && text.as_bytes()[..word.start]
            .last_chunk::<11>()
            .is_some_and(|before| before.eq_ignore_ascii_case(b"identified "));
    if !is_identified && !PASSWORD_ENDINGS.split(' ').any(|ending| name.ends_with(ending))
        || text[..word.start].ends_with('/')
    {
        return None;
    }
    let rest = text[word.end..].trim_start_matches(['\'', '"', ']']);
    let value = rest.trim_start_matches([' ', '\t', '=', ':', '>', ',']);
    let (signs, start) = (&rest[..rest.len() - value.len()], text.len() - value.len());
    let range = match value.chars().next().filter(|_| !signs.is_empty())? {
        quote @ ('\'' | '"') => start + 1..start + 1 + value[1..].find([quote, '\n'])?,
        _ if !is_value(value) => return None,
        // In a connection string it may have spaces.
        _ if signs == "=" && text[..word.start].ends_with(';') => {
            start..start + value.find([';', '\n', '"']).unwrap_or(value.len())
        }
        _ if signs.contains(['=', ':', '>']) || name == "requirepass" || name == "masterauth" => {
            start..start + word_length(value)
        }
        _ => return None,
    };
    Some(range).filter(|range| is_value(&text[range.clone()]))
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| c.is_whitespace() || "\"'<;&}".contains(c)).unwrap_or(text.len())
}

/// It is no variable, path, flag or switch.
fn is_value(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(['$', '/', '{', '`', '-', '%'])
        && !["true", "false", "yes", "no", "null"].contains(&text)
}

/// As in `app:X@tcp(db)` and `https://TOKEN@host`.
fn find_logins(text: &str, found: &mut Vec<Range<usize>>) {
    let mut start = 0;
    for (at, _) in text.match_indices('@') {
        let login = text[start..at].rsplit([' ', '\n', '/', '"', '\'']).next().unwrap_or_default();
        let secret = match login.split_once(':') {
            Some((_, password)) if text[at..].starts_with("@tcp(") => password,
            None if text[start..at].contains("jdbc:oracle:") => login,
            None if text[..at - login.len()].ends_with("://") && !is_plain(login) => login,
            _ => "",
        };
        found.extend(is_value(secret).then_some(at - secret.len()..at));
        start = at + 1;
    }
}

/// As in `redis-cli -a X` and `mysql -pX`.
pub fn find_after_flags(text: &str, found: &mut Vec<Range<usize>>) {
    let (mut start, mut flags, mut is_next) = (0, Vec::new(), false);
    for word in text.split([' ', '\n', '\t']) {
        let (end, program) = (start + word.len(), word.rsplit(['/', '(', '`']).next().unwrap_or_default());
        let attached = flags.iter().find_map(|flag| word.strip_prefix(flag)).filter(|_| !word.starts_with("--"));
        let value = if is_next { word } else { attached.unwrap_or_default() };
        let unquoted = value.trim_start_matches(['\'', '"']);
        let from = end - unquoted.len();
        let password = unquoted.trim_end_matches(['\'', '"', ';']);
        // Other programs have a port there.
        let is_password =
            is_value(password) && !password.contains(":$") && password.parse::<u16>().is_err() && word != "-port";
        found.extend(is_password.then_some(from..from + password.len()));
        is_next = flags.contains(&word);
        if PASSWORD_FLAGS.iter().any(|(name, _)| program.starts_with(name)) && !word.contains(':') && flags.is_empty() {
            flags.extend(PASSWORD_FLAGS.iter().filter(|(name, _)| program.starts_with(name)).map(|(_, flag)| *flag));
        } else if word.ends_with([';', '|', '&']) || text[end..].starts_with('\n') && word != "\\" {
            flags.clear();
        }
        start = end + 1;
    }
}
