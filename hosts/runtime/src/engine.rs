//! The engine component in its sandbox.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use wasmtime::component::Linker;
use wasmtime::{ResourceLimiter, Store, Trap};

use crate::clock::{Clock, ticks};
use crate::embedded::{self, Compiled, compiled};
use crate::wit;

// The linker leaves out the one that a binary does not use.
#[cfg(feature = "interruptible")]
static INTERRUPTIBLE: Compiled = compiled!("interruptible.cwasm");
static UNINTERRUPTIBLE: Compiled = compiled!("uninterruptible.cwasm");
static FOR_EDITORS: Compiled = compiled!("editor.cwasm");

/// What the engine may use. What the host allocates for arguments and results is not counted.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Linear memory, in bytes. The default is 2 GiB.
    pub memory: usize,
    /// The time for one call. The default is 60 seconds.
    pub time: Duration,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { memory: 2 << 30, time: Duration::from_secs(60) }
    }
}

/// Why a call into the engine gave no result. The engine can be called again after any of these.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EngineError {
    /// wasmtime cannot run here.
    #[error("the engine cannot start: {0}")]
    Start(String),
    /// The call needed more than [`Limits::memory`].
    #[error("the engine ran out of its {} MiB of memory; work on fewer files at a time", .0 >> 20)]
    Memory(usize),
    /// The call took longer than [`Limits::time`].
    #[error("the engine was stopped after {0:?}; work on fewer files at a time")]
    Time(Duration),
    /// The engine crashed, or was called wrongly.
    #[error("the engine failed, which is a bug in Aileron: {0}")]
    Bug(String),
}

/// The engine. Calls take turns on one warm instance, which holds the jobs that are under way.
pub struct Engine {
    linked: wit::EnginePre<MemoryCap>,
    limits: Limits,
    clock: Arc<Clock>,
    is_interruptible: bool,
    warm: Mutex<Option<Instance>>,
}

pub(crate) struct Instance {
    pub store: Store<MemoryCap>,
    pub exports: wit::Engine,
    /// No other instance has it.
    pub number: u64,
}

impl Engine {
    /// An engine that stops a call at the time limit, and goes on.
    #[cfg(feature = "interruptible")]
    pub fn new(limits: Limits) -> Result<Engine, EngineError> {
        Engine::load(&INTERRUPTIBLE, limits, None)
    }

    /// An engine for a process that ends with its first error. It is a quarter quicker, because its code never looks
    /// at the time. So a call cannot be stopped: at the limit `give_up` runs on another thread, and should exit.
    pub fn uninterruptible(limits: Limits, give_up: fn(EngineError)) -> Result<Engine, EngineError> {
        Engine::load(&UNINTERRUPTIBLE, limits, Some(give_up))
    }

    /// The build that does only `editor` tasks. It stops a call at the time limit, and goes on.
    pub fn for_editors(limits: Limits) -> Result<Engine, EngineError> {
        Engine::load(&FOR_EDITORS, limits, None)
    }

    fn load(compiled: &Compiled, limits: Limits, give_up: Option<fn(EngineError)>) -> Result<Engine, EngineError> {
        let start = || -> wasmtime::Result<_> {
            let engine = embedded::engine(crate::config::config(give_up.is_none()))?;
            let component = compiled.load(&engine)?;
            // The linker is empty, so an engine that imported anything would not link.
            let linked = wit::EnginePre::new(Linker::new(&engine).instantiate_pre(&component)?)?;
            let overrun = move || {
                if let Some(give_up) = give_up {
                    give_up(EngineError::Time(limits.time));
                }
            };
            Ok((linked, Clock::start(&engine, limits.time, overrun)?))
        };
        let (linked, clock) = start().map_err(|error| EngineError::Start(format!("{error:#}")))?;
        let (clock, is_interruptible) = (Arc::new(clock), give_up.is_none());
        Ok(Engine { linked, limits, clock, is_interruptible, warm: Mutex::new(None) })
    }

    /// The same code in an instance of its own, whose calls never wait for this one's.
    pub fn fork(&self) -> Engine {
        Engine { linked: self.linked.clone(), clock: self.clock.clone(), warm: Mutex::new(None), ..*self }
    }

    pub(crate) fn outlives_traps(&self) -> bool {
        self.is_interruptible
    }

    pub(crate) fn call<T>(&self, export: impl FnOnce(&mut Instance) -> wasmtime::Result<T>) -> Result<T, EngineError> {
        let mut warm = self.warm.lock().unwrap_or_else(PoisonError::into_inner);
        let mut instance =
            warm.take().map_or_else(|| self.instantiate(), Ok).map_err(|error| classify(&error, self.limits))?;
        instance.store.set_epoch_deadline(ticks(self.limits.time));
        // A trap leaves the guest's heap in any state, so the instance is only put back after a clean return.
        let result = self.clock.time(|| export(&mut instance)).map_err(|error| classify(&error, self.limits))?;
        *warm = Some(instance);
        Ok(result)
    }

    fn instantiate(&self) -> wasmtime::Result<Instance> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let mut store = MemoryCap::store(self.linked.engine(), self.limits);
        store.set_epoch_deadline(ticks(self.limits.time));
        let exports = self.linked.instantiate(&mut store)?;
        Ok(Instance { store, exports, number: COUNT.fetch_add(1, Ordering::Relaxed) })
    }
}

pub(crate) fn classify(error: &wasmtime::Error, limits: Limits) -> EngineError {
    match (error.downcast_ref::<EngineError>(), error.downcast_ref::<Trap>()) {
        (Some(ours), _) => ours.clone(),
        (_, Some(Trap::Interrupt)) => EngineError::Time(limits.time),
        _ => EngineError::Bug(format!("{error:#}")),
    }
}

/// Traps with a typed error, where a refused allocation would look like any other crash.
pub(crate) struct MemoryCap(usize);

impl MemoryCap {
    pub fn store(engine: &wasmtime::Engine, limits: Limits) -> Store<MemoryCap> {
        let mut store = Store::new(engine, MemoryCap(limits.memory));
        store.limiter(|cap| cap);
        // A result cannot be larger than the memory that it is copied from, and that has its own limit.
        store.set_hostcall_fuel(usize::MAX);
        store
    }
}

impl ResourceLimiter for MemoryCap {
    fn memory_growing(&mut self, _current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        if desired > self.0 { Err(EngineError::Memory(self.0).into()) } else { Ok(true) }
    }

    fn table_growing(&mut self, _current: usize, _desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        Ok(true)
    }
}

#[cfg(test)]
mod tests;
