//! The steps of every command, in their order.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use aileron_model::link::{ResourceId, org_path};

use super::error::RunError;
use super::input::Wanted;
use super::io::Io;
use super::lock::Lock;
use super::schedule::sequence;
use super::{Action, Command, Entry, Intent, Notice, Options, Outcome, Readiness, Status};
use crate::export;
use aileron_manifest::order::{Direction, prerequisites};
use aileron_manifest::owner::Owner;
use aileron_manifest::redact::Secrets;
use aileron_manifest::resource::Resource;
use aileron_protocol::Setting;
use aileron_protocol::api::Request;
use aileron_reconcile::generated::Sighted;
use aileron_reconcile::reconcile::{Adoption, BatchError, Failure, Goal, Halt, Task};
use aileron_reconcile::release::{self, Draft, Ledger, Milestone, Proposal, Reckoning, ReleaseError};

/// One command, and what it has found so far.
pub(super) struct Run {
    pub io: Rc<Io>,
    pub intent: Intent,
    pub options: Options,
    pub gvc: Option<Setting>,
    pub seed: Vec<u8>,
    /// All that is secret in its input, and in what it has read.
    pub secrets: RefCell<Secrets>,
    release: Option<String>,
    /// Where the release is recorded.
    org: String,
    holder: String,
    /// It is filled as the work goes, so that a command that ends early still tells what it did.
    outcome: RefCell<Outcome>,
    has_written: Cell<bool>,
}

/// What one reading of the release's history leads to.
pub(super) struct Change {
    /// What is to be there.
    pub resources: Vec<Resource>,
    pub owner: Option<Owner>,
    /// `None` where nothing is recorded.
    pub draft: Option<Draft>,
    /// The name of a file of values that has nothing in it.
    pub empty_values: Option<String>,
    history: Option<Ledger>,
    sighted: HashMap<ResourceId, Vec<Sighted>>,
    /// The links whose `keep` the release may lift; `None` is all.
    own_keeps: Option<HashSet<String>>,
}

pub(super) async fn run(io: Rc<Io>, Command { intent, release, org, gvc, options, holder, seed }: Command) -> Outcome {
    let (mut secrets, mut org) = (Secrets::default(), org);
    if let Intent::Apply(input) | Intent::Delete(input) = &intent {
        input.sensitive.iter().for_each(|text| secrets.add_text(text));
        input.resources.iter().for_each(|resource| secrets.add(&resource.id, &resource.fields));
        let orgs = || input.resources.iter().map(|resource| &resource.id.org);
        org = org.filter(|org| orgs().any(|it| it == org)).or(orgs().min().cloned());
    }
    let (secrets, org, outcome, has_written) =
        (secrets.into(), org.unwrap_or_default(), Default::default(), false.into());
    let run = Run { io, intent, options, gvc, seed, secrets, release, org, holder, outcome, has_written };
    let result = run.carry_out().await;
    run.conclude(result)
}

impl Run {
    async fn carry_out(&self) -> Result<(), RunError> {
        let change = self.change(self.history().await?).await?;
        // A command that has nothing to write takes no lock.
        let Some(plan) = self.review(&change).await? else { return Ok(()) };
        let Some(release) = &self.release else { return self.execute(&change, plan, None).await };

        let leftovers = change.draft.iter().flat_map(|draft| &draft.leftovers);
        let named = if let Intent::Delete(input) = &self.intent { &input.resources[..] } else { &[] };
        let places =
            Lock::places(release, &self.org, change.resources.iter().chain(leftovers).chain(named).map(|it| &it.id));
        let deadline = self.io.now().saturating_add(self.options.timeout_ms);
        let lock = Lock::acquire(&self.io, release, &self.holder, &self.seed, places, deadline).await?;
        let result = lock
            .guard(async {
                let history = if lock.is_org_wide() || !self.is_by_name() { self.history().await? } else { None };
                if history.is_none() {
                    let note =
                        format!("the token may not keep secrets, so this run is not in the history of {release}");
                    self.io.tell(Notice::Warning(note));
                }
                let is_current = match (&history, &change.history) {
                    (Some(now), Some(then)) => now.is_same_as(then),
                    // With no history to tell, another run may have drawn a password in the meantime.
                    (None, None) => change.sighted.is_empty(),
                    _ => false,
                };
                if is_current {
                    return self.execute(&change, plan, Some(&lock)).await;
                }
                let change = self.change(history).await?;
                let Some(plan) = self.review(&change).await? else { return Ok(()) };
                self.execute(&change, plan, Some(&lock)).await
            })
            .await;
        lock.release().await;
        result
    }

