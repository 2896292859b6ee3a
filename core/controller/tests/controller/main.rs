//! The operator's decisions, natively and through the crate's public interface.
#![allow(clippy::unwrap_used, clippy::panic)]

mod admission;
mod blueprint_cluster;
mod blueprints;
mod cluster;
#[allow(dead_code)]
#[path = "../../../commands/tests/driver/mod.rs"]
mod driver;
mod expanding;
mod given;
mod managed;
mod policy_status;
mod provider_config;
mod release;
mod release_cost;
mod rollouts;
mod support;
mod tenancy;
