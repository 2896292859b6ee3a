//! Why a command has no output.

use aileron_protocol::{HostError, Problem};
use aileron_reconcile::generated::printing::Unprintable;
use aileron_reconcile::release::ReleaseError;

use crate::export::ExportError;

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    /// The user has been told of them.
    #[error("the input has errors")]
    Reported,
    /// The user has been told why.
    #[error("lint or a policy objects")]
    Rejected,
    #[error("{}", .0.message)]
    Problem(Problem),
    #[error("{0}")]
    Chart(String),
    #[error("{chart}: {cause}")]
    Unprintable { chart: String, cause: Unprintable },
    #[error("the input holds no Control Plane resource")]
    NoResources,
    #[error("applying this would remove the values that the plan does not know yet; let Terraform apply it")]
    PartialPlan,
    #[error("a release holds Control Plane resources only, and the chart renders something else too")]
    ForeignInRelease,
    #[error("--fix changes files in place, and {0} is not one")]
    FixOfStream(String),
    #[error(transparent)]
    Host(#[from] HostError),
    #[error(transparent)]
    Release(#[from] ReleaseError),
    #[error(transparent)]
    Export(#[from] ExportError),
}

impl From<Problem> for CommandError {
    fn from(problem: Problem) -> CommandError {
        CommandError::Problem(problem)
    }
}