    /// Whether the command is given its resources, and so can do without the release's history.
    fn is_by_name(&self) -> bool {
        matches!(self.intent, Intent::Apply(_) | Intent::Delete(_))
    }

    async fn history(&self) -> Result<Option<Ledger>, RunError> {
        let Some(release) = &self.release else { return Ok(None) };
        match self.io.replay(self.options.concurrency, |replies| Ledger::open(&self.org, release, replies)).await {
            Err(ReleaseError::Api(BatchError { failure: Failure::Refused { status: 403, .. }, .. }))
                if self.is_by_name() =>
            {
                Ok(None)
            }
            history => Ok(Some(history?)),
        }
    }

    async fn change(&self, history: Option<Ledger>) -> Result<Change, RunError> {
        let Wanted { mut resources, intent, sighted, empty_values } = self.wanted(history.as_ref()).await?;
        let notes = match &intent {
            release::Intent::Deploy(it) if !it.notes.is_empty() => Some((it.notes.clone(), it.values.clone())),
            _ => None,
        };
        let is_recorded = |history: &&Ledger| !matches!(intent, release::Intent::Removal) || history.history().is_ok();
        let mut draft = None;
        if let Some(history) = history.as_ref().filter(is_recorded) {
            let (prunes, description, now) = (self.options.prune, self.options.description.clone(), self.io.now());
            let proposal = Proposal { intent, resources, prunes, description, now };
            let mut new = self.io.replay(self.options.concurrency, |it| Draft::new(history, &proposal, it)).await?;
            resources = std::mem::take(&mut new.resources);
            new.add_earlier_secrets(&mut self.secrets.borrow_mut());
            draft = Some(new);
        }
        if !matches!(self.intent, Intent::Apply(_)) || !sighted.is_empty() {
            resources.iter().for_each(|resource| self.secrets.borrow_mut().add(&resource.id, &resource.fields));
        }
        if let Some((notes, values)) = notes {
            self.outcome.borrow_mut().notes = self.secrets.borrow().with_values(&values).mask(&notes);
        }
        let owner = draft.as_ref().map(|draft| draft.owner.clone()).or(self.release.as_deref().map(Owner::release));
        let own_keeps = draft.as_ref().and_then(Draft::own_keeps);
        Ok(Change { resources, owner, draft, empty_values, history, sighted, own_keeps })
    }

    /// Plans, where that decides anything. Gives `None` if that is the end of the command, and otherwise the plan.
    async fn review(&self, change: &Change) -> Result<Option<Vec<Entry>>, RunError> {
        let is_redundant = change.draft.as_ref().is_none_or(|draft| draft.is_redundant);
        let may_be_done = self.release.is_some() && matches!(self.intent, Intent::Apply(_)) && is_redundant;
        if self.is_by_name() && !self.options.preview && !may_be_done {
            return Ok(Some(Vec::new()));
        }
        let mut plan = self.write(change, true).await;
        let removal = if plan.iter().all(Entry::succeeded) || !self.is_by_name() {
            self.remove(change, true).await
        } else {
            self.refuse_pruning().map(|()| Default::default())
        };
        let unpruned = removal.map(|removal| plan.extend(removal.entries)).err();
        if self.options.preview || !self.is_by_name() && (unpruned.is_some() || !plan.iter().all(Entry::succeeded)) {
            self.report(plan.clone(), true);
            self.confirm_org(&plan).await?;
            self.add_unmanaged(change).await?;
            let is_infeasible = !self.is_by_name() && !plan.iter().all(Entry::succeeded);
            return unpruned.or(is_infeasible.then_some(RunError::Infeasible)).map_or(Ok(None), Err);
        }
        if !is_redundant || unpruned.is_some() || plan.iter().any(|entry| entry.is_write() || !entry.succeeded()) {
            return Ok(Some(plan));
        }
        self.announce(&plan);
        self.report(plan, false);
        if self.options.wait {
            self.wait(change).await;
            // What came up may have been another run's.
            let is_same = |(now, then): (Ledger, &Ledger)| now.is_same_as(then);
            if self.history().await?.zip(change.history.as_ref()).is_some_and(|both| !is_same(both)) {
                self.has_written.set(true);
                return Err(ReleaseError::Overtaken(self.release.clone().unwrap_or_default()).into());
            }
        }
        Ok(None)
    }

