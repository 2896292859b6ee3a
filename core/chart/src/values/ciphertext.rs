//! Refusing SOPS ciphertext among the values, before a template can encode or hash it past recognition.

use aileron_model::sops;
use serde_json::Value;

use super::set::Assignment;
use crate::chart::Chart;
use crate::error::ChartError;
use crate::package::File;
use crate::table::{Table, read_merged};

/// `values` are those that the templates get, so a default that the user has replaced does no harm. The error names
/// the file or flag that the value came from.
pub fn refuse_ciphertext(
    values: &Table,
    chart: &Chart,
    files: &[File],
    flags: &[Assignment],
) -> Result<(), ChartError> {
    for (path, text) in find_in_table(values) {
        let cause = format!("`{}` {}", &path[1..], sops::REFUSAL);
        // A whole file is no exception here: `--set-file` of an encrypted password gives just that.
        if let Some(assignment) = flags.iter().find(|assignment| assignment.text.contains(text)) {
            return Err(ChartError::in_file(assignment.source(), cause));
        }
        if sops::is_whole_file(text) {
            continue;
        }
        let is_source = |file: &&File| read_merged(&file.path, &file.bytes).is_ok_and(|own| contains(&own, text));
        return Err(match files.iter().rfind(is_source).map(|file| file.path.clone()).or(defaults_file(chart, text)) {
            Some(file) => ChartError::in_file(&file, cause),
            None => ChartError::new(cause),
        });
    }
    Ok(())
}

/// The `values.yaml` that has this text.
fn defaults_file(chart: &Chart, text: &str) -> Option<String> {
    if contains(&chart.values, text) {
        return Some(format!("{}values.yaml", chart.files.prefix));
    }
    chart.children.iter().find_map(|child| defaults_file(child, text))
}

fn contains(values: &Table, text: &str) -> bool {
    find_in_table(values).iter().any(|(_, own)| *own == text)
}

/// Each text that has ciphertext in it, with a path such as `.a[0]`. Paths are built on the way out, so that values
/// with no ciphertext cost no allocation.
fn find_in_table(values: &Table) -> Vec<(String, &str)> {
    let mut found = Vec::new();
    for (key, value) in values {
        let is_metadata = key == "sops" && value.get("mac").is_some();
        if !is_metadata {
            found.extend(find(value).into_iter().map(|(path, text)| (format!(".{key}{path}"), text)));
        }
    }
    found
}

fn find(value: &Value) -> Vec<(String, &str)> {
    let in_item = |(index, item)| find(item).into_iter().map(move |(path, text)| (format!("[{index}]{path}"), text));
    match value {
        Value::String(text) if sops::has_ciphertext(text) => vec![(String::new(), text)],
        Value::Object(entries) => find_in_table(entries),
        Value::Array(items) => items.iter().enumerate().flat_map(in_item).collect(),
        _ => Vec::new(),
    }
}
