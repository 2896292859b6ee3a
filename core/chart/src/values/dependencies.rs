//! Which dependencies take part, under which names, and what values they hand up.

use serde_json::Value;

use super::layers::{Nulls, fill, with_defaults};
use super::{Table, at_path};
use crate::chart::Chart;
use crate::metadata::{Dependency, text};
use crate::{ChartError, semver};

/// Applies `alias`, `condition`, `tags` and `import-values`.
pub fn settle(chart: &mut Chart, user: &Table) -> Result<(), ChartError> {
    choose(chart, user, "")?;
    import(chart)
}

/// `path` leads from the top of the values to the chart's own.
fn choose(chart: &mut Chart, values: &Table, path: &str) -> Result<(), ChartError> {
    let declared = &chart.metadata.dependencies;
    if declared.is_empty() {
        return Ok(());
    }
    let answers = |child: &Chart, it: &Dependency| {
        child.metadata.name == it.name && semver::fits(&it.version, &child.metadata.version)
    };
    let undeclared = chart.children.iter().filter(|child| !declared.iter().any(|it| answers(child, it))).cloned();
    let aliased = declared.iter().filter_map(|it| {
        let mut child = chart.children.iter().find(|child| answers(child, it))?.clone();
        child.metadata.name = it.key().to_owned();
        Some(child)
    });
    chart.children = undeclared.chain(aliased).collect();

    let values = with_defaults(chart, values.clone(), Nulls::Remove)?;
    let off: Vec<_> = chart.metadata.dependencies.extract_if(.., |it| !is_on(it, &values, path)).collect();
    chart.children.retain(|child| !off.iter().any(|it| it.key() == child.metadata.name));
    chart.children.iter_mut().try_for_each(|child| choose(child, &values, &format!("{path}{}.", child.metadata.name)))
}

/// The first condition that is set decides. Failing that, any tag that is true, and then any that is false.
fn is_on(dependency: &Dependency, values: &Table, path: &str) -> bool {
    let condition =
        dependency.condition.trim().split(',').find_map(|it| at_path(values, &format!("{path}{it}"))?.as_bool());
    let by_tags = dependency.tags.iter().filter_map(|tag| values.get("tags")?.get(tag)?.as_bool()).max();
    condition.or(by_tags).unwrap_or(true)
}

/// The chart's own values win over what it imports.
fn import(chart: &mut Chart) -> Result<(), ChartError> {
    chart.children.iter_mut().try_for_each(import)?;
    if chart.metadata.dependencies.is_empty() {
        return Ok(());
    }
    let (mut values, mut imported) = (with_defaults(chart, Table::new(), Nulls::Keep)?, Table::new());
    for (dependency, import) in
        chart.metadata.dependencies.iter().flat_map(|it| it.imports.iter().map(move |one| (it, one)))
    {
        let (child, parent) = match import {
            Value::String(name) => (format!("exports.{name}"), ".".to_owned()),
            _ => (text(&import["child"]), text(&import["parent"])),
        };
        if let Some(Value::Object(table)) = at_path(&values, &format!("{}.{child}", dependency.key())) {
            let wrap = |inner: Table, key: &str| Table::from_iter([(key.to_owned(), inner.into())]);
            fill(&mut imported, &parent.rsplit('.').filter(|_| parent != ".").fold(table.clone(), wrap), Nulls::Keep);
        }
    }
    fill(&mut values, &imported, Nulls::Keep);
    chart.values = values;
    Ok(())
}
