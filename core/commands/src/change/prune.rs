//! Deleting what the user named, or what has left a release: each by its own guards, and then by what others need.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use aileron_deploy::{job, runner};
use aileron_manifest::order::{Order, ReadyQueue};
use aileron_manifest::resource::{Resource, gvc_of};
use aileron_manifest::tags;
use aileron_model::kind::{KINDS, Kind};
use aileron_model::link::ResourceId;
use aileron_protocol::command::Intent;
use aileron_protocol::report::Action;
use aileron_reconcile::reconcile::{BatchError, Goal, Task};
use aileron_reconcile::release::Draft;
use aileron_reconcile::retention::{self, Deletes, Inventory, Leaving};
use serde_json::json;

use super::entry::Entry;
use super::error::{Result, RunError};
use super::{Change, Run};
use crate::input::unknown_file;

/// What became of all that was to go.
#[derive(Default)]
pub(super) struct Removal {
    pub entries: Vec<Entry>,
    /// The links of those that a later command may still have to delete.
    pub remaining: Vec<String>,
}

impl Run<'_> {
    /// Deletes the resources that `delete` names or, where the command prunes, those that have left the release.
    pub(super) async fn remove(&self, change: &Change, preview: bool) -> Result<Removal> {
        if self.intent == Intent::Delete {
            let tasks =
                self.resources.iter().map(|resource| (self.task(change, resource, Goal::Absent, preview), None));
            return self.delete(tasks.collect(), change, preview).await.map_err(RunError::Api);
        }
        if !self.options.prune {
            return Ok(Removal::default());
        }
        let gaps = &self.gaps;
        let blame = |file| {
            let hint = "remove the file, or put a comment in it";
            RunError::NotPruned(format!("{file} is empty, as a failed step would leave it; {hint}"))
        };
        if let Some(file) = gaps.empty_files.first() {
            return Err(blame(file));
        }
        let not_pruned = |error: BatchError| RunError::NotPruned(error.to_string());
        let prune_candidates = self.prune_candidates(change).await.map_err(not_pruned)?;
        // Many a project has an empty file of values, which does no harm while nothing is to go.
        if let Some(file) = change.empty_values.as_ref().filter(|_| !prune_candidates.is_empty()) {
            return Err(blame(file));
        }
        if let Some(file) = gaps.unknown_files.first().filter(|_| !prune_candidates.is_empty()) {
            return Err(RunError::NotPruned(unknown_file(file)));
        }
        let gvcs = self.gvcs_in_scope(change, &prune_candidates);
        let mut busy = HashSet::new();
        for Resource { id, .. } in prune_candidates.iter().filter(|own| own.id.name.ends_with(runner::OF_DEPLOY)) {
            let failed = |failure| not_pruned(BatchError { doing: format!("read the jobs of {id}"), failure });
            if self.intent != Intent::Uninstall && job::has_running(self.api, id).await.map_err(failed)? {
                busy.insert(id);
            }
        }
        let with_hold = |resource: &Resource| {
            let id = &resource.id;
            let hold = match gvc_of(id).filter(|gvc| gvcs.as_ref().is_some_and(|gvcs| !gvcs.contains(*gvc))) {
                Some(gvc) => Some(format!(
                    "the input says nothing of GVC `{gvc}`; if the release has left it, use `aileron delete`"
                )),
                None if id.kind.has_secret_data && gaps.skipped_secrets.contains(&id.name) => {
                    Some("the input has a Secret of its name, which was skipped".to_owned())
                }
                None if change.left_out.contains(&format!("{}/{}", id.kind.name, id.name)) => {
                    Some("the chart still has it, under a `helm.sh/hook` that Helm does not know".to_owned())
                }
                None if busy.contains(id) => Some("a job is still running in it".to_owned()),
                None if self.recovery.as_ref().is_some_and(|created| !created.contains(id)) => {
                    Some("it was there before this deploy".to_owned())
                }
                None => None,
            };
            (self.task(change, resource, Goal::Pruned, preview), hold)
        };
        let mut removal =
            self.delete(prune_candidates.iter().map(with_hold).collect(), change, preview).await.map_err(not_pruned)?;
        // That someone else has deleted what was to go is no news.
        removal.entries.retain(|entry| entry.action != Action::Absent);
        Ok(removal)
    }

    /// What the release's history lists, and what carries its tag, besides what it is to hold.
    async fn prune_candidates(&self, change: &Change) -> Result<Vec<Resource>, BatchError> {
        let mut prune_candidates =
            change.draft.as_ref().map(|draft| draft.prune_candidates.clone()).unwrap_or_default();
        // `apply` may have run with a token that could record nothing. A rollback only undoes what is recorded.
        let is_searched =
            change.draft.as_ref().is_none_or(|draft| draft.is_applied()) && !matches!(self.intent, Intent::Rollback(_));
        let Some(owner) = change.owner.as_ref().filter(|_| is_searched) else { return Ok(prune_candidates) };
        let mut seen: HashSet<ResourceId> =
            change.resources.iter().chain(&prune_candidates).map(|resource| resource.id.clone()).collect();
        let mut gvcs_by_org: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for id in &seen {
            let gvcs = gvcs_by_org.entry(id.org.clone()).or_default();
            gvcs.extend(gvc_of(id).into_iter().chain(self.gvc.as_ref().map(|gvc| &gvc.value)).cloned());
        }
        let term = json!({"op": "=", "tag": tags::OWNER, "value": owner.tag()});
        // With no history the search is all there is, and only a plain list gets a second opinion when it is empty.
        let term = Some(&term).filter(|_| change.draft.as_ref().is_some_and(Draft::has_history));
        let kinds: Vec<&Kind> = KINDS.iter().filter(|kind| kind.deletable).collect();
        for (org, gvcs) in gvcs_by_org {
            let doing = "search for what has left the release";
            let listing = retention::Listing { term, ..retention::Listing::new(self.api, doing, &org) };
            let mut listed = Vec::new();
            listing.visible(&kinds, gvcs, |id, live| listed.push((id, live))).await?;
            for (id, live) in listed {
                // The tag is checked again, so that nothing rests on the server honouring the query.
                // A one-off job may be under way in its runner, which only goes with the whole release.
                let is_in_use = id.name.ends_with(runner::OF_RUN) && self.intent != Intent::Uninstall;
                let is_shared = change.draft.as_ref().is_some_and(|draft| draft.shares(&id));
                if owner.owns(&live) && !is_in_use && !is_shared && seen.insert(id.clone()) {
                    prune_candidates.push(Resource::new(id, Default::default()));
                }
            }
        }
        Ok(prune_candidates)
    }

    /// `None` if it speaks for all. One name used for both staging and production must not let either prune the other,
    /// so GVCs that the input does not use count only once it uses none at all.
    fn gvcs_in_scope(&self, change: &Change, prune_candidates: &[Resource]) -> Option<HashSet<String>> {
        if change.draft.as_ref().is_some_and(|draft| draft.is_uninstall() || !draft.was_ever_applied()) {
            return None;
        }
        let used: HashSet<String> =
            change.resources.iter().filter_map(|resource| gvc_of(&resource.id)).cloned().collect();
        let owned = prune_candidates
            .iter()
            .filter(|candidate| candidate.id.kind.cascades)
            .map(|candidate| candidate.id.name.clone());
        Some(if used.is_empty() { owned.chain(self.gvc.clone().map(|gvc| gvc.value)).collect() } else { used })
    }

    /// Each task comes with the reason why its resource is to stay all the same, if there is one.
    async fn delete(
        &self,
        tasks: Vec<(Task, Option<String>)>,
        change: &Change,
        preview: bool,
    ) -> Result<Removal, BatchError> {
        let (tasks, holds): (Vec<Task>, Vec<Option<String>>) = tasks.into_iter().unzip();
        let previews = tasks.iter().map(|task| Task { preview: true, ..task.clone() }).collect();
        let mut entries = self.run_tasks("Planning", previews, &Order::none(tasks.len()), change).await;
        let mut is_held: Vec<bool> = entries.iter().zip(&tasks).map(|(entry, task)| is_pending(entry, task)).collect();
        for ((entry, hold), is_held) in entries.iter_mut().zip(holds).zip(&mut is_held) {
            if let (Some(reason), Action::Delete) = (hold, entry.action) {
                (entry.action, entry.message, *is_held) = (Action::Kept, Some(reason), true);
            }
        }

        if let Some(saved) = self.saved.as_ref().filter(|_| !preview) {
            for (entry, is_held) in entries.iter_mut().zip(&mut is_held).filter(|(entry, _)| saved.forbids(entry)) {
                let reason = "the saved plan does not delete it".to_owned();
                (entry.action, entry.message, *is_held) = (Action::Kept, Some(reason), true);
            }
        }

        let mut before = Order::none(tasks.len());
        if entries.iter().any(|entry| entry.action == Action::Delete) {
            let Deletes { holds, order } = self.judge(&entries, change, preview).await?;
            before = order;
            for (index, hold) in holds.into_iter().enumerate() {
                let (entry, id) = (&mut entries[index], &tasks[index].resource.id);
                match hold {
                    None => {}
                    Some(_) if entry.action != Action::Delete => {}
                    Some(hold) if hold.is_deliberate || tasks[index].goal == Goal::Pruned => {
                        (entry.action, entry.message, is_held[index]) = (Action::Kept, Some(hold.reason(id)), true);
                    }
                    Some(hold) => {
                        let cause = if id.kind.cascades {
                            format!("deleting it would also delete {}; delete that first", hold.by)
                        } else {
                            format!("{}; delete that too, or remove its reference, and run this again", hold.reason(id))
                        };
                        (entry.action, entry.message) = (Action::Failed, Some(cause));
                    }
                }
            }
        }
        let order = ReadyQueue::new(&before, |_| 0).into_order();
        if !preview {
            let going: Vec<usize> = order.iter().copied().filter(|at| entries[*at].action == Action::Delete).collect();
            let before = before.among(&going);
            let deleted =
                self.run_tasks("Deleting", going.iter().map(|at| tasks[*at].clone()).collect(), &before, change).await;
            for (at, entry) in going.into_iter().zip(deleted) {
                is_held[at] = entry.action == Action::Kept;
                entries[at] = entry;
            }
        }
        // With anything held, what is kept stays on record too, so that it is still known why.
        let is_any_held = is_held.contains(&true);
        let remaining = entries
            .iter()
            .filter(|entry| is_any_held && entry.action == Action::Kept)
            .map(|entry| entry.id.path())
            .collect();
        let mut entries: Vec<Option<Entry>> = entries.into_iter().map(Some).collect();
        Ok(Removal { entries: order.into_iter().filter_map(|at| entries[at].take()).collect(), remaining })
    }

    async fn judge(&self, entries: &[Entry], change: &Change, preview: bool) -> Result<Deletes, BatchError> {
        let around = entries.iter().map(|entry| &entry.id).chain(change.resources.iter().map(|resource| &resource.id));
        let mut inventory = Inventory::read(self.api, around).await?;
        // What this run has read for itself counts, whatever a list left out.
        for (entry, live) in entries.iter().filter_map(|entry| Some((entry, entry.live.as_ref()?))) {
            inventory.replace(&entry.id, live);
        }
        for Resource { id, fields, .. } in &change.resources {
            if preview { inventory.replace_planned(id, fields) } else { inventory.add(id, fields) }
        }
        let leaving = |entry: &Entry| Leaving { id: entry.id.clone(), stays: entry.action != Action::Delete };
        let wanted = change.resources.iter().map(|resource| resource.id.clone()).collect();
        Ok(retention::decide_deletes(&inventory, &entries.iter().map(leaving).collect::<Vec<_>>(), &wanted))
    }
}

/// Whether it was kept for want of a flag, so that a later command may delete it. Kept data counts too, so that the
/// record of its values stays with it.
fn is_pending(entry: &Entry, task: &Task) -> bool {
    let is_for_good = |live| !task.is_ours(live) || tags::is_kept(live) == Ok(true) || tags::is_protected(live);
    entry.action == Action::Kept
        && (task.resource.id.kind.stores_data && entry.live.as_ref().is_none_or(|live| task.is_ours(live))
            || entry.live.as_ref().is_some_and(|live| !is_for_good(live)))
}
