//! Carries a set of resources to a goal: in order, concurrently, and skipping only what depends on a failure.

use std::sync::OnceLock;
use std::time::Duration;

use aileron_client::Client;
use futures_util::stream::{FuturesUnordered, StreamExt};
use tokio::sync::{Semaphore, watch};
use tokio::time::Instant;

use crate::schedule::Schedule;
use crate::transport::send_all;
use crate::{Engine, EngineError, send, wit};

/// What became of one resource.
#[derive(Clone, Debug)]
pub struct Report {
    /// The resource.
    pub id: wit::Identity,
    /// Where it is defined.
    pub origin: wit::Origin,
    /// How it ended.
    pub ending: Ending,
    /// The fields written.
    pub changes: Vec<wit::Change>,
    /// What the user should know besides.
    pub warnings: Vec<String>,
}

/// How the work on one resource ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// The engine's last word. `Waiting` means that time ran out.
    Decided(wit::Verdict),
    /// It was not tried, or not to the end, for this reason.
    Skipped(String),
}

impl Report {
    /// A report with no changes or warnings.
    pub fn new(resource: &wit::Resource, ending: Ending) -> Report {
        let (id, origin) = (resource.id.clone(), resource.origin.clone());
        Report { id, origin, ending, changes: Vec::new(), warnings: Vec::new() }
    }

    /// Whether the resource reached its goal, or was rightly left alone.
    pub fn succeeded(&self) -> bool {
        !matches!(self.ending, Ending::Skipped(_) | Ending::Decided(wit::Verdict::Failed(_) | wit::Verdict::Waiting(_)))
    }

    /// Whether it failed because the API could not be reached, or refused the token.
    pub fn could_not_connect(&self) -> bool {
        use wit::FailureKind::{Unauthorized, Unreachable};
        matches!(
            self.ending,
            Ending::Decided(wit::Verdict::Failed(wit::Failure { kind: Unauthorized | Unreachable, .. }))
        )
    }

    /// Why what depends on this resource is skipped. The first failure in a chain is the one named.
    fn blocks(&self) -> Option<String> {
        match &self.ending {
            Ending::Skipped(reason) => Some(reason.clone()),
            Ending::Decided(_) => (!self.succeeded()).then(|| format!("{} failed", self.id.title)),
        }
    }
}

/// Hears of progress as it happens.
pub trait Observer {
    /// A resource is not there yet, for this reason.
    fn waiting(&self, id: &wit::Identity, reason: &str);
    /// A resource is done with.
    fn finished(&self, report: &Report);
}

/// Stores values that the server returns only once.
pub trait Vault {
    /// Makes sure that a value can be stored. It is called before the request that returns one.
    fn prepare(&self) -> std::io::Result<()>;
    /// Stores a JSON value, and says where.
    fn store(&self, id: &wit::Identity, value: &str) -> std::io::Result<String>;
}

/// Why it cannot be known what left a release.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// A query failed.
    #[error("{0}")]
    Query(String),
}

/// The engine, the API and the means to go between them.
pub struct Runner<'a> {
    /// Decides.
    pub engine: &'a Engine,
    /// Sends.
    pub client: &'a Client,
    /// Stores what is returned once.
    pub vault: &'a dyn Vault,
    /// How many resources may have a request under way.
    pub concurrency: usize,
    /// How long one resource may be waited for.
    pub timeout: Duration,
    /// Turns true to stop. No request starts after that, and those under way get a few seconds.
    pub interrupted: watch::Receiver<bool>,
}

/// What the resources of one run share.
struct Run<'a> {
    settings: &'a wit::Settings,
    observer: &'a dyn Observer,
    slots: Semaphore,
    /// Set by a failure that every other resource would only repeat.
    abandoned: OnceLock<&'static str>,
}

