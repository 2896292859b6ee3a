//! Carries out the effects of a command, for as long as the engine has any.

use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::{Duration, SystemTime};

use aileron_client::Client;
use futures_util::future::abortable;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::watch;

use crate::wit::run::{Chore, Command, Completion, Effect, Notice, Outcome};
use crate::{Engine, EngineError, send};

/// What a command needs besides the API.
pub trait Host {
    /// Tells the user.
    fn show(&mut self, notice: Notice);
    /// Renders a chart, reads the input or stores an output.
    fn perform(&mut self, chore: Chore) -> Completion;
}

/// Runs a command to its end. `interrupted` turns true to bring that about early.
pub async fn run(
    engine: &Engine,
    client: &Client,
    command: Command,
    host: &mut impl Host,
    mut interrupted: watch::Receiver<bool>,
) -> Result<Outcome, EngineError> {
    let job = engine.call(|exports, store| exports.aileron_engine_run().job().call_start(store, &command))?;
    drop(command);
    let (mut under_way, mut aborts, mut completions) = (FuturesUnordered::new(), HashMap::new(), Vec::new());
    loop {
        let (completed, is_interrupted) = (std::mem::take(&mut completions), *interrupted.borrow_and_update());
        let step = engine.call(|exports, store| {
            exports.aileron_engine_run().job().call_step(store, job, now(), &completed, is_interrupted)
        })?;
        step.notices.into_iter().for_each(|notice| host.show(notice));
        if let Some(outcome) = step.outcome {
            return engine.call(|_, store| job.resource_drop(store).map(|()| Ok(outcome)));
        }
        for (id, effect) in step.effects {
            match effect {
                Effect::Send(request) => {
                    let (reply, abort) = abortable(send(client, request));
                    under_way.push(reply.map(move |reply| (id, reply)));
                    aborts.insert(id, abort);
                }
                Effect::Local(chore) => completions.push((id, host.perform(chore))),
            }
        }
        step.cancelled.iter().filter_map(|id| aborts.remove(id)).for_each(|abort| abort.abort());
        // A chore takes time, in which the lock may have run out. So the engine has its say before a request leaves.
        if !completions.is_empty() {
            continue;
        }
        if under_way.is_empty() && step.wake_at.is_none() {
            return Err(EngineError::Bug("a command waits for nothing".to_owned()));
        }
        let first = tokio::select! {
            biased;
            () = until(step.wake_at.unwrap_or_default()), if step.wake_at.is_some() => continue,
            Ok(()) = interrupted.changed() => continue,
            Some(first) = under_way.next() => first,
        };
        for (id, reply) in std::iter::successors(Some(first), |_| under_way.next().now_or_never()?) {
            aborts.remove(&id);
            completions.extend(reply.ok().map(|reply| (id, Completion::Reply(reply))));
        }
    }
}

/// Milliseconds since 1970.
fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

/// It looks at the calendar whenever it is polled, since a timer stands still while the machine is suspended.
async fn until(due: u64) {
    let mut timer = pin!(tokio::time::sleep(Duration::from_millis(due.saturating_sub(now()))));
    poll_fn(|context| if now() >= due { Poll::Ready(()) } else { timer.as_mut().poll(context) }).await;
}
