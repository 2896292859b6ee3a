//! The operator's decisions: its jobs and queries of `wit/engine`.

pub mod crds;
mod operate;
pub mod platform;
mod policy_crds;

use aileron_protocol::HostError;
pub use operate::{
    admit, admit_policy, evaluate_policies, find_dependents, fingerprints, policy_status, reconcile, summarize,
};
pub use platform::{configure_namespace, inspect, reconcile_own_kind};
use serde::de::DeserializeOwned;

/// JSON from the host. No default stands in for what is damaged, since that might permit what the real one forbids.
fn parse<T: DeserializeOwned>(json: &str, what: &str) -> Result<T, HostError> {
    serde_json::from_str(json).map_err(|_| HostError(format!("{what} is damaged")))
}
