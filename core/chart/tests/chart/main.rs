//! The chart engine through its public functions. What Go templates print here is what Helm 4.2 prints. The
//! wording of errors, the limits and the refusal of ciphertext are our own.
#![allow(clippy::unwrap_used, clippy::panic)]

mod dependencies;
mod draws;
mod functions;
mod helmignore;
mod jinja;
mod manifest;
mod syntax;
mod values;
mod versions;
mod yaml;

use aileron_chart::{Content, File, Job, Outcome, Package, Rendered};

fn file(path: &str, text: &str) -> File {
    File { path: path.to_owned(), bytes: text.into() }
}

fn chart_yaml(name: &str, version: &str, more: &str) -> String {
    format!("apiVersion: v2\nname: {name}\nversion: {version}\n{more}")
}

/// Version 1.0.0 of the chart `name`, unless `files` have a `Chart.yaml`.
fn package(name: &str, files: &[(&str, &str)]) -> Package {
    let mut all = vec![file("Chart.yaml", &chart_yaml(name, "1.0.0", ""))];
    all.extend(files.iter().map(|(path, text)| file(path, text)));
    Package { name: name.to_owned(), content: Content::Folder(all), answers: None }
}

/// The release `rel` of the chart `c`.
fn job(files: &[(&str, &str)]) -> Job {
    Job { packages: vec![package("c", files)], name: Some("rel".to_owned()), ..Job::default() }
}

fn render(job: Job) -> Result<Rendered, String> {
    match aileron_chart::render(job).map_err(|error| error.to_string())? {
        Outcome::Done(rendered) => Ok(*rendered),
        other => panic!("it is not done: {other:?}"),
    }
}

/// What a template prints. It is run as the notes, which need not be YAML.
fn print_with(mut job: Job, template: &str) -> Result<String, String> {
    let Content::Folder(files) = &mut job.packages[0].content else { panic!("it is an archive") };
    files.push(file("templates/NOTES.txt", template));
    render(job).map(|rendered| rendered.notes)
}

/// Each template, with this `values.yaml`, prints the text beside it.
#[track_caller]
fn assert_prints(values: &str, cases: &[(&str, &str)]) {
    for (template, expected) in cases {
        assert_eq!(print_with(job(&[("values.yaml", values)]), template).as_deref(), Ok(*expected), "{template}");
    }
}

/// Each template fails with the `LINE:COLUMN: CAUSE` beside it.
#[track_caller]
fn assert_fails(values: &str, cases: &[(&str, &str)]) {
    for (template, expected) in cases {
        let printed = print_with(job(&[("values.yaml", values)]), template);
        assert_eq!(printed, Err(format!("c/templates/NOTES.txt:{expected}")), "{template}");
    }
}
