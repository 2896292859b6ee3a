//! What `plan`, `apply` and `delete` print.

mod json;
mod lines;
mod markdown;
mod text;
mod wording;

use aileron_runtime::wit::report::{Action, Entry, Outcome};

use crate::args::Format;
use crate::error::Error;
use crate::terminal;
pub use wording::RunMode;

/// Its entries, if it got as far as having any.
pub fn print_outcome(outcome: &Outcome, format: Format) -> Result<(), Error> {
    let Some(entries) = &outcome.entries else { return Ok(()) };
    print(entries, format, if outcome.is_plan { RunMode::Plan } else { RunMode::Apply })
}

pub fn print(entries: &[Entry], format: Format, mode: RunMode) -> Result<(), Error> {
    match format {
        Format::Text => return terminal::print_styled(&text::report(entries, mode)),
        Format::Markdown => terminal::print(&markdown::report(entries, mode))?,
        Format::Json => terminal::print(&json::report(entries))?,
    }
    // The result is going to a file or a program, so whoever reads the log must hear of failures too.
    for entry in entries.iter().filter(|entry| !entry.succeeded && entry.action != Action::Skipped) {
        terminal::error(format_args!("{}: {}", entry.id.title, entry.message.as_deref().unwrap_or_default()));
    }
    Ok(())
}
