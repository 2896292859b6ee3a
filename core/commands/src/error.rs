//! Why a command has no output.

use aileron_protocol::report::Notice;
use aileron_protocol::{Host, HostError, JobError, Origin, Problem, Severity};
use aileron_reconcile::generated::printing::Unprintable;
use aileron_reconcile::reconcile::{BatchError, Failure};
use aileron_reconcile::release::ReleaseError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    /// The user has been told of them.
    #[error("the input has errors")]
    Reported,
    /// The user has been told why.
    #[error("lint or a policy objects")]
    Rejected,
    #[error("{}", .0.message)]
    Problem(Problem),
    /// In putting an environment's files together.
    #[error("the input has errors")]
    Problems(Vec<Problem>),
    #[error("{0}")]
    Chart(String),
    /// Its text is masked already.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Api(#[from] BatchError),
    #[error(transparent)]
    Record(#[from] aileron_environment::record::Unreadable),
    #[error(transparent)]
    Promotion(#[from] aileron_deploy::promotion::PromotionError),
    #[error(transparent)]
    Plan(#[from] aileron_deploy::saved_plan::PlanError),
    #[error(transparent)]
    Runner(#[from] aileron_deploy::runner::RunnerError),
    #[error("{chart}: {cause}")]
    Unprintable { chart: String, cause: Unprintable },
    #[error("the input holds no Control Plane resource")]
    NoResources,
    #[error("the input holds no Control Plane resource; `aileron convert` makes those from Kubernetes workloads")]
    OnlyKubernetes,
    #[error("applying this would remove the values that the plan does not know yet; let Terraform apply it")]
    PartialPlan,
    #[error("a release holds Control Plane resources only, and the chart renders something else too")]
    ForeignInRelease,
    #[error("--fix changes files in place, and {0} is not one")]
    FixOfStream(String),
    #[error("this task is for the other build of the engine, which is a bug in Aileron")]
    OtherBuild,
    #[error(transparent)]
    Host(#[from] HostError),
    #[error(transparent)]
    Release(#[from] ReleaseError),
    #[error(transparent)]
    Export(#[from] ExportError),
}

impl CommandError {
    /// How a job ends with it. Its problems are told first.
    pub fn ending(self, host: &Host) -> JobError {
        let problems = match self {
            CommandError::Reported => return JobError::Reported,
            CommandError::Rejected => return JobError::Rejected,
            CommandError::Chart(cause) => return JobError::Chart(cause),
            CommandError::Problem(problem) => vec![problem],
            CommandError::Problems(problems) => problems,
            other => return JobError::Other(other.to_string()),
        };
        host.tell(Notice::Problems(problems));
        JobError::Reported
    }
}

impl From<Problem> for CommandError {
    fn from(problem: Problem) -> CommandError {
        CommandError::Problem(problem)
    }
}

/// Why nothing is exported. Part of what was asked for could pass for the whole.
#[derive(Debug, thiserror::Error)]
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

/// An error that is in no file.
pub(crate) fn input_error(message: impl std::fmt::Display) -> Problem {
    Origin::default().report(Severity::Error, message)
}
