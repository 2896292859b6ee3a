//! The other instances of the engine that check files for `lint`, each on a thread.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use aileron_runtime::wit::command::{Input, Share};
use aileron_runtime::wit::report::CheckedShare;
use aileron_runtime::wit::{Completion, Effect, Task};
use aileron_runtime::{EngineError, Host};
use tokio::runtime::Builder;

use crate::engine::engine;
use crate::error::Error;

/// With more, the work across resources takes most of the time, and each only adds memory.
const MOST: usize = 8;

/// The first instance's end. What a checker leaves undone, for whatever reason, that instance does itself.
pub struct Checkers {
    queue: Sender<Share>,
    checked: Receiver<CheckedShare>,
}

/// The host of another instance.
struct Checker {
    queue: Arc<Mutex<Receiver<Share>>>,
    checked: Sender<CheckedShare>,
}

/// How many instances to use, with the first.
pub fn count() -> u32 {
    thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST) as u32)
}

impl Checkers {
    pub fn start(input: &Input, count: u32) -> Checkers {
        let ((queue, waiting), (done, checked)) = (channel(), channel());
        let waiting = Arc::new(Mutex::new(waiting));
        for _ in 0..count {
            let (checker, input) = (Checker { queue: waiting.clone(), checked: done.clone() }, input.clone());
            _ = thread::Builder::new().spawn(move || checker.run(input));
        }
        Checkers { queue, checked }
    }

    /// Gives what has been checked since the last call.
    pub fn queue(&self, shares: Vec<Share>) -> Vec<CheckedShare> {
        for share in shares {
            _ = self.queue.send(share);
        }
        self.checked.try_iter().collect()
    }

    /// The same, once every checker has ended.
    pub fn finish(self) -> Vec<CheckedShare> {
        drop(self.queue);
        self.checked.iter().collect()
    }
}

impl Checker {
    fn run(self, input: Input) -> Option<()> {
        let (engine, runtime) = (engine().ok()?.fork(), Builder::new_current_thread().build().ok()?);
        let ended = runtime.block_on(engine.run(Task::CheckShares(input), &self));
        // The first instance need not wait while this one's memory is given back.
        drop(self);
        ended.ok().map(drop)
    }
}

impl Host for Checker {
    type Error = Error;

    async fn perform(&self, effect: Effect) -> Result<Completion, Error> {
        let Effect::NextShare(last) = effect else {
            return Err(EngineError::Bug("a checker asked for more than shares".to_owned()).into());
        };
        if let Some(last) = last {
            _ = self.checked.send(last);
        }
        Ok(Completion::Share(self.queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok()))
    }
}
