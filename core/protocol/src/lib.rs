//! The conversation between a host and the engine: the types of `wit/engine`, and the [`Job`] that takes the steps.
//!
//! ```text
//! host:    job = Job::new(..)
//!          loop { step = job.step(now, completions); start step.effects; wait for one, or for step.wake_at }
//!
//! engine:  async fn work(host: &Host) { let reply = host.send(request).await; .. }
//! ```
//!
//! The engine's logic is `async` code with no I/O. Each `await` on the [`Host`] queues an effect or a timer, so a test
//! can run a job with no host and no real clock.

mod effects;
mod executor;
mod types;

/// What `wit/engine` generates.
#[allow(unsafe_code, missing_docs, clippy::all)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit/engine",
        world: "engine",
        additional_derives: [PartialEq, Clone],
        with: { "aileron:engine/common/position": aileron_model::document::Position },
        pub_export_macro: true,
        default_bindings_module: "aileron_protocol::bindings",
    });
}

pub use bindings::exports::aileron::engine::common::{Origin, Problem, Setting, Severity, Source};
pub use bindings::exports::aileron::engine::job::{Completion, Effect, Image, JobError, Output, Step, Task};
pub use bindings::exports::aileron::engine::{api, chart, command, editor, operator, policy, report};
pub use effects::{HostError, Listing};
pub use executor::{Host, Job};
