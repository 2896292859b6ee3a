//! Safe fixes, as edits of single keys and scalars. Every other byte of the file stays as it is.

use std::ops::Range;

use aileron_lint::Fix;
use aileron_model::document::{self, Lines};

use super::locate::Target;

#[derive(Clone, Debug)]
pub(super) struct Edit {
    bytes: Range<usize>,
    text: String,
}

impl Edit {
    /// `None` unless the file spells the target plainly, with or without quotes.
    pub fn new(fix: &Fix, target: &Target, lines: &Lines) -> Option<Edit> {
        let value = target.editable.filter(|_| target.start.line == target.end.line)?;
        let line = lines.get(target.start.line)?;
        let (start, end) = (lines.offset_in_line(target.start)?, lines.offset_in_line(target.end)?);
        let written = line.get(start..end)?;
        let quote = ["", "'", "\""].into_iter().find(|quote| written == [quote, value, quote].concat())?;
        // A YAML tag decides the type, whatever the quotes.
        let has_tag = line[..start].trim_end().rsplit(' ').next().is_some_and(|word| word.starts_with('!'));
        let text = match fix {
            Fix::Respell { from, to } if from == value => [quote, to, quote].concat(),
            Fix::Quote if quote.is_empty() && !has_tag => format!("\"{value}\""),
            Fix::Unquote if !quote.is_empty() && !has_tag && reads_the_same_unquoted(value) => value.to_owned(),
            _ => return None,
        };
        Some(Edit { bytes: lines.offset(target.start)?..lines.offset(target.end)?, text })
    }
}

/// To JSON and to every version of YAML, which `010` and `yes` do not.
fn reads_the_same_unquoted(value: &str) -> bool {
    !value.contains(['e', 'E']) && value.parse::<serde_json::Number>().is_ok() || value == "true" || value == "false"
}

/// Whether writing its text back gives the same bytes.
pub(super) fn is_rewritable(bytes: &[u8], text: &str) -> bool {
    document::encode_like(bytes, text) == bytes
}

/// Makes the edits, which come in the order of the file, and counts them.
pub(super) fn apply<'a>(bytes: &mut Vec<u8>, edits: impl Iterator<Item = &'a Edit>) -> usize {
    let Ok(text) = document::decode(bytes) else { return 0 };
    let (mut fixed, mut copied, mut count) = (String::new(), 0, 0);
    for edit in edits {
        if let Some(before) = text.get(copied..edit.bytes.start) {
            fixed.extend([before, &edit.text]);
            (copied, count) = (edit.bytes.end, count + 1);
        }
    }
    if count > 0 {
        fixed.push_str(text.get(copied..).unwrap_or_default());
        *bytes = document::encode_like(bytes, &fixed);
    }
    count
}
