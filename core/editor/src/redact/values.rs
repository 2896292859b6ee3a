//! The secrets among a document's values.

use std::ops::Range;

use aileron_lint::credentials;
use aileron_manifest::redact::MASK;
use aileron_manifest::tags::SENSITIVE_FIELDS;
use aileron_model::path::{self, FieldPath};
use foldhash::HashSet;

use super::lines::in_assignment;
use super::{IDENTITY, all_of, is_secret, within};
use crate::document::{Document, Site, Step};
use crate::outline::{Node, Token};

/// All below a key that has one of these in it is secret, as in a chart's `secretEnv`.
const GROUPS: [&str; 4] = ["secret", "password", "token", "credential"];
/// Unless it says where a secret is, as `existingSecret` does.
const POINTERS: [&str; 5] = ["existing", "ref", "name", "pull", "template"];
/// In such a group, these say which secret it is, or how it is used.
const SETTINGS: [&str; 14] = [
    "name",
    "key",
    "file",
    "type",
    "source",
    "target",
    "mode",
    "uid",
    "gid",
    "environment",
    "path",
    "mountPath",
    "files",
    "envs",
];
const SWITCHES: [&str; 5] = ["true", "false", "null", "~", MASK];

/// The words of its keys, names and images.
pub(super) fn note_names(document: &Document, names: &mut HashSet<String>) {
    document.walk(&mut |Site { token, key_of, way, .. }| {
        let is_name = way.last().is_some_and(|step| ["name", "image"].contains(&step.key) && !step.field.sensitive);
        if key_of.map_or(is_name, |entry| entry.value != Node::Empty) && !token.text.contains([' ', '=']) {
            let words = token.text.split(|c: char| !c.is_alphanumeric()).chain(token.text.split(['/', ':']));
            names.extend(words.map(str::to_lowercase));
        }
    });
}

/// A JSON Schema describes passwords under their own names, and has none.
pub(super) fn find(document: &Document, is_schema: bool, found: &mut Vec<Range<usize>>) {
    let node = document.node;
    // A secret's `kind` may not be typed yet.
    let is_secret = node.text("kind").map_or(node.has("data") || node.has("stringData"), is_secret);
    let marks = [node.at(&["tags"]), node.at(&["metadata", "annotations"])].map(|map| map.text(SENSITIVE_FIELDS));
    let marked: Vec<FieldPath> =
        marks.into_iter().flatten().flat_map(|text| FieldPath::parse_list(text).unwrap_or_default()).collect();
    let mut earlier: Vec<&str> = Vec::new();
    document.walk(&mut |site| {
        let Site { token, key_of, field, way } = site;
        let is_data = is_secret && way.first().is_none_or(|step| !IDENTITY.contains(&step.key));
        // An alias may bring a value into the data, and kubectl keeps a copy of all of it.
        let is_copy =
            is_secret && (token.has_anchor || way.iter().any(|step| step.key.ends_with("last-applied-configuration")));
        let is_in_secret = is_data
            || is_copy
            || way.iter().any(|step| step.field.sensitive)
            || marked.iter().any(|path| is_under(&site, path))
            || key_of.is_none() && document.kind.is_none() && !is_schema && is_in_group(way, token);
        let ranges = match key_of {
            // A key with no colon may be a value that has slipped.
            Some(entry) if entry.has_colon && (entry.value != Node::Empty || way.len() == 1) => Vec::new(),
            _ if field.allowed.contains(&token.text) || field.holds_links && !field.uri => Vec::new(),
            _ if token.text.starts_with("cpln://") => Vec::new(),
            _ if token.text.contains("{{") => in_template(label(&site, &earlier), token.text, is_in_secret),
            _ if is_in_secret => all_of(token.text, token.text),
            _ => in_text(label(&site, &earlier), token.text, &earlier),
        };
        found.extend(ranges.into_iter().map(|range| token.start + range.start..token.start + range.end));
        if key_of.is_some() { earlier.clear() } else { earlier.push(token.text) }
    });
}

fn has_any(key: &str, words: &[&str]) -> bool {
    let key = key.to_ascii_lowercase();
    words.iter().any(|word| key.contains(word))
}

