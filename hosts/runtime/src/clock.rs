//! The thread that holds calls to their time limit. It counts ticks, so time spent suspended does not count.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// How often the time limit is checked.
const TICK: Duration = Duration::from_millis(100);

/// One more than fits, since the first tick may come at once.
pub fn ticks(limit: Duration) -> u64 {
    limit.div_duration_f64(TICK).ceil() as u64 + 1
}

/// The ticks that are left to each call under way.
type Calls = Mutex<HashMap<ThreadId, u64>>;

pub struct Clock {
    calls: Arc<Calls>,
    limit: Duration,
}

fn lock(calls: &Calls) -> MutexGuard<'_, HashMap<ThreadId, u64>> {
    calls.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Clock {
    /// Advances the epoch of `engine` for as long as that lives, and runs `overrun` when a call outlasts `limit`.
    pub fn start(engine: &wasmtime::Engine, limit: Duration, overrun: impl Fn() + Send + 'static) -> io::Result<Clock> {
        let clock = Clock { calls: Arc::default(), limit };
        let (weak, calls) = (engine.weak(), clock.calls.clone());
        thread::Builder::new().name("engine-clock".to_owned()).spawn(move || {
            while weak.upgrade().inspect(wasmtime::Engine::increment_epoch).is_some() {
                let is_over = |left: &mut u64| {
                    *left = left.saturating_sub(1);
                    *left == 0
                };
                if lock(&calls).extract_if(|_, left| is_over(left)).count() > 0 {
                    overrun();
                }
                thread::sleep(TICK);
            }
        })?;
        Ok(clock)
    }

    pub fn time<T>(&self, call: impl FnOnce() -> T) -> T {
        let caller = thread::current().id();
        lock(&self.calls).insert(caller, ticks(self.limit));
        let result = call();
        lock(&self.calls).remove(&caller);
        result
    }
}
