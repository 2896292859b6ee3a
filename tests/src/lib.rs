//! What the end-to-end tests and the benchmarks share: the binaries, a sandbox, and the real programs.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, missing_docs)]

pub mod argocd;
mod charts;
mod cluster;
mod language_server;
mod operator;
mod plugins;
mod process;
mod world;

pub use charts::{ChartFolder, chart_folders, helm_command, helm_template};
pub use cluster::{Cluster, true_conditions};
pub use language_server::LanguageServer;
pub use operator::Operator;
pub use plugins::{Registry, building, policy, unruly};
pub use process::{Daemon, Ran, binary, built_by_hand, eventually, fetched, program, repository, run, test_data};
pub use world::World;
