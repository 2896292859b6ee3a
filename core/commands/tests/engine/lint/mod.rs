//! Lint over files, and at admission.

mod admission;
mod describing;
mod fixing;
mod placing;
mod rules;
mod secrecy;
mod settings;

use aileron_commands::check::{Checked, Finding, Input, Job, check};
use aileron_manifest::read::Defaults;
use aileron_protocol::Source;

fn source(name: &str, text: impl AsRef<[u8]>) -> Source {
    Source { name: name.to_owned(), bytes: text.as_ref().to_vec() }
}

/// One file, with no default org or GVC, as on a laptop that has no login.
pub fn job(text: impl AsRef<[u8]>, rules: &str) -> Job {
    Job {
        inputs: vec![Input { source: source("in.yaml", text), project: None }],
        rules: rules.split(',').map(str::to_owned).collect(),
        defaults: Defaults { org_optional: true, gvc_optional: true, ..Defaults::default() },
        ..Job::default()
    }
}

fn in_project(project: &str, mut job: Job) -> Job {
    job.projects.push(source("aileron.yaml", project));
    job.inputs.iter_mut().for_each(|input| input.project = Some(0));
    job
}

fn lint(text: &str) -> Checked {
    check(job(text, "")).unwrap()
}

/// Each finding as `LINE:COLUMN rule`.
fn places(checked: &Checked) -> Vec<String> {
    let place = |it: &Finding| format!("{}:{} {}", it.origin.position.line, it.origin.position.column, it.rule);
    checked.findings.iter().map(place).collect()
}

/// A snippet, with what it marks in `«»`.
fn marked(finding: &Finding) -> String {
    let Some(snippet) = &finding.snippet else { return "(no snippet)".to_owned() };
    let (text, marked) = (&snippet.text, snippet.marked.clone());
    format!("{}«{}»{}", &text[..marked.start], &text[marked.clone()], &text[marked.end..])
}
