//! Refusing SOPS ciphertext among the values, before a template can encode or hash it past recognition.

use aileron_model::sops;
use serde_json::Value;

use super::{Assignment, Table, read};
use crate::chart::Chart;
use crate::{ChartError, File};

/// `values` are those that the templates get, so a default that the user has replaced does no harm. The error names
/// the file or flag that the value came from.
pub fn refuse_ciphertext(
    values: &Table,
    chart: &Chart,
    files: &[File],
    assignments: &[Assignment],
) -> Result<(), ChartError> {
    let mut found = Vec::new();
    collect_in(values, "", &mut found);
    for (path, text) in found {
        let cause = format!("`{path}` {}", sops::REFUSAL);
        // A whole file is no exception here: `--set-file` of an encrypted password gives just that.
        if let Some(assignment) = assignments.iter().find(|assignment| assignment.text.contains(text)) {
            return Err(ChartError::in_file(assignment.source(), cause));
        }
        if sops::is_whole_file(text) {
            continue;
        }
        let file = files.iter().rev().find(|file| read(&file.path, &file.bytes).is_ok_and(|own| holds(&own, text)));
        return Err(match file.map(|file| file.path.clone()).or_else(|| defaults_holding(chart, text)) {
            Some(file) => ChartError::in_file(&file, cause),
            None => ChartError::new(cause),
        });
    }
    Ok(())
}

fn defaults_holding(chart: &Chart, text: &str) -> Option<String> {
    if holds(&chart.values, text) {
        return Some(format!("{}values.yaml", chart.parts.prefix));
    }
    chart.children.iter().find_map(|child| defaults_holding(child, text))
}

fn holds(values: &Table, text: &str) -> bool {
    let mut found = Vec::new();
    collect_in(values, "", &mut found);
    found.iter().any(|(_, own)| *own == text)
}

/// Each text that has ciphertext in it, with its path.
fn collect_in<'a>(values: &'a Table, prefix: &str, found: &mut Vec<(String, &'a str)>) {
    for (key, value) in values {
        let is_metadata = key == "sops" && value.get("mac").is_some();
        if !is_metadata {
            collect(value, format!("{prefix}{key}"), found);
        }
    }
}

fn collect<'a>(value: &'a Value, path: String, found: &mut Vec<(String, &'a str)>) {
    match value {
        Value::String(text) if sops::has_ciphertext(text) => found.push((path, text)),
        Value::Object(entries) => collect_in(entries, &format!("{path}."), found),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                collect(item, format!("{path}[{index}]"), found);
            }
        }
        _ => {}
    }
}
