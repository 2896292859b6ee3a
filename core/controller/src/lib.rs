//! The operator's decisions: its jobs and queries of `wit/engine`.
//!
//! ```text
//! Blueprint ──▶ CRD      instance ──▶ Release ──chart──▶ custom resources ──managed──▶ the API
//! ```

// Shared.
mod client;
mod context;
pub mod crds;
mod finalizer;
mod meta;
mod requeue;
mod scale_down;
mod status;
mod tenancy;
mod upstream;
mod validation;

// The controllers, and what they would make of files.
mod admission;
mod blueprint;
pub mod expand;
mod managed;
mod own_kinds;
mod policy_status;
mod provider_config;
mod release;

use aileron_protocol::HostError;
use serde::de::DeserializeOwned;

pub use crate::admission::{admit, admit_policy};
pub use crate::managed::{evaluate_policies, find_dependents, find_stale_readers, fingerprints, reconcile, summarize};
pub use crate::own_kinds::{inspect, reconcile_own_kind};
pub use crate::policy_status::policy_status;
pub use crate::tenancy::check::check_provider_configs;
pub use crate::tenancy::configure_namespace;

/// JSON from the host. No default stands in for what is damaged, since that might permit what the real one forbids.
fn parse<T: DeserializeOwned>(json: &str, what: &str) -> Result<T, HostError> {
    serde_json::from_str(json).map_err(|_| HostError(format!("{what} is damaged")))
}
