//! What `plan`, `apply` and `delete` print.

mod condensed;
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

/// What a report says besides its entries, and how much of those. JSON is the same whatever this holds.
#[derive(Clone, Default)]
pub struct Heading {
    pub environment: Option<String>,
    /// What runs before anything is changed, such as `web: bin/rails db:migrate`.
    pub jobs: Vec<String>,
    /// A long text report says less of what is new or unchanged.
    pub is_condensed: bool,
}

/// Its entries, if it got as far as having any.
pub fn print_outcome(outcome: &Outcome, format: Format, heading: &Heading) -> Result<(), Error> {
    let Some(entries) = &outcome.entries else { return Ok(()) };
    print(entries, format, if outcome.is_plan { RunMode::Plan } else { RunMode::Apply }, heading)
}

pub fn print(entries: &[Entry], format: Format, mode: RunMode, heading: &Heading) -> Result<(), Error> {
    match format {
        Format::Text => return terminal::print_styled(&text::report(entries, mode, heading)),
        Format::Markdown => terminal::print(&markdown::report(entries, mode, heading))?,
        Format::Json => terminal::print(&json::report(entries))?,
    }
    // The result is going to a file or a program, so whoever reads the log must hear of failures too.
    for entry in entries.iter().filter(|entry| !entry.succeeded && entry.action != Action::Skipped) {
        terminal::error(format_args!("{}: {}", entry.id.title, entry.message.as_deref().unwrap_or_default()));
        for line in &entry.logs {
            terminal::say(format_args!("  | {}", terminal::log_line(line)));
        }
    }
    Ok(())
}
