//! What `lint` prints.

mod github;
mod json;
mod junit;
mod sarif;
pub mod text;

use aileron_runtime::wit::{Finding, Severity};

use crate::args::FindingFormat;
use crate::error::Error;
use crate::terminal;

/// The findings of one run.
pub struct Findings<'a> {
    pub all: &'a [Finding],
    /// Every file that was checked.
    pub files: Vec<&'a str>,
    /// Warnings fail the run too.
    pub strict: bool,
}

impl Findings<'_> {
    pub fn print(&self, format: FindingFormat) -> Result<(), Error> {
        match format {
            FindingFormat::Text => terminal::print_styled(&self.all.iter().map(text::in_full).collect::<String>()),
            FindingFormat::Json => terminal::print(&json::write(self.all)),
            FindingFormat::Sarif => terminal::print(&sarif::write(self.all)),
            FindingFormat::Github => {
                terminal::print_verbatim(&self.all.iter().map(github::annotation).collect::<String>())
            }
            FindingFormat::Junit => terminal::print(&junit::write(self).map_err(Error::Write)?),
        }
    }

    pub fn fails(&self, finding: &Finding) -> bool {
        self.strict || is_error(finding)
    }
}

pub fn is_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
}

/// As `guardrail/NAME` or `plugin/NAME`.
pub fn is_from_policy(finding: &Finding) -> bool {
    finding.rule.contains('/')
}

/// Every format has these two words for it.
fn severity(finding: &Finding) -> &'static str {
    if is_error(finding) { "error" } else { "warning" }
}

/// The message and its remedy, for the formats that have one text.
fn message_and_help(finding: &Finding) -> String {
    finding.help.as_ref().map_or_else(|| finding.message.clone(), |help| format!("{}; {help}", finding.message))
}
