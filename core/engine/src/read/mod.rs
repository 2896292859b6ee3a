//! Files to resources. Every problem is reported, and one broken file does not hide the others.

pub(crate) mod error;
mod place;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use aileron_model::document::{self, Content, Node};

use crate::problem::{Origin, Problem, Severity};
use crate::resource::Resource;
use crate::translate::{self, Draft, Translation};
use crate::{ignore, tags};
use error::{Located, ReadError};
pub use place::{Defaults, Setting};

/// One input file.
#[derive(Debug)]
pub struct Source {
    /// Its name, for messages.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// What was read.
#[derive(Debug, Default)]
pub struct Reading {
    /// The resources, in the order written. There are none if any problem is an error: acting on part of a set
    /// could prune the rest.
    pub resources: Vec<Resource>,
    /// The problems, by file and line.
    pub problems: Vec<Problem>,
    /// Signs that the input is not all that was meant.
    pub gaps: Gaps,
}

/// What pruning must not mistake for a resource having left.
#[derive(Clone, Debug, Default)]
pub struct Gaps {
    /// Files with nothing in them, as a failed `command > file` leaves.
    pub empty_files: Vec<String>,
    /// The names of the Secrets that were skipped, perhaps only for a lost label.
    pub skipped_secrets: Vec<String>,
}

/// Reads both forms, mixed freely.
pub fn read(sources: impl IntoIterator<Item = Source>, defaults: &Defaults) -> Reading {
    let mut reading = Reading::default();
    for source in sources {
        reading.gaps.empty_files.extend(source.bytes.trim_ascii().is_empty().then(|| source.name.clone()));
        let mut file = File { name: &source.name, drafts: Vec::new(), problems: Vec::new(), gaps: &mut reading.gaps };
        if let Err(error) = document::read(&source.bytes, |document| file.take(&document)) {
            file.problems.push(Origin::new(file.name, error.position).report(Severity::Error, error));
        }
        for placed in place::place(std::mem::take(&mut file.drafts), defaults, file.name) {
            match placed {
                Ok(resource) => reading.resources.push(resource),
                Err(error) => file.refuse(error),
            }
        }
        file.problems.sort_by_key(|problem| problem.origin.position.line);
        reading.problems.append(&mut file.problems);
    }
    reading.problems.extend(second_definitions(&reading.resources));
    if reading.problems.iter().any(|problem| problem.severity == Severity::Error) {
        reading.resources.clear();
    }
    reading
}

/// Reads one object from a cluster, where there are no defaults. The error says what is wrong with it.
pub(crate) fn read_object(json: &[u8]) -> Result<Resource, String> {
    let mut nodes = Vec::new();
    document::read(json, |node| nodes.push(node)).map_err(|error| error.to_string())?;
    let describe = |Located(_, error)| match error {
        ReadError::NoOrg { .. } => {
            format!("it names no org: set `org` or, on a Secret, the annotation `{}`", tags::ORG)
        }
        ReadError::NoGvc { .. } => "it names no GVC: set `gvc`".to_owned(),
        other => other.to_string(),
    };
    let node = nodes.first().ok_or_else(|| ReadError::NotAResource.to_string())?;
    match translate::from_document(node).map_err(describe)? {
        Translation::Skipped(reason) => Err(reason),
        Translation::Resource(draft) => {
            check_directives(&draft, node).map_err(describe)?;
            place::place(vec![*draft], &Defaults::default(), "").remove(0).map_err(describe)
        }
    }
}

struct File<'a> {
    name: &'a str,
    drafts: Vec<Draft>,
    gaps: &'a mut Gaps,
    problems: Vec<Problem>,
}

impl File<'_> {
    fn take(&mut self, node: &Node) {
        if let Some(items) = list_items(node) {
            return items.iter().filter(|item| !item.is_null()).for_each(|item| self.take(item));
        }
        match translate::from_document(node) {
            Ok(Translation::Resource(draft)) => match check_directives(&draft, node) {
                Ok(()) => self.drafts.push(*draft),
                Err(error) => self.refuse(error),
            },
            Ok(Translation::Skipped(reason)) => {
                if node.get("kind").and_then(Node::text) == Some("Secret") {
                    let name = node
                        .find(&["metadata", "annotations", tags::NAME_REPLACEMENT])
                        .or(node.find(&["metadata", "name"]));
                    self.gaps.skipped_secrets.extend(name.and_then(Node::text).map(str::to_owned));
                }
                self.problems.push(Origin::new(self.name, node.position).report(Severity::Skipped, reason));
            }
            Err(error) => self.refuse(error),
        }
    }

    fn refuse(&mut self, Located(position, error): Located) {
        self.problems.push(Origin::new(self.name, position).report(Severity::Error, error));
    }
}

/// The items of an array, of `kind: list`, `List` or `queryresult`, or of a typed list such as `workloadList`.
fn list_items(node: &Node) -> Option<&[Node]> {
    if let Content::List(items) = &node.content {
        return Some(items);
    }
    let kind = node.get("kind")?.text()?.to_ascii_lowercase();
    let items = &node.entries().iter().find(|entry| entry.key == "items")?.value;
    match &items.content {
        _ if !kind.ends_with("list") && kind != "queryresult" => None,
        Content::List(items) => Some(items),
        _ => items.is_null().then_some(&[]),
    }
}

fn check_directives(draft: &Draft, node: &Node) -> Result<(), Located> {
    let check = || {
        tags::is_kept(&draft.fields)?;
        tags::takes_over(&draft.fields)?;
        tags::refuse_unknown_directives(&draft.fields)?;
        ignore::check(&tags::ignored_fields(&draft.fields)?, draft.kind.schema(), &draft.fields)
    };
    check().map_err(|error| {
        let key = error.key();
        let written = node.find(&["metadata", "annotations", key]).or_else(|| node.find(&["tags", key]));
        ReadError::Directive(error).at(written.unwrap_or(node).position)
    })
}

fn second_definitions(resources: &[Resource]) -> Vec<Problem> {
    let mut first = HashMap::new();
    let repeats = resources.iter().filter_map(|resource| match first.entry(&resource.id) {
        Entry::Vacant(slot) => {
            slot.insert(&resource.origin);
            None
        }
        Entry::Occupied(earlier) => {
            let message = format!("{} is defined twice, first at {}", resource.id, earlier.get());
            Some(resource.origin.report(Severity::Error, message))
        }
    });
    repeats.collect()
}
