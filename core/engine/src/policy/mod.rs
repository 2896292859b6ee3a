//! Guardrails and Plugins: which of them a resource meets, in what order, and what their answers mean.
//!
//! ```text
//! files ──read──▶ Definition ──the host loads it──▶ Policy
//!                                                     │
//! Resource ──▶ transforms, in order ──▶ checks and guardrails ──▶ Screened
//!                     ▲    │                 ▲    │
//!                Answer   Call          Answer   Call
//! ```
//!
//! The engine runs no plugin and no expression. It replays as [`crate::reconcile`] does: where an answer is missing it
//! gives the calls to make, and is asked again with their answers added.

mod blind_spots;
mod call;
pub mod cases;
mod crds;
mod definition;
mod files;
mod screen;
mod selector;
mod trail;
mod transform;
mod unknown;
mod view;

use serde::{Deserialize, Serialize};

pub(crate) use blind_spots::BlindSpots;
pub use call::{Answer, Call, Context, Hook, Ignored, Remark};
pub(crate) use crds::definitions;
pub use definition::{Body, Code, Definition, Place, Plugin, Validation};
pub use files::{ConfigMapFile, PolicyFiles, read};
pub use screen::Screening;
pub(crate) use screen::{Cause, Objection, Screened};
use selector::Scope;
pub(crate) use selector::fits;
pub use trail::Edit;
pub(crate) use trail::{Trail, route_to};

/// Of Aileron's own kinds.
pub const API_VERSION: &str = "aileron.cpln.io/v1alpha1";

/// The two sorts of policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PolicyKind {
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
    /// Its sort.
    pub kind: PolicyKind,
    /// Its `metadata.name`.
    pub name: String,
    order: i32,
    scope: Scope,
    action: Action,
    sees_secrets: bool,
    /// Of its `spec`.
    digest: String,
}

/// How far the host has got with a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    /// What it matches waits.
    Loading,
    /// What it matches is not written, for this reason.
    Broken(String),
    /// It can be called.
    Ready {
        /// The digest of a plugin's code.
        code: String,
        /// It has a transform.
        transforms: bool,
        /// It has a check, as every guardrail does.
        checks: bool,
    },
}

/// A Guardrail or Plugin in force.
#[derive(Clone, Debug)]
pub struct Policy {
    /// What was written.
    pub outline: Outline,
    /// What came of loading it.
    pub state: State,
}

impl PolicyKind {
    /// As messages spell it.
    pub fn word(self) -> &'static str {
        match self {
            PolicyKind::Plugin => "plugin",
            PolicyKind::Guardrail => "guardrail",
        }
    }
}

impl Outline {
    /// The `rule` of its findings. The slash keeps it apart from lint's rules, which can be turned off.
    pub fn rule(&self) -> String {
        format!("{}/{}", self.kind.word(), self.name)
    }

    fn title(&self) -> String {
        format!("{} {}", self.kind.word(), self.name)
    }
}
