//! Values: the user's, laid over each chart's own.

mod ciphertext;
mod coalesce;
mod dependencies;
mod set;

use std::borrow::Cow;

use serde_json::{Value, json};

use crate::error::ChartError;
use crate::package::File;
use crate::table::{self, Table};
pub use ciphertext::refuse_ciphertext;
pub use coalesce::{Nulls, coalesce};
pub use dependencies::process_dependencies;
pub use set::{Assignment, Flag, as_assignments};

/// Where `cpln helm` puts the org and the GVC.
const INJECTED_KEYS: [&str; 3] = ["cpln", "global", "globals"];

/// The files in order, and then the flags by their kind, as Helm takes them.
pub fn merge_user_values(mut values: Table, files: &[File], assignments: &[Assignment]) -> Result<Table, ChartError> {
    for file in files {
        values = table::merge(values, table::read_merged(&file.path, &file.bytes)?);
    }
    let mut assignments: Vec<_> = assignments.iter().collect();
    assignments.sort_by_key(|assignment| assignment.flag);
    assignments.into_iter().try_fold(values, |values, assignment| assignment.apply(values))
}

/// Adds the org and the GVC as `cpln`, `global.cpln` and `globals.cpln`.
pub fn inject(values: Table, org: Option<&str>, gvc: Option<&str>) -> Table {
    if org.is_none() && gvc.is_none() {
        return values;
    }
    let scope: Value = [("org", org), ("gvc", gvc)].into_iter().filter(|(_, name)| name.is_some()).collect();
    let global = json!({ "cpln": scope });
    table::merge(values, INJECTED_KEYS.map(String::from).into_iter().zip([scope, global.clone(), global]).collect())
}

/// A schema that allows no unknown key must not refuse the user for those that [`inject`] adds.
pub fn without_injected<'a>(values: &'a Value, schema: &Value) -> Cow<'a, Value> {
    let (Value::Object(table), Value::Bool(false)) = (values, &schema["additionalProperties"]) else {
        return Cow::Borrowed(values);
    };
    let is_shown = |key: &str| !INJECTED_KEYS.contains(&key) || schema["properties"].get(key).is_some();
    Cow::Owned(table.iter().filter(|(key, _)| is_shown(key)).map(|(key, value)| (key, value.clone())).collect())
}
