//! The CLI's `lint`, `render` and `graph`, over the files of a scope.

mod host;
mod input;

use aileron_commands::offline::{self, Cache};
use aileron_protocol::command::{RenderTask, Syntax, Target};
use aileron_protocol::editor::{CheckReport, Diagnostic, Location, RenderOptions, ResourceGraph};
use aileron_protocol::report::File;
use aileron_protocol::{Job, Origin, Output, Severity};

use crate::diagnostics;
use crate::error::EditorError;
use crate::workspace::{Claim, Content, Files, Scope, path};
use host::Run;

/// What keeps the files from being checked is a diagnostic too.
pub(crate) async fn check(
    files: &Files<'_>,
    file: &str,
    scope: Result<Scope<'_>, EditorError>,
    cache: &Cache,
) -> CheckReport {
    let mut report = CheckReport { files: Vec::new(), diagnostics: Vec::new(), resources: 0, environments: Vec::new() };
    let scope = match scope {
        Ok(Scope { content: Content::Nothing, .. }) => return report,
        Ok(scope) => scope,
        Err(error) => {
            let is_at_fault = matches!(&error, EditorError::Problem(problem) if problem.origin.file == file);
            if is_at_fault || files.read(file).await.is_ok_and(|source| files.class(&source).claim == Claim::Ours) {
                report.files.push(file.to_owned());
                report.diagnostics = failure(files, error);
            }
            return report;
        }
    };
    if let Content::Environments(definition) = &scope.content {
        report.environments = definition.samples().into_iter().flatten().map(|target| target.name).collect();
    }
    report.files = scope.sources().await.unwrap_or_default().iter().map(|source| source.name.clone()).collect();
    report.files.push(file.to_owned());
    if let Err(error) = lint(&scope, cache, &mut report).await {
        report.diagnostics = failure(files, error);
    }
    report.files.sort();
    report.files.dedup();
    report
}

/// A file with no diagnostic must not pass for one with no mistake.
fn failure(files: &Files, error: EditorError) -> Vec<Diagnostic> {
    let mut all = diagnostics::of_error(files, error);
    let first = all.iter().find(|each| each.severity == Severity::Error).map(|each| &each.location);
    if let Some(Location { file, span }) = first.filter(|location| !location.file.is_empty()) {
        let note = format!("nothing is checked until the error at {}:{} is mended", path::name(file), span.start.line);
        all.push(diagnostics::of_problem(Origin::default().report(Severity::Warning, note)));
    }
    all
}

async fn lint(scope: &Scope<'_>, cache: &Cache, report: &mut CheckReport) -> Result<(), EditorError> {
    let policies = input::policy_files(scope).await?;
    report.files.extend(policies.iter().map(|file| file.name.clone()));
    let (input, digest) = input::of(scope, &policies, None).await?;
    let cache = cache.next_round(digest);
    let mut run = Run::new(scope);
    let linted = run.finish(Job::new(async |host| offline::lint(host, input, cache).await)).await?;
    let foreign = scope.foreign_files();
    // Only what stopped the check is worth a word in another tool's file.
    let is_foreign = |name: &String| foreign.contains(&path::resolve(&scope.root, name));
    let has_stopped = !linted.files.is_empty() && linted.files.iter().all(is_foreign) && scope.has_manifests();
    run.findings.splice(..0, linted.findings);
    if !has_stopped {
        run.findings.retain(|finding| !is_foreign(&finding.origin.file));
    }
    let diagnostics = diagnostics::of_command(scope, run.findings, run.problems).await;
    if has_stopped && linted.resources == 0 && !diagnostics.is_empty() {
        return Err(EditorError::Diagnosed(diagnostics));
    }
    (report.diagnostics, report.resources) = (diagnostics, linted.resources);
    Ok(())
}

pub(crate) async fn render(scope: &Scope<'_>, options: RenderOptions) -> Result<Vec<File>, EditorError> {
    let RenderOptions { target, syntax, environment } = options;
    let (input, _) = input::of(scope, &input::policy_files(scope).await?, environment).await?;
    let task = RenderTask { input, target, syntax, is_folder: !matches!(target, Target::Cpln | Target::Crd) };
    Ok(match Run::new(scope).finish(Job::new(async |host| offline::render(host, task).await)).await? {
        Output::Files(files) => files,
        Output::Text(text) => {
            let path = if syntax == Syntax::Json { "manifests.json" } else { "manifests.yaml" };
            vec![File { path: path.to_owned(), text, is_private: true }]
        }
        _ => Vec::new(),
    })
}

/// As in the CLI, no policy has a say in it.
pub(crate) async fn graph(scope: &Scope<'_>, environment: Option<String>) -> Result<ResourceGraph, EditorError> {
    let (input, _) = input::of(scope, &[], environment).await?;
    Run::new(scope).finish(Job::new(async |host| offline::graph(host, input).await)).await
}
