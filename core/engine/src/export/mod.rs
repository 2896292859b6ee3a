//! From a live org to manifests, from manifests to Terraform and Pulumi, and back from Terraform.
//!
//! [`gather`] and [`unmanaged`] replay as the functions of [`crate::release`] do.

mod gather;
mod program;
mod random;
mod selection;
mod state;
pub(crate) mod tidy;
mod tree;
mod withhold;

pub use aileron_provider::{File, Language};
pub use gather::{Job, gather, unmanaged};
pub use state::{Converted, from_terraform};
pub use tidy::Spared;

use crate::problem::Problem;
use crate::reconcile::{Failure, Request};
use crate::render::Form;
use crate::resource::Resource;

/// Why there is no result yet.
#[derive(Debug)]
pub enum Halt {
    /// Send these, and call again with their replies added in this order.
    Send(Vec<Request>),
    /// There will be none.
    Failed(ExportError),
}

/// Why nothing is exported. Part of what was asked for could pass for the whole.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ExportError {
    #[error("an export needs an org: pass --org or CPLN_ORG")]
    NoOrg,
    #[error("{0:?} is not a kind such as `workload`, or a link such as //gvc/shop or //secret/db")]
    BadLink(String),
    #[error("{0} needs a GVC: pass --gvc, or write //gvc/GVC/KIND/NAME")]
    NoGvc(String),
    #[error("{0} is not in the org {1}; export each org on its own, with --org")]
    OtherOrg(String, String),
    #[error("{0} does not exist")]
    Missing(String),
    #[error("cannot read {path}: {failure}")]
    Api { path: String, failure: Failure },
    #[error("there is nothing to export, besides what is built in")]
    Nothing,
}

impl From<ExportError> for Halt {
    fn from(error: ExportError) -> Halt {
        Halt::Failed(error)
    }
}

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

/// The files, which are not to be used if any problem is an error.
pub fn write(resources: Vec<Resource>, output: &Output) -> (Vec<File>, Vec<Problem>) {
    match &output.format {
        Format::Manifests(form) => tree::files(resources, form, output),
        Format::Program(language) => program::files(resources, *language, output),
    }
}
