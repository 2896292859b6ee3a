//! Files without their secret values, for a link or a browser's storage.
//!
//! They may be half-typed, or Compose's, or a chart's. So this reads outlines and lines, and where it is in doubt it
//! masks.

use std::ops::Range;

use aileron_lint::{credentials, nearest};
use aileron_manifest::redact::{MASK, Secrets};
use aileron_manifest::tags::SENSITIVE_FIELDS;
use aileron_model::document;
use aileron_model::path::{FieldPath, Step};
use aileron_protocol::report::File;

use crate::document::{Document, Site, documents, is_secret_key};
use crate::outline::{self, Node, Token};
use crate::workspace::path;

/// The keys at the top of a secret that hold nothing secret.
const IDENTITY: [&str; 10] =
    ["apiVersion", "kind", "name", "org", "gvc", "type", "description", "tags", "metadata", "immutable"];

/// A secret's bytes in a file.
struct Found {
    range: Range<usize>,
    /// A user's or a database's name is bound to be in other names too.
    is_searched: bool,
}

/// One that had any is marked as private.
pub(crate) fn without_secrets(files: Vec<File>) -> Vec<File> {
    let outlines: Vec<Vec<Node>> = files.iter().map(|file| outline::read(&file.text)).collect();
    let of_compose = outlines.iter().flatten().flat_map(|node| node.at(&["secrets"]).entries());
    let secret_files: Vec<&str> = of_compose.filter_map(|secret| secret.value.text("file")).map(path::name).collect();

    let (mut secrets, mut all) = (Secrets::default(), Vec::new());
    for (File { path, text, .. }, nodes) in files.iter().zip(&outlines) {
        let mut found = Vec::new();
        if secret_files.contains(&path::name(path)) || is_one_credential(path, text) {
            found.push(Found { range: 0..text.trim_end().len(), is_searched: true });
        }
        for document in documents(nodes) {
            find_in(&document, &mut found);
        }
        for Found { range, .. } in found.iter().filter(|found| found.is_searched) {
            secrets.add_with_parts(&text[range.clone()]);
        }
        all.push(found);
    }
    let masked = |(file, found): (&File, Vec<Found>)| {
        let mut ranges: Vec<Range<usize>> = found.into_iter().map(|found| found.range).collect();
        ranges.extend(aileron_lint::private_keys(&file.text));
        for (_, part) in document::split(&file.text) {
            let has_secret =
                part.lines().any(|line| line.split_once("kind:").is_some_and(|(_, kind)| is_secret(kind.trim())));
            for line in part.split(['\n', '\r']) {
                let start = line.as_ptr() as usize - file.text.as_ptr() as usize;
                ranges.extend(shifted(start, [in_comment(line, has_secret), secrets.recurrences(line)].concat()));
            }
        }
        ranges.retain(|range| !range.is_empty());
        let text = aileron_manifest::redact::cover(&file.text, ranges);
        File { path: file.path.clone(), is_private: text != file.text, text }
    };
    files.iter().zip(all).map(masked).collect()
}

fn shifted(start: usize, ranges: Vec<Range<usize>>) -> impl Iterator<Item = Range<usize>> {
    ranges.into_iter().map(move |range| start + range.start..start + range.end)
}

fn is_secret(kind: &str) -> bool {
    nearest(kind, ["secret"]).is_some()
}

/// In a secret, a comment may be an old line of its data.
fn in_comment(line: &str, has_secret: bool) -> Vec<Range<usize>> {
    let Some((before, comment)) = line.split_once('#') else { return Vec::new() };
    let pair = comment.split_once(": ").filter(|(key, _)| is_secret_key(key.trim()) && !IDENTITY.contains(&key.trim()));
    let is_old_value = |(key, value): &(&str, &str)| has_secret || !credentials(key, value.trim()).is_empty();
    let old_value = pair.filter(is_old_value).map(|(_, value)| line.len() - value.len()..line.len());
    shifted(before.len() + 1, credentials("", comment)).chain(old_value).collect()
}

/// Such as `db-password.txt`.
fn is_one_credential(path: &str, text: &str) -> bool {
    let (stem, word) = (path::name(path).split('.').next().unwrap_or_default(), text.trim());
    !word.contains(char::is_whitespace) && credentials(stem, word).first() == Some(&(0..word.len()))
}

