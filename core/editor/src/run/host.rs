//! Stands between a command and the real host. It answers for the project's files itself, and keeps what is told.

use aileron_protocol::chart::{ChartRef, SourceChart};
use aileron_protocol::command::{FileContent, OtherFile};
use aileron_protocol::report::{Finding, Notice};
use aileron_protocol::{Completion, Effect, Job, JobError, Listing, Origin, Problem, Severity};

use crate::diagnostics;
use crate::error::EditorError;
use crate::workspace::{Reach, Scope, path};

pub(super) struct Run<'s> {
    scope: &'s Scope<'s>,
    pub findings: Vec<Finding>,
    pub problems: Vec<Problem>,
}

impl<'s> Run<'s> {
    pub fn new(scope: &'s Scope<'s>) -> Run<'s> {
        Run { scope, findings: Vec::new(), problems: Vec::new() }
    }

    /// The error has all that was told.
    pub async fn finish<T>(&mut self, mut job: Job<'_, Result<T, JobError>>) -> Result<T, EditorError> {
        let mut completions = Vec::new();
        let error = loop {
            let (step, end) = job.step(self.scope.files.host.now(), std::mem::take(&mut completions), false);
            for notice in step.notices {
                match notice {
                    Notice::Findings(findings) => self.findings.extend(findings),
                    Notice::Problems(problems) => self.problems.extend(problems),
                    _ => {}
                }
            }
            match end {
                Some(Ok(result)) => return Ok(result),
                Some(Err(error)) => break error,
                None if step.effects.is_empty() => break JobError::Other("a job waits for nothing".to_owned()),
                None => {}
            }
            for (id, effect) in step.effects {
                let failed = |error: EditorError| Completion::Failed(self.scope.without_root(&error.to_string()));
                completions.push((id, self.perform(effect).await.unwrap_or_else(failed)));
            }
        };
        if let JobError::Chart(cause) | JobError::Other(cause) = error {
            self.problems.push(Origin::default().report(Severity::Error, cause));
        }
        let (findings, problems) = (std::mem::take(&mut self.findings), std::mem::take(&mut self.problems));
        Err(EditorError::Diagnosed(diagnostics::of_command(self.scope, findings, problems).await))
    }

    async fn perform(&self, effect: Effect) -> Result<Completion, EditorError> {
        let host = self.scope.files.host;
        Ok(match effect {
            Effect::ReadFiles(path) => Completion::Files(self.read(&path, Reach::Everything).await?),
            Effect::ReadManifests(path) => Completion::Files(self.read(&path, Reach::Manifests).await?),
            Effect::Render(mut request) => {
                request.chart = self.locate(request.chart).await?;
                host.perform(Effect::Render(request)).await
            }
            other => host.perform(other).await,
        })
    }

    async fn read(&self, written: &str, reach: Reach) -> Result<Listing, EditorError> {
        let (scope, path) = (self.scope, path::resolve(&self.scope.root, written));
        let entry = scope.files.entry(&path).await?;
        let is_folder = entry.as_ref().is_some_and(|entry| entry.is_folder);
        if is_folder && scope.files.is_chart(&path).await? {
            return Err(EditorError::ChartAsManifests);
        }
        let real = entry.and_then(|entry| entry.target).unwrap_or(path.clone());
        let (mut sources, mut others) = (Vec::new(), Vec::new());
        for file in scope.at(&path, reach).await? {
            let (below, source) = (path::shown(&real, &file.name), scope.named(&file));
            match scope.files.class(&file).content {
                content if is_folder && reach == Reach::Manifests && content != FileContent::Manifests => {
                    others.push((below, OtherFile { name: source.name, is_known: content == FileContent::OtherTool }));
                }
                _ => sources.push((below, source)),
            }
        }
        if sources.is_empty() { Err(EditorError::EmptyFolder(path)) } else { Ok((sources, others)) }
    }

    /// The host is given a whole path for a chart that is a folder or a file. An empty text is a value that is not set.
    async fn locate(&self, chart: ChartRef) -> Result<ChartRef, EditorError> {
        Ok(ChartRef::OfSource(match chart {
            ChartRef::Release(_) => return Ok(chart),
            ChartRef::Input(_) => {
                let ([org, gvc], chart) =
                    (self.scope.defaults().map(Option::unwrap_or_default), self.scope.root.clone());
                SourceChart {
                    chart,
                    version: None,
                    repository: None,
                    name: String::new(),
                    value_files: Vec::new(),
                    org,
                    gvc,
                }
            }
            ChartRef::OfSource(source) => {
                let path = path::resolve(&self.scope.root, &source.chart);
                // `REPO/NAME` looks like a path, and only its version tells it from one.
                let may_be_remote =
                    source.version.is_some() || source.chart.contains("://") || source.chart.starts_with("catalog/");
                let is_remote =
                    source.repository.is_some() || may_be_remote && self.scope.files.entry(&path).await?.is_none();
                if is_remote { source } else { SourceChart { chart: path, ..source } }
            }
        }))
    }
}
