//! Which dependencies take part, under which names, and what values they hand up.

use serde_json::Value;

use super::coalesce::{Nulls, coalesce, fill};
use crate::chart::Chart;
use crate::metadata::{Dependency, text};
use crate::table::Table;
use crate::{ChartError, semver};

/// Applies `alias`, `condition`, `tags` and `import-values`.
pub fn process_dependencies(chart: &mut Chart, user: &Table) -> Result<(), ChartError> {
    select_enabled(chart, user, "")?;
    import_values(chart)
}

/// `path` leads from the top of the values to the chart's own.
fn select_enabled(chart: &mut Chart, values: &Table, path: &str) -> Result<(), ChartError> {
    let declared = &chart.metadata.dependencies;
    if declared.is_empty() {
        return Ok(());
    }
    let is_match = |child: &Chart, dependency: &Dependency| {
        child.metadata.name == dependency.name && semver::satisfies(&child.metadata.version, &dependency.version)
    };
    let mut aliased = Vec::new();
    for dependency in declared {
        if let Some(mut child) = chart.children.iter().find(|child| is_match(child, dependency)).cloned() {
            child.metadata.name = dependency.key().to_owned();
            aliased.push(child);
        }
    }
    chart.children.retain(|child| !declared.iter().any(|dependency| is_match(child, dependency)));
    chart.children.extend(aliased);

    let values = coalesce(chart, values.clone(), Nulls::Remove)?;
    for disabled in chart.metadata.dependencies.extract_if(.., |dependency| !is_enabled(dependency, &values, path)) {
        chart.children.retain(|child| child.metadata.name != disabled.key());
    }
    for child in &mut chart.children {
        select_enabled(child, &values, &format!("{path}{}.", child.metadata.name))?;
    }
    Ok(())
}

/// The first condition that is set decides. Failing that, any tag that is true, and then any that is false.
fn is_enabled(dependency: &Dependency, values: &Table, path: &str) -> bool {
    let mut conditions = dependency.condition.trim().split(',');
    let by_condition = conditions.find_map(|condition| lookup(values, &format!("{path}{condition}"))?.as_bool());
    let by_tags = dependency.tags.iter().filter_map(|tag| values.get("tags")?.get(tag)?.as_bool()).max();
    by_condition.or(by_tags).unwrap_or(true)
}

/// The chart's own values win over what it imports.
fn import_values(chart: &mut Chart) -> Result<(), ChartError> {
    for child in &mut chart.children {
        import_values(child)?;
    }
    if chart.metadata.dependencies.is_empty() {
        return Ok(());
    }
    let (mut values, mut imported) = (coalesce(chart, Table::new(), Nulls::Keep)?, Table::new());
    for dependency in &chart.metadata.dependencies {
        for import in &dependency.imports {
            let (child, parent) = match import {
                Value::String(name) => (format!("exports.{name}"), ".".to_owned()),
                _ => (text(&import["child"]), text(&import["parent"])),
            };
            if let Some(Value::Object(table)) = lookup(&values, &format!("{}.{child}", dependency.key())) {
                let nest = |inner: Table, key: &str| Table::from_iter([(key.to_owned(), inner.into())]);
                let nested = if parent == "." { table.clone() } else { parent.rsplit('.').fold(table.clone(), nest) };
                fill(&mut imported, &nested, Nulls::Keep);
            }
        }
    }
    fill(&mut values, &imported, Nulls::Keep);
    chart.values = values;
    Ok(())
}

/// What is at the end of keys that dots separate.
fn lookup<'a>(values: &'a Table, path: &str) -> Option<&'a Value> {
    let mut keys = path.split('.');
    let first = values.get(keys.next()?)?;
    keys.try_fold(first, |value, key| value.get(key))
}
