//! The steps of every command, in their order.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use aileron_model::link::ResourceId;

use super::desired::Wanted;
use super::error::RunError;
use super::lock::Lock;
use super::report::Entry;
use super::schedule::sequence;
use crate::error::CommandError;
use crate::export;
use crate::input::{Input, Read, Rendering};
use aileron_manifest::order::{Direction, prerequisites};
use aileron_manifest::owner::Owner;
use aileron_manifest::read::Gaps;
use aileron_manifest::redact::Secrets;
use aileron_manifest::resource::Resource;
use aileron_protocol::command::{Intent, Options};
use aileron_protocol::report::{Action, Notice, Outcome, Readiness, Status, Transform};
use aileron_protocol::{Host, Setting};
use aileron_reconcile::generated::Sighted;
use aileron_reconcile::reconcile::{Adoption, Api, BatchError, Failure, Goal, Task};
use aileron_reconcile::release::{self, Draft, Milestone, Proposal, ReleaseError, ReleaseHistory, ReleaseResult};

/// One command, and what it has found so far.
pub(super) struct Run<'a> {
    pub host: &'a Host,
    pub api: Api<'a>,
    pub intent: Intent,
    /// What `apply` and `delete` are given, as it was first read and rendered.
    pub resources: Vec<Resource>,
    pub gaps: Gaps,
    pub charts: Vec<Rendering>,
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
    progress: RefCell<Progress>,
    has_written: Cell<bool>,
}

/// The parts of the [`Outcome`] that are known so far. Nothing in it is masked yet.
#[derive(Default)]
struct Progress {
    entries: Option<Vec<Entry>>,
    is_plan: bool,
    revision: Option<u32>,
    notes: String,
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
    history: Option<ReleaseHistory>,
    sighted: HashMap<ResourceId, Vec<Sighted>>,
    /// The links whose `keep` the release may lift; `None` is all.
    own_keeps: Option<HashSet<String>>,
}

