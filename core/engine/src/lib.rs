//! Aileron's decisions. Nothing here does I/O or reads a clock, so every host gets the same answers.
//!
//! ```text
//! files ──read──▶ Resource ──render──▶ text
//!                    ├──policy──▶ calls to plugins and guardrails, and then the resource as it is sent
//!                    ├──check──▶ findings
//!                    ├──export──▶ Terraform and Pulumi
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
pub mod export;
pub mod gitops;
pub mod graph;
pub mod health;
mod ignore;
mod json;
pub mod json_schema;
pub mod modes;
pub mod operate;
pub mod order;
pub mod platform;
pub mod policy;
pub mod problem;
pub mod project;
pub mod prune;
pub mod read;
pub mod reconcile;
mod redact;
pub mod release;
pub mod render;
pub mod resource;
mod settings_file;
pub mod tags;
mod translate;
