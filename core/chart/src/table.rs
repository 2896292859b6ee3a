//! A map of values, and the YAML files that hold one.

use serde_json::{Map, Value};

use crate::error::{ChartError, error_at};
use crate::yaml;

pub type Table = Map<String, Value>;

/// A file of values: its documents, each laid over the one before.
pub fn read_merged(file: &str, bytes: &[u8]) -> Result<Table, ChartError> {
    Ok(documents(file, bytes)?.into_iter().reduce(merge).unwrap_or_default())
}

pub fn read_first(file: &str, bytes: &[u8]) -> Result<Table, ChartError> {
    Ok(documents(file, bytes)?.into_iter().next().unwrap_or_default())
}

fn documents(file: &str, bytes: &[u8]) -> Result<Vec<Table>, ChartError> {
    let text = str::from_utf8(bytes).map_err(|_| ChartError::in_file(file, "the file is not UTF-8"))?;
    let mut tables = Vec::new();
    for document in yaml::read(text).map_err(|(at, cause)| error_at(file, at, cause))? {
        match document {
            Value::Null => {}
            Value::Object(table) => tables.push(table),
            _ => return Err(ChartError::in_file(file, "expected a map")),
        }
    }
    Ok(tables)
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
