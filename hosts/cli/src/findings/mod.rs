//! What `lint` prints.

mod github;
mod json;
mod junit;
mod sarif;
pub mod text;

use aileron_runtime::wit::Severity;
use aileron_runtime::wit::report::Finding;

use crate::args::FindingFormat;
use crate::error::Error;
use crate::terminal;

/// The findings of one run.
pub struct Findings<'a> {
    pub all: &'a [Finding],
    /// Every file that was checked.
    pub files: &'a [String],
    /// Warnings fail the run too.
    pub strict: bool,
}

impl Findings<'_> {
    pub fn print(&self, format: FindingFormat) -> Result<(), Error> {
        let print = match format {
            FindingFormat::Text => terminal::print_styled,
            FindingFormat::Github => terminal::print_verbatim,
            FindingFormat::Json | FindingFormat::Sarif | FindingFormat::Junit => terminal::print,
        };
        print(&self.write(format)?)
    }

    /// For a command whose result is something else.
    pub fn print_to_stderr(&self, format: FindingFormat) -> Result<(), Error> {
        let text = self.write(format)?;
        match format {
            FindingFormat::Github => terminal::say_verbatim(&text),
            _ => terminal::say(text.trim_end()),
        }
        Ok(())
    }

    fn write(&self, format: FindingFormat) -> Result<String, Error> {
        Ok(match format {
            FindingFormat::Text => self.all.iter().map(text::in_full).collect(),
            FindingFormat::Json => json::write(self.all),
            FindingFormat::Sarif => sarif::write(self.all),
            FindingFormat::Github => self.all.iter().map(github::annotation).collect(),
            FindingFormat::Junit => junit::write(self).map_err(Error::Write)?,
        })
    }

    pub fn fails(&self, finding: &Finding) -> bool {
        self.strict || is_error(finding)
    }
}

/// Tells of the findings that come up in the course of another command. With `is_terse` each has one line.
pub fn tell(findings: &[Finding], is_terse: bool) {
    let (errors, others): (Vec<_>, Vec<_>) = findings.iter().partition(|finding| is_error(finding));
    for finding in others {
        match finding.severity {
            Severity::Audit => terminal::labelled(terminal::FAINT, "audit", text::in_brief(finding)),
            _ if is_terse => terminal::warning(text::with_resource(finding)),
            _ => terminal::warning(text::in_brief(finding)),
        }
    }
    for error in &errors {
        if is_terse {
            terminal::error(text::with_resource(error));
        } else {
            terminal::say(text::in_full(error).strip_suffix('\n').unwrap_or_default());
        }
    }
    let Some(first) = errors.first().filter(|_| !is_terse) else { return };
    if errors.iter().any(|error| is_from_policy(error)) {
        terminal::error("policy does not allow this, so nothing was sent");
    } else {
        let way_out = format!("If the platform has changed and a rule is wrong, pass --rule {}=off", first.rule);
        terminal::error(format_args!("lint found errors, so nothing was sent. {way_out}"));
    }
}

fn is_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
}

/// As `guardrail/NAME` or `plugin/NAME`.
fn is_from_policy(finding: &Finding) -> bool {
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