fn find_in(document: &Document, found: &mut Vec<Found>) {
    let node = document.node;
    // A secret's `kind` may be misspelt, or not typed yet.
    let is_secret = node.text("kind").map_or(node.has("data") || node.has("stringData"), is_secret);
    let marks = [node.at(&["tags"]), node.at(&["metadata", "annotations"])].map(|map| map.text(SENSITIVE_FIELDS));
    let marked: Vec<FieldPath> =
        marks.into_iter().flatten().flat_map(|text| FieldPath::parse_list(text).unwrap_or_default()).collect();
    let mut previous = "";
    document.walk(&mut |site| {
        let Site { token, key_of, field, way } = site;
        let label = label(&site, std::mem::replace(&mut previous, token.text));
        let is_data = is_secret && way.first().is_none_or(|step| !IDENTITY.contains(&step.key));
        let is_copy = is_secret && way.iter().any(|step| step.key.ends_with("last-applied-configuration"));
        // An alias may bring it into the data.
        let is_shared = is_secret && token.has_anchor;
        // As a chart's values have them. Compose says there where its secrets are.
        let is_listed =
            matches!(way, [.., outer, own] if outer.key == "secrets" && own.key != "file") && document.kind.is_none();
        let is_in_secret = is_data
            || is_copy
            || is_shared
            || is_listed && key_of.is_none()
            || way.iter().any(|step| step.field.sensitive)
            || marked.iter().any(|path| is_under(&site, path));
        match key_of {
            // A key with no colon may be a value that has slipped, or a line of an `.env` file.
            Some(entry) if entry.has_colon && (entry.value != Node::Empty || way.len() == 1) => {}
            _ if is_in_secret && !field.allowed.contains(&token.text) && !is_computed(token.text) => {
                let is_name = aileron_manifest::redact::is_name(label, token.text);
                found.push(Found { range: token.range(), is_searched: !is_name });
            }
            // In a secret's schema, `secret` names a resource.
            _ if field.holds_links && !field.uri || is_computed(token.text) => {}
            _ => found.extend(credentials_in(label, token).map(|range| Found { range, is_searched: true })),
        }
    });
}

/// The name that the user gave to a value: its variable's, its flag's, or its key.
fn label<'a>(site: &Site<'_, '_, 'a>, previous: &'a str) -> &'a str {
    match site.way.last() {
        _ if site.key_of.is_some() => "",
        _ if previous.starts_with('-') && !previous.contains(['=', ' ']) => previous,
        Some(step) if step.key == "value" => step.map.text("name").or(step.map.text("key")).unwrap_or_default(),
        // Compose lists the names of a service's secrets.
        Some(step) if step.key != "secrets" && step.map_field.fields().iter().all(|field| field.name != step.key) => {
            step.key
        }
        _ => "",
    }
}

fn credentials_in(label: &str, token: Token) -> impl Iterator<Item = Range<usize>> {
    let mut ranges = credentials(label, token.text);
    // Compose's `${NAME:-DEFAULT}`.
    for (name, default) in token.text.split("${").skip(1).filter_map(|rest| rest.split('}').next()?.split_once('-')) {
        let start = token.part(default).start - token.start;
        ranges.extend(shifted(start, [label, name].map(|label| credentials(label, default)).concat()));
    }
    // In `NAME=VALUE`, all the rest of the line is the value.
    for line in token.text.split(['\n', '\r']) {
        let Some((name, value)) = line.split_once('=') else { continue };
        let value = value.trim().trim_matches(['"', '\'']);
        let start = token.part(value).start - token.start;
        ranges.extend(shifted(start, credentials(name.split_whitespace().last().unwrap_or_default(), value)));
    }
    shifted(token.start, ranges)
}

/// It is wholly a placeholder or a template's action, with no text in quotes that could be a default.
fn is_computed(text: &str) -> bool {
    let inside = text.trim_start_matches('$').strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
    text == MASK || inside.is_some_and(|inside| !inside.contains(['"', '\'', '`', '}']))
}

/// By the keys alone, so every item of a list counts.
fn is_under(site: &Site, FieldPath(steps): &FieldPath) -> bool {
    let mut keys = site.way.iter().map(|step| step.key);
    let names = steps.iter().filter_map(|step| if let Step::Field(name) = step { Some(name) } else { None });
    let is_item_name =
        matches!(steps.last(), Some(Step::Item(_))) && site.way.last().is_some_and(|step| step.key == "name");
    !is_item_name && names.into_iter().all(|name| keys.next() == Some(name))
}
