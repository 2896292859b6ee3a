//! Files to resources. Every problem is reported, and one broken file does not hide the others.

pub mod excerpt;
pub mod file;
pub mod namespaces;
mod other_files;
mod place;

use foldhash::HashMap;

use aileron_model::document::{self, Node};
use aileron_protocol::{Problem, Severity, Source};

use crate::redact::Secrets;
use crate::resource::Resource;
use crate::tags::ORG;
use crate::translate;
use crate::translate::error::{Located, ReadError};
use file::{File, Keep};
pub use other_files::identify;
pub use place::{Defaults, GvcUse, Placing};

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
    /// Files that were passed over, though nothing showed them to be another tool's.
    pub unknown_files: Vec<String>,
    /// The names of the Secrets that were skipped, perhaps only for a lost label.
    pub skipped_secrets: Vec<String>,
}

/// Reads both forms, mixed freely.
pub fn read<'a>(sources: impl IntoIterator<Item = Source>, placing: impl Into<Placing<'a>>) -> Reading {
    let placing = placing.into();
    Reading::of(sources.into_iter().map(|source| File::read(&source, placing, Keep::Resources)))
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
        if reading.problems.iter().any(Problem::is_error) {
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
    let node = nodes.first().ok_or_else(|| Unread::Invalid(ReadError::NotAResource.to_string(), None))?;
    read_alone(node, defaults, "").map_err(|(Located(_, error), partly)| {
        let message = match error {
            ReadError::Skipped(reason) => return Unread::Skipped(reason),
            ReadError::NoOrg { .. } => {
                format!("it names no org: set `org` or, on a Secret, the annotation `{ORG}`; or annotate its namespace")
            }
            ReadError::NoGvc { .. } => "it names no GVC: set `gvc`, or annotate its namespace".to_owned(),
            other => other.to_string(),
        };
        Unread::Invalid(Secrets::of(partly.as_deref()).mask(&message), partly)
    })
}

/// Reads one document by itself. An error comes with the resource, as far as it could be made out.
pub fn read_alone(node: &Node, defaults: &Defaults, file: &str) -> Result<Resource, (Located, Option<Box<Resource>>)> {
    let draft = translate::from_document(node).map_err(|error| (error, None))?;
    let bad_directive = file::check_directives(&draft, node).err();
    let (resource, bad_place) = place::place(vec![draft], defaults.into(), None, file).remove(0);
    let Some(error) = bad_directive.or(bad_place) else { return Ok(resource) };
    Err((error, Some(Box::new(resource))))
}

/// An error for each resource that an earlier one has the id of, with its index.
pub fn second_definitions<'a>(
    resources: impl IntoIterator<Item = &'a Resource>,
) -> impl Iterator<Item = (usize, Problem)> {
    let mut origins = HashMap::default();
    resources.into_iter().enumerate().filter_map(move |(index, Resource { id, origin, .. })| {
        let (first_index, first) = *origins.entry(id).or_insert((index, origin));
        let problem = || origin.report(Severity::Error, format!("{id} is defined twice, first at {first}"));
        (first_index != index).then(|| (index, problem()))
    })
}
