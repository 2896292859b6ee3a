//! The line of a finding, without anything that may be secret. It errs on the side of hiding: only a value in a
//! field known to be harmless is ever copied.

use std::ops::Range;

use aileron_lint::{IGNORE_TAG, credential_start};
use aileron_manifest::resource::Resource;
use aileron_manifest::tags::NAME_REPLACEMENT;
use aileron_model::document::{Content, Lines, Node, Position};
use aileron_model::schema::{Field, Shape};
use aileron_protocol::report::Snippet;

use super::locate::Target;

const HIDDEN: &str = "(hidden)";
/// The most bytes shown before a target, of it, and after it.
const MOST_SHOWN: usize = 80;
/// Fields of free text, in which people write credentials.
const FREE_TEXT: [&str; 9] =
    ["value", "args", "command", "userData", "userDataBase64", "metadata", "set", "url", "allowedValues"];
const REFERENCES: [&str; 3] = ["cpln://secret/", "cpln://volumeset/", "cpln://reference/"];
/// Keys that say which resource it is.
const IDENTITY: [&str; 5] = ["apiVersion", "org", "gvc", "name", "namespace"];
/// A document that could not be read is looked through for signs of a secret this many lines each way. If it is
/// longer, it is taken to have one.
const MOST_LINES_SEARCHED: u32 = 400;

/// Knows what must not be shown of one document.
pub(super) struct Redactor<'a> {
    whole: Range<Position>,
    is_secret: bool,
    /// In order.
    hidden: Vec<Range<Position>>,
    /// The values that are not hidden, in order. Another document may yet show one to be secret.
    shown: Vec<(Range<Position>, &'a str)>,
}

