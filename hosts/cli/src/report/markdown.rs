//! The report as a pull-request comment. Text from manifests and servers only ever stands inside code.

use aileron_runtime::wit::report::{Action, Entry, FieldChange};

use super::lines::{Mark, lines};
use super::wording::{RunMode, explanation, is_noteworthy, summary, verb};
use crate::terminal::printable;

pub fn report(entries: &[Entry], mode: RunMode) -> String {
    let label = if mode == RunMode::Plan { "plan" } else { "result" };
    let mut out = format!("### Aileron {label}: {}\n", summary(entries, mode));
    out.extend(entries.iter().filter(is_noteworthy).map(|noteworthy| entry(noteworthy, mode)));
    out
}

fn entry(entry: &Entry, mode: RunMode) -> String {
    let explanation = explanation(entry).map(|text| format!(": {}", code(&text))).unwrap_or_default();
    let mut out = format!("\n{} **{}**{explanation}\n", code(&entry.id.title), verb(entry, mode));
    out.extend(entry.urls.iter().map(|url| format!("\n{}\n", code(url))));
    out.extend(entry.warnings.iter().map(|warning| format!("\n> {}\n", code(warning))));
    match entry.action {
        Action::Update => out += &diff_block(&entry.changes),
        Action::Create => out += &folded("Fields", &entry.changes),
        _ => {}
    }
    // A Plugin's name has only letters, digits, `-` and `.`.
    for transform in &entry.transforms {
        out += &folded(&format!("Plugin {}", transform.plugin), &transform.changes);
    }
    out
}

fn folded(title: &str, changes: &[FieldChange]) -> String {
    format!("\n<details><summary>{title}</summary>\n{}\n</details>\n", diff_block(changes))
}

fn diff_block(changes: &[FieldChange]) -> String {
    // Diff highlighting knows `!` for a changed line, but not `~`.
    let line =
        |(mark, text): (Mark, String)| format!("{} {text}\n", if mark == Mark::Changed { '!' } else { mark.symbol() });
    let body: String = changes.iter().flat_map(lines).map(line).collect();
    let fence = fence(&body, 3);
    format!("\n{fence}diff\n{body}{fence}\n")
}

fn code(text: &str) -> String {
    let (text, fence) = (printable(text), fence(text, 1));
    if text.contains('`') { format!("{fence} {text} {fence}") } else { format!("`{text}`") }
}

/// More backticks than any run in `text`, so that it cannot close its own code.
fn fence(text: &str, at_least: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(at_least.max(longest_run + 1))
}
