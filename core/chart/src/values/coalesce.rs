//! Filling in what the user's values leave out, from a chart's defaults and its dependencies'.

use serde_json::Value;

use crate::chart::Chart;
use crate::error::ChartError;
use crate::table::Table;

const GLOBAL: &str = "global";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nulls {
    /// A null removes the default under it, and a default that is null is none.
    Remove,
    /// They stay, since more defaults are still to come.
    Keep,
}

/// A dependency's values are under its name, and have its parent's `global`.
pub fn coalesce(chart: &Chart, mut values: Table, nulls: Nulls) -> Result<Table, ChartError> {
    for (key, default) in &chart.values {
        let is_child = chart.children.iter().any(|child| child.metadata.name == *key);
        let keeps_nulls = nulls == Nulls::Keep;
        match (values.get_mut(key), default) {
            (Some(Value::Null), _) if !keeps_nulls => _ = values.shift_remove(key),
            (Some(Value::Object(given)), Value::Object(defaults)) if keeps_nulls || is_child => {
                fill(given, defaults, Nulls::Keep)
            }
            (Some(Value::Object(given)), Value::Object(defaults)) => fill(given, &without_nulls(defaults), nulls),
            (None, Value::Null) if !keeps_nulls => {}
            (None, Value::Object(map)) if !keeps_nulls => _ = values.insert(key.clone(), without_nulls(map).into()),
            (None, _) => _ = values.insert(key.clone(), default.clone()),
            _ => {}
        }
    }
    for child in &chart.children {
        let (name, globals) = (&child.metadata.name, values.get(GLOBAL).cloned());
        let Value::Object(own) = values.entry(name).or_insert_with(|| Table::new().into()) else {
            let cause = format!("the value `{name}` must be a map, since it is for the chart of that name");
            return Err(ChartError::new(cause));
        };
        inherit_globals(own, globals.unwrap_or_else(|| Table::new().into()));
        *own = coalesce(child, std::mem::take(own), nulls)?;
    }
    Ok(values)
}

pub fn fill(values: &mut Table, defaults: &Table, nulls: Nulls) {
    for (key, default) in defaults {
        match (values.get_mut(key), default) {
            (None, _) => _ = values.insert(key.clone(), default.clone()),
            (Some(Value::Null), _) if nulls == Nulls::Remove && !default.is_null() => _ = values.shift_remove(key),
            (Some(Value::Object(given)), Value::Object(defaults)) => fill(given, defaults, nulls),
            _ => {}
        }
    }
}

/// The parent's globals win, except where one side is a map and the other is not.
fn inherit_globals(values: &mut Table, parents: Value) {
    let Value::Object(parents) = parents else { return };
    let Value::Object(own) = values.entry(GLOBAL).or_insert_with(|| Table::new().into()) else { return };
    for (key, mut value) in parents {
        match (own.get(&key), &mut value) {
            (Some(Value::Object(old)), Value::Object(new)) => fill(new, old, Nulls::Keep),
            (Some(old), new) if old.is_object() || new.is_object() => continue,
            _ => {}
        }
        own.insert(key, value);
    }
}

fn without_nulls(table: &Table) -> Table {
    let copy = |value: &Value| value.as_object().map_or_else(|| value.clone(), |inner| without_nulls(inner).into());
    table.iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.clone(), copy(value))).collect()
}
