//! Guardrails and Plugins: which of them a resource meets, in what order, and what their answers mean.
//!
//! ```text
//! files ──read──▶ Definition ──the host loads it──▶ Policy
//!                                                     │
//! Resource ──▶ transforms, in order ──▶ checks and guardrails ──▶ Evaluated
//!                     ▲    │                 ▲    │
//!                Answer   Call          Answer   Call
//! ```
//!
//! The engine runs no plugin and no expression: it has the host call them, in as few rounds as their order allows.
//!
//! - `files`, `definition`, `selector` and `exception` read policies, and say which resources they match.
//! - `evaluate` takes one resource through them, and `rounds` makes the calls for a whole input.
//! - `view` is what a policy is shown, `transform` checks what a plugin returns, and `trail` records its changes.
//! - [`cases`] runs `aileron test`.

mod blind_spots;
pub mod cases;
mod definition;
mod evaluate;
mod exception;
mod files;
mod rounds;
mod selector;
mod trail;
mod transform;
mod unknown;
mod view;

use aileron_protocol::policy::State;
use serde::{Deserialize, Serialize};

pub use blind_spots::BlindSpots;
pub use evaluate::{Cause, Evaluated, PolicyEvaluation, Stage, Violation};
pub use exception::expiry;
pub use files::read;
pub use selector::{can_both_fit, fits};
pub use trail::{Edit, Trail};

/// The two sorts of policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum PolicyKind {
    /// WebAssembly that changes or checks resources.
    Plugin,
    /// Conditions in CEL.
    Guardrail,
}

/// What becomes of a resource that a policy objects to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// It is not written.
    #[default]
    Deny,
    /// Whoever applies it is told.
    Warn,
    /// It is only recorded.
    Audit,
}

/// All that the engine needs to know of a definition.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    kind: PolicyKind,
    /// Its `metadata.name`.
    pub name: String,
    order: i32,
    scope: selector::Scope,
    action: Action,
    sees_secrets: bool,
    exceptions: Vec<exception::Exception>,
    /// Of its `spec`.
    digest: String,
}

/// A Guardrail or Plugin in force.
#[derive(Clone, Debug)]
pub struct Policy {
    /// What was written.
    pub outline: Outline,
    /// What came of loading it.
    pub state: State,
}

impl Outline {
    /// The `rule` of its findings. The slash keeps it apart from lint's rules, which can be turned off.
    pub fn rule(&self) -> String {
        format!("{}/{}", self.kind_name(), self.name)
    }

    fn title(&self) -> String {
        format!("{} {}", self.kind_name(), self.name)
    }

    fn kind_name(&self) -> &'static str {
        if self.kind == PolicyKind::Plugin { "plugin" } else { "guardrail" }
    }
}
