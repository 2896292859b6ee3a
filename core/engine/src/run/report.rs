//! What became of one resource.

use aileron_model::Object;
use aileron_model::link::ResourceId;

use super::error::WAY_PAST_REDRAWN;
use crate::diff::Change;
use crate::problem::Origin;
use crate::reconcile::{Failure, Verdict};
use crate::redact::Secrets;
use crate::resource::Resource;

/// One line of a plan or a result.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The resource.
    pub id: ResourceId,
    /// Where it is defined.
    pub origin: Origin,
    /// What happened or, in a plan, would.
    pub action: Action,
    /// The fields written.
    pub changes: Vec<Change>,
    /// Why it was kept, failed, was skipped or is not ready.
    pub message: Option<String>,
    /// What the user should know besides.
    pub warnings: Vec<String>,
    /// Only if it was waited for.
    pub readiness: Option<Readiness>,
    /// The API could not be reached, or refused the token.
    pub(super) could_not_connect: bool,
    /// As it was read before it was to be deleted.
    pub(super) live: Option<Object>,
}

/// What happened to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Action {
    Create,
    Update,
    Delete,
    Unchanged,
    Absent,
    Kept,
    Unmanaged,
    Failed,
    Skipped,
}

/// Whether a workload is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Readiness {
    Ready,
    Suspended,
    NotReady,
}

impl Entry {
    pub(super) fn new(resource: &Resource, action: Action, message: Option<String>) -> Entry {
        let (changes, warnings, readiness, could_not_connect, live) = Default::default();
        let (id, origin) = (resource.id.clone(), resource.origin.clone());
        Entry { id, origin, action, changes, message, warnings, readiness, could_not_connect, live }
    }

    /// `Waiting` means that time ran out.
    pub(super) fn of(resource: &Resource, verdict: Verdict) -> Entry {
        let plain = |action| Entry::new(resource, action, None);
        match verdict {
            Verdict::Created => plain(Action::Create),
            Verdict::Updated => plain(Action::Update),
            Verdict::Deleted => plain(Action::Delete),
            Verdict::Absent => plain(Action::Absent),
            Verdict::Unchanged => plain(Action::Unchanged),
            Verdict::Ready => Entry { readiness: Some(Readiness::Ready), ..plain(Action::Unchanged) },
            Verdict::Suspended => Entry { readiness: Some(Readiness::Suspended), ..plain(Action::Unchanged) },
            Verdict::Kept(reason) => Entry::new(resource, Action::Kept, Some(reason)),
            Verdict::Waiting { reason, .. } => {
                Entry::new(resource, Action::Failed, Some(format!("timed out: {reason}")))
            }
            Verdict::Failed(failure) => Entry {
                could_not_connect: matches!(failure, Failure::Refused { status: 401, .. } | Failure::Unreachable(_)),
                ..Entry::new(resource, Action::Failed, Some(with_way_on(&failure)))
            },
        }
    }

    /// Whether the resource reached its goal, or was rightly left alone.
    pub fn succeeded(&self) -> bool {
        !matches!(self.action, Action::Failed | Action::Skipped) && self.readiness != Some(Readiness::NotReady)
    }

    pub(super) fn is_write(&self) -> bool {
        matches!(self.action, Action::Create | Action::Update | Action::Delete)
    }

    /// Its title and what went wrong.
    pub(super) fn complaint(&self) -> String {
        format!("{}: {}", self.id, self.message.as_deref().unwrap_or_default())
    }

    /// Fit to be shown.
    pub(super) fn masked(&self, secrets: &Secrets) -> Entry {
        let mut entry = Entry { live: None, ..self.clone() };
        entry.changes.iter_mut().for_each(|change| secrets.mask_change(change));
        entry.message.iter_mut().chain(&mut entry.warnings).for_each(|text| *text = secrets.mask(text));
        entry
    }
}

fn with_way_on(failure: &Failure) -> String {
    match failure {
        Failure::OtherOwner(other) => match other.strip_prefix("release ") {
            Some(name) => format!("{failure}; act as its owner with --release {name}, or pass --take-over"),
            None => format!("{failure}; --take-over goes ahead all the same"),
        },
        Failure::Differs => format!("{failure}; --take-over overwrites it, and makes it this release's"),
        Failure::Redrawn(_) => {
            format!("{failure}; if another run has just written it, run this again. Otherwise {WAY_PAST_REDRAWN}")
        }
        _ => failure.to_string(),
    }
}
