//! The `aileron` command.

mod args;
mod charts;
mod commands;
mod error;
mod expand;
mod files;
mod findings;
mod input;
mod job;
mod policy;
mod progress;
mod project;
mod report;
mod seed;
mod session;
mod terminal;
mod vault;
mod workflow;

use std::process::ExitCode;

use clap::Parser;

use crate::error::Error;

fn main() -> ExitCode {
    match commands::run(args::Cli::parse().command) {
        Ok(code) => code,
        Err(Error::Reported) => ExitCode::from(error::COULD_NOT_RUN),
        Err(Error::Problem(problem)) => {
            terminal::fatal(problem);
            ExitCode::from(error::COULD_NOT_RUN)
        }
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
