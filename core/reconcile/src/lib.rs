//! Making Control Plane match a resource, and the history of a release.

pub mod generated;
pub mod reconcile;
pub mod release;
pub mod retention;
