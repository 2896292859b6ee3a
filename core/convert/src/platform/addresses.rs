//! Finding what is used as a host in a variable, an argument or a file. A service's name is often a plain word too, as
//! in `DB_USER=postgres`, so only its place shows that it is a host.

use std::ops::Range;

/// What follows these is a bucket, a kind or a path.
const HOSTLESS_SCHEMES: [&str; 9] = ["cpln", "file", "unix", "s3", "s3a", "gs", "azureblob", "sqlite", "docker"];
/// How the name of a setting ends whose value is a host.
const HOST_ENDINGS: &str = "host hosts hostname hostnames host_name server servers addr address addresses endpoint \
    endpoints url uri brokers nodes seeds upstream targets";
/// Programs and directives that a host follows.
const HOST_WORDS: &str = "-h server upstream reverse_proxy proxy_pass fastcgi_pass curl wget ping nslookup";
/// What follows these is an image or a user, and in Elasticsearch the name of a node.
const OTHER_ENDINGS: &str = "image chown user owner master_nodes manager_nodes";
/// Docker's resolver, and the host on its default network.
const DOCKER_ADDRESSES: [&str; 2] = ["127.0.0.11", "172.17.0.1"];
/// A smaller number after a colon is an image's tag.
const LEAST_PORT: u16 = 80;
const LONGEST_KEY: usize = 128;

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
    /// As in `$(POD).db`, where it follows a replica's name.
    Suffix,
}

