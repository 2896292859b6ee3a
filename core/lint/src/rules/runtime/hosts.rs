//! The addresses in variables and arguments. They are parts of values, so no message may quote one.

use crate::cursor::holds;
use crate::manifest::INTERNAL_DOMAIN;
use crate::prelude::*;
use crate::rules::firewall::blocked_call::internal_hosts;

/// URLs of these schemes start with a bucket, a kind or a path, and not with a host.
const HOSTLESS_SCHEMES: [&str; 9] = ["cpln", "file", "unix", "s3", "s3a", "gs", "azureblob", "azurefs", "scratch"];

/// A word that may be a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Host<'t> {
    pub name: &'t str,
    pub port: Option<u16>,
    /// It is where a URL has its host.
    pub is_in_url: bool,
}

/// The lines that hold `part`, other than the comments of a script or a configuration file.
pub fn lines_with<'t>(text: &'t str, part: &'static str) -> impl Iterator<Item = &'t str> {
    // Most texts hold none, and splitting them takes longer than this search.
    let text = if holds(text, part) { text } else { "" };
    text.lines().filter(move |line| holds(line, part) && !line.trim_start().starts_with('#'))
}

/// The words of a line that may be hosts. A word that touches a variable or a wildcard is only part of one.
pub fn hosts(line: &str) -> Vec<Host<'_>> {
    let (mut found, mut rest, mut previous, mut is_in_login) = (Vec::new(), line, "", false);
    while let Some(start) = rest.find(is_in_name) {
        let (before, word) = rest.split_at(start);
        let (name, after) = word.split_at(word.find(|c| !is_in_name(c)).unwrap_or(word.len()));
        let mut is_in_url = before.ends_with("://");
        if before.contains("://") {
            is_in_url &= !HOSTLESS_SCHEMES.contains(&previous);
            is_in_login = has_login(word);
        }
        if before.contains('@') && (is_in_login || before.contains("://")) {
            (is_in_url, is_in_login) = (before.ends_with('@'), false);
        }
        let is_part = before.ends_with([')', '}', '*', '_', '$', '%']) || after.starts_with(['$', '{', '*', '_', '%']);
        if !is_part && !is_in_login && !name.starts_with('.') {
            found.push(Host { name, port: port_at(after), is_in_url });
        }
        (previous, rest) = (name, after);
    }
    found
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '.'
}

/// Whether what follows a URL's `://` starts with a user or a password.
fn has_login(rest: &str) -> bool {
    rest.chars().find(|c| matches!(c, '@' | '/' | ' ')) == Some('@')
}

fn port_at(after: &str) -> Option<u16> {
    after.strip_prefix(':')?.split(|c| !is_in_name(c)).next()?.parse().ok()
}

/// An address under `.cpln.local`.
pub struct Call<'a> {
    pub at: Cursor<'a>,
    pub workload: String,
    pub gvc: String,
    pub port: Option<u16>,
    /// It is `replica-N.WORKLOAD.LOCATION.GVC.cpln.local`, and not `WORKLOAD.GVC.cpln.local`.
    pub is_to_replica: bool,
}

impl<'a> Call<'a> {
    pub fn link(&self) -> String {
        format!("//gvc/{}/workload/{}", self.gvc, self.workload)
    }

    /// The workload that it names, if that is among the manifests.
    pub fn target<'s>(&self, caller: &Manifest, set: &Set<'s, 'a>) -> Option<&'s Manifest<'a>> {
        set.find(&caller.id.resolve(&self.link())?)
    }
}

/// Each address of a workload or a replica that a manifest is given.
pub fn calls<'a>(manifest: &Manifest<'a>) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    for &(at, text) in &manifest.internal_texts {
        for host in lines_with(text, INTERNAL_DOMAIN).flat_map(hosts) {
            let Some((first, rest)) = internal_hosts(host.name).next() else { continue };
            let (workload, gvc, is_to_replica) = match rest.split('.').collect::<Vec<_>>()[..] {
                [gvc] => (first.trim_end_matches("-headless"), gvc, false),
                [workload, _, gvc] if first.starts_with("replica-") => (workload, gvc, true),
                _ => continue,
            };
            let (workload, gvc) = (workload.to_ascii_lowercase(), gvc.to_ascii_lowercase());
            calls.push(Call { at, workload, gvc, port: host.port, is_to_replica });
        }
    }
    calls
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_urls(line: &str) -> Vec<(&str, Option<u16>)> {
        hosts(line).into_iter().filter(|it| it.is_in_url).map(|it| (it.name, it.port)).collect()
    }

    #[test]
    fn the_host_of_a_url_is_told_from_its_login_and_its_path() {
        for line in ["pg://db:5432/app", "pg://app:app@db:5432/app", "pg://$(U):$(P)@db:5432", "pg://:1@db:5432?a=b"] {
            assert_eq!(in_urls(line), [("db", Some(5432))], "{line}");
        }
        assert_eq!(in_urls("é http://a,http://b:x ann@c"), [("a", None), ("b", None)]);
        for line in ["s3://db/key", "cpln://secret/db", "http://$(A)db", "http://db$(A)", "pg://db:1@$(HOST)/x", "://"]
        {
            assert_eq!(in_urls(line), [], "{line}");
        }
    }
}
