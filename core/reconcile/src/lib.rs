//! Making Control Plane match a resource, and the history of a release. The CLI and the operator share all of it.
//!
//! Each module uses only those before it:
//! - `failure` and `api` send a request, and say what its reply means.
//! - `secret_digests` tags a chart's workloads as `cpln helm` does.
//! - [`generated`] keeps a chart's random values as they are live.
//! - [`retention`] decides whether something that stays still needs a resource.
//! - [`release`] reads and writes a release's records, and lists what has left the release.
//! - [`rotation`] decides which workloads a changed secret has yet to reach.
//! - [`reconcile`] writes or deletes one resource. Its `delete.rs` has the guards on a delete.
//! - [`rollout`] decides when a workload is up.

mod api;
mod failure;
pub mod generated;
pub mod reconcile;
pub mod release;
pub mod retention;
pub mod rollout;
pub mod rotation;
mod secret_digests;
