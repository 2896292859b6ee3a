//! The commands that need no API, for `core/editor`. Calling them apart from [`crate::start`] leaves all the others out
//! of the editors' build.

use aileron_environment::definition::Definition;
use aileron_protocol::command::{self, LintTask, RenderTask};
use aileron_protocol::editor::ResourceGraph;
use aileron_protocol::report::LintReport;
use aileron_protocol::{Host, JobError, Output, Source};

pub use crate::cache::{Cache, Memo, digest};
use crate::error::CommandError;
pub use crate::explain::{facts, type_of};
use crate::project::Project;

/// `aileron lint`. Input with no resource in it has no finding.
pub async fn lint(host: &Host, input: command::Input, cache: Cache) -> Result<LintReport, JobError> {
    match crate::lint::run(host, LintTask { input, fix: false, instances: 1 }, Some(cache)).await {
        Err(CommandError::NoResources) => {
            Ok(LintReport { findings: Vec::new(), files: Vec::new(), resources: 0, fixed: Vec::new() })
        }
        report => report.map_err(|error| error.ending(host)),
    }
}

/// `aileron render`.
pub async fn render(host: &Host, task: RenderTask) -> Result<Output, JobError> {
    crate::render::run(host, task).await.map_err(|error| error.ending(host))
}

/// `aileron graph`.
pub async fn graph(host: &Host, input: command::Input) -> Result<ResourceGraph, JobError> {
    crate::graph::structure(host, input).await.map_err(|error| error.ending(host))
}

/// The environments in a project's file, if it has any and can be read.
pub fn environments(file: &Source) -> Option<Definition> {
    Project::read(file).ok()?.environments
}

/// How the editors' build ends any task but its own.
pub fn other_build(host: &Host) -> JobError {
    CommandError::OtherBuild.ending(host)
}
