//! The `aileron` command.

mod args;
mod charts;
mod commands;
mod error;
mod expand;
mod files;
mod findings;
mod input;
mod policy;
mod progress;
mod project;
mod report;
mod session;
mod stages;
mod terminal;
mod vault;

use std::process::ExitCode;

use clap::Parser;

use crate::error::Error;

fn main() -> ExitCode {
    match commands::run(args::Cli::parse().command) {
        Ok(code) => code,
        Err(Error::Reported) => ExitCode::from(error::COULD_NOT_RUN),
        Err(Error::Chart(error)) => {
            terminal::error_in_lines(&error.to_string());
            ExitCode::from(error::COULD_NOT_RUN)
        }
        Err(error) => {
            terminal::error(&error);
            ExitCode::from(error::COULD_NOT_RUN)
        }
    }
}