    async fn execute(&self, change: &Change, plan: Vec<Entry>, lock: Option<&Lock<'_>>) -> Result<(), RunError> {
        self.announce(&plan);
        let is_removal = matches!(self.intent, Intent::Delete(_));
        if !is_removal {
            self.record(change, Milestone::Begin).await?;
        }
        self.has_written.set(true);
        self.report(self.write(change, false).await, false);
        if self.options.wait {
            self.wait(change).await;
        }
        // What left the release may be all that still works if its successor failed, so pruning comes last.
        let removal = if self.first_failure().is_some() {
            self.refuse_pruning().map(|()| Default::default())
        } else {
            if let Some(lock) = lock {
                lock.confirm().await?;
            }
            if !is_removal {
                self.record(change, Milestone::Confirm).await?;
            }
            self.remove(change, false).await
        };
        let (removal, unpruned) = match removal {
            Ok(removal) => (removal, None),
            Err(error) => (Default::default(), Some(error)),
        };
        let has_deleted = removal.entries.iter().any(Entry::is_write);
        self.outcome.borrow_mut().entries.get_or_insert_default().extend(removal.entries);
        if is_removal {
            if !has_deleted {
                return unpruned.map_or(Ok(()), Err);
            }
            self.record(change, Milestone::Begin).await?;
        }
        let failure = self.first_failure().or(unpruned.as_ref().map(ToString::to_string)).filter(|_| !is_removal);
        let failure = failure.map(|failure| self.secrets.borrow().mask(&failure));
        let (most_revisions, now) = (self.options.most_revisions, self.io.now());
        let reckoning = Reckoning { failure, remaining: removal.remaining, most_revisions, now };
        let revision = self.record(change, Milestone::End(reckoning)).await?;
        self.outcome.borrow_mut().revision = revision;
        unpruned.map_or(Ok(()), Err)
    }

    /// A release command says in other words that it is not done.
    fn refuse_pruning(&self) -> Result<(), RunError> {
        if self.options.prune && self.is_by_name() {
            return Err(RunError::NotPruned("not every resource succeeded".to_owned()));
        }
        Ok(())
    }

    async fn record(&self, change: &Change, milestone: Milestone) -> Result<Option<u32>, RunError> {
        let Some(draft) = &change.draft else { return Ok(None) };
        Ok(Some(self.io.replay(self.options.concurrency, |replies| draft.record(&milestone, replies)).await?))
    }

    pub(super) fn task(&self, change: &Change, resource: &Resource, goal: Goal, preview: bool) -> Task {
        let (task, link) = (Task::new(resource.clone(), goal), resource.id.path());
        Task {
            preview,
            owner: change.owner.clone(),
            take_over: self.options.take_over,
            adoption: Adoption::IfEqual,
            lifts_keep: change.own_keeps.as_ref().is_none_or(|links| links.contains(&link)),
            recorded_id: change.draft.as_ref().and_then(|draft| draft.recorded_ids.get(&link)).cloned(),
            deletes_data: task.deletes_data || self.options.deletes_data,
            regenerates: self.options.regenerates,
            sighted: change.sighted.get(&resource.id).cloned().unwrap_or_default(),
            ..task
        }
    }

    async fn write(&self, change: &Change, preview: bool) -> Vec<Entry> {
        let tasks = change.resources.iter().map(|resource| self.task(change, resource, Goal::Present, preview));
        let before = prerequisites(&change.resources, Direction::Write);
        let entries = self.pursue(if preview { "Planning" } else { "Applying" }, tasks.collect(), &before).await;
        let mut entries: Vec<Option<Entry>> = entries.into_iter().map(Some).collect();
        sequence(&before).into_iter().filter_map(|index| entries[index].take()).collect()
    }

