//! Aileron's decisions. Nothing here does I/O or reads a clock, so every host gets the same answers.
//!
//! ```text
//! files ──read──▶ Resource ──render──▶ text
//!                    ├──policy──▶ calls to plugins and guardrails, and then the resource as it is sent
//!                    ├──check──▶ findings
//!                    ├──export──▶ Terraform and Pulumi
//!                    ├──run──▶ the effects of a whole command, through order, retention and release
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
pub mod generated;
pub mod gitops;
pub mod graph;
pub mod health;
mod ignore;
mod json;
pub mod json_schema;
pub mod modes;
pub mod operate;
pub mod order;
pub mod owner;
pub mod platform;
pub mod policy;
pub mod problem;
pub mod project;
pub mod project_file;
pub mod read;
pub mod reconcile;
pub mod redact;
pub mod release;
pub mod render;
pub mod resource;
pub mod retention;
pub mod run;
mod settings_file;
pub mod tags;
mod translate;
