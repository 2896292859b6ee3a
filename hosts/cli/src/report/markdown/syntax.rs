//! Code spans and blocks that no text can break out of.

use aileron_runtime::wit::report::FieldChange;

use crate::report::lines::{Mark, lines};
use crate::terminal::printable;

/// In characters.
const SHORT: usize = 200;

pub fn folded(title: &str, changes: &[FieldChange]) -> String {
    format!("\n<details><summary>{title}</summary>\n{}\n</details>\n", diff_block(changes))
}

pub fn diff_block(changes: &[FieldChange]) -> String {
    // Diff highlighting knows `!` for a changed line, but not `~`.
    let line =
        |(mark, text): (Mark, String)| format!("{} {text}\n", if mark == Mark::Changed { '!' } else { mark.symbol() });
    let body: String = changes.iter().flat_map(lines).map(line).collect();
    let fence = fence(&body, 3);
    format!("\n{fence}diff\n{body}{fence}\n")
}

pub fn code(text: &str) -> String {
    let (text, fence) = (printable(text), fence(text, 1));
    // With nothing between them, the backticks would open a span, and not close it.
    if text.contains('`') || text.is_empty() { format!("{fence} {text} {fence}") } else { format!("`{text}`") }
}

/// Only the start of a long text.
pub fn short_code(text: &str) -> String {
    match text.char_indices().nth(SHORT) {
        Some((end, _)) => code(&format!("{}…", &text[..end])),
        None => code(text),
    }
}

/// More backticks than any run in `text`, so that it cannot close its own code.
fn fence(text: &str, at_least: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(at_least.max(longest_run + 1))
}