impl<'a> Run<'a> {
    pub fn new(
        input: &Input<'a>,
        read: Read,
        intent: Intent,
        release: Option<String>,
        gvc: Option<Setting>,
        options: Options,
        holder: String,
    ) -> Run<'a> {
        let Read { resources, gaps, .. } = read;
        let (mut secrets, mut org) = (Secrets::default(), input.defaults.org.clone().map(|org| org.value));
        for text in &input.sensitive {
            secrets.add_text(text);
        }
        for resource in &resources {
            secrets.add(&resource.id, &resource.fields);
        }
        if matches!(intent, Intent::Apply | Intent::Delete) {
            let orgs = || resources.iter().map(|resource| &resource.id.org);
            org = org.filter(|org| orgs().any(|used| used == org)).or(orgs().min().cloned());
        }
        Run {
            host: input.host,
            api: Api::new(input.host, options.concurrency),
            intent,
            resources,
            gaps,
            charts: input.renderings(),
            options,
            gvc,
            seed: input.seed.clone(),
            secrets: secrets.into(),
            release,
            org: org.unwrap_or_default(),
            holder,
            progress: RefCell::default(),
            has_written: false.into(),
        }
    }

    pub async fn carry_out(&self, input: &mut Input<'_>) -> Result<(), RunError> {
        let change = self.change(input, self.history().await?).await?;
        // A command that has nothing to write takes no lock.
        let Some(plan) = self.review(&change).await? else { return Ok(()) };
        let Some(release) = &self.release else { return self.execute(&change, plan, None).await };

        let prune_candidates = change.draft.iter().flat_map(|draft| &draft.prune_candidates);
        let named = if self.intent == Intent::Delete { &self.resources[..] } else { &[] };
        let places = Lock::places(
            release,
            &self.org,
            change.resources.iter().chain(prune_candidates).chain(named).map(|it| &it.id),
        );
        let deadline = self.host.now().saturating_add(self.options.timeout_ms);
        let lock = Lock::acquire(self.api, release, &self.holder, &self.seed, places, deadline).await?;
        let result = lock
            .guard(async {
                let history = if lock.is_org_wide() || !self.is_by_name() { self.history().await? } else { None };
                if history.is_none() {
                    let note =
                        format!("the token may not keep secrets, so this run is not in the history of {release}");
                    self.host.tell(Notice::Warning(note));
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
                let change = self.change(input, history).await?;
                let Some(plan) = self.review(&change).await? else { return Ok(()) };
                self.execute(&change, plan, Some(&lock)).await
            })
            .await;
        lock.release().await;
        result
    }

    /// Whether the command is given its resources, and so can do without the release's history.
    pub(super) fn is_by_name(&self) -> bool {
        matches!(self.intent, Intent::Apply | Intent::Delete)
    }

    async fn history(&self) -> Result<Option<ReleaseHistory>, RunError> {
        let Some(release) = &self.release else { return Ok(None) };
        match ReleaseHistory::open(self.api, &self.org, release).await {
            Err(ReleaseError::Api(BatchError { failure: Failure::Refused { status: 403, .. }, .. }))
                if self.is_by_name() =>
            {
                Ok(None)
            }
            history => Ok(Some(history?)),
        }
    }

    async fn change(&self, input: &mut Input<'_>, history: Option<ReleaseHistory>) -> Result<Change, RunError> {
        let Wanted { mut resources, intent, sighted, empty_values } = self.wanted(input, history.as_ref()).await?;
        let notes = match &intent {
            release::Intent::Deploy(it) if !it.notes.is_empty() => Some((it.notes.clone(), it.values.clone())),
            _ => None,
        };
        let is_recorded =
            |history: &&ReleaseHistory| !matches!(intent, release::Intent::Removal) || history.history().is_ok();
        let mut draft = None;
        if let Some(history) = history.as_ref().filter(is_recorded) {
            let (prunes, description, now) = (self.options.prune, self.options.description.clone(), self.host.now());
            let proposal = Proposal { intent, resources, prunes, description, now };
            let mut new = Draft::new(self.api, history, proposal).await?;
            resources = std::mem::take(&mut new.resources);
            new.add_earlier_secrets(&mut self.secrets.borrow_mut());
            draft = Some(new);
        }
        if !matches!(self.intent, Intent::Apply) || !sighted.is_empty() {
            for resource in &resources {
                self.secrets.borrow_mut().add(&resource.id, &resource.fields);
            }
        }
        if let Some((notes, values)) = notes {
            self.progress.borrow_mut().notes = self.secrets.borrow().with_values(&values).mask(&notes);
        }
        let owner = draft.as_ref().map(|draft| draft.owner.clone()).or(self.release.as_deref().map(Owner::release));
        let own_keeps = draft.as_ref().and_then(Draft::own_keeps);
        Ok(Change { resources, owner, draft, empty_values, history, sighted, own_keeps })
    }

    /// Plans, where that decides anything. Gives `None` if that is the end of the command, and otherwise the plan.
    async fn review(&self, change: &Change) -> Result<Option<Vec<Entry>>, RunError> {
        let is_redundant = change.draft.as_ref().is_none_or(|draft| draft.is_redundant);
        let may_be_done = self.release.is_some() && matches!(self.intent, Intent::Apply) && is_redundant;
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
            let is_same = |(now, then): (ReleaseHistory, &ReleaseHistory)| now.is_same_as(then);
            if self.history().await?.zip(change.history.as_ref()).is_some_and(|both| !is_same(both)) {
                self.has_written.set(true);
                return Err(ReleaseError::Overtaken(self.release.clone().unwrap_or_default()).into());
            }
        }
        Ok(None)
    }

    async fn execute(&self, change: &Change, plan: Vec<Entry>, lock: Option<&Lock<'_>>) -> Result<(), RunError> {
        self.announce(&plan);
        let is_removal = matches!(self.intent, Intent::Delete);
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
        self.progress.borrow_mut().entries.get_or_insert_default().extend(removal.entries);
        if is_removal {
            if !has_deleted {
                return unpruned.map_or(Ok(()), Err);
            }
            self.record(change, Milestone::Begin).await?;
        }
        let failure = self.first_failure().or(unpruned.as_ref().map(ToString::to_string)).filter(|_| !is_removal);
        let failure = failure.map(|failure| self.secrets.borrow().mask(&failure));
        let (most_revisions, now) = (self.options.most_revisions as usize, self.host.now());
        let result = ReleaseResult { failure, remaining: removal.remaining, most_revisions, now };
        let revision = self.record(change, Milestone::End(result)).await?;
        self.progress.borrow_mut().revision = revision;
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
        Ok(Some(draft.record(self.api, &milestone).await?))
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
        for entry in self.progress.borrow_mut().entries.iter_mut().flatten() {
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
        if let Err(failure) = self.api.confirm_org(org).await {
            self.progress.borrow_mut().entries = None;
            return Err(BatchError { doing: "plan".to_owned(), failure }.into());
        }
        Ok(())
    }

    /// Adds those that pruning has not told of.
    async fn add_unmanaged(&self, change: &Change) -> Result<(), RunError> {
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
        if !self.is_by_name() {
            self.host.tell(Notice::Plan(plan.iter().map(|entry| entry.shown(&self.secrets.borrow())).collect()));
        }
    }

    fn report(&self, entries: Vec<Entry>, is_plan: bool) {
        let mut progress = self.progress.borrow_mut();
        (progress.entries, progress.is_plan) = (Some(entries), is_plan);
    }

    fn entries<T>(&self, read: impl FnOnce(&[Entry]) -> T) -> T {
        read(self.progress.borrow().entries.as_deref().unwrap_or_default())
    }

    fn first_failure(&self) -> Option<String> {
        self.entries(|all| all.iter().find(|entry| !entry.succeeded()).map(Entry::complaint))
    }

    fn could_not_connect(&self) -> bool {
        self.entries(|all| all.iter().all(|it| !it.succeeded()) && all.iter().any(|it| it.could_not_connect))
    }

    /// `transforms` are by link.
    pub fn conclude(
        self,
        result: Result<(), RunError>,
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
        let (Progress { entries, is_plan, revision, notes }, secrets) =
            (self.progress.into_inner(), self.secrets.into_inner());
        let shown = |entry: &Entry| {
            let mut shown = entry.shown(&secrets);
            shown.transforms = transforms.remove(&shown.id.link).unwrap_or_default();
            shown
        };
        let entries = entries.filter(|entries| result.is_ok() || !entries.is_empty());
        let entries = entries.map(|entries| entries.iter().map(shown).collect());
        let error = result.err().map(|error| secrets.mask(&error.to_string()));
        Ok(Outcome { entries, is_plan, error, status, revision, notes: secrets.mask(&notes) })
    }
}