fn ends_in_one_of(key: &str, endings: &str) -> bool {
    let key = key.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_').as_bytes();
    let ends_in = |ending: &str| {
        key.len().checked_sub(ending.len()).is_some_and(|at| key[at..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    endings.split(' ').any(ends_in)
}

fn is_host_word(word: &str) -> bool {
    HOST_WORDS.split(' ').any(|known| known == word)
}

pub fn is_host_key(key: &str) -> bool {
    is_host_word(key) || key == "Source" || ends_in_one_of(key, HOST_ENDINGS)
}

pub fn is_cluster_name(host: &str) -> bool {
    host.ends_with(".svc") || host.contains(".svc.cluster")
}

pub fn is_dockers(host: &str) -> bool {
    host.ends_with(".docker.internal") || DOCKER_ADDRESSES.contains(&host)
}

/// `label` is the name of its variable, or the flag before it.
pub fn find<'t>(label: &'t str, text: &'t str) -> Vec<Address<'t>> {
    let (mut found, mut at) = (Vec::new(), 0);
    let mut context = Context { key: short(label), is_list: ends_in_one_of(label, "s"), ..Context::default() };
    while let Some(start) = text[at..].find(is_in_word).map(|offset| at + offset) {
        let end = text[start..].find(|c| !is_in_word(c)).map_or(text.len(), |offset| start + offset);
        let word = text[start..end].trim_end_matches('.');
        context.advance(text, at..start, word);
        let address = context.address(text, start..start + word.len(), end);
        let port =
            address.as_ref().filter(|address| address.form != Form::BeforeNumber).and_then(|it| it.port.as_ref());
        (at, context.previous) = (port.map_or(end, |(range, _)| range.end), short(word));
        found.extend(address);
    }
    found
}

fn short(key: &str) -> &str {
    if key.len() <= LONGEST_KEY { key } else { "…" }
}

/// What the text so far says of the next word.
#[derive(Default)]
struct Context<'t> {
    previous: &'t str,
    key: &'t str,
    /// Words with only spaces or dashes between them share the key.
    is_list: bool,
    /// The hosts of the URL that is being read.
    authority: Range<usize>,
    scheme: &'t str,
}

impl<'t> Context<'t> {
    fn advance(&mut self, text: &'t str, gap: Range<usize>, word: &str) {
        let (previous, written) = (self.previous, &text[gap.clone()]);
        if let Some(mark) = written.find("://").filter(|_| !HOSTLESS_SCHEMES.contains(&previous)) {
            self.scheme = text[..gap.start].rsplit(|c: char| !is_in_word(c) && c != '+').next().unwrap_or_default();
            // gRPC writes `dns:///HOST`.
            self.authority =
                hosts_of_url(text, if previous == "dns" { gap.end } else { gap.start + mark + "://".len() });
            return;
        }
        if previous.is_empty() || gap.end < self.authority.end {
            return;
        }
        let (sign, is_item) = (written.trim_matches([' ', '\t', '"', '\'', '[', ']']), word == "-");
        (self.key, self.is_list) = match sign {
            "," => (self.key, self.is_list),
            ":" if previous == "tcp" => (self.key, false),
            "=" | ":" | "=>" => (previous, false),
            _ if is_item && sign.trim_end() == ":" => (previous, true),
            _ if self.is_list && (sign.is_empty() || is_item && sign.trim().is_empty()) => (self.key, true),
            // The flags of `curl -s web` and of `chown -R redis:1000`.
            "" if previous.starts_with('-')
                && !["-o", "-O", "--output"].contains(&previous)
                && ["curl", "wget", "chown"].contains(&self.key) =>
            {
                (self.key, false)
            }
            // Other words before a space are prose.
            "" if previous.starts_with('-')
                || is_host_word(previous)
                || ["listen", "bind", "chown"].contains(&previous) =>
            {
                (previous, false)
            }
            _ => ("", false),
        };
    }

    /// The word at `host` as an address. Any dots after it reach to `end`.
    fn address(&self, text: &'t str, mut host: Range<usize>, end: usize) -> Option<Address<'t>> {
        let (before, word, after, key) = (&text[..host.start], &text[host.clone()], &text[end..], self.key);
        // SQL Server's strings have a comma before the port.
        let signs: &[char] = if ["Server", "server", "Source"].contains(&key) { &[':', ','] } else { &[':'] };
        let mut port = port_after(after, signs);
        let is_part =
            after.starts_with(['$', '{', '(', '%', '*', '=', '@']) || before.ends_with(['$', '{', '%', '*', '\\']);
        let form = if word.starts_with('.') && before.ends_with([')', '}']) {
            host.start += 1;
            Form::Suffix
        } else if is_part || after.starts_with("://") || host.start < self.authority.start || word.is_empty() {
            return None;
        } else if self.authority.contains(&host.start) && before.ends_with(['/', '@', ',']) {
            Form::Url(self.scheme)
        } else if is_cluster_name(word) || is_dockers(word) {
            Form::Host
        } else if self.authority.contains(&host.start)
            || before.ends_with(['/', '}'])
            || ends_in_one_of(key, OTHER_ENDINGS)
        {
            return None;
        } else if word.starts_with("-h") && word.len() > 2 && port.is_none() {
            host.start += 2;
            Form::Host
        } else if port.as_ref().is_some_and(|(_, number)| *number >= LEAST_PORT) || after.starts_with(":$") {
            Form::Host
        } else if after.starts_with(':') {
            return None;
        } else if ["curl", "wget"].contains(&key) {
            Form::Url("http")
        } else if is_host_key(key)
            || before.strip_suffix('@').is_some_and(|login| login.ends_with(|c| is_in_word(c) || c == ')'))
                && after.starts_with('/')
            || before.is_empty() && has_options(after)
        {
            Form::Host
        } else {
            port = Some(port_after(after, &[' '])?);
            Form::BeforeNumber
        };
        Some(Address {
            host,
            port: port.map(|(range, number)| (end + range.start..end + range.end, number)),
            form,
            key,
        })
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '.' | '_')
}

/// As in .NET's `redis,abortConnect=false`.
fn has_options(after: &str) -> bool {
    after.strip_prefix(',').is_some_and(|rest| rest.trim_start_matches(char::is_alphabetic).starts_with('='))
}

/// After the login, and before the path.
fn hosts_of_url(text: &str, start: usize) -> Range<usize> {
    let length = text[start..].find(|c: char| c.is_whitespace() || "/?\"'".contains(c)).unwrap_or(text.len() - start);
    let authority = &text[start..start + length];
    let first = authority.rfind('@').map_or(0, |at| at + 1);
    start + first..start + authority[first..].find(';').map_or(length, |end| first + end)
}

/// The number after one of these signs, unless more of a word follows or it is the password in a login.
fn port_after(after: &str, signs: &[char]) -> Option<(Range<usize>, u16)> {
    let digits = after.strip_prefix(signs)?;
    let length = digits.bytes().take_while(u8::is_ascii_digit).count();
    let is_whole = !digits[length..].starts_with(|c| is_in_word(c) || c == '@');
    Some((1..1 + length, digits[..length].parse().ok().filter(|_| is_whole)?))
}
