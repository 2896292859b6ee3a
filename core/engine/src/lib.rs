//! Aileron's decisions. Nothing here does I/O or reads a clock, so every host gets the same answers.
//!
//! ```text
//! files ──read──▶ Resource ──render──▶ text
//!                    ├──check──▶ findings
//!                    ├──order──▶ what waits for what
//!                    └──reconcile──▶ the next request, or an outcome
//!                           ▲
//! Kubernetes object ──operate──▶ the next request, or what to do in the cluster
//! ```

pub mod canonical;
pub mod check;
pub mod crds;
pub mod diff;
mod digest;
pub mod explain;
pub mod graph;
pub mod health;
mod ignore;
mod json;
pub mod json_schema;
pub mod operate;
pub mod order;
pub mod problem;
mod project;
pub mod prune;
pub mod read;
pub mod reconcile;
mod redact;
pub mod render;
pub mod resource;
pub mod tags;
mod translate;
