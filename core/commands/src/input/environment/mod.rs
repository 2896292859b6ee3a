//! An environment's sources, variables and overlays, put together as the files of an input.

mod compose;
mod files;
mod sources;

use std::collections::{BTreeSet, HashMap};

use aileron_deploy::runner::{Job, Runner, RunnerError};
use aileron_environment::definition::{Definition, Target};
use aileron_environment::overlay;
use aileron_environment::record::Record;
use aileron_environment::variables::{Variables, names_a_value};
use aileron_manifest::read::file::Keep;
use aileron_manifest::resource::Resource;
use aileron_model::document::{self, Position};
use aileron_model::link::ResourceId;
use aileron_protocol::command;
use aileron_protocol::{Origin, Problem, Severity, Source};

use crate::error::{CommandError, input_error};
use crate::input::{Input, InputFile};
use crate::project::Project;
pub(crate) use sources::Composed;

/// The environment that an input is of.
#[derive(Clone)]
pub(crate) struct Environment {
    pub target: Target,
    /// For its next revision.
    pub record: Record,
    /// What runs before a deploy changes anything.
    pub before: Option<Job>,
    before_origin: Origin,
    /// What it took from the last deploy: the pins, and the variables that had no value.
    remembered: (Record, Vec<String>),
}

impl Environment {
    /// Whether it only refers to this resource, and creates it if it is missing.
    pub fn shares(&self, id: &ResourceId) -> bool {
        self.record.shared.contains(&id.path())
    }

    /// Whether it would be put together the same after a deploy that recorded this.
    pub fn remembers_the_same(&self, other: &Record) -> bool {
        let (then, names) = &self.remembered;
        then.pins == other.pins && names.iter().all(|name| then.vars.get(name) == other.vars.get(name))
    }
}

/// The environment that a command's input names, with its project.
pub(crate) fn target(input: &command::Input) -> Result<(Definition, Target), Problem> {
    find(&input.projects, input.environment.as_ref().and_then(|choice| choice.name.as_deref()))
}

fn find(projects: &[Source], name: Option<&str>) -> Result<(Definition, Target), Problem> {
    let definition =
        Project::environments_in(projects.first().ok_or_else(|| input_error("there is no aileron.yaml"))?)?;
    let target = definition.find(name.unwrap_or_default())?;
    Ok((definition, target))
}

/// What is known while the files are put together.
struct Composition<'c> {
    definition: &'c Definition,
    target: &'c Target,
    variables: Variables<'c>,
    /// The secrets that the host has been asked for.
    asked: BTreeSet<String>,
    /// Where each manifest of a file is.
    defined: HashMap<overlay::Key, Origin>,
}

impl Input<'_> {
    /// Fails unless the job can be made from `resources`, which have no fields.
    pub(super) fn check_job(&self, resources: &[Resource]) -> Result<(), CommandError> {
        let Some(Environment { before: Some(job), before_origin, .. }) = &self.environment else { return Ok(()) };
        let origin = resources.iter().find(|resource| resource.id == job.workload).map(|resource| &resource.origin);
        let files = self.files.iter().filter(|file| origin.is_some_and(|origin| origin.file == file.source.name));
        let mut members = files.flat_map(|file| self.parse_one(file, Keep::Resources).members);
        let runner = match members.find(|member| member.resource.id == job.workload) {
            Some(model) => Runner::of_deploy(job, &model.resource.fields, None).map(drop),
            None if self.has_unread => Ok(()),
            None => Err(RunnerError::NoWorkload(job.workload.to_string())),
        };
        runner.map_err(|cause| CommandError::Problems(vec![before_origin.report(Severity::Error, cause)]))
    }

    /// An environment's files that are read as a PATH would have `${{ secrets.NAME }}` deployed as the password.
    pub(super) fn refuse_placeholders(&self) -> Result<(), CommandError> {
        let has_environments = |file: &Source| Project::read(file).is_ok_and(|project| project.environments.is_some());
        let projects: Vec<bool> = self.projects.iter().map(has_environments).collect();
        let severity = if self.defaults.org_optional { Severity::Warning } else { Severity::Error };
        let mut problems = Vec::new();
        for InputFile { source, .. } in self
            .files
            .iter()
            .filter(|file| file.project.is_some_and(|index| projects.get(index as usize) == Some(&true)))
        {
            let text = document::decode(&source.bytes).unwrap_or_default();
            let is_filled = |line: &str| !line.trim_start().starts_with('#') && names_a_value(line);
            if let Some((_, line)) = text.lines().zip(1..).find(|(line, _)| is_filled(line)) {
                let cause = "placeholders are filled in only for an environment; pass --env in the place of this path";
                problems.push(Origin::new(&source.name, Position { line, column: 1 }).report(severity, cause));
            }
        }
        self.tell(&problems)
    }
}
