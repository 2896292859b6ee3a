//! The steps of every command, in their order.

use std::collections::{HashMap, HashSet};

use aileron_manifest::order::ReadyQueue;
use aileron_manifest::owner::Owner;
use aileron_manifest::resource::Resource;
use aileron_model::link::ResourceId;
use aileron_protocol::command::Intent;
use aileron_protocol::report::{Action, Notice, Outcome, Status, Transform};
use aileron_reconcile::reconcile::Goal;
use aileron_reconcile::release::{self, Draft, Phase, Proposal, ReleaseError, ReleaseHistory, ReleaseResult};

use super::desired::Desired;
use super::early::with_earlier;
use super::entry::Entry;
use super::error::{Result, RunError};
use super::lock::Lock;
use super::prune::Removal;
use super::{Change, Progress, Run};
use crate::environments::{earlier_record, visible_history};
use crate::error::CommandError;
use crate::export;
use crate::input::Input;

impl Run<'_> {
    /// `history` is the release's, as it was first read.
    pub async fn run(&self, input: &mut Input<'_>, history: Option<ReleaseHistory>) -> Result<()> {
        let change = self.change(input, history).await?;
        // A command that has nothing to write takes no lock.
        let Some(plan) = self.plan(&change).await? else { return Ok(()) };
        for transfer in &self.transfers {
            transfer.carry_out(self.api).await.map_err(CommandError::from)?;
        }
        let Some(release) = &self.release else { return self.execute(&change, plan, None).await };

        let prune_candidates = change.draft.iter().flat_map(|draft| &draft.prune_candidates);
        let named = if self.intent == Intent::Delete { &self.resources[..] } else { &[] };
        let members = change.resources.iter().chain(prune_candidates).chain(named).map(|resource| &resource.id);
        let places = Lock::places(release, &self.org, members);
        let deadline = self.host.now().saturating_add(self.options.timeout_ms);
        let lock = Lock::acquire(self.api, release, &self.holder, &self.seed, places, deadline).await?;
        let work = async {
            let result = self.execute_locked(input, release, &lock, change, plan).await;
            if result.is_ok() && self.has_failed_rollout.get() && self.environment.is_some() {
                return Box::pin(self.roll_back(&lock)).await;
            }
            result
        };
        let result = lock.guard(work).await;
        lock.release().await;
        result
    }

    /// Plans again if the release has changed while this run waited for its lock.
    async fn execute_locked(
        &self,
        input: &mut Input<'_>,
        release: &str,
        lock: &Lock<'_>,
        change: Change,
        plan: Vec<Entry>,
    ) -> Result<()> {
        let history = if lock.is_org_wide() || !self.is_by_name() { self.history().await? } else { None };
        if history.is_none() && self.environment.is_some() {
            return Err(RunError::Unrecordable);
        }
        if history.is_none() {
            let note = format!("the token may not keep secrets, so this run is not in the history of {release}");
            self.host.tell(Notice::Warning(note));
        }
        let is_current = match (&history, &change.history) {
            (Some(now), Some(then)) => now.is_same_as(then),
            // With no history to tell, another run may have drawn a password in the meantime.
            (None, None) => change.observed.is_empty(),
            _ => false,
        };
        if is_current {
            return self.execute(&change, plan, Some(lock)).await;
        }
        if let (Some(environment), Some(history)) = (&self.environment, &history)
            && !environment.remembers_the_same(&earlier_record(history)?)
        {
            return Err(RunError::Outdated);
        }
        self.lookups.forget();
        let change = self.change(input, history).await?;
        let Some(plan) = self.plan(&change).await? else { return Ok(()) };
        self.execute(&change, plan, Some(lock)).await
    }

    pub(super) async fn history(&self) -> Result<Option<ReleaseHistory>> {
        let Some(release) = &self.release else { return Ok(None) };
        if self.is_by_name() {
            return Ok(visible_history(self.api, &self.org, release).await?);
        }
        Ok(Some(ReleaseHistory::open(self.api, &self.org, release).await?))
    }

    pub(super) async fn change(&self, input: &mut Input<'_>, history: Option<ReleaseHistory>) -> Result<Change> {
        let Desired { mut resources, intent, observed, empty_values } = self.desired(input, history.as_ref()).await?;
        let notes = match &intent {
            release::Intent::Deploy(chart) if !chart.notes.is_empty() => {
                Some((chart.notes.clone(), chart.values.clone()))
            }
            _ => None,
        };
        let is_recorded =
            |history: &&ReleaseHistory| !matches!(intent, release::Intent::Removal) || history.rows().is_ok();
        // A rollback does not take back what has been given up since.
        let shared = match (&self.environment, &history, &self.intent) {
            (Some(environment), ..) => environment.record.shared.clone(),
            (None, Some(history), Intent::Rollback(_)) => earlier_record(history)?.shared,
            _ => Vec::new(),
        };
        let is_shared = |resource: &mut Resource| !shared.is_empty() && shared.contains(&resource.id.path());
        let (mut draft, borrowed) = (None, resources.extract_if(.., is_shared).collect::<Vec<_>>());
        if let Some(history) = history.as_ref().filter(is_recorded) {
            let (prunes, description, now) = (self.options.prune, self.options.description.clone(), self.host.now());
            let proposal = Proposal { intent, resources, prunes, description, now };
            let mut new = Draft::new(self.api, history, proposal).await?;
            resources = std::mem::take(&mut new.resources);
            new.add_earlier_secrets(&mut self.secrets.borrow_mut());
            draft = Some(new);
        }
        let shared = borrowed.iter().map(|resource| resource.id.clone()).collect();
        resources.extend(borrowed);
        if !matches!(self.intent, Intent::Apply) || !observed.is_empty() {
            for resource in &resources {
                self.secrets.borrow_mut().add(&resource.id, &resource.fields);
            }
        }
        if let Some((notes, values)) = notes {
            self.progress.borrow_mut().notes = self.secrets.borrow().with_values(&values).mask(&notes);
        }
        let owner = draft.as_ref().map(|draft| draft.owner.clone()).or(self.release.as_deref().map(Owner::release));
        let own_keeps = draft.as_ref().and_then(Draft::own_keeps);
        let reads = self.look_up(&resources).await;
        let mut left_out = input.left_out();
        left_out.extend(draft.iter().flat_map(Draft::left_out).map(str::to_owned));
        Ok(Change { resources, reads, owner, draft, empty_values, left_out, history, observed, own_keeps, shared })
    }

    /// Plans, where that decides anything. Gives `None` if that is the end of the command, and otherwise the plan.
    async fn plan(&self, change: &Change) -> Result<Option<Vec<Entry>>> {
        let is_redundant = change.draft.as_ref().is_none_or(|draft| draft.is_redundant);
        let may_be_done = self.release.is_some() && matches!(self.intent, Intent::Apply) && is_redundant;
        self.warn_of_hooks(change);
        if !self.plans_first() && !self.options.preview && !may_be_done {
            return Ok(Some(Vec::new()));
        }
        let mut plan = self.write(change, true).await;
        let removal = if plan.iter().all(Entry::succeeded) || self.plans_first() {
            self.remove(change, true).await
        } else {
            self.refuse_pruning()
        };
        let unpruned = removal.map(|removal| plan.extend(removal.entries)).err();
        let has_work =
            !is_redundant || unpruned.is_some() || plan.iter().any(|entry| entry.is_write() || !entry.succeeded());
        self.progress.borrow_mut().jobs = self.describe_jobs(change, &plan)?;
        if let Some(saved) = &self.saved {
            saved.check(change, &plan)?;
            let is_sound = unpruned.is_none() && plan.iter().all(Entry::succeeded);
            self.progress.borrow_mut().saved_plan = saved.file(&plan).filter(|_| is_sound);
        }
        if self.options.preview || self.plans_first() && (unpruned.is_some() || !plan.iter().all(Entry::succeeded)) {
            self.report(plan.clone(), true);
            self.confirm_org(change, &plan).await?;
            self.add_unmanaged(change).await?;
            let is_infeasible = self.plans_first() && !plan.iter().all(Entry::succeeded);
            return match unpruned {
                Some(error) => Err(error),
                None if is_infeasible => Err(RunError::Infeasible),
                None => Ok(None),
            };
        }
        if has_work {
            return Ok(Some(plan));
        }
        self.announce(&plan);
        self.report(plan, false);
        if self.options.wait {
            self.wait(change, self.environment.is_some()).await;
            // What came up may have been another run's.
            if let (Some(now), Some(then)) = (self.history().await?, &change.history)
                && !now.is_same_as(then)
            {
                self.has_written.set(true);
                return Err(ReleaseError::Overtaken(self.release.clone().unwrap_or_default()).into());
            }
        }
        Ok(None)
    }

    pub(super) async fn execute(&self, change: &Change, plan: Vec<Entry>, lock: Option<&Lock<'_>>) -> Result<()> {
        self.announce(&plan);
        let is_removal = matches!(self.intent, Intent::Delete);
        Box::pin(self.confirm_saved(change, &plan, &HashSet::new())).await?;
        if !is_removal {
            self.record(change, Phase::Begin).await?;
        }
        self.has_written.set(true);
        let early = match self.run_jobs(change, &plan).await {
            Ok(early) => early,
            Err(error) => {
                let failure = Some(self.secrets.borrow().mask(&error.to_string()));
                self.record(
                    change,
                    Phase::End(ReleaseResult { failure, now: self.host.now(), ..ReleaseResult::default() }),
                )
                .await?;
                return Err(error);
            }
        };
        self.report(with_earlier(self.write(change, false).await, early), false);
        if self.options.wait {
            self.wait(change, false).await;
        }
        self.has_failed_rollout.set(self.first_failure().is_some());
        // What left the release may be all that still works if its successor failed, so pruning comes last.
        let removal = if self.first_failure().is_some() {
            self.refuse_pruning()
        } else {
            if let Some(lock) = lock {
                lock.confirm().await?;
            }
            if !is_removal {
                self.record(change, Phase::Confirm).await?;
            }
            self.remove(change, false).await
        };
        let (removal, unpruned) = match removal {
            Ok(removal) => (removal, None),
            Err(error) => (Default::default(), Some(error)),
        };
        let has_deleted = removal.entries.iter().any(Entry::is_write);
        self.progress.borrow_mut().entries.get_or_insert_default().extend(removal.entries);
        if is_removal {
            if !has_deleted {
                return unpruned.map_or(Ok(()), Err);
            }
            self.record(change, Phase::Begin).await?;
        }
        let failure = self.first_failure().or(unpruned.as_ref().map(ToString::to_string)).filter(|_| !is_removal);
        let failure = failure.map(|failure| self.secrets.borrow().mask(&failure));
        let (most_revisions, now) = (self.options.most_revisions as usize, self.host.now());
        let result = ReleaseResult { failure, remaining: removal.remaining, most_revisions, now };
        let revision = self.record(change, Phase::End(result)).await?;
        self.progress.borrow_mut().revision = revision;
        unpruned.map_or(Ok(()), Err)
    }

    /// A release command says in other words that it is not done.
    fn refuse_pruning(&self) -> Result<Removal> {
        if self.options.prune && self.is_by_name() && self.environment.is_none() {
            return Err(RunError::NotPruned("not every resource succeeded".to_owned()));
        }
        Ok(Removal::default())
    }

    async fn record(&self, change: &Change, phase: Phase) -> Result<Option<u32>> {
        let Some(draft) = &change.draft else { return Ok(None) };
        Ok(Some(draft.record(self.api, &phase).await?))
    }

    pub(super) async fn write(&self, change: &Change, preview: bool) -> Vec<Entry> {
        let tasks = change.resources.iter().map(|resource| self.task(change, resource, Goal::Present, preview));
        let (activity, before) = (if preview { "Planning" } else { "Applying" }, change.prerequisites());
        let work = self.run_tasks(activity, tasks.collect(), &before, change);
        let mut entries = if preview { work.await } else { self.while_listing(change, work).await };
        for (resource, entry) in change.resources.iter().zip(&mut entries) {
            self.add_missing(change, resource, entry);
        }
        let mut entries: Vec<Option<Entry>> = entries.into_iter().map(Some).collect();
        let order = ReadyQueue::new(&before, |_| 0).into_order();
        let mut entries = order.into_iter().filter_map(|index| entries[index].take()).collect();
        self.reach_other_readers(change, &mut entries, preview).await;
        entries
    }

    /// Adds those that pruning has not told of.
    async fn add_unmanaged(&self, change: &Change) -> Result<()> {
        if !self.options.lists_unmanaged || self.could_not_connect() {
            return Ok(());
        }
        let mut unmanaged = export::unmanaged(self.api, &change.resources).await?;
        let told: HashSet<ResourceId> = self.entries(|all| all.iter().map(|entry| entry.id.clone()).collect());
        unmanaged.retain(|resource| !told.contains(&resource.id));
        let entries = unmanaged.iter().map(|resource| Entry::new(resource, Action::Unmanaged, None));
        self.progress.borrow_mut().entries.get_or_insert_default().extend(entries);
        Ok(())
    }

    fn announce(&self, plan: &[Entry]) {
        if !self.is_by_name() && self.recovery.is_none() || self.environment.is_some() {
            let entries = plan.iter().map(|entry| entry.shown(&self.secrets.borrow())).collect();
            self.host.tell(Notice::Plan((entries, self.progress.borrow().jobs.clone())));
        }
    }

    pub(super) fn report(&self, entries: Vec<Entry>, is_plan: bool) {
        let mut progress = self.progress.borrow_mut();
        (progress.entries, progress.is_plan) = (Some(entries), is_plan);
    }

    pub(super) fn entries<T>(&self, read: impl FnOnce(&[Entry]) -> T) -> T {
        read(self.progress.borrow().entries.as_deref().unwrap_or_default())
    }

    pub(super) fn first_failure(&self) -> Option<String> {
        self.entries(|all| all.iter().find(|entry| !entry.succeeded()).map(Entry::failure_summary))
    }

    fn could_not_connect(&self) -> bool {
        self.entries(|all| {
            all.iter().all(|entry| !entry.succeeded()) && all.iter().any(|entry| entry.could_not_connect)
        })
    }

    /// `transforms` are by link.
    pub fn into_outcome(
        self,
        result: Result<()>,
        mut transforms: HashMap<String, Vec<Transform>>,
    ) -> Result<Outcome, CommandError> {
        if let Err(RunError::Input(error)) = result {
            return Err(error);
        }
        let status = match &result {
            _ if self.could_not_connect() => Status::CouldNotRun,
            Err(error) => error.status(self.has_written.get()),
            Ok(()) if self.first_failure().is_some() => Status::Failed,
            Ok(()) => Status::Succeeded,
        };
        let (Progress { entries, is_plan, revision, notes, jobs, saved_plan }, secrets) =
            (self.progress.into_inner(), self.secrets.into_inner());
        let shown = |entry: &Entry| {
            let mut shown = entry.shown(&secrets);
            shown.transforms = transforms.remove(&shown.id.link).unwrap_or_default();
            shown
        };
        let entries = entries.filter(|entries| result.is_ok() || !entries.is_empty());
        let entries = entries.map(|entries| entries.iter().map(shown).collect());
        let error = result.err().map(|error| secrets.mask(&error.to_string()));
        let saved_plan = saved_plan.filter(|_| status == Status::Succeeded);
        Ok(Outcome { entries, is_plan, error, status, revision, notes: secrets.mask(&notes), jobs, saved_plan })
    }
}
