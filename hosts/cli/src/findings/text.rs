//! Findings for people, laid out as rustc's are.

use aileron_runtime::wit::report::{Finding, LintReport};
use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::{is_error, message_and_help};
use crate::terminal::{self, printable};

/// With its line and its remedy, and an empty line after it.
pub fn in_full(finding: &Finding) -> String {
    let Finding { origin, snippet, .. } = finding;
    let level = if is_error(finding) { Level::ERROR } else { Level::WARNING };
    let (file, line) = (printable(&origin.file), origin.position.line as usize);
    let place = snippet.is_none().then(|| Origin::path(&*file).line(line).char_column(origin.position.column as usize));
    let excerpt = snippet.as_ref().map(|snippet| {
        let mark = AnnotationKind::Primary.span(snippet.start as usize..snippet.end as usize);
        Snippet::source(snippet.text.as_str()).path(&*file).line_start(line).annotation(mark)
    });
    let field = if finding.path.is_empty() { String::new() } else { format!(", at {}", finding.path) };
    let notes = [
        finding.resource.as_ref().map(|resource| (Level::NOTE, format!("in {resource}{field}"))),
        finding.help.clone().map(|help| (Level::HELP, help)),
    ];
    let notes = notes.into_iter().flatten().map(|(level, text)| level.message(printable(&text).into_owned()));
    let title = level.primary_title(printable(&finding.message)).id(finding.rule.as_str());
    let report = title.elements(place).elements(excerpt).elements(notes);
    // The snippet is cut to size already.
    let text = Renderer::styled().term_width(usize::from(u16::MAX)).render(&[report]);
    // The renderer counts the column in the snippet, which may have lost the start of its line.
    let before = snippet.as_ref().and_then(|snippet| snippet.text.get(..snippet.start as usize));
    let counted = before.map_or(origin.position.column as usize, |before| before.chars().count() + 1);
    text.replacen(&format!(":{line}:{counted}\n"), &format!(":{line}:{}\n", origin.position.column), 1) + "\n\n"
}

/// On one line, without its severity.
pub fn in_brief(finding: &Finding) -> String {
    let (file, position) = (&finding.origin.file, &finding.origin.position);
    format!("{file}:{}:{}: {} [{}]", position.line, position.column, message_and_help(finding), finding.rule)
}

/// The same, for input whose lines mean little to the reader.
pub fn with_resource(finding: &Finding) -> String {
    in_brief(finding) + &finding.resource.as_ref().map(|resource| format!(" ({resource})")).unwrap_or_default()
}

/// A line each on standard error. The errors come last, where they are seen.
pub fn tell_briefly(findings: &[Finding]) {
    let line =
        |finding: &Finding| if finding.origin.file.is_empty() { message_and_help(finding) } else { in_brief(finding) };
    let (errors, warnings): (Vec<_>, Vec<_>) = findings.iter().partition(|finding| is_error(finding));
    terminal::labelled_lines(terminal::YELLOW, "warning", warnings.into_iter().map(line));
    terminal::labelled_lines(terminal::RED, "error", errors.into_iter().map(line));
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn tally(findings: &[Finding]) -> String {
    match (findings.iter().filter(|finding| is_error(finding)).count(), findings.len()) {
        (_, 0) => "No findings".to_owned(),
        (errors, all) => format!("{} and {}", counted(errors, "error"), counted(all - errors, "warning")),
    }
}

pub fn summary(report: &LintReport) -> String {
    let found = tally(&report.findings);
    let fixed = report.fixed.iter().map(|file| file.fixes as usize).sum();
    let mut text = format!("{found} in {}.", counted(report.resources as usize, "resource"));
    if fixed > 0 {
        text = format!("Fixed {} in {}. {text}", counted(fixed, "finding"), counted(report.fixed.len(), "file"));
    }
    match report.findings.iter().filter(|finding| finding.fixable).count() {
        0 => text,
        fixable => format!("{text} `aileron lint --fix` mends {fixable}."),
    }
}
