//! `aileron export`: from a live org to manifests, and from manifests to Terraform and Pulumi.

mod gather;
mod program;
mod random;
mod selection;
mod tree;
mod withhold;

use aileron_manifest::render::Form;
use aileron_manifest::resource::Resource;
use aileron_manifest::tidy::KeepFields;
use aileron_protocol::command::{ExportTask, Target};
use aileron_protocol::{Host, Problem, report};
use aileron_provider::{File, Language};
use aileron_reconcile::reconcile::Api;

use crate::CONCURRENCY;
use crate::error::CommandError;
use crate::input::tell;
pub(crate) use gather::gather;
pub use gather::unmanaged;

/// What to write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    /// YAML.
    Manifests(Form),
    /// A Terraform or Pulumi project.
    Program(Language),
}

/// How to write it.
#[derive(Debug)]
pub struct Output {
    /// What.
    pub format: Format,
    /// All files go to a folder. Otherwise the first is printed.
    pub is_folder: bool,
    /// The resources were read from the API.
    pub is_live: bool,
    /// Secret values may be written.
    pub reveal: bool,
    /// Every resource is to outlive what is written.
    pub keep: bool,
}

impl Format {
    /// `namespace` is for the `crd` form.
    pub(crate) fn of(target: Target, namespace: Option<String>) -> Format {
        match target {
            Target::Cpln => Format::Manifests(Form::Cpln),
            Target::Crd => Format::Manifests(Form::Crd { namespace }),
            Target::Terraform => Format::Program(Language::Terraform),
            Target::Python => Format::Program(Language::Python),
            Target::Typescript => Format::Program(Language::TypeScript),
            Target::Go => Format::Program(Language::Go),
            Target::Csharp => Format::Program(Language::CSharp),
        }
    }
}

pub(crate) async fn run(host: &Host, task: ExportTask) -> Result<Vec<report::File>, CommandError> {
    let format = Format::of(task.target, task.namespace.clone());
    let spared = match format {
        _ if task.with_defaults => KeepFields::Defaults,
        Format::Manifests(_) => KeepFields::Nothing,
        Format::Program(_) => KeepFields::EmptyLists,
    };
    let (resources, problems) = gather(Api::new(host, CONCURRENCY), &task, spared).await?;
    tell(host, problems)?;
    let ExportTask { is_folder, reveal, keep, .. } = task;
    write(host, resources, &Output { format, is_folder, is_live: true, reveal, keep })
}

/// Tells of what could not be written as it is.
pub(crate) fn write(host: &Host, resources: Vec<Resource>, output: &Output) -> Result<Vec<report::File>, CommandError> {
    let (files, problems) = files(resources, output);
    tell(host, problems)?;
    Ok(files.into_iter().map(|File { path, text, is_private }| report::File { path, text, is_private }).collect())
}

/// The files, and what could not be written as it is.
pub fn files(resources: Vec<Resource>, output: &Output) -> (Vec<File>, Vec<Problem>) {
    match &output.format {
        Format::Manifests(form) => tree::files(resources, form, output),
        Format::Program(language) => program::files(resources, *language, output),
    }
}