impl<'a> Redactor<'a> {
    pub fn new(document: &'a Node, resource: &Resource) -> Redactor<'a> {
        let is_secret = resource.id.kind.has_secret_data;
        let mut redactor =
            Redactor { is_secret, whole: document.position..document.end, hidden: Vec::new(), shown: Vec::new() };
        redactor.search(document, resource.id.kind.schema(), false);
        if let Some(metadata) = document.get("metadata") {
            let is_shown = |key: &str| IDENTITY.contains(&key) || [IGNORE_TAG, NAME_REPLACEMENT].contains(&key);
            let annotations = metadata.get("annotations").map_or(&[][..], Node::entries);
            let shown = metadata.entries().iter().chain(annotations).filter(|entry| is_shown(&entry.key));
            let shown: Vec<Position> = shown.map(|entry| entry.value.position).collect();
            redactor.hidden.retain(|range| !shown.contains(&range.start));
        }
        redactor.hidden.sort_by_key(|range| range.start);
        redactor.shown.sort_by_key(|(range, _)| range.start);
        redactor
    }

    fn search(&mut self, node: &'a Node, field: &Field, is_free: bool) {
        match &node.content {
            Content::List(items) => {
                for item in items {
                    self.search(item, field.item(), is_free);
                }
            }
            Content::Map(entries) => {
                for entry in entries {
                    let child = field.child_by(&entry.key, |sibling| node.get(sibling)?.text());
                    let is_free = is_free || child.sensitive || FREE_TEXT.contains(&entry.key.as_str());
                    let is_top_identity = node.position == self.whole.start && IDENTITY.contains(&entry.key.as_str());
                    let is_ours = is_top_identity || ["metadata", "stringData"].contains(&entry.key.as_str());
                    let is_stray =
                        matches!(field.shape, Shape::Object(_)) && field.known(&entry.key).is_none() && !is_ours;
                    match entry.value.text() {
                        // It may be a line of a value that lost its indent.
                        _ if is_stray && self.is_secret || credential_start(&entry.key).is_some() => {
                            self.hidden.push(entry.position..entry.value.end)
                        }
                        // In `{value: a,b}`, the key `b` is the end of the value.
                        Some("") if matches!(child.shape, Shape::Any) || is_free => {
                            self.hidden.push(entry.position..entry.end)
                        }
                        Some(_) if is_top_identity => {}
                        Some(text) if child.uri && REFERENCES.iter().any(|start| text.starts_with(start)) => {}
                        _ => self.search(&entry.value, child, is_free),
                    }
                }
            }
            Content::Plain(text) | Content::Quoted(text) => {
                // As in `env: [PASSWORD=x]`, text where fields are due may be any of them.
                let is_unknown = |field: &Field| {
                    matches!(field.shape, Shape::Any | Shape::Variants { .. } | Shape::Object(_) | Shape::Map(_))
                };
                let is_unclear = is_unknown(field) || matches!(&field.shape, Shape::List(item) if is_unknown(item));
                if (is_free || is_unclear || credential_start(text).is_some())
                    && !field.allowed.contains(&text.as_str())
                {
                    self.hidden.push(node.position..node.end);
                } else {
                    self.shown.push((node.position..node.end, text));
                }
            }
        }
    }

    /// The values of which a snippet of `target` may show a part.
    pub fn values_near(&self, target: &Target) -> Vec<String> {
        let Position { line, column } = target.start;
        let from = Position { line, column: column.saturating_sub(MOST_SHOWN as u32) };
        let to = Position { line, column: column.saturating_add(2 * MOST_SHOWN as u32) };
        let first = self.shown.partition_point(|(range, _)| range.end < from);
        let near = self.shown[first..].iter().take_while(|(range, _)| range.start <= to);
        near.map(|(_, text)| (*text).to_owned()).collect()
    }

    /// The target with what is around it, up to the nearest hidden value or the edge of the document.
    pub fn snippet(&self, lines: &Lines, target: &Target) -> Option<Snippet> {
        let line = target.start.line;
        let text = lines.get(line)?;
        let offset = |position: Position| match position.line.cmp(&line) {
            std::cmp::Ordering::Less => Some(0),
            std::cmp::Ordering::Equal => lines.offset_in_line(position),
            std::cmp::Ordering::Greater => Some(text.len()),
        };
        let (start, end) = (offset(target.start)?, offset(target.end)?);
        let next = self.hidden.partition_point(|range| range.start <= target.start);
        let previous = next.checked_sub(1).map(|index| &self.hidden[index]);
        let is_hidden = previous.is_some_and(|range| range.end > target.start || range.start == target.start);
        let before = self.hidden[..next - usize::from(is_hidden)].last().map_or(self.whole.start, |range| range.end);
        let after = self.hidden.get(next).map_or(self.whole.end, |range| range.start);
        // What an alias stands for is written in another place, whose neighbours are not known.
        let is_inside = self.whole.start <= target.start && target.start <= self.whole.end;
        let from = if is_inside { offset(before.max(self.whole.start))?.min(start) } else { start };
        let to = if is_inside && !is_hidden { offset(after.min(self.whole.end))?.max(end) } else { end };
        let (shown, is_cut_short) = match text.get(start..end)? {
            _ if is_hidden => (HIDDEN, false),
            whole => (&whole[..whole.floor_char_boundary(MOST_SHOWN)], whole.len() > MOST_SHOWN),
        };
        let to = if is_cut_short { end } else { to };
        let (from, to) = (
            text.ceil_char_boundary(from.max(start.saturating_sub(MOST_SHOWN))),
            text.floor_char_boundary(to.min(end + MOST_SHOWN)),
        );

        let is_dash_or_space = |c: char| c == '-' || c.is_whitespace();
        let lead =
            if from <= MOST_SHOWN && text[..from].chars().all(is_dash_or_space) { &text[..from] } else { "… " };
        let rest = &text[to..];
        let is_closing = |c: char| "]}".contains(c) || c.is_whitespace();
        let tail = if !is_cut_short && rest.len() <= MOST_SHOWN && rest.chars().all(is_closing) {
            rest.trim_end()
        } else {
            "…"
        };
        let prefix = [lead, text.get(from..start)?].concat();
        let marked = prefix.len()..prefix.len() + shown.len();
        Some(Snippet {
            text: [&prefix, shown, text.get(end..to).unwrap_or_default(), tail].concat(),
            start: marked.start as u32,
            end: marked.end as u32,
        })
    }
}

/// The line of a document that could not be read, if nothing in that document looks like a secret.
pub(super) fn of_unread(lines: &Lines, position: Position) -> Option<Snippet> {
    let text = lines.get(position.line).filter(|text| text.len() <= 2 * MOST_SHOWN)?;
    // An error may only be noticed at the start of the next document.
    let earlier = (1..position.line).rev().take_while(|line| !lines.starts_document(*line));
    let later = (position.line + 1..).take_while(|line| lines.get(*line).is_some() && !lines.starts_document(*line));
    let searched: Vec<u32> =
        [position.line].into_iter().chain(earlier).chain(later).take(MOST_LINES_SEARCHED as usize).collect();
    let has_sign = |line: &u32| {
        let text = lines.get(*line).unwrap_or_default();
        text.len() > 4 * MOST_SHOWN || {
            let text = text.to_ascii_lowercase().replace("metadata", "").replace("//secret/", "");
            ["secret", "data:", "data\"", "password", "token", "key", ": |", ": >"]
                .iter()
                .any(|sign| text.contains(sign))
        }
    };
    let is_resource = searched.iter().any(|line| lines.get(*line).is_some_and(|text| text.contains("kind")));
    let is_free =
        |text: &str| text.contains("env") || FREE_TEXT.iter().any(|key| *key != "metadata" && text.contains(key));
    let is_free_text = !text.contains(':')
        || credential_start(text).is_some()
        || is_free(text)
        || enclosing(lines, position.line).take(MOST_LINES_SEARCHED as usize).flatten().any(is_free);
    if searched.len() >= MOST_LINES_SEARCHED as usize || !is_resource || is_free_text || searched.iter().any(has_sign) {
        return None;
    }
    let start = lines.offset_in_line(position)?;
    let word = text[start..].split([' ', ',', '}', ']']).next().unwrap_or_default();
    Some(Snippet { text: text.to_owned(), start: start as u32, end: (start + word.len()) as u32 })
}

/// For each line above one, its text if it is less indented than all between. A dash counts as half an indent.
fn enclosing<'a>(lines: &Lines<'a>, line: u32) -> impl Iterator<Item = Option<&'a str>> {
    let depth =
        |text: &str| 2 * (text.len() - text.trim_start().len()) + usize::from(text.trim_start().starts_with('-'));
    // The broken line's own indent may be the mistake, so the search starts with the line before it.
    let mut least = usize::MAX;
    (1..line).rev().filter_map(|line| lines.get(line)).map(move |text| {
        let encloses = depth(text) < least && !text.trim().is_empty() && !text.trim_start().starts_with('#');
        if encloses {
            least = depth(text);
        }
        encloses.then_some(text)
    })
}
