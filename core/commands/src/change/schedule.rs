//! Carries tasks to their goals: in order, concurrently, and skipping only what depends on a failure.

use std::collections::{BTreeSet, VecDeque};
use std::pin::pin;

use aileron_model::Object;
use futures_util::StreamExt;
use futures_util::future::{Either, select};
use futures_util::stream::FuturesUnordered;

use super::report::Entry;
use super::sequence::Run;
use aileron_manifest::tags;
use aileron_protocol::report::{Action, Notice};
use aileron_reconcile::reconcile::{Api, Failure, Goal, Outcome, Task, Verdict, attempt};

/// How long requests that are under way get after an interrupt: enough for a reply, but not for a round of retries.
const GRACE_MS: u64 = 5000;
const INTERRUPTED: &str = "interrupted";

/// Which items may start, given what each waits for. Of those, the earliest goes first.
struct Schedule {
    dependents: Vec<Vec<usize>>,
    unfinished_prerequisites: Vec<usize>,
    startable: BTreeSet<usize>,
}

impl Schedule {
    fn new(prerequisites: &[Vec<usize>]) -> Schedule {
        let mut dependents = vec![Vec::new(); prerequisites.len()];
        for (index, before) in prerequisites.iter().enumerate() {
            for &prerequisite in before {
                dependents[prerequisite].push(index);
            }
        }
        let unfinished_prerequisites: Vec<usize> = prerequisites.iter().map(Vec::len).collect();
        let startable = (0..prerequisites.len()).filter(|&index| unfinished_prerequisites[index] == 0).collect();
        Schedule { dependents, unfinished_prerequisites, startable }
    }

    fn finish(&mut self, index: usize) {
        for &dependent in &self.dependents[index] {
            self.unfinished_prerequisites[dependent] -= 1;
            if self.unfinished_prerequisites[dependent] == 0 {
                self.startable.insert(dependent);
            }
        }
    }
}

/// The order of doing one at a time, which is the same on every run. `prerequisites` has no cycle.
pub(super) fn sequence(prerequisites: &[Vec<usize>]) -> Vec<usize> {
    let mut schedule = Schedule::new(prerequisites);
    std::iter::from_fn(|| schedule.startable.pop_first().inspect(|&index| schedule.finish(index))).collect()
}

/// A task that has been started.
struct Pursuit {
    index: usize,
    task: Task,
    since: u64,
    /// Its creation, while the resource is still marked as having an output that is not stored.
    created: Option<Entry>,
}

enum Event {
    Attempted(Pursuit, Box<Result<Box<Outcome>, Entry>>),
    Rested(Pursuit),
}

