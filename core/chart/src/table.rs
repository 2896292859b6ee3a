//! A map of values, and the YAML files that hold one.

use serde_json::{Map, Value};

use crate::error::{ChartError, error_at};
use crate::yaml;

pub type Table = Map<String, Value>;

/// A file of values: its documents, each laid over the one before.
pub fn read_merged(file: &str, bytes: &[u8]) -> Result<Table, ChartError> {
    let documents = yaml::read(text(file, bytes)?).map_err(|(at, cause)| error_at(file, at, cause))?;
    let tables: Result<Vec<Table>, _> = documents.into_iter().map(|document| table(file, document)).collect();
    Ok(tables?.into_iter().filter(|table| !table.is_empty()).reduce(merge).unwrap_or_default())
}

pub fn read_first(file: &str, bytes: &[u8]) -> Result<Table, ChartError> {
    table(file, yaml::read_first(text(file, bytes)?).map_err(|(at, cause)| error_at(file, at, cause))?)
}

fn text<'a>(file: &str, bytes: &'a [u8]) -> Result<&'a str, ChartError> {
    str::from_utf8(bytes).map_err(|_| ChartError::in_file(file, "the file is not UTF-8"))
}

fn table(file: &str, document: Value) -> Result<Table, ChartError> {
    match document {
        Value::Null => Ok(Table::new()),
        Value::Object(table) => Ok(table),
        _ => Err(ChartError::in_file(file, "expected a map")),
    }
}

/// Maps are merged key by key, and anything else in `upper` replaces what is in `lower`.
pub fn merge(mut lower: Table, upper: Table) -> Table {
    for (key, value) in upper {
        match (lower.entry(key).or_insert(Value::Null), value) {
            (Value::Object(old), Value::Object(new)) => *old = merge(std::mem::take(old), new),
            (slot, value) => *slot = value,
        }
    }
    lower
}
