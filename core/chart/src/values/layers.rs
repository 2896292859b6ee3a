//! Filling in what the user's values leave out, from a chart's defaults and its dependencies'.

use serde_json::Value;

use super::Table;
use crate::ChartError;
use crate::chart::Chart;

const GLOBAL: &str = "global";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nulls {
    /// A null removes the default under it, and a default that is null is none.
    Remove,
    /// They stay, since more defaults are still to come.
    Keep,
}

/// A dependency's values are under its name, and have its parent's `global`.
pub fn with_defaults(chart: &Chart, mut values: Table, nulls: Nulls) -> Result<Table, ChartError> {
    for (key, default) in &chart.values {
        let is_child = chart.children.iter().any(|child| child.metadata.name == *key);
        let cleaned = |nulls| if nulls == Nulls::Remove { without_nulls(default) } else { default.clone() };
        match (values.get_mut(key), nulls) {
            (Some(Value::Null), Nulls::Remove) => drop(values.shift_remove(key)),
            (Some(Value::Object(given)), _) => {
                let nulls = if is_child { Nulls::Keep } else { nulls };
                cleaned(nulls).as_object().into_iter().for_each(|defaults| fill(given, defaults, nulls));
            }
            (None, _) if nulls == Nulls::Keep || !default.is_null() => drop(values.insert(key.clone(), cleaned(nulls))),
            _ => {}
        }
    }
    for child in &chart.children {
        let (name, global) = (&child.metadata.name, values.get(GLOBAL).cloned());
        let Value::Object(own) = values.entry(name).or_insert_with(|| Table::new().into()) else {
            return Err(ChartError::new(format!(
                "the value `{name}` must be a map, since it is for the chart of that name"
            )));
        };
        inherit(own, global.unwrap_or_else(|| Table::new().into()));
        *own = with_defaults(child, std::mem::take(own), nulls)?;
    }
    Ok(values)
}

pub fn fill(values: &mut Table, defaults: &Table, nulls: Nulls) {
    for (key, default) in defaults {
        match (values.get_mut(key), default) {
            (None, _) => drop(values.insert(key.clone(), default.clone())),
            (Some(Value::Null), _) if nulls == Nulls::Remove && !default.is_null() => drop(values.shift_remove(key)),
            (Some(Value::Object(given)), Value::Object(defaults)) => fill(given, defaults, nulls),
            _ => {}
        }
    }
}

/// The parent's globals win, except where one side is a map and the other is not.
fn inherit(values: &mut Table, parents: Value) {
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

fn without_nulls(value: &Value) -> Value {
    let Value::Object(entries) = value else { return value.clone() };
    entries.iter().filter(|(_, it)| !it.is_null()).map(|(key, it)| (key.clone(), without_nulls(it))).collect()
}
