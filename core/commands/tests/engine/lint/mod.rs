//! Lint over files, and at admission.

mod admission;
mod constraints;
mod describing;
mod fixing;
mod instances;
mod placing;
mod rules;
mod secrecy;
mod settings;

use aileron_commands::start;
use aileron_protocol::command::{Input, LintTask};
use aileron_protocol::report::{Finding, FixedFile, LintReport, Notice};
use aileron_protocol::{JobError, Output, Problem, Task};

use crate::driver::{drive, file, no_effect};

/// All that lint says.
#[derive(Debug, Default)]
pub struct Checked {
    pub findings: Vec<Finding>,
    pub fixed: Vec<FixedFile>,
    resources: u32,
    pub problems: Vec<Problem>,
}

/// One file, with no default org or GVC, as on a laptop that has no login.
pub fn job(text: impl AsRef<[u8]>, rules: &str) -> LintTask {
    let rules = rules.split(',').map(str::to_owned).collect();
    LintTask {
        input: Input { files: vec![file("in.yaml", text)], rules, ..Input::default() },
        fix: false,
        instances: 1,
    }
}

fn in_project(project: &str, mut job: LintTask) -> LintTask {
    job.input.projects.push(file("aileron.yaml", project).source);
    for file in &mut job.input.files {
        file.project = Some(0);
    }
    job
}

/// The error is a mistake in the settings.
pub fn check(job: LintTask) -> Result<Checked, Problem> {
    let (end, notices) = drive(start(Task::Lint(job)), 0, no_effect);
    let mut problems = Vec::new();
    for notice in notices {
        if let Notice::Problems(told) = notice {
            problems.extend(told);
        }
    }
    match end {
        Ok(Output::Lint(LintReport { findings, fixed, resources, .. })) => {
            Ok(Checked { findings, fixed, resources, problems })
        }
        Err(JobError::Reported) => Err(problems.remove(0)),
        Err(JobError::Other(cause)) if cause.contains("holds no Control Plane resource") => Ok(Checked::default()),
        other => panic!("{other:?}"),
    }
}

fn lint(text: &str) -> Checked {
    check(job(text, "")).unwrap()
}

/// Each finding as `LINE:COLUMN rule`.
fn places(checked: &Checked) -> Vec<String> {
    let place = |finding: &Finding| {
        format!("{}:{} {}", finding.origin.position.line, finding.origin.position.column, finding.rule)
    };
    checked.findings.iter().map(place).collect()
}

/// A snippet, with what it marks in `«»`.
fn marked(finding: &Finding) -> String {
    let Some(snippet) = &finding.snippet else { return "(no snippet)".to_owned() };
    let (text, marked) = (&snippet.text, snippet.start as usize..snippet.end as usize);
    format!("{}«{}»{}", &text[..marked.start], &text[marked.clone()], &text[marked.end..])
}