    /// Waits for the workloads that were applied, and adds the outcome to their entries.
    async fn wait(&self, change: &Change) {
        let applied: HashSet<ResourceId> =
            self.entries(|all| all.iter().filter(|it| it.succeeded()).map(|it| it.id.clone()).collect());
        let awaited = change.resources.iter().filter(|it| it.id.kind.has_deployments && applied.contains(&it.id));
        let tasks: Vec<Task> = awaited.map(|resource| self.task(change, resource, Goal::Ready, false)).collect();
        let no_order = vec![Vec::new(); tasks.len()];
        let mut waited: HashMap<ResourceId, Entry> =
            self.pursue("Waiting", tasks, &no_order).await.into_iter().map(|entry| (entry.id.clone(), entry)).collect();
        for entry in self.outcome.borrow_mut().entries.iter_mut().flatten() {
            if let Some(Entry { readiness, message, .. }) = waited.remove(&entry.id) {
                (entry.readiness, entry.message) = (readiness.or(Some(Readiness::NotReady)), message);
            }
        }
    }

    /// If nothing at all was found, the endpoint may not be the API's.
    async fn confirm_org(&self, plan: &[Entry]) -> Result<(), RunError> {
        let Some(first) = plan.first().filter(|_| plan.iter().all(|entry| entry.action == Action::Create)) else {
            return Ok(());
        };
        let org = &first.id.org;
        if let Err(failure) = self.io.ask(Request::get(org_path(org))).await.and_then(|it| it.confirms_org(org)) {
            self.outcome.borrow_mut().entries = None;
            return Err(BatchError { doing: "plan".to_owned(), failure }.into());
        }
        Ok(())
    }

    /// Adds those that pruning has not told of.
    async fn add_unmanaged(&self, change: &Change) -> Result<(), RunError> {
        if !self.options.lists_unmanaged || self.could_not_connect() {
            return Ok(());
        }
        let list = |replies: &[_]| {
            export::unmanaged(&change.resources, replies).map_err(|halt| match halt {
                export::Halt::Send(requests) => Halt::Send(requests),
                export::Halt::Failed(error) => Halt::Failed(error),
            })
        };
        let mut unmanaged = self.io.replay(self.options.concurrency, list).await?;
        let told: HashSet<ResourceId> = self.entries(|all| all.iter().map(|entry| entry.id.clone()).collect());
        unmanaged.retain(|resource| !told.contains(&resource.id));
        let entries = unmanaged.iter().map(|resource| Entry::new(resource, Action::Unmanaged, None));
        self.outcome.borrow_mut().entries.get_or_insert_default().extend(entries);
        Ok(())
    }

    fn announce(&self, plan: &[Entry]) {
        if !self.is_by_name() {
            self.io.tell(Notice::Plan(plan.iter().map(|entry| entry.masked(&self.secrets.borrow())).collect()));
        }
    }

    fn report(&self, entries: Vec<Entry>, is_plan: bool) {
        let mut outcome = self.outcome.borrow_mut();
        (outcome.entries, outcome.is_plan) = (Some(entries), is_plan);
    }

    fn entries<T>(&self, read: impl FnOnce(&[Entry]) -> T) -> T {
        read(self.outcome.borrow().entries.as_deref().unwrap_or_default())
    }

    fn first_failure(&self) -> Option<String> {
        self.entries(|all| all.iter().find(|entry| !entry.succeeded()).map(Entry::complaint))
    }

    fn could_not_connect(&self) -> bool {
        self.entries(|all| all.iter().all(|it| !it.succeeded()) && all.iter().any(|it| it.could_not_connect))
    }

    fn conclude(self, result: Result<(), RunError>) -> Outcome {
        let status = match &result {
            _ if self.could_not_connect() => Status::CouldNotRun,
            Err(error) => error.status(self.has_written.get()),
            Ok(()) if self.first_failure().is_some() => Status::Failed,
            Ok(()) => Status::Succeeded,
        };
        let (outcome, secrets) = (self.outcome.into_inner(), self.secrets.into_inner());
        let is_silent = result.is_err() && outcome.entries.as_ref().is_some_and(Vec::is_empty);
        let entries = outcome.entries.filter(|_| !is_silent);
        Outcome {
            entries: entries.map(|entries| entries.iter().map(|entry| entry.masked(&secrets)).collect()),
            error: result.err().map(|error| secrets.mask(&error.to_string())),
            notes: secrets.mask(&outcome.notes),
            status,
            ..outcome
        }
    }
}
