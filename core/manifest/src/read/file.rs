//! One file to its resources.

use aileron_model::document::{self, Content, DocumentError, Node, Position};

use super::{Defaults, place};
use crate::resource::Resource;
use crate::translate::error::{Located, ReadError};
use crate::translate::{self, Draft, Translation};
use crate::{ignore, tags};
use aileron_protocol::Source;
use aileron_protocol::{Origin, Problem, Severity};

/// What is held of a document once it is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Resources,
    /// Its tree too, for pointing into it.
    Documents,
}

#[derive(Default)]
pub struct File {
    pub members: Vec<Member>,
    /// What is not YAML or JSON.
    pub syntax_errors: Vec<Problem>,
    /// What is no usable resource, or was skipped.
    pub problems: Vec<Problem>,
    pub skipped_secrets: Vec<String>,
    /// Its name, if it has neither an object nor a comment.
    pub empty_name: Option<String>,
    /// Under [`Keep::Documents`], each in order: the tree of one that was skipped, or `None` for the next member.
    pub documents: Vec<Option<Node>>,
}

pub struct Member {
    pub resource: Resource,
    pub document: Option<Node>,
    /// No problem is about it.
    pub is_sound: bool,
}

impl File {
    /// Every problem is noted, and one broken document does not hide the others.
    pub fn read(Source { name, bytes }: &Source, defaults: &Defaults, keep: Keep) -> File {
        let mut reader = Reader { name, keep, file: File::default(), drafts: Vec::new(), documents: Vec::new() };
        let report = |error: &DocumentError| Origin::new(name, error.position).report(Severity::Error, error);
        reader.file.syntax_errors = match document::decode(bytes) {
            Ok(text) => document::read_text(&text, |document| unpack(document, &mut |node| reader.take(node)))
                .iter()
                .map(report)
                .collect(),
            Err(error) => vec![report(&error)],
        };
        let placed = place::place(std::mem::take(&mut reader.drafts), defaults, name);
        for ((resource, error), (document, is_sound)) in placed.into_iter().zip(std::mem::take(&mut reader.documents)) {
            reader.file.members.push(Member { resource, document, is_sound: is_sound && error.is_none() });
            error.into_iter().for_each(|error| reader.refuse(error));
        }
        let mut file = reader.file;
        if file.members.is_empty() && file.problems.is_empty() && is_empty(bytes) {
            file.empty_name = Some(name.clone());
        }
        file
    }

    /// A copy, as if it had been read under [`Keep::Resources`].
    pub fn without_documents(&self) -> File {
        let member = |member: &Member| Member { resource: member.resource.clone(), document: None, ..*member };
        File {
            members: self.members.iter().map(member).collect(),
            syntax_errors: self.syntax_errors.clone(),
            problems: self.problems.clone(),
            skipped_secrets: self.skipped_secrets.clone(),
            empty_name: self.empty_name.clone(),
            documents: Vec::new(),
        }
    }
}

struct Reader<'a> {
    name: &'a str,
    keep: Keep,
    file: File,
    drafts: Vec<Draft>,
    /// For each draft, its tree and whether its directives are sound.
    documents: Vec<(Option<Node>, bool)>,
}

impl Reader<'_> {
    fn take(&mut self, node: Node) {
        match translate::from_document(&node) {
            Ok(Translation::Resource(draft)) => {
                let is_sound = check_directives(&draft, &node).map_err(|error| self.refuse(error)).is_ok();
                self.documents.push(((self.keep == Keep::Documents).then_some(node), is_sound));
                self.drafts.push(*draft);
                self.keep_document(None);
            }
            Ok(Translation::Skipped(reason)) => {
                if node.get("kind").and_then(Node::text) == Some("Secret") {
                    let name = node
                        .find(&["metadata", "annotations", tags::NAME_REPLACEMENT])
                        .or(node.find(&["metadata", "name"]));
                    self.file.skipped_secrets.extend(name.and_then(Node::text).map(str::to_owned));
                }
                self.file.problems.push(Origin::new(self.name, node.position).report(Severity::Skipped, reason));
                self.keep_document(Some(node));
            }
            Err(error) => self.refuse(error),
        }
    }

    fn keep_document(&mut self, skipped: Option<Node>) {
        if self.keep == Keep::Documents {
            self.file.documents.push(skipped);
        }
    }

    fn refuse(&mut self, Located(position, error): Located) {
        self.file.problems.push(Origin::new(self.name, position).report(Severity::Error, error));
    }
}

