//! The `aileron` command.

mod args;
mod charts;
mod checkers;
mod commands;
mod console;
mod engine;
mod environment;
mod error;
mod files;
mod findings;
mod folder;
mod images;
mod input;
mod installed_version;
mod output_folder;
mod output_store;
mod plan_file;
mod policy;
mod progress;
mod project;
mod report;
mod session;
mod table;
mod terminal;
mod workflow;

use std::process::ExitCode;

use clap::Parser;

use crate::error::{COULD_NOT_RUN, Error};

fn main() -> ExitCode {
    match commands::run(args::Cli::parse().command) {
        Ok(code) => return code,
        Err(Error::Rejected) => return ExitCode::FAILURE,
        Err(Error::Reported) => {}
        Err(Error::Problem(problem)) => terminal::problems(&[problem]),
        Err(error @ (Error::Chart(_) | Error::Template(_))) => terminal::error_in_lines(&error.to_string()),
        Err(error) => terminal::error(&error),
    }
    ExitCode::from(COULD_NOT_RUN)
}