impl Runner<'_> {
    /// Brings every resource to the goal in `settings`. The reports come in an order that does not vary.
    pub async fn run(
        &self,
        resources: &[wit::Resource],
        settings: &wit::Settings,
        observer: &dyn Observer,
    ) -> Result<Vec<Report>, EngineError> {
        let prerequisites = match settings.goal {
            wit::Goal::Present => self.engine.prerequisites(resources, wit::Direction::Write)?,
            wit::Goal::Absent | wit::Goal::Pruned => self.engine.prerequisites(resources, wit::Direction::Delete)?,
            wit::Goal::Ready => vec![Vec::new(); resources.len()],
        };
        let run = Run { settings, observer, slots: Semaphore::new(self.concurrency), abandoned: OnceLock::new() };
        let mut schedule = Schedule::new(&prerequisites);
        let mut reports: Vec<Option<Report>> = vec![None; resources.len()];
        let mut running = FuturesUnordered::new();
        loop {
            while let Some(index) = schedule.next() {
                let before = prerequisites[index].iter().filter_map(|&it| reports[it as usize].as_ref());
                let (blocked, resource, run) = (before.clone().find_map(Report::blocks), &resources[index], &run);
                let kept = before.clone().find(|it| matches!(it.ending, Ending::Decided(wit::Verdict::Kept(_))));
                let warning = kept.map(|kept| format!("{} is kept, and refers to it", kept.id.title));
                let gone = before.filter(|it| settings.preview && it.ending == Ending::Decided(wit::Verdict::Deleted));
                let assumed_gone = gone.map(|report| report.id.link.clone()).collect();
                running.push(async move {
                    let mut report = match blocked {
                        Some(reason) => Report::new(resource, Ending::Skipped(reason)),
                        None => self.pursue(resource, assumed_gone, run).await,
                    };
                    report.warnings.extend(warning.filter(|_| report.ending == Ending::Decided(wit::Verdict::Deleted)));
                    (index, report)
                });
            }
            let Some((index, report)) = running.next().await else { break };
            observer.finished(&report);
            reports[index] = Some(report);
            schedule.finish(index);
        }
        Ok(Schedule::new(&prerequisites).sequence().into_iter().filter_map(|index| reports[index].take()).collect())
    }

    /// The live resources that carry the owner's tag but are not among its members.
    pub async fn leftovers(&self, search: &wit::Search) -> Result<Vec<wit::Leftover>, SearchError> {
        let replies = send_all(self.client, self.engine.search_requests(search)?, self.concurrency, &|_| {}).await;
        self.engine.leftovers(search, &replies)?.map_err(SearchError::Query)
    }

    /// Makes attempts until one needs no waiting, or time is up.
    async fn pursue(&self, resource: &wit::Resource, assumed_gone: Vec<String>, run: &Run<'_>) -> Report {
        let (settings, replies) = (run.settings.clone(), Vec::new());
        let mut task = wit::Task { resource: resource.clone(), settings, assumed_gone, memory: None, replies };
        let mut first_attempt = None;
        loop {
            let slot = run.slots.acquire().await;
            if let Some(reason) = run.abandoned.get().copied().or(self.interrupted.borrow().then_some("interrupted")) {
                return Report::new(resource, Ending::Skipped(reason.to_owned()));
            }
            let started = *first_attempt.get_or_insert_with(Instant::now);
            let outcome = match self.attempt(&mut task).await {
                Ok(Some(outcome)) => outcome,
                Ok(None) => return Report::new(resource, Ending::Skipped("interrupted".to_owned())),
                Err(message) => {
                    let failure = wit::Failure { kind: wit::FailureKind::Other, message };
                    return Report::new(resource, Ending::Decided(wit::Verdict::Failed(failure)));
                }
            };
            drop(slot);
            match &outcome.verdict {
                wit::Verdict::Waiting(wait) if started.elapsed() < self.timeout => {
                    run.observer.waiting(&resource.id, &wait.reason);
                    let pause = Duration::from_millis(wait.after_ms.into());
                    _ = tokio::time::timeout(pause, self.interrupted.clone().wait_for(|stop| *stop)).await;
                    task.memory = Some(outcome.memory);
                    continue;
                }
                wit::Verdict::Failed(wit::Failure { kind: wit::FailureKind::Unauthorized, .. }) => {
                    _ = run.abandoned.set("the token was refused");
                }
                wit::Verdict::Failed(wit::Failure { kind: wit::FailureKind::Unreachable, .. })
                    if !self.client.has_been_answered() =>
                {
                    _ = run.abandoned.set("the API cannot be reached");
                }
                _ => {}
            }
            let wit::Outcome { verdict, changes, warnings, .. } = outcome;
            return Report { changes, warnings, ..Report::new(resource, Ending::Decided(verdict)) };
        }
    }

    /// `None` if it was interrupted.
    async fn attempt(&self, task: &mut wit::Task) -> Result<Option<wit::Outcome>, String> {
        task.replies.clear();
        let mut outcome = loop {
            match self.engine.decide(task).map_err(|error| error.to_string())? {
                wit::Step::Done(outcome) => break outcome,
                wit::Step::Send(_) if *self.interrupted.borrow() => return Ok(None),
                wit::Step::Send(request) => {
                    if request.returns_once {
                        self.vault.prepare().map_err(|error| {
                            format!(
                                "not created, because a value that is returned only once could not be saved: {error}"
                            )
                        })?;
                    }
                    tokio::select! {
                        reply = send(self.client, request) => task.replies.push(reply),
                        () = self.grace_over() => return Ok(None),
                    }
                }
            }
        };
        if let Some(value) = outcome.returned_once.take() {
            let place = self.vault.store(&task.resource.id, &value).map_err(|error| {
                format!("it was created, but a value that is returned only once could not be saved: {error}")
            })?;
            outcome.warnings.push(format!("a secret value that is returned only once was saved in {place}"));
        }
        Ok(Some(outcome))
    }

    /// Resolves a little after an interrupt: long enough for a reply, but not for a round of retries.
    async fn grace_over(&self) {
        const GRACE: Duration = Duration::from_secs(5);
        match self.interrupted.clone().wait_for(|stop| *stop).await.is_ok() {
            true => tokio::time::sleep(GRACE).await,
            false => std::future::pending().await,
        }
    }
}
