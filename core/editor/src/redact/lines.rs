//! The secrets that no outline has as a value: in comments, `.env` files and a template's own variables.

use std::ops::Range;

use aileron_lint::credentials;
use aileron_model::document;

use super::{IDENTITY, all_of, is_secret, within};
use crate::document::is_secret_key;

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (_, part) in document::split(text) {
        let has_secret =
            part.lines().any(|line| line.split_once("kind:").is_some_and(|(_, kind)| is_secret(kind.trim())));
        for line in part.split(['\n', '\r']).map(str::trim) {
            let comment = line.split_once('#').map_or("", |(_, comment)| comment);
            found.extend(within(text, comment, in_comment(comment, has_secret)));
            found.extend(within(text, line, in_assignment(line)));
        }
    }
    found
}

/// In a secret, it may be an old line of the data.
fn in_comment(comment: &str, has_secret: bool) -> Vec<Range<usize>> {
    match comment.trim().split_once(": ").filter(|(key, _)| is_secret_key(key) && !IDENTITY.contains(key)) {
        Some((_, value)) if has_secret => all_of(comment, value),
        Some((key, value)) => within(comment, value, credentials(key, value)),
        None => credentials("", comment),
    }
}

/// `NAME=VALUE`, where all the rest is the value, or a template's `$name := "VALUE"`.
pub(super) fn in_assignment(line: &str) -> Vec<Range<usize>> {
    if let Some((before, rest)) = line.split_once(":= \"") {
        let value = rest.split('"').next().unwrap_or_default();
        return within(line, value, credentials(before.split_whitespace().last().unwrap_or_default(), value));
    }
    let pair = line.strip_prefix("export ").unwrap_or(line).split_once('=');
    let Some((name, value)) = pair.filter(|(name, _)| is_secret_key(name.trim_end()) && !name.starts_with('-')) else {
        return Vec::new();
    };
    let value = value.trim();
    let value = ['"', '\''].iter().find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote)).unwrap_or(value);
    if value.contains("{{") || value.trim_start_matches(['"', '$']).starts_with('(') {
        return Vec::new();
    }
    within(line, value, credentials(name, value))
}
