//! Releases of charts, recorded in the org as `cpln helm` records them.
//!
//! ```text
//! Ledger::open ──basis──▶ (the host renders and reads) ──Draft::new──▶ resources and leftovers
//!                                                            │
//!                              begin ──▶ (the host applies) ──▶ confirm ──▶ (the host prunes) ──▶ end
//! ```
//!
//! Every function replays as the reconciler does, but asks for several requests at a time.

mod commit;
mod draft;
mod ledger;
mod record;
mod stamp;

use crate::reconcile::{Answer, Failure, Reply, Request};
pub use commit::{Milestone, Reckoning};
pub use draft::{Charted, Draft, Entry, Intent, Proposal};
pub use ledger::{Basis, Ledger, Row, list};
pub(crate) use record::{is_record, is_record_of};
pub(crate) use stamp::{SECRET_DIGEST, stamp_with_own_secrets};

/// Why there is no result yet.
#[derive(Debug)]
pub enum Halt {
    /// Send these, and call again with their replies added in this order.
    Send(Vec<Request>),
    /// There will be none.
    Failed(ReleaseError),
}

/// Why a release cannot be worked on. No message holds a secret's value.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ReleaseError {
    #[error("{0:?} cannot name a release: use up to 53 lower-case letters, digits and `-`")]
    BadName(String),
    #[error("a release needs an org: pass --org or CPLN_ORG")]
    NoOrg,
    #[error("cannot {doing}: {failure}")]
    Api { doing: String, failure: Failure },
    #[error("the secret {0} is not a release's record that this version can read; nothing was changed")]
    Unreadable(String),
    #[error("release {0} is recorded in an old format; run `cpln helm history {0}` once, which converts it")]
    Legacy(String),
    #[error("there is no release {0} in org {1}")]
    Missing(String, String),
    #[error("release {0} is installed already; use `upgrade`")]
    Installed(String),
    #[error("release {0} is being uninstalled; if that was interrupted, run `uninstall` again")]
    Uninstalling(String),
    #[error("release {name} is in GVC `{recorded}`, and not `{given}`; moving it would delete its resources")]
    OtherGvc { name: String, recorded: String, given: String },
    #[error("release {name} is of the chart {recorded}, and not {given}")]
    OtherChart { name: String, recorded: String, given: String },
    #[error("{0} is in another org than its release")]
    OtherOrg(String),
    #[error("release {0} has no earlier revision that was deployed")]
    NothingToRestore(String),
    #[error("release {0} has no revision {1} that was deployed; `history` lists them")]
    NoSuchRevision(String, u32),
    #[error("another command has started on release {0} since this one did, and is left to finish it")]
    Overtaken(String),
}

impl From<ReleaseError> for Halt {
    fn from(error: ReleaseError) -> Halt {
        Halt::Failed(error)
    }
}

/// The replies that are not yet used.
struct Batches<'a>(&'a [Reply]);

impl Batches<'_> {
    /// `read` takes each answer, and what it refuses stops the whole.
    fn send<T>(
        &mut self,
        doing: &str,
        requests: Vec<Request>,
        read: impl Fn(Answer) -> Result<T, Failure>,
    ) -> Result<Vec<T>, Halt> {
        let Some(replies) = self.0.split_off(..requests.len()) else { return Err(Halt::Send(requests)) };
        let results = replies.iter().map(|reply| Answer::of(reply).and_then(&read)).collect::<Result<_, _>>();
        results.map_err(|failure| ReleaseError::Api { doing: doing.to_owned(), failure }.into())
    }
}
