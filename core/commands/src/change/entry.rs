//! What became of one resource.

use std::collections::HashMap;

use aileron_deploy::saved_plan::Stamp;
use aileron_manifest::change::{Change, Side};
use aileron_manifest::redact::{MASK, Secrets};
use aileron_manifest::resource::Resource;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::Origin;
use aileron_protocol::report::{self, Action, FieldChange, Identity, Readiness, Transform};
use aileron_reconcile::reconcile::{Failure, Verdict};
use serde_json::Value;

use super::error::REDRAWN_HINT;
use crate::input::Read;

/// One line of a plan or a result.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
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
    /// Where the internet reaches it, if it was waited for.
    pub urls: Vec<String>,
    /// The write replaces running replicas.
    pub restarts: bool,
    /// It is a secret whose data changes.
    pub(super) is_rotation: bool,
    /// The API could not be reached, or refused the token.
    pub(super) could_not_connect: bool,
    /// As it was read before it was to be deleted.
    pub(super) live: Option<Object>,
    /// Which state of it was read.
    pub(super) stamp: Option<Stamp>,
    /// It carried the owner's tag when it was read.
    pub(super) is_owned: bool,
    /// Its containers' last lines, if it did not come up.
    pub(super) logs: Vec<String>,
}

impl Entry {
    pub(super) fn new(resource: &Resource, action: Action, message: Option<String>) -> Entry {
        let (changes, warnings, readiness, could_not_connect, live) = Default::default();
        let (id, origin) = (resource.id.clone(), resource.origin.clone());
        let (urls, restarts, is_rotation, stamp, is_owned, logs) = Default::default();
        Entry {
            id,
            origin,
            action,
            changes,
            message,
            warnings,
            readiness,
            urls,
            restarts,
            is_rotation,
            could_not_connect,
            live,
            stamp,
            is_owned,
            logs,
        }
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
            Verdict::Kept(reason) => Entry::new(resource, Action::Kept, Some(reason)),
            Verdict::Waiting { reason, .. } => {
                Entry::new(resource, Action::Failed, Some(format!("timed out: {reason}")))
            }
            Verdict::Failed(failure) => Entry {
                could_not_connect: matches!(failure, Failure::Refused { status: 401, .. } | Failure::Unreachable(_)),
                ..Entry::new(resource, Action::Failed, Some(with_hint(&failure)))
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
    pub(super) fn failure_summary(&self) -> String {
        format!("{}: {}", self.id, self.message.as_deref().unwrap_or_default())
    }

    /// Masked, and so fit to be shown.
    pub(super) fn shown(&self, secrets: &Secrets) -> report::Entry {
        let masked = |mut change: Change| {
            secrets.mask_change(&mut change);
            field_change(change)
        };
        report::Entry {
            id: Identity::from(&self.id),
            origin: self.origin.clone(),
            action: self.action,
            succeeded: self.succeeded(),
            changes: self.changes.iter().cloned().map(masked).collect(),
            message: self.message.as_deref().map(|message| secrets.mask(message)),
            warnings: self.warnings.iter().map(|warning| secrets.mask(warning)).collect(),
            readiness: self.readiness,
            urls: self.urls.iter().map(|url| secrets.mask(url)).collect(),
            restarts: self.restarts,
            transforms: Vec::new(),
            logs: self.logs.iter().map(|line| secrets.mask(line)).collect(),
        }
    }
}

/// What plugins changed, by link. Both sides of a change are hidden if either has one of the `sensitive` texts.
pub(super) fn transforms(read: &mut Read, sensitive: &[String]) -> HashMap<String, Vec<Transform>> {
    let shown = |mut change: Change| {
        let is_sensitive = |side: &Side| matches!(side, Side::Value(value) if holds_any(value, sensitive));
        if is_sensitive(&change.before) || is_sensitive(&change.after) {
            for side in [&mut change.before, &mut change.after].into_iter().filter(|side| **side != Side::Absent) {
                *side = Side::Hidden;
            }
        }
        field_change(change)
    };
    let mut by_link: HashMap<String, Vec<Transform>> = HashMap::new();
    for (resource, edits) in read.resources.iter().zip(std::mem::take(&mut read.edits)) {
        for edit in edits {
            let transform = Transform { plugin: edit.plugin, changes: edit.changes.into_iter().map(shown).collect() };
            by_link.entry(resource.id.path()).or_default().push(transform);
        }
    }
    by_link
}

fn holds_any(value: &Value, texts: &[String]) -> bool {
    match value {
        Value::String(text) => texts.iter().any(|secret| !secret.is_empty() && text.contains(secret)),
        Value::Array(items) => items.iter().any(|item| holds_any(item, texts)),
        Value::Object(entries) => entries.values().any(|child| holds_any(child, texts)),
        _ => false,
    }
}

fn field_change(Change { path, before, after, .. }: Change) -> FieldChange {
    let sensitive = before == Side::Hidden || after == Side::Hidden;
    let json = |side| match side {
        Side::Absent => None,
        Side::Hidden => Some(Value::from(MASK).to_string()),
        Side::Value(value) => Some(value.to_string()),
    };
    FieldChange { path: path.to_string(), before: json(before), after: json(after), sensitive }
}

fn with_hint(failure: &Failure) -> String {
    match failure {
        Failure::OtherOwner(other) => match other.strip_prefix("release ") {
            Some(name) => format!("{failure}; act as its owner with --release {name}, or pass --take-over"),
            None => format!("{failure}; --take-over goes ahead all the same"),
        },
        Failure::Differs => format!("{failure}; --take-over overwrites it, and makes it this release's"),
        Failure::Redrawn(_) => {
            format!("{failure}; if another run has just written it, run this again. Otherwise {REDRAWN_HINT}")
        }
        _ => failure.to_string(),
    }
}