/// Every document of a file that is small enough to hold as trees, and its syntax errors.
pub fn documents(Source { name, bytes }: &Source) -> (Vec<Node>, Vec<Problem>) {
    let mut nodes = Vec::new();
    let errors = match document::decode(bytes) {
        Ok(text) => document::read_text(&text, |document| unpack(document, &mut |node| nodes.push(node))),
        Err(error) => vec![error],
    };
    (nodes, errors.iter().map(|error| Origin::new(name, error.position).report(Severity::Error, error)).collect())
}

/// Whether it holds neither an object nor a comment, as a failed `command > file` leaves it.
pub fn is_empty(bytes: &[u8]) -> bool {
    let Ok(text) = document::decode(bytes) else { return false };
    let mut has_content = text.split_whitespace().any(|word| word.starts_with('#'));
    let errors = document::read_text(&text, |document| {
        // A KRM function that generates its objects is given a list with none.
        has_content |= document.get("kind").and_then(Node::text) == Some("ResourceList");
        unpack(document, &mut |_| has_content = true);
    });
    errors.is_empty() && !has_content
}

/// Reads again the resources that start at these positions, which are in order, and hands each to `each`.
pub fn documents_at(text: &str, starts: &[Position], mut each: impl FnMut(&Node)) {
    let lines: Vec<u32> = starts.iter().map(|start| start.line).collect();
    let mut offer = |node: Node| starts.binary_search(&node.position).into_iter().for_each(|_| each(&node));
    document::read_around(text, &lines, |document| unpack(document, &mut offer));
}

/// The document itself or, if it is a list, each of its items.
fn unpack(mut node: Node, each: &mut impl FnMut(Node)) {
    match take_list_items(&mut node) {
        Some(items) => items.into_iter().filter(|item| !item.is_null()).for_each(|item| unpack(item, each)),
        None => each(node),
    }
}

/// The items of an array, of `kind: list`, `List` or `queryresult`, or of a typed list such as `workloadList`.
fn take_list_items(node: &mut Node) -> Option<Vec<Node>> {
    let kind = node.get("kind").and_then(Node::text).unwrap_or_default().to_ascii_lowercase();
    // Some real kinds end in `List`.
    let is_list_kind = kind.ends_with("list") && node.get("spec").is_none() || kind == "queryresult";
    let list = match &mut node.content {
        Content::List(items) => return Some(std::mem::take(items)),
        Content::Map(entries) if is_list_kind => &mut entries.iter_mut().find(|entry| entry.key == "items")?.value,
        _ => return None,
    };
    match &mut list.content {
        Content::List(items) => Some(std::mem::take(items)),
        _ => list.is_null().then(Vec::new),
    }
}

pub(super) fn check_directives(draft: &Draft, node: &Node) -> Result<(), Located> {
    let check = || {
        tags::is_kept(&draft.fields)?;
        tags::takes_over(&draft.fields)?;
        crate::modes::Modes::of(&draft.fields)?;
        crate::outputs::Export::read(&draft.fields, draft.kind)?;
        translate::names::check_tag(&draft.fields, draft.kubernetes.as_ref())?;
        tags::checked_paths(&draft.fields, tags::SENSITIVE_FIELDS)?;
        tags::checked_paths(&draft.fields, tags::UNKNOWN_FIELDS)?;
        tags::refuse_unknown_directives(&draft.fields)?;
        ignore::check(&tags::ignored_fields(&draft.fields)?, draft.kind.schema(), &draft.fields)
    };
    check().map_err(|error| {
        let key = error.key();
        let written = node.find(&["metadata", "annotations", key]).or_else(|| node.find(&["tags", key]));
        ReadError::Directive(error).at(written.unwrap_or(node).position)
    })
}
