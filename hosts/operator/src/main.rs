//! `aileron-operator`: runs the engine in a Kubernetes cluster.
//!
//! ```text
//! watch ──▶ store ──wakes──▶ worker ──in a slot of its org──▶ reconcile ──▶ API, cluster
//!             ▲              (one task per object)
//!     poll, socket (one of each per org)
//! ```
//!
//! Beside that, every replica serves the webhook, and the leader reconciles Aileron's own kinds.
//!
//! The engine decides everything about an object. This binary caches, schedules and carries out.

mod args;
mod children;
mod cluster;
mod delete_limit;
mod error;
mod events;
mod leader;
mod lock;
mod metrics;
mod mirror;
mod operator;
mod org;
mod platform;
mod policy;
mod poll;
mod reconcile;
mod release;
mod run;
mod socket;
mod standing;
mod store;
mod survey;
mod watch;
mod webhook;
mod worker;

use std::process::ExitCode;

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::args::{Cli, Command};
use crate::error::Error;

#[tokio::main]
async fn main() -> ExitCode {
    let cli = Cli::from_process();
    // Only our own lines: the libraries log bodies, and those hold secrets.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), cli.settings.log);
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
    tracing_subscriber::registry()
        .with(lines.with_writer(std::io::stderr).log_internal_errors(false))
        .with(ours)
        .init();

    let result = match cli.command {
        Some(Command::Release(args)) => release::run(args).await,
        None => run::run(cli.settings).await,
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    tracing::error!("{error}");
    ExitCode::from(if matches!(error, Error::LeaseLost | Error::NotReleased(_)) { 1 } else { 2 })
}