fn is_in_group(way: &[Step], token: Token) -> bool {
    let Some((own, outer)) = way.split_last() else { return false };
    let is_group = |step: &Step| has_any(step.key, &GROUPS) && !has_any(step.key, &POINTERS);
    // Compose lists the names of a service's secrets, and may have a service of any name.
    let is_compose = |step: &Step| step.key == "services";
    let is_list = matches!(own.map.at(&[own.key]), Node::List(_)) && !way.iter().any(is_compose);
    let mut groups = outer.iter().skip(if outer.first().is_some_and(is_compose) { 2 } else { 0 });
    (groups.any(is_group) || is_list && is_group(own))
        && !SETTINGS.contains(&own.key)
        && !SWITCHES.contains(&token.text)
        && !(has_any(own.key, &GROUPS) && has_any(own.key, &POINTERS))
}

/// The name that the user gave to a value: its variable's, its flag's, or its key. `earlier` are the items before it.
fn label<'a>(site: &Site<'_, '_, 'a>, earlier: &[&'a str]) -> &'a str {
    let is_users = |step: &Step| step.map_field.fields().iter().all(|field| field.name != step.key);
    match (site.way.last(), earlier.last()) {
        _ if site.key_of.is_some() => "",
        (_, Some(flag)) if flag.starts_with('-') && !flag.contains(['=', ' ']) => flag,
        (Some(step), _) if step.key == "value" => step.map.text("name").or(step.map.text("key")).unwrap_or_default(),
        (Some(step), _) if is_users(step) && step.key != "secrets" && !has_any(step.key, &["existing"]) => step.key,
        _ => "",
    }
}

fn in_text(label: &str, text: &str, earlier: &[&str]) -> Vec<Range<usize>> {
    const MOST_WORDS: usize = 8;
    let mut ranges = credentials(label, text);
    ranges.extend(in_assignment(text.lines().next().unwrap_or_default()));
    // Compose's `${NAME:-DEFAULT}`.
    for (name, default) in text.split("${").skip(1).filter_map(|rest| rest.split('}').next()?.split_once('-')) {
        ranges.extend(within(text, default, [label, name].map(|label| credentials(label, default)).concat()));
    }
    // A command as a list, where the program says what a flag means.
    if text.starts_with('-') || earlier.last().is_some_and(|flag| flag.starts_with('-')) {
        let before = earlier[earlier.len().saturating_sub(MOST_WORDS)..].join(" ") + " ";
        let in_command =
            credentials("", &format!("{before}{text}")).into_iter().filter(|range| range.start >= before.len());
        ranges.extend(in_command.map(|range| range.start - before.len()..range.end - before.len()));
    }
    ranges
}

/// Of an action, only a text that it falls back on or starts with can be a value.
fn in_template(label: &str, text: &str, is_in_secret: bool) -> Vec<Range<usize>> {
    let (mut literals, mut rest) = (Vec::new(), text);
    while let Some((before, after)) = rest.split_once("{{") {
        let (action, after) = after.split_once("}}").unwrap_or((after, ""));
        let defaults = ["default \"", "default(\""].into_iter().flat_map(|start| action.split(start).skip(1));
        let quoted = defaults.chain(action.trim_start_matches(['-', ' ']).strip_prefix('"'));
        literals.extend(quoted.filter_map(|rest| rest.split('"').next()).chain(before.trim_end_matches('$').lines()));
        rest = after;
    }
    let literals = literals.into_iter().chain(rest.lines()).map(|literal| literal.trim_matches([' ', '"', '\'']));
    let secret_in = |literal: &str| {
        if is_in_secret { all_of(text, literal) } else { within(text, literal, credentials(label, literal)) }
    };
    literals.filter(|literal| literal.contains(char::is_alphanumeric)).flat_map(secret_in).collect()
}

/// By the keys alone, so every item of a list counts.
fn is_under(site: &Site, FieldPath(steps): &FieldPath) -> bool {
    let mut keys = site.way.iter().map(|step| step.key);
    let mut names = steps.iter().filter_map(|step| if let path::Step::Field(name) = step { Some(name) } else { None });
    let is_item_name =
        matches!(steps.last(), Some(path::Step::Item(_))) && site.way.last().is_some_and(|step| step.key == "name");
    !is_item_name && names.all(|name| keys.next() == Some(name))
}
