//! The report for a terminal or a log.

use aileron_runtime::wit::report::{Action, Entry, FieldChange};
use anstyle::Style;

use super::lines::{Mark, lines};
use super::wording::{RunMode, explanation, is_noteworthy, summary, verb};
use crate::terminal::{FAINT, GREEN, RED, YELLOW, printable};

pub fn report(entries: &[Entry], mode: RunMode) -> String {
    let mut out: String = entries.iter().filter(is_noteworthy).map(|noteworthy| entry(noteworthy, mode)).collect();
    if !out.is_empty() {
        out.push('\n');
    }
    let (bold, label) = (Style::new().bold(), if mode == RunMode::Plan { "Plan" } else { "Result" });
    out + &format!("{bold}{label}:{bold:#} {}.\n", summary(entries, mode))
}

fn entry(entry: &Entry, mode: RunMode) -> String {
    let (symbol, colour) = match entry.action {
        Action::Skipped | Action::Unmanaged => ('?', YELLOW),
        _ if !entry.succeeded => ('!', RED),
        Action::Create => ('+', GREEN),
        Action::Update => ('~', YELLOW),
        Action::Delete => ('-', RED),
        _ => ('=', FAINT),
    };
    let (style, title) = (colour.bold(), printable(&entry.id.title));
    let explanation = explanation(entry).map(|text| format!(": {}", printable(&text))).unwrap_or_default();
    let mut out = format!("{style}{symbol} {title}{style:#} {}{explanation}\n", verb(entry, mode));
    // After the fact, the fields of a new resource would only repeat its manifest.
    if entry.action == Action::Update || entry.action == Action::Create && mode == RunMode::Plan {
        out += &diff(&entry.changes, "    ");
    }
    for transform in &entry.transforms {
        out += &format!("    {FAINT}plugin {}:{FAINT:#}\n{}", transform.plugin, diff(&transform.changes, "      "));
    }
    out.extend(entry.urls.iter().map(|url| format!("    {}\n", printable(url))));
    out.extend(entry.warnings.iter().map(|warning| format!("    {YELLOW}note:{YELLOW:#} {}\n", printable(warning))));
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
