//! The thread that holds calls to their time limit. It counts ticks, so time spent suspended does not count.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// How often the time limit is checked.
const TICK: Duration = Duration::from_millis(100);

/// One more than fits, since the first tick may come at once.
pub fn ticks(limit: Duration) -> u64 {
    limit.div_duration_f64(TICK).ceil() as u64 + 1
}

pub struct Clock {
    /// For the call under way; 0 when there is none.
    ticks_left: Arc<AtomicU64>,
    limit: Duration,
}

impl Clock {
    /// Advances the epoch of `engine` for as long as that lives, and runs `overrun` when a call outlasts `limit`.
    pub fn start(engine: &wasmtime::Engine, limit: Duration, overrun: impl Fn() + Send + 'static) -> io::Result<Clock> {
        let clock = Clock { ticks_left: Arc::default(), limit };
        let (weak, ticks_left) = (engine.weak(), clock.ticks_left.clone());
        std::thread::Builder::new().name("engine-clock".to_owned()).spawn(move || {
            while weak.upgrade().inspect(wasmtime::Engine::increment_epoch).is_some() {
                if ticks_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)) == Ok(1) {
                    overrun();
                }
                std::thread::sleep(TICK);
            }
        })?;
        Ok(clock)
    }

    pub fn time<T>(&self, call: impl FnOnce() -> T) -> T {
        self.ticks_left.store(ticks(self.limit), Relaxed);
        let result = call();
        self.ticks_left.store(0, Relaxed);
        result
    }
}
