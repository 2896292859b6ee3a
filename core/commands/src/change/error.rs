//! Why a command ends early.

use aileron_deploy::job::JobError;
use aileron_deploy::saved_plan::PlanError;
use aileron_protocol::report::Status;
use aileron_reconcile::generated::Redrawn;
use aileron_reconcile::reconcile::{BatchError, Failure};
use aileron_reconcile::release::ReleaseError;

use crate::error::{CommandError, ExportError};

pub(super) const REDRAWN_HINT: &str =
    "give the live value in the chart's values, or pass --regenerate to replace every generated value";

pub(super) type Result<T, E = RunError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(super) enum RunError {
    #[error(transparent)]
    Release(#[from] ReleaseError),
    #[error(transparent)]
    Api(#[from] BatchError),
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error("{0}, so nothing was changed; {REDRAWN_HINT}")]
    Redrawn(#[from] Redrawn),
    #[error("{0}, so nothing was changed; --regenerate restores the values that the revision recorded")]
    Restored(Redrawn),
    #[error("cannot read {resource}, and so cannot keep the generated values that it holds: {failure}{}", unread_hint(.failure))]
    Unread { resource: String, failure: Failure },
    #[error(
        "`cpln helm` does not record {0}, and with what it did record the chart does not give what is deployed. Give \
         all the release's values again, with --reset-values"
    )]
    ValuesLost(String),
    #[error(
        "the chart draws the names of its resources, so it cannot say which they are now; use `aileron release \
         uninstall`, or name them in a manifest"
    )]
    DrawnNames,
    #[error("the plan has failures, so nothing was changed")]
    Infeasible,
    #[error("nothing is pruned: {0}")]
    NotPruned(String),
    #[error("release {release} is locked by {holder}; run this again once that is done, or wait longer with --timeout")]
    Locked { release: String, holder: String },
    #[error(
        "the token may create neither a secret nor an identity to lock release {0} with; allow one of those, or leave \
         out --release"
    )]
    Unlockable(String),
    #[error("this run has lost the lock on release {0}, and wrote nothing after that; run it again")]
    LockLost(String),
    #[error("the job {job} did not succeed, so no running workload was changed: {cause}")]
    Job { job: String, cause: JobError },
    #[error("the job was not started, and no running workload was changed: {0}")]
    Unprepared(String),
    #[error(transparent)]
    Stale(#[from] PlanError),
    #[error("the deploy failed, and {0}")]
    Recovery(String),
    #[error("an environment's history is kept in secrets, and the token may not create and reveal those")]
    Unrecordable,
    #[error("another deploy has changed the environment's variables or images in the meantime; run this again")]
    Outdated,
    #[error("it has been deployed again, and has not expired")]
    Renewed,
    #[error("interrupted")]
    Interrupted,
    /// A chart does not render, or what it renders to is refused.
    #[error(transparent)]
    Input(#[from] CommandError),
}

/// An outage is no reason to replace a password.
fn unread_hint(failure: &Failure) -> &'static str {
    let is_forbidden = matches!(failure, Failure::Refused { status: 403, .. });
    if is_forbidden { ". Use a token that may reveal it, or pass --regenerate to replace them" } else { "" }
}

impl RunError {
    /// `has_written` says whether the command got as far as that.
    pub fn status(&self, has_written: bool) -> Status {
        let has_planned = matches!(self, Self::Redrawn(_) | Self::Restored(_) | Self::Infeasible | Self::NotPruned(_));
        if has_written || has_planned || matches!(self, Self::LockLost(_) | Self::Stale(_)) {
            Status::Failed
        } else {
            Status::CouldNotRun
        }
    }
}
