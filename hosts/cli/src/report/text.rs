//! The report for a terminal or a log.

use anstyle::Style;

use super::lines::{Mark, lines};
use super::{Action, Change, Entry, Tense, summary};
use crate::terminal::{FAINT, GREEN, RED, YELLOW, printable};

pub fn report(entries: &[Entry], tense: Tense) -> String {
    let mut out: String = entries.iter().filter(|it| it.is_noteworthy()).map(|it| entry(it, tense)).collect();
    if !out.is_empty() {
        out.push('\n');
    }
    let (bold, label) = (Style::new().bold(), if tense == Tense::Planned { "Plan" } else { "Result" });
    out + &format!("{bold}{label}:{bold:#} {}.\n", summary(entries, tense))
}

fn entry(entry: &Entry, tense: Tense) -> String {
    let (symbol, colour) = match entry.action {
        Action::Skipped | Action::Unmanaged => ('?', YELLOW),
        _ if !entry.succeeded() => ('!', RED),
        Action::Create => ('+', GREEN),
        Action::Update => ('~', YELLOW),
        Action::Delete => ('-', RED),
        _ => ('=', FAINT),
    };
    let (style, title) = (colour.bold(), printable(&entry.title));
    let explanation = entry.explanation().map(|text| format!(": {}", printable(&text))).unwrap_or_default();
    let mut out = format!("{style}{symbol} {title}{style:#} {}{explanation}\n", entry.verb(tense));
    // After the fact, the fields of a new resource would only repeat its manifest.
    if entry.action == Action::Update || entry.action == Action::Create && tense == Tense::Planned {
        out += &diff(&entry.changes, "    ");
    }
    for transform in &entry.transforms {
        out += &format!("    {FAINT}plugin {}:{FAINT:#}\n{}", transform.plugin, diff(&transform.changes, "      "));
    }
    out.extend(entry.warnings.iter().map(|warning| format!("    {YELLOW}note:{YELLOW:#} {}\n", printable(warning))));
    out
}

fn diff(changes: &[Change], indent: &str) -> String {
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
