//! Files to resources. Every problem is reported, and one broken file does not hide the others.

pub mod file;
mod place;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use aileron_model::document::{self, Node};

use crate::redact::Secrets;
use crate::resource::Resource;
use crate::tags;
use crate::translate::error::{Located, ReadError};
use crate::translate::{self, Translation};
use aileron_protocol::Source;
use aileron_protocol::{Problem, Severity};
use file::{File, Keep};
pub use place::Defaults;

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
    /// Files with neither an object nor a comment in them, as a failed `command > file` leaves.
    pub empty_files: Vec<String>,
    /// The names of the Secrets that were skipped, perhaps only for a lost label.
    pub skipped_secrets: Vec<String>,
}

/// Reads both forms, mixed freely.
pub fn read(sources: impl IntoIterator<Item = Source>, defaults: &Defaults) -> Reading {
    Reading::of(sources.into_iter().map(|source| File::read(&source, defaults, Keep::Resources)))
}

impl Reading {
    /// Takes the files as one set.
    pub fn of(files: impl Iterator<Item = File>) -> Reading {
        let (mut reading, mut unsound) = (Reading::default(), Vec::new());
        for file in files {
            reading.gaps.empty_files.extend(file.empty_name);
            let mut problems = [file.syntax_errors, file.problems].concat();
            problems.sort_by_key(|problem| problem.origin.position.line);
            reading.problems.append(&mut problems);
            reading.gaps.skipped_secrets.extend(file.skipped_secrets);
            for member in file.members {
                if member.is_sound { &mut reading.resources } else { &mut unsound }.push(member.resource);
            }
        }
        reading.problems.extend(second_definitions(&reading.resources).map(|(_, problem)| problem));
        if reading.problems.iter().any(|problem| problem.severity == Severity::Error) {
            Secrets::of(reading.resources.iter().chain(&unsound)).mask_problems(&mut reading.problems);
            reading.resources.clear();
        }
        reading
    }
}

/// Why a Kubernetes object gives no resource.
#[derive(Debug, thiserror::Error)]
pub enum Unread {
    /// It is not meant as one.
    #[error("{0}")]
    Skipped(String),
    /// With the resource, as far as it could be made out.
    #[error("{0}")]
    Invalid(String, Option<Box<Resource>>),
}

/// Reads one object from a cluster.
pub fn read_object(json: &[u8], defaults: &Defaults) -> Result<Resource, Unread> {
    let mut nodes = Vec::new();
    document::read(json, |node| nodes.push(node)).map_err(|error| Unread::Invalid(error.to_string(), None))?;
    let describe = |Located(_, error)| match error {
        ReadError::NoOrg { .. } => {
            format!(
                "it names no org: set `org` or, on a Secret, the annotation `{}`; or annotate its namespace",
                tags::ORG
            )
        }
        ReadError::NoGvc { .. } => "it names no GVC: set `gvc`, or annotate its namespace".to_owned(),
        other => other.to_string(),
    };
    let node = nodes.first().ok_or_else(|| Unread::Invalid(ReadError::NotAResource.to_string(), None))?;
    match read_alone(node, defaults, "") {
        Ok(read) => read.map_err(Unread::Skipped),
        Err((error, partly)) => Err(Unread::Invalid(Secrets::of(partly.as_deref()).mask(&describe(error)), partly)),
    }
}

/// A mistake, with the resource as far as it could be made out.
type Misread = (Located, Option<Box<Resource>>);

/// Reads one document by itself. The inner error is why it is not meant as a resource.
pub fn read_alone(node: &Node, defaults: &Defaults, file: &str) -> Result<Result<Resource, String>, Misread> {
    let draft = match translate::from_document(node).map_err(|error| (error, None))? {
        Translation::Skipped(reason) => return Ok(Err(reason)),
        Translation::Resource(draft) => draft,
    };
    let bad_directive = file::check_directives(&draft, node).err();
    match (bad_directive, place::place(vec![*draft], defaults, file).remove(0)) {
        (None, (resource, None)) => Ok(Ok(resource)),
        (Some(error), (resource, _)) | (_, (resource, Some(error))) => Err((error, Some(Box::new(resource)))),
    }
}

/// An error for each resource that an earlier one has the id of, with its index.
pub fn second_definitions<'a>(
    resources: impl IntoIterator<Item = &'a Resource>,
) -> impl Iterator<Item = (usize, Problem)> {
    let mut first = HashMap::new();
    resources.into_iter().enumerate().filter_map(move |(index, resource)| match first.entry(&resource.id) {
        Entry::Vacant(slot) => {
            slot.insert(&resource.origin);
            None
        }
        Entry::Occupied(earlier) => {
            let message = format!("{} is defined twice, first at {}", resource.id, earlier.get());
            Some((index, resource.origin.report(Severity::Error, message)))
        }
    })
}
