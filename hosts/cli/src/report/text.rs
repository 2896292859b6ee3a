//! The report for a terminal or a log.

use aileron_runtime::wit::report::{Action, Entry, FieldChange};
use anstyle::Style;

use super::Heading;
use super::condensed::groups;
use super::lines::{Mark, lines};
use super::wording::{RunMode, explanation, is_noteworthy, summary, verb};
use crate::terminal::{FAINT, GREEN, RED, YELLOW, log_line, printable};

/// A report of more lines is condensed, if that is asked for.
const MOST_LINES: usize = 60;

pub fn report(entries: &[Entry], mode: RunMode, heading: &Heading) -> String {
    let noteworthy: Vec<&Entry> = entries.iter().filter(is_noteworthy).collect();
    // After the fact, the fields of a new resource would only repeat its manifest.
    let mut body: String = noteworthy.iter().map(|each| entry(each, mode, mode == RunMode::Plan)).collect();
    if heading.is_condensed && body.lines().count() > MOST_LINES {
        body = condensed(&noteworthy, mode);
    }
    let (bold, label) = (Style::new().bold(), if mode == RunMode::Plan { "Plan" } else { "Result" });
    let job = |job: &String| format!("{bold}> job{bold:#} before anything is changed: {}\n", printable(job));
    let mut out = heading.jobs.iter().map(job).collect::<String>() + &body;
    if !out.is_empty() {
        out.push('\n');
    }
    out + &format!("{bold}{label}:{bold:#} {}.\n", summary(entries, mode))
}

fn condensed(entries: &[&Entry], mode: RunMode) -> String {
    let mut out = String::new();
    for group in groups(entries, mode) {
        if group.others.is_empty() {
            out += &entry(group.first, mode, false);
        } else {
            out += &format!("{}: {}\n", headline(group.first, &group.title(), mode), printable(&group.names()));
        }
    }
    if mode == RunMode::Plan && entries.iter().any(|entry| entry.action == Action::Create) {
        out += &format!("{FAINT}The fields of new resources are left out; --dry-run shows them.{FAINT:#}\n");
    }
    out
}

/// `+ TITLE to create`.
fn headline(entry: &Entry, title: &str, mode: RunMode) -> String {
    let (symbol, colour) = match entry.action {
        Action::Skipped | Action::Unmanaged => ('?', YELLOW),
        _ if !entry.succeeded => ('!', RED),
        Action::Create => ('+', GREEN),
        Action::Update => ('~', YELLOW),
        Action::Delete => ('-', RED),
        _ => ('=', FAINT),
    };
    let style = colour.bold();
    format!("{style}{symbol} {}{style:#} {}", printable(title), verb(entry, mode))
}

fn entry(entry: &Entry, mode: RunMode, shows_new_fields: bool) -> String {
    let explanation = explanation(entry).map(|text| format!(": {}", printable(&text))).unwrap_or_default();
    let mut out = format!("{}{explanation}\n", headline(entry, &entry.id.title, mode));
    if entry.action == Action::Update || entry.action == Action::Create && shows_new_fields {
        out += &diff(&entry.changes, "    ");
    }
    for transform in &entry.transforms {
        out += &format!("    {FAINT}plugin {}:{FAINT:#}\n{}", transform.plugin, diff(&transform.changes, "      "));
    }
    out.extend(entry.urls.iter().map(|url| format!("    {}\n", printable(url))));
    out.extend(entry.warnings.iter().map(|warning| format!("    {YELLOW}note:{YELLOW:#} {}\n", printable(warning))));
    out.extend(entry.logs.iter().map(|line| format!("    {FAINT}|{FAINT:#} {}\n", log_line(line))));
    out
}

fn diff(changes: &[FieldChange], indent: &str) -> String {
    let line = |(mark, line): (Mark, String)| {
        let style = match mark {
            Mark::Added => GREEN,
            Mark::Removed => RED,
            Mark::Changed => YELLOW,
            Mark::Context => FAINT,
        };
        format!("{indent}{style}{} {line}{style:#}\n", mark.symbol())
    };
    changes.iter().flat_map(lines).map(line).collect()
}