impl Run<'_> {
    /// An entry for each task, in their order.
    pub(super) async fn pursue(&self, activity: &'static str, tasks: Vec<Task>, before: &[Vec<usize>]) -> Vec<Entry> {
        self.host.tell(Notice::Stage((activity.to_owned(), tasks.len() as u32)));
        let skipped = |task: &Task| Entry::new(&task.resource, Action::Skipped, Some(INTERRUPTED.to_owned()));
        let mut entries: Vec<Entry> = tasks.iter().map(skipped).collect();
        let mut tasks: Vec<Option<Task>> = tasks.into_iter().map(Some).collect();
        let (mut schedule, mut rested, mut running) = (Schedule::new(before), VecDeque::new(), FuturesUnordered::new());
        // Set by a failure that every other resource would only repeat.
        let (mut abandoned, mut attempts) = (None, 0);
        let mut grace = pin!(self.host.after_interrupt(GRACE_MS));
        loop {
            while attempts < self.options.concurrency.max(1) {
                let mut start = || {
                    let index = schedule.startable.pop_first()?;
                    Some(Pursuit { index, task: tasks[index].take()?, since: self.host.now(), created: None })
                };
                let Some(pursuit) = rested.pop_front().or_else(&mut start) else { break };
                let stopped = abandoned.or(self.host.is_interrupted().then_some(INTERRUPTED));
                let stopped = stopped.map(|reason| (Action::Skipped, reason.to_owned()));
                match before[pursuit.index].iter().find_map(|it| blocks(&entries[*it], pursuit.task.goal)).or(stopped) {
                    Some((action, reason)) => {
                        entries[pursuit.index] = Entry::new(&pursuit.task.resource, action, Some(reason));
                        self.host.tell(Notice::Finished(pursuit.task.resource.id.to_string()));
                        schedule.finish(pursuit.index);
                    }
                    None => {
                        attempts += 1;
                        running.push(self.advance(pursuit, None));
                    }
                }
            }
            let Either::Left((Some(event), _)) = select(running.next(), grace.as_mut()).await else { break };
            let (mut pursuit, result) = match event {
                Event::Attempted(pursuit, result) => (pursuit, *result),
                Event::Rested(pursuit) => {
                    rested.push_back(pursuit);
                    continue;
                }
            };
            attempts -= 1;
            let title = pursuit.task.resource.id.to_string();
            entries[pursuit.index] = match result {
                Err(entry) => entry,
                Ok(outcome) => match &outcome.verdict {
                    Verdict::Waiting { reason, after_ms }
                        if self.host.now().saturating_sub(pursuit.since) < self.options.timeout_ms =>
                    {
                        self.host.tell(Notice::Waiting((title, self.secrets.borrow().mask(reason))));
                        pursuit.task.memory = outcome.memory.clone();
                        running.push(self.advance(pursuit, Some(*after_ms)));
                        continue;
                    }
                    Verdict::Failed(Failure::Refused { status: 401, .. }) => {
                        abandoned = Some("the token was refused");
                        self.entry(pursuit.created.take(), &pursuit.task, *outcome)
                    }
                    Verdict::Failed(Failure::Unreachable(_)) if !self.host.has_been_answered() => {
                        abandoned = Some("the API cannot be reached");
                        self.entry(pursuit.created.take(), &pursuit.task, *outcome)
                    }
                    _ => self.entry(pursuit.created.take(), &pursuit.task, *outcome),
                },
            };
            self.host.tell(Notice::Finished(title));
            schedule.finish(pursuit.index);
        }
        entries
    }

    /// One rest, or else one attempt.
    async fn advance(&self, mut pursuit: Pursuit, rest_ms: Option<u32>) -> Event {
        if let Some(milliseconds) = rest_ms {
            self.host.pause(milliseconds.into()).await;
            return Event::Rested(pursuit);
        }
        let mut result = self.attempt(&pursuit.task).await;
        if let Some(value) = result.as_mut().ok().and_then(|outcome| outcome.returned_once.take()) {
            let resource = &pursuit.task.resource;
            result = match (self.host.store_output(resource.id.path(), &value).await, result) {
                (Ok(place), Ok(outcome)) => {
                    let mut created = self.entry(None, &pursuit.task, *outcome);
                    created.warnings.push(format!("a secret value that is returned only once was saved in {place}"));
                    (pursuit.created, pursuit.task.has_output) = (Some(created), true);
                    self.attempt(&pursuit.task).await
                }
                (Err(cause), _) => {
                    let message =
                        format!("it was created, but a value that is returned only once could not be saved: {cause}");
                    Err(Entry::new(resource, Action::Failed, Some(message)))
                }
                (_, failed) => failed,
            };
        }
        Event::Attempted(pursuit, Box::new(result))
    }

    /// The error is the entry of an attempt that was cut short, and so tells of no changes.
    async fn attempt(&self, task: &Task) -> Result<Box<Outcome>, Entry> {
        // A resource that was just created still has to be told that its output is stored.
        let api = Api { is_interruptible: !task.has_output, prepares_output: true, ..self.api };
        let outcome = Box::pin(attempt(task, api)).await;
        let (action, message) = match &outcome.verdict {
            Verdict::Failed(Failure::Interrupted) => (Action::Skipped, INTERRUPTED.to_owned()),
            Verdict::Failed(failure @ Failure::Unsavable(_)) => (Action::Failed, failure.to_string()),
            _ => return Ok(Box::new(outcome)),
        };
        Err(Entry::new(&task.resource, action, Some(message)))
    }

    fn entry(&self, created: Option<Entry>, task: &Task, outcome: Outcome) -> Entry {
        let Outcome { verdict, changes, mut warnings, mut live, revealed, is_adopted, .. } = outcome;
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
        let live: Option<Object> = live.filter(|_| matches!(task.goal, Goal::Absent | Goal::Pruned));
        let entry = Entry { changes, warnings, live, ..Entry::of(&task.resource, verdict) };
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

/// What becomes of a task whose prerequisite ended so, unless it may go ahead. The first failure in a chain is named.
fn blocks(before: &Entry, goal: Goal) -> Option<(Action, String)> {
    match before.action {
        Action::Skipped => Some((Action::Skipped, before.message.clone().unwrap_or_default())),
        Action::Failed => Some((Action::Skipped, format!("{} failed", before.id))),
        Action::Kept if goal != Goal::Present => Some((Action::Kept, format!("it is needed by {}", before.id))),
        _ => None,
    }
}
