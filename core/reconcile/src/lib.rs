//! Making Control Plane match a resource, and the history of a release. The CLI and the operator share all of it.
//!
//! Each module uses only those before it:
//! - `failure` and `api` send a request, and say what its reply means.
//! - `secret_digests` tags a workload, so that it is redeployed when a secret changes.
//! - [`generated`] keeps a chart's random values as they are live.
//! - [`retention`] decides whether something that stays still needs a resource.
//! - [`release`] reads and writes a release's records, and lists what has left the release.
//! - [`reconcile`] writes, deletes or waits for one resource. Its `delete.rs` has the guards on a delete.

mod api;
mod failure;
pub mod generated;
pub mod reconcile;
pub mod release;
pub mod retention;
mod secret_digests;
