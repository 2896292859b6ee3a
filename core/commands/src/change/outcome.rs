//! From the outcome of a task to its entry, with the notes that go on it.

use aileron_deploy::saved_plan::Stamp;
use aileron_manifest::change::{Change, Side};
use aileron_manifest::tags;
use aileron_manifest::wording::first_few;
use aileron_model::Object;
use aileron_protocol::report::Action;
use aileron_reconcile::reconcile::{Failure, Goal, Outcome, Task, Verdict};
use aileron_reconcile::rotation::Rotation;

use super::Run;
use super::consequences::Update;
use super::entry::Entry;

impl Run<'_> {
    /// `created` is the entry of an earlier attempt that created the resource.
    pub(super) fn entry(&self, created: Option<Entry>, task: &Task, outcome: Outcome) -> Entry {
        let Outcome {
            verdict,
            changes,
            mut warnings,
            mut live,
            revealed,
            is_adopted,
            rotation,
            redeployed_for,
            memory,
            ..
        } = outcome;
        if let Some(live) = &mut live {
            live.extend(revealed.map(|data| ("data".to_owned(), data)));
            self.secrets.borrow_mut().add(&task.resource.id, live);
        }
        if is_adopted {
            warnings.push(match verdict {
                Verdict::Unchanged => "it is adopted with no write, since tagging a workload restarts it".to_owned(),
                _ => "it exists already, and is adopted".to_owned(),
            });
        }
        let resource = &task.resource;
        let redeployed_for = changed_digests(&changes).filter(|names| !names.is_empty()).unwrap_or(redeployed_for);
        if !redeployed_for.is_empty() && verdict == Verdict::Updated {
            warnings.push(format!("it is redeployed, to read the new data of secret {}", first_few(&redeployed_for)));
        }
        let mut entry = match verdict {
            // An environment cannot act as another release.
            Verdict::Failed(failure @ Failure::OtherOwner(_)) if self.environment.is_some() => Entry::new(
                resource,
                Action::Failed,
                Some(format!("{failure}; --take-over makes it this environment's")),
            ),
            verdict => Entry::of(resource, verdict),
        };
        entry.warnings = warnings;
        if resource.id.kind.has_secret_data && task.goal == Goal::Present {
            self.note_rotation(&resource.id, rotation);
            // If the reply to the write was lost, the tag that is live is this run's own.
            let is_new =
                rotation != live.as_ref().and_then(Rotation::of) || memory.update_conflicted && rotation.is_some();
            entry.is_rotation = entry.is_write() && is_new;
        }
        if let Some(live) = live.as_ref().filter(|_| entry.action == Action::Update) {
            let update = Update { resource, live, changes: &changes };
            entry.restarts = update.restarts();
            if entry.restarts && task.preview && redeployed_for.is_empty() {
                entry.warnings.push(update.restart_note());
            }
            entry.warnings.extend(update.traps());
        }
        entry.stamp = live.as_ref().map(Stamp::of);
        entry.is_owned = task.owner.as_ref().zip(live.as_ref()).is_some_and(|(owner, live)| owner.owns(live));
        let live: Option<Object> = live.filter(|_| matches!(task.goal, Goal::Absent | Goal::Pruned));
        let entry = Entry { changes, live, ..entry };
        match created {
            Some(created) if entry.succeeded() => created,
            Some(Entry { mut warnings, .. }) => {
                warnings.push(format!("it was created; to go on, remove its tag `{}`", tags::UNSAVED));
                Entry { warnings, ..entry }
            }
            None => entry,
        }
    }
}

/// The secrets whose digests are all that changes in a chart's workload.
fn changed_digests(changes: &[Change]) -> Option<Vec<String>> {
    let secret = |change: &Change| Some(change.path.0.last()?.name()?.strip_prefix(tags::SECRET_DIGEST)?.to_owned());
    changes
        .iter()
        .map(|change| secret(change).filter(|_| change.before != Side::Absent && change.after != Side::Absent))
        .collect()
}
