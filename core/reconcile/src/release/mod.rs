//! The history of a release, of a chart or of manifests, recorded in the org as `cpln helm` records it.
//!
//! ```text
//! ReleaseHistory::open ──Draft::new──▶ resources and prune candidates
//!                   │
//!                 begin ──▶ confirm ──▶ end
//! ```

mod commit;
mod draft;
mod history;
mod revision;

use crate::api::BatchError;
pub use crate::secret_digests::stamp_with_own_secrets;
pub use commit::{Phase, ReleaseResult};
pub use draft::{ChartRecord, Draft, Intent, Proposal, timestamp};
pub use history::{ReleaseHistory, RenderBase, list, list_environments};

type Result<T, E = ReleaseError> = std::result::Result<T, E>;

/// Why a release cannot be worked on. No message holds a secret's value.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ReleaseError {
    #[error("{0:?} cannot name a release: use 1 to 63 letters, digits, `-`, `_` and `.`")]
    BadName(String),
    #[error("a release needs an org: pass --org or CPLN_ORG")]
    NoOrg,
    #[error(transparent)]
    Api(#[from] BatchError),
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
    #[error(
        "release {name} is of the chart {recorded}, and not {given}; use another name, once with --take-over if that \
         release is to have this one's resources"
    )]
    OtherChart { name: String, recorded: String, given: String },
    #[error("{0} is in another org than its release")]
    OtherOrg(String),
    #[error("release {0} has no earlier revision that was deployed")]
    NothingToRestore(String),
    #[error("release {0} has no revision {1} that was deployed; `history` lists them")]
    NoSuchRevision(String, u32),
    #[error("another command has started on release {0} since this one did; run this one again once that is done")]
    Overtaken(String),
}

/// The argument with which `--set` gives exactly this text.
pub fn literal_assignment(key: &str, value: &str) -> String {
    let escape = |c: char| if "\\,{".contains(c) { format!("\\{c}") } else { c.into() };
    format!("{key}={}", value.chars().map(escape).collect::<String>())
}
