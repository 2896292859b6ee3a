//! Values: the user's, laid over each chart's own.

mod ciphertext;
mod dependencies;
mod layers;
mod set;

use serde_json::{Map, Value};

use crate::{ChartError, File, yaml};
pub use ciphertext::refuse_ciphertext;
pub use dependencies::settle;
pub use layers::{Nulls, with_defaults};
pub use set::{Assignment, Flag, as_assignments};

pub type Table = Map<String, Value>;

/// A file's documents, each laid over the one before.
pub fn read(file: &str, bytes: &[u8]) -> Result<Table, ChartError> {
    Ok(yaml::read_file(file, bytes)?.into_iter().fold(Table::new(), overlaid))
}

/// The files in order, and then the flags by their kind, as Helm takes them.
pub fn of_user(earlier: Table, files: &[File], assignments: &[Assignment]) -> Result<Table, ChartError> {
    let mut values =
        files.iter().try_fold(earlier, |all, it| Ok::<_, ChartError>(overlaid(all, read(&it.path, &it.bytes)?)))?;
    let mut assignments: Vec<_> = assignments.iter().collect();
    assignments.sort_by_key(|assignment| assignment.flag);
    assignments.into_iter().try_for_each(|assignment| assignment.apply(&mut values))?;
    Ok(values)
}

/// The org and GVC, in the three places where `cpln helm` puts them.
pub fn inject(values: Table, org: Option<&str>, gvc: Option<&str>) -> Table {
    let place: Table =
        [("org", org), ("gvc", gvc)].into_iter().filter_map(|(key, it)| Some((key.into(), it?.into()))).collect();
    if place.is_empty() {
        return values;
    }
    let cpln = Value::from_iter([("cpln", place.clone())]);
    overlaid(
        values,
        Table::from_iter([("cpln".into(), place.into()), ("global".into(), cpln.clone()), ("globals".into(), cpln)]),
    )
}

/// A schema that allows no unknown key must not refuse the user for those that [`inject`] adds.
pub fn without_unasked(mut values: Table, schema: &[u8]) -> Table {
    let schema: Value = serde_json::from_slice(schema).unwrap_or_default();
    let is_unasked = |key: &str| schema["additionalProperties"] == false && schema["properties"].get(key).is_none();
    values.retain(|key, _| !(["cpln", "global", "globals"].contains(&key.as_str()) && is_unasked(key)));
    values
}

fn overlaid(mut lower: Table, upper: Table) -> Table {
    for (key, value) in upper {
        match (lower.entry(key).or_insert(Value::Null), value) {
            (Value::Object(old), Value::Object(new)) => *old = overlaid(std::mem::take(old), new),
            (slot, value) => *slot = value,
        }
    }
    lower
}

/// What is at the end of keys that dots separate.
fn at_path<'a>(values: &'a Table, path: &str) -> Option<&'a Value> {
    let mut keys = path.split('.');
    let first = values.get(keys.next()?)?;
    keys.try_fold(first, |value, key| value.get(key))
}
