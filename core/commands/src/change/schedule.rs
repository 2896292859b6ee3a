//! Carries tasks to their goals: in order, concurrently, and skipping only what depends on a failure.

use std::collections::VecDeque;
use std::pin::pin;

use aileron_manifest::order::{Order, ReadyQueue};
use aileron_protocol::report::{Action, Notice};
use aileron_reconcile::reconcile::{Api, Failure, Goal, Outcome, Task, Verdict, attempt};
use futures_util::StreamExt;
use futures_util::future::{Either, select};
use futures_util::stream::FuturesUnordered;

use super::entry::Entry;
use super::{Change, Run};

/// How long requests that are under way get after an interrupt: enough for a reply, but not for a round of retries.
const GRACE_MS: u64 = 5000;
const INTERRUPTED: &str = "interrupted";

/// A task that has been started.
struct ActiveTask {
    index: usize,
    task: Task,
    since: u64,
    /// Its creation, while the resource is still marked as having an output that is not stored.
    created: Option<Entry>,
}

enum Event {
    Attempted(ActiveTask, Box<Result<Box<Outcome>, Entry>>),
    Due(ActiveTask),
}

impl Run<'_> {
    /// An entry for each task, in their order.
    pub(super) async fn run_tasks(
        &self,
        activity: &'static str,
        tasks: Vec<Task>,
        before: &Order,
        change: &Change,
    ) -> Vec<Entry> {
        self.host.tell(Notice::Stage((activity.to_owned(), tasks.len() as u32)));
        let skipped = |task: &Task| Entry::new(&task.resource, Action::Skipped, Some(INTERRUPTED.to_owned()));
        let mut entries: Vec<Entry> = tasks.iter().map(skipped).collect();
        let mut tasks: Vec<Option<Task>> = tasks.into_iter().map(Some).collect();
        let (mut queue, mut blockers) = (ReadyQueue::new(before, |_| 0), before.search());
        let (mut due, mut running) = (VecDeque::new(), FuturesUnordered::new());
        // Set by a failure that every other resource would only repeat.
        let (mut abandoned, mut attempts) = (None, 0);
        let mut grace = pin!(self.host.after_interrupt(GRACE_MS));
        loop {
            while attempts < self.options.concurrency.max(1) {
                let mut start = || {
                    let index = queue.pop()?;
                    let mut task = tasks[index].take()?;
                    // Only now have the secrets that it waited for been written.
                    if let Some(secrets) = change.reads.get(&task.resource.id) {
                        task.rotations = self.rotations_of(secrets);
                    }
                    task.is_unlisted = self.unlisted.borrow().contains(&task.resource.id);
                    Some(ActiveTask { index, task, since: self.host.now(), created: None })
                };
                let Some(active) = due.pop_front().or_else(&mut start) else { break };
                let stopped = abandoned.or(self.host.is_interrupted().then_some(INTERRUPTED));
                let stopped = stopped.map(|reason| (Action::Skipped, reason.to_owned()));
                let blocked = |earlier: usize| blocks(&entries[earlier], active.task.goal);
                match blockers.find(active.index, |earlier| blocked(earlier).is_some()).and_then(blocked).or(stopped) {
                    Some((action, reason)) => {
                        entries[active.index] = Entry::new(&active.task.resource, action, Some(reason));
                        self.host.tell(Notice::Finished(active.task.resource.id.to_string()));
                        queue.finish(active.index);
                    }
                    None => {
                        attempts += 1;
                        running.push(self.advance(active, None));
                    }
                }
            }
            let Either::Left((Some(event), _)) = select(running.next(), grace.as_mut()).await else { break };
            let (mut active, result) = match event {
                Event::Attempted(active, result) => (active, *result),
                Event::Due(active) => {
                    due.push_back(active);
                    continue;
                }
            };
            attempts -= 1;
            let title = active.task.resource.id.to_string();
            entries[active.index] = match result {
                Err(entry) => entry,
                Ok(outcome) => {
                    match &outcome.verdict {
                        Verdict::Waiting { reason, after_ms }
                            if self.host.now().saturating_sub(active.since) < self.options.timeout_ms =>
                        {
                            self.host.tell(Notice::Waiting((title, self.secrets.borrow().mask(reason))));
                            active.task.memory = outcome.memory.clone();
                            running.push(self.advance(active, Some(*after_ms)));
                            continue;
                        }
                        Verdict::Failed(Failure::Refused { status: 401, .. }) => {
                            abandoned = Some("the token was refused")
                        }
                        Verdict::Failed(Failure::Unreachable(_)) if !self.host.has_been_answered() => {
                            abandoned = Some("the API cannot be reached");
                        }
                        _ => {}
                    }
                    self.entry(active.created.take(), &active.task, *outcome)
                }
            };
            self.host.tell(Notice::Finished(title));
            queue.finish(active.index);
        }
        entries
    }

    /// One delay, or else one attempt.
    async fn advance(&self, mut active: ActiveTask, delay_ms: Option<u32>) -> Event {
        if let Some(milliseconds) = delay_ms {
            self.host.pause(milliseconds.into()).await;
            return Event::Due(active);
        }
        let mut result = self.attempt(&active.task).await;
        if let Some(value) = result.as_mut().ok().and_then(|outcome| outcome.returned_once.take()) {
            let resource = &active.task.resource;
            result = match (self.host.store_output(resource.id.path(), &value).await, result) {
                (Ok(place), Ok(outcome)) => {
                    let mut created = self.entry(None, &active.task, *outcome);
                    created.warnings.push(format!("a secret value that is returned only once was saved in {place}"));
                    (active.created, active.task.has_output) = (Some(created), true);
                    self.attempt(&active.task).await
                }
                (Err(cause), _) => {
                    let message =
                        format!("it was created, but a value that is returned only once could not be saved: {cause}");
                    Err(Entry::new(resource, Action::Failed, Some(message)))
                }
                (_, failed) => failed,
            };
        }
        Event::Attempted(active, Box::new(result))
    }

    /// The error is the entry of an attempt that was cut short, and so tells of no changes.
    async fn attempt(&self, task: &Task) -> Result<Box<Outcome>, Entry> {
        if let Some(entry) = self.without_gvc(&task.resource).filter(|_| task.preview && task.goal == Goal::Present) {
            return Err(entry);
        }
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
