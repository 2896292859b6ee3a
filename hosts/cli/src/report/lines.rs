//! A change as lines of a diff, for both the terminal and Markdown.

use aileron_runtime::wit::report::FieldChange;
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use super::json::side;
use crate::terminal::printable;

/// Stands in for a secret value.
const MASK: &str = "(sensitive)";
/// Unchanged lines shown around a change in a long text.
const CONTEXT_LINES: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Added,
    Removed,
    Changed,
    Context,
}

impl Mark {
    pub fn symbol(self) -> char {
        match self {
            Mark::Added => '+',
            Mark::Removed => '-',
            Mark::Changed => '~',
            Mark::Context => ' ',
        }
    }
}

pub fn lines(change: &FieldChange) -> Vec<(Mark, String)> {
    let path = &change.path;
    let show = |value: &Value| if change.sensitive && value == MASK { MASK.to_owned() } else { value.to_string() };
    let (before, after) = (side(&change.before), side(&change.after));
    let (before, after) = (before.as_ref(), after.as_ref());
    let mark = match (before, after) {
        (None, _) => Mark::Added,
        (_, None) => Mark::Removed,
        _ => Mark::Changed,
    };
    let lines = match (as_lines(before), as_lines(after)) {
        (Some(before), Some(after)) if before.len().max(after.len()) > 1 && before != after => {
            std::iter::once((mark, format!("{path}:"))).chain(line_diff(&before, &after)).collect()
        }
        _ => {
            let values: Vec<String> = [before, after].into_iter().flatten().map(show).collect();
            vec![(mark, format!("{path}: {}", values.join(" -> ")))]
        }
    };
    lines.into_iter().map(|(mark, line)| (mark, printable(&line).into_owned())).collect()
}

/// A script by its lines, and a long list by its items.
fn as_lines(value: Option<&Value>) -> Option<Vec<String>> {
    /// A list up to this wide reads best on one line.
    const SHORT_LIST: usize = 60;
    match value {
        None => Some(Vec::new()),
        Some(Value::String(text)) => Some(text.lines().map(str::to_owned).collect()),
        Some(list @ Value::Array(items)) if list.to_string().len() > SHORT_LIST => {
            let item_lines = |item: &Value| match item.as_str().filter(|text| text.contains('\n')) {
                Some(script) => {
                    std::iter::once("|".to_owned()).chain(script.lines().map(|line| format!("  {line}"))).collect()
                }
                None => vec![item.to_string()],
            };
            Some(items.iter().flat_map(item_lines).collect())
        }
        Some(_) => None,
    }
}

fn line_diff(before: &[String], after: &[String]) -> Vec<(Mark, String)> {
    let [before, after] = [before, after].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&before, &after);
    let mut lines = Vec::new();
    for (index, hunk) in diff.grouped_ops(CONTEXT_LINES).iter().enumerate() {
        if index > 0 {
            lines.push((Mark::Context, "    ...".to_owned()));
        }
        for line in hunk.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let mark = match line.tag() {
                ChangeTag::Insert => Mark::Added,
                ChangeTag::Delete => Mark::Removed,
                ChangeTag::Equal => Mark::Context,
            };
            lines.push((mark, format!("    {}", line.value())));
        }
    }
    lines
}
