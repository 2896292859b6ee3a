//! Carries tasks to their goals: in order, concurrently, and skipping only what depends on a failure.

use std::collections::{BTreeSet, VecDeque};
use std::pin::pin;

use aileron_model::Object;
use futures_util::StreamExt;
use futures_util::future::{Either, select};
use futures_util::stream::FuturesUnordered;

use super::sequence::Run;
use super::{Action, Completion, Effect, Entry, Notice};
use aileron_manifest::tags;
use aileron_reconcile::reconcile::{Failure, Goal, Outcome, Step, Task, Verdict, decide};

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
            before.iter().for_each(|&prerequisite| dependents[prerequisite].push(index));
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

impl Run {
    /// An entry for each task, in their order.
    pub(super) async fn pursue(&self, activity: &'static str, tasks: Vec<Task>, before: &[Vec<usize>]) -> Vec<Entry> {
        self.io.tell(Notice::Stage(activity, tasks.len()));
        let skipped = |task: &Task| Entry::new(&task.resource, Action::Skipped, Some(INTERRUPTED.to_owned()));
        let mut entries: Vec<Entry> = tasks.iter().map(skipped).collect();
        let mut tasks: Vec<Option<Task>> = tasks.into_iter().map(Some).collect();
        let (mut schedule, mut rested, mut running) = (Schedule::new(before), VecDeque::new(), FuturesUnordered::new());
        // Set by a failure that every other resource would only repeat.
        let (mut abandoned, mut attempts) = (None, 0);
        let mut grace = pin!(self.io.after_interrupt(GRACE_MS));
        loop {
            while attempts < self.options.concurrency.max(1) {
                let mut start = || {
                    let index = schedule.startable.pop_first()?;
                    Some(Pursuit { index, task: tasks[index].take()?, since: self.io.now(), created: None })
                };
                let Some(pursuit) = rested.pop_front().or_else(&mut start) else { break };
                let stopped = abandoned.or(self.io.is_interrupted().then_some(INTERRUPTED));
                let stopped = stopped.map(|reason| (Action::Skipped, reason.to_owned()));
                match before[pursuit.index].iter().find_map(|it| blocks(&entries[*it], pursuit.task.goal)).or(stopped) {
                    Some((action, reason)) => {
                        entries[pursuit.index] = Entry::new(&pursuit.task.resource, action, Some(reason));
                        self.io.tell(Notice::Finished(pursuit.task.resource.id.to_string()));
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
                        if self.io.now().saturating_sub(pursuit.since) < self.options.timeout_ms =>
                    {
                        self.io.tell(Notice::Waiting(title, self.secrets.borrow().mask(reason)));
                        pursuit.task.memory = outcome.memory.clone();
                        running.push(self.advance(pursuit, Some(*after_ms)));
                        continue;
                    }
                    Verdict::Failed(Failure::Refused { status: 401, .. }) => {
                        abandoned = Some("the token was refused");
                        self.entry(pursuit.created.take(), &pursuit.task, *outcome)
                    }
                    Verdict::Failed(Failure::Unreachable(_)) if !self.io.has_been_answered() => {
                        abandoned = Some("the API cannot be reached");
                        self.entry(pursuit.created.take(), &pursuit.task, *outcome)
                    }
                    _ => self.entry(pursuit.created.take(), &pursuit.task, *outcome),
                },
            };
            self.io.tell(Notice::Finished(title));
            schedule.finish(pursuit.index);
        }
        entries
    }

    /// One rest, or else one attempt.
    async fn advance(&self, mut pursuit: Pursuit, rest_ms: Option<u32>) -> Event {
        if let Some(milliseconds) = rest_ms {
            self.io.pause(milliseconds.into()).await;
            return Event::Rested(pursuit);
        }
        let mut result = self.attempt(&pursuit.task).await;
        if let Some(value) = result.as_mut().ok().and_then(|outcome| outcome.returned_once.take()) {
            let resource = &pursuit.task.resource;
            result = match (self.io.perform(Effect::StoreOutput(resource.id.clone(), value)).await, result) {
                (Completion::Stored(place), Ok(outcome)) => {
                    let mut created = self.entry(None, &pursuit.task, *outcome);
                    created.warnings.push(format!("a secret value that is returned only once was saved in {place}"));
                    (pursuit.created, pursuit.task.has_output) = (Some(created), true);
                    self.attempt(&pursuit.task).await
                }
                (completion, _) => Err(unsaved(&pursuit.task, "it was created, but", completion)),
            };
        }
        Event::Attempted(pursuit, Box::new(result))
    }

    async fn attempt(&self, task: &Task) -> Result<Box<Outcome>, Entry> {
        let mut replies = Vec::new();
        loop {
            let request = match decide(task, &replies) {
                Step::Done(outcome) => return Ok(outcome),
                // A resource that was just created still has to be told that its output is stored.
                Step::Send(_) if self.io.is_interrupted() && !task.has_output => {
                    return Err(Entry::new(&task.resource, Action::Skipped, Some(INTERRUPTED.to_owned())));
                }
                Step::Send(request) => request,
            };
            if request.returns_once
                && let failed @ Completion::Failed(_) = self.io.perform(Effect::PrepareOutput).await
            {
                return Err(unsaved(task, "not created, because", failed));
            }
            replies.push(self.io.send(request).await);
        }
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

fn unsaved(task: &Task, lead: &str, completion: Completion) -> Entry {
    let cause = if let Completion::Failed(cause) = completion { cause } else { String::new() };
    let message = format!("{lead} a value that is returned only once could not be saved: {cause}");
    Entry::new(&task.resource, Action::Failed, Some(message))
}
