//! What plugins, guardrails and charts run in, and the ways in which they are stopped.

pub(crate) mod wasi;

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use wasmtime::{Engine, PoolingAllocationConfig, ResourceLimiter, Store, Trap};

use self::wasi::World;
use crate::clock::{Clock, ticks};

/// How many instances there can be. One more waits its turn.
pub(crate) const MOST_AT_ONCE: usize = 16;
/// Python links a dozen modules, each with an instance of its own.
const MOST_MODULES: u32 = 200;
const MOST_MEMORIES: u32 = 2;
const MOST_TABLES: u32 = 8;
const MOST_TABLE_ELEMENTS: usize = 50_000;

/// Why a call gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Stop {
    #[error("it ran for longer than its limit of {0:?}")]
    Time(Duration),
    #[error("it took more than its limit of {0} steps")]
    Steps(u32),
    #[error("it needed more than its limit of {} MiB of memory", .0 >> 20)]
    Memory(usize),
    #[error("it overflowed its stack")]
    Stack,
    #[error("it returned more than its limit of {0} bytes")]
    Output(usize),
    #[error("it asked for {0}, which the sandbox does not give")]
    Forbidden(String),
    #[error("it exited")]
    Exit,
    #[error("it crashed ({0})")]
    Crash(String),
    #[error("{0}")]
    Refused(String),
    /// With what else is known.
    #[error("{0}; {1}")]
    Explained(Box<Stop>, String),
    #[error("it was not run, since it had run out of time on other resources")]
    GivenUp,
    #[error("it was called wrongly, which is a bug in Aileron")]
    Misuse,
}

/// What one call may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub time: Duration,
    /// Of all its linear memories together, in bytes.
    pub memory: usize,
}

/// The host's side of one instance.
pub(crate) struct Guest {
    pub world: World,
    pub limits: Limits,
    pub memory_used: usize,
}

pub(crate) struct Sandbox {
    pub engine: Engine,
    running: Mutex<usize>,
    one_ended: Condvar,
}

/// Leave to have an instance.
pub(crate) struct Turn<'a>(&'a Sandbox);

impl Sandbox {
    /// With `pooled`, instances reuse memory that is mapped already, which makes a new one several times cheaper.
    pub fn new(pooled: bool) -> wasmtime::Result<Sandbox> {
        let config = crate::config::for_policies();
        let with_pool = pooled.then(|| Engine::new(config.clone().allocation_strategy(pool())));
        // The pool reserves far more address space than it uses, and some machines limit that.
        let engine = with_pool.and_then(Result::ok).map_or_else(|| crate::embedded::engine(config), Ok)?;
        Sandbox::over(engine)
    }

    pub fn for_charts() -> wasmtime::Result<Sandbox> {
        Sandbox::over(crate::embedded::engine_with_huge_pages(crate::config::for_charts())?)
    }

    fn over(engine: Engine) -> wasmtime::Result<Sandbox> {
        Clock::start(&engine, Duration::ZERO, || {})?;
        Ok(Sandbox { engine, running: Mutex::new(0), one_ended: Condvar::new() })
    }

    pub fn wait_for_turn(&self) -> Turn<'_> {
        let running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let is_full = |running: &mut usize| *running >= MOST_AT_ONCE;
        *self.one_ended.wait_while(running, is_full).unwrap_or_else(PoisonError::into_inner) += 1;
        Turn(self)
    }

    /// Its time starts now.
    pub fn store(&self, limits: Limits) -> Store<Guest> {
        let mut store = Store::new(&self.engine, Guest { world: World::default(), limits, memory_used: 0 });
        store.limiter(|guest| guest);
        // A list can name the same string many times, and each would be copied.
        store.set_hostcall_fuel(limits.memory);
        restart_clock(&mut store);
        store
    }
}

fn pool() -> PoolingAllocationConfig {
    let (mut pool, slots) = (PoolingAllocationConfig::new(), MOST_AT_ONCE as u32);
    pool.total_component_instances(slots).max_component_instance_size(16 << 20).max_core_instance_size(16 << 20);
    pool.total_core_instances(slots * MOST_MODULES).max_core_instances_per_component(MOST_MODULES);
    pool.total_memories(slots * MOST_MEMORIES).max_memories_per_component(MOST_MEMORIES);
    pool.total_tables(slots * MOST_TABLES).max_tables_per_component(MOST_TABLES).table_elements(MOST_TABLE_ELEMENTS);
    pool.max_memories_per_module(MOST_MEMORIES).max_tables_per_module(MOST_TABLES);
    // What a small plugin touched is reset by copying, and not by giving the pages back.
    pool.linear_memory_keep_resident(2 << 20).table_keep_resident(64 << 10).pagemap_scan(wasmtime::Enabled::Auto);
    pool
}

pub(crate) fn restart_clock(store: &mut Store<Guest>) {
    store.set_epoch_deadline(ticks(store.data().limits.time));
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.0.running.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
        self.0.one_ended.notify_one();
    }
}

impl Stop {
    pub fn of(error: &wasmtime::Error, limits: Limits) -> Stop {
        match (error.downcast_ref::<Stop>(), error.downcast_ref::<Trap>()) {
            (Some(stop), _) => stop.clone(),
            (_, Some(Trap::Interrupt)) => Stop::Time(limits.time),
            (_, Some(Trap::StackOverflow)) => Stop::Stack,
            (_, Some(Trap::UnreachableCodeReached)) => Stop::Crash("it aborted".to_owned()),
            // Rust and C keep part of their stack in linear memory.
            (_, Some(Trap::MemoryOutOfBounds)) => Stop::Crash("a stack overflow, or a bad address".to_owned()),
            _ => Stop::Crash(error.root_cause().to_string()),
        }
    }
}

/// Traps with a typed error, where a refused allocation would look like any other crash.
impl ResourceLimiter for Guest {
    fn memory_growing(&mut self, current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.memory_used = self.memory_used.saturating_add(desired.saturating_sub(current));
        if self.memory_used > self.limits.memory { Err(Stop::Memory(self.limits.memory).into()) } else { Ok(true) }
    }

    fn table_growing(&mut self, _current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        Ok(desired <= MOST_TABLE_ELEMENTS)
    }

    fn tables(&self) -> usize {
        MOST_TABLES as usize
    }
}
