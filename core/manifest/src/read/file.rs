//! One file to its resources.

use aileron_model::document::{self, Content, Node, Position};
use aileron_protocol::{Origin, Problem, Severity, Source};

use super::{GvcUse, Placing, place};
use crate::resource::Resource;
use crate::translate::error::{Located, ReadError};
use crate::translate::{self, Draft};
use crate::{ignore, modes, outputs, tags};

/// What is held of a document once it is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// Only its resource.
    Resources,
    /// Its tree too, for pointing into it.
    Documents,
}

/// What was read from one file.
#[derive(Default)]
#[allow(missing_docs)]
pub struct File {
    pub members: Vec<Member>,
    /// What is not YAML or JSON.
    pub syntax_errors: Vec<Problem>,
    /// What is no usable resource, or was skipped.
    pub problems: Vec<Problem>,
    pub skipped_secrets: Vec<String>,
    /// Its name, if it has neither an object nor a comment.
    pub(crate) empty_name: Option<String>,
    /// Under [`Keep::Documents`], each in order: the tree of one that was skipped, or `None` for the next member.
    pub documents: Vec<Option<Node>>,
    pub gvcs: GvcUse,
}

/// How much of a file is being read.
#[derive(Clone, Copy)]
pub(super) enum Extent<'a> {
    Whole,
    Excerpt { sole_gvc: Option<&'a str> },
}

/// A resource in a file.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Member {
    pub resource: Resource,
    pub document: Option<Node>,
    /// No problem is about it.
    pub is_sound: bool,
}

impl File {
    /// Every problem is noted, and one broken document does not hide the others.
    pub fn read<'a>(source: &Source, placing: impl Into<Placing<'a>>, keep: Keep) -> File {
        File::read_with(source, placing.into(), keep, Extent::Whole, |each| each_document(source, Extent::Whole, each))
    }

    /// The same for an [excerpt](super::excerpt), with its documents. `sole_gvc` is the one that its file defines.
    pub fn of_excerpt(source: &Source, placing: Placing, sole_gvc: Option<&str>) -> File {
        let extent = Extent::Excerpt { sole_gvc };
        File::read_with(source, placing, Keep::Documents, extent, |each| each_document(source, extent, each))
    }

    /// The same, given the [`documents`] of a source that has no syntax error.
    pub fn of_documents(source: &Source, nodes: Vec<Node>, placing: Placing, keep: Keep) -> File {
        File::read_with(source, placing, keep, Extent::Whole, |each| {
            nodes.into_iter().for_each(each);
            Vec::new()
        })
    }

    /// `parse` hands over each document, and returns the syntax errors.
    fn read_with(
        source: &Source,
        placing: Placing,
        keep: Keep,
        extent: Extent,
        parse: impl FnOnce(&mut dyn FnMut(Node)) -> Vec<Problem>,
    ) -> File {
        let (mut file, name, keeps_trees) = (File::default(), &source.name, keep == Keep::Documents);
        // `checked` has each draft's tree, and whether its directives are sound.
        let (mut drafts, mut checked) = (Vec::new(), Vec::new());
        file.syntax_errors = parse(&mut |node| match translate::from_document(&node) {
            Ok(draft) => {
                let error = check_directives(&draft, &node).err();
                checked.push((keeps_trees.then_some(node), error.is_none()));
                drafts.push(draft);
                file.problems.extend(error.map(|error| error.in_file(name)));
                file.documents.push(None);
            }
            Err(Located(position, ReadError::Skipped(reason))) => {
                file.problems.push(Origin::new(name, position).report(Severity::Skipped, reason));
                file.skipped_secrets.extend(secret_name(&node).map(str::to_owned));
                file.documents.push(keeps_trees.then_some(node));
            }
            Err(error) => file.problems.push(error.in_file(name)),
        });
        file.gvcs = GvcUse::of(&drafts, placing.defaults);
        let sole_gvc = if let Extent::Excerpt { sole_gvc } = extent { sole_gvc } else { file.gvcs.sole() };
        let placed = place::place(drafts, placing, sole_gvc, name);
        for ((resource, error), (document, is_sound)) in placed.into_iter().zip(checked) {
            file.members.push(Member { resource, document, is_sound: is_sound && error.is_none() });
            file.problems.extend(error.map(|error| error.in_file(name)));
        }
        if !keeps_trees {
            file.documents = Vec::new();
        }
        if file.members.is_empty() && file.problems.is_empty() && is_empty(&source.bytes) {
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
            ..File::default()
        }
    }
}

/// The name that a v1 Secret would have in the API.
fn secret_name(node: &Node) -> Option<&str> {
    let name = node.find(&["metadata", "annotations", tags::NAME_REPLACEMENT]).or(node.find(&["metadata", "name"]));
    if node.get("kind")?.text()? == "Secret" { name?.text() } else { None }
}

/// Every document of a file that is small enough to hold as trees, and its syntax errors.
pub fn documents(source: &Source) -> (Vec<Node>, Vec<Problem>) {
    let mut nodes = Vec::new();
    let syntax_errors = each_document(source, Extent::Whole, |node| nodes.push(node));
    (nodes, syntax_errors)
}

/// Returns the syntax errors.
pub(super) fn each_document(
    Source { name, bytes }: &Source,
    extent: Extent,
    mut each: impl FnMut(Node),
) -> Vec<Problem> {
    let each = |document| unpack(document, &mut each);
    let errors = match document::decode(bytes) {
        Ok(text) if matches!(extent, Extent::Whole) => document::read_text(&text, each),
        Ok(text) => document::read_excerpt(&text, each),
        Err(error) => vec![error],
    };
    errors.iter().map(|error| Origin::new(name, error.position).report(Severity::Error, error)).collect()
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
    let mut offer = |node: Node| {
        if starts.binary_search(&node.position).is_ok() {
            each(&node);
        }
    };
    document::read_around(text, &lines, |document| unpack(document, &mut offer));
}

/// The document itself or, if it is a list, each of its items.
pub fn unpack(mut node: Node, each: &mut impl FnMut(Node)) {
    let Some(items) = take_list_items(&mut node) else { return each(node) };
    for item in items.into_iter().filter(|item| !item.is_null()) {
        unpack(item, each);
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
        modes::Modes::of(&draft.fields)?;
        outputs::Export::read(&draft.fields, draft.kind)?;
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
