//! Takes a job through its steps, and has the host carry out each effect.

use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::{Duration, SystemTime};

use futures_util::future::abortable;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use wasmtime::component::ResourceAny;

use crate::wit::report::Notice;
use crate::wit::{Completion, Effect, JobError, Output, Step, Task};
use crate::{Engine, EngineError};

/// What does a job's I/O.
pub trait Host {
    /// It ends the job.
    type Error: From<EngineError> + From<JobError>;

    /// Requests to Control Plane may be under way together. Every other effect has its turn alone.
    fn perform(&self, effect: Effect) -> impl Future<Output = Result<Completion, Self::Error>>;

    /// Tells the user.
    fn show(&self, _notice: Notice) {}

    /// Resolves when the user asks the job to stop.
    fn interrupted(&self) -> impl Future<Output = ()> {
        std::future::pending()
    }
}

/// The content of this case of [`Output`], which is the one that `wit/engine` gives for the job's task.
#[macro_export]
macro_rules! output {
    ($case:ident, $output:expr) => {
        match $output {
            $crate::wit::Output::$case(content) => content,
            _ => return Err($crate::EngineError::Bug("a job ended with another task's output".to_owned()).into()),
        }
    };
}

/// What a host tells a job in one step.
struct News {
    now: u64,
    completions: Vec<(u32, Completion)>,
    is_interrupted: bool,
}

/// A trap in any call discards the instance, with every job in it. Steps are deterministic, so the others start again
/// in the next instance and are told all that they were told before. No effect is carried out twice.
struct Job<'a> {
    engine: &'a Engine,
    /// Both are dropped if the process would end with the trap.
    task: Option<Task>,
    log: Vec<News>,
    /// With the number of the instance that it is in.
    handle: Option<(u64, ResourceAny)>,
}

impl Engine {
    /// Runs a job to its end.
    pub async fn run<H: Host>(&self, task: Task, host: &H) -> Result<Output, H::Error> {
        let mut job = Job { engine: self, task: Some(task), log: Vec::new(), handle: None };
        let (mut under_way, mut aborts, mut completions) = (FuturesUnordered::new(), HashMap::new(), Vec::new());
        let (mut interrupt, mut is_interrupted) = (pin!(host.interrupted()), false);
        loop {
            is_interrupted = is_interrupted || interrupt.as_mut().now_or_never().is_some();
            let step = job.step(News { now: now(), completions: std::mem::take(&mut completions), is_interrupted })?;
            for notice in step.notices {
                host.show(notice);
            }
            if let Some(end) = step.end {
                return Ok(end?);
            }
            for (id, effect) in step.effects {
                if let Effect::Api(_) = effect {
                    let (completion, abort) = abortable(host.perform(effect));
                    under_way.push(completion.map(move |completion| (id, completion)));
                    aborts.insert(id, abort);
                } else {
                    completions.push((id, Box::pin(host.perform(effect)).await?));
                }
            }
            for abort in step.cancelled.iter().filter_map(|id| aborts.remove(id)) {
                abort.abort();
            }
            // Those took time, in which a lock may have run out. So the engine has its say before a request leaves.
            if !completions.is_empty() {
                continue;
            }
            if under_way.is_empty() && step.wake_at.is_none() {
                return Err(EngineError::Bug("a job waits for nothing".to_owned()).into());
            }
            let mut next = tokio::select! {
                biased;
                () = until(step.wake_at.unwrap_or_default()), if step.wake_at.is_some() => continue,
                () = &mut interrupt, if !is_interrupted => {
                    is_interrupted = true;
                    continue;
                }
                first = under_way.next(), if !under_way.is_empty() => first,
            };
            while let Some((id, completion)) = next {
                aborts.remove(&id);
                if let Ok(completion) = completion {
                    completions.push((id, completion?));
                }
                next = under_way.next().now_or_never().flatten();
            }
        }
    }
}

impl Job<'_> {
    fn step(&mut self, news: News) -> Result<Step, EngineError> {
        let step = self.engine.call(|instance| {
            let (jobs, store) = (instance.exports.aileron_engine_job().job(), &mut instance.store);
            let (handle, missed) = match (self.handle, &self.task) {
                (Some((number, handle)), _) if number == instance.number => (handle, &[][..]),
                (_, Some(task)) => (jobs.call_constructor(&mut *store, task)?, &self.log[..]),
                (_, None) => return Err(EngineError::Bug("a job was lost".to_owned()).into()),
            };
            self.handle = Some((instance.number, handle));
            for News { now, completions, is_interrupted } in missed {
                jobs.call_step(&mut *store, handle, *now, completions, *is_interrupted)?;
            }
            jobs.call_step(store, handle, news.now, &news.completions, news.is_interrupted)
        })?;
        if self.engine.outlives_traps() {
            self.log.push(news);
        } else {
            self.task = None;
        }
        Ok(step)
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        let Some((number, handle)) = self.handle else { return };
        _ = self.engine.call(|instance| {
            if instance.number == number { handle.resource_drop(&mut instance.store) } else { Ok(()) }
        });
    }
}

/// Milliseconds since 1970.
pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

/// It looks at the calendar whenever it is polled, since a timer stands still while the machine is suspended.
async fn until(due: u64) {
    let mut timer = pin!(tokio::time::sleep(Duration::from_millis(due.saturating_sub(now()))));
    poll_fn(|context| if now() >= due { Poll::Ready(()) } else { timer.as_mut().poll(context) }).await;
}
