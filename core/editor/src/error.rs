//! Why a question has no answer.

use aileron_protocol::editor::Diagnostic;
use aileron_protocol::{HostError, Problem};

#[derive(Debug, thiserror::Error)]
pub(crate) enum EditorError {
    /// Its file is named by its whole path.
    #[error("{}", .0.message)]
    Problem(Problem),
    #[error("the input has errors")]
    Diagnosed(Vec<Diagnostic>),
    #[error("{path}: {cause}")]
    Read { path: String, cause: String },
    #[error("{0}: there is no .yaml, .yml or .json file in this folder that holds manifests")]
    EmptyFolder(String),
    #[error("this is a chart; write it among the sources as {{chart: PATH}}")]
    ChartAsManifests,
    #[error("{0} and {1} are both settings for one folder; merge them into aileron.yaml")]
    TwoProjects(String, String),
    #[error("the policy files hold no Guardrail or Plugin")]
    NoPolicies,
    #[error(
        "{folder} has more than {most} files and folders; put an aileron.yaml beside the manifests, or list the rest \
         under `exclude` in it"
    )]
    TooManyFiles { folder: String, most: usize },
    #[error(transparent)]
    Rename(#[from] crate::assist::RenameError),
    #[error(transparent)]
    Host(#[from] HostError),
}
