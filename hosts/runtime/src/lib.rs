//! Runs the embedded engine, and carries out what it decides.
//!
//! [`Engine`] is the component in its sandbox. [`Engine::run`] takes a job through its steps, and has a [`Host`] do
//! what each asks for. [`policy`] loads and calls plugins and guardrails, [`chart`] is the renderer of charts,
//! and [`convert`] the converter of Compose and Kubernetes.

mod cache;
pub mod chart;
mod clock;
mod config;
pub mod convert;
mod embedded;
mod engine;
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod huge_pages;
mod job;
pub mod json_schema;
pub mod policy;
mod query;
mod sandbox;
mod signal;
mod transport;

pub use cache::Cache;
pub use engine::{Engine, EngineError, Limits};
pub use job::{Host, now};
pub use signal::stop_signal;
pub use transport::{http_method, send};

/// Above the engine's limit on a file, which it reports itself. Stopping here spares reading `/dev/zero` to its end.
pub const MOST_BYTES_READ: u64 = (32 << 20) + 1;

/// The generator derives a trait for every type or for none, and a variant has no default.
macro_rules! impl_default {
    ($($name:ty { $($field:ident)* })*) => {$(
        impl Default for $name {
            fn default() -> Self {
                Self { $($field: Default::default()),* }
            }
        }
    )*};
}
use impl_default;

/// The types that cross into and out of the engine, from `wit/engine`.
#[allow(missing_docs)]
pub mod wit {
    wasmtime::component::bindgen!({ path: "../../wit/engine", world: "engine", additional_derives: [PartialEq] });

    pub use exports::aileron::engine::common::{Origin, Position, Problem, Setting, Severity, Source};
    pub use exports::aileron::engine::job::{Completion, Effect, Image, JobError, Output, Step, Task};
    pub use exports::aileron::engine::{api, chart, command, editor, operator, policy, report};

    crate::impl_default! {
        policy::PolicySet { policies imposed namespace now }
        command::Input {
            environment files other_files projects org gvc policies rules external expands seed lasting_seed sensitive
        }
        command::Parameters { org gvc namespace release_name environment vars paths policy values_files values set }
        command::Options {
            preview take_over wait prune deletes_data regenerates lists_unmanaged shows_transforms description
            most_revisions concurrency timeout_ms waits_on_progress skips_jobs promotion saved_plan
        }
    }
}
