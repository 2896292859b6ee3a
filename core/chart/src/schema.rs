//! Holding the values of a chart and its dependencies to their `values.schema.json`.

use aileron_json_schema::{Mistake, SchemaError};
use serde_json::Value;

use crate::chart::Chart;
use crate::{ChartError, values};

/// The error has a line for each mistake.
pub fn check(chart: &Chart, values: &Value) -> Result<(), ChartError> {
    let mut lines = Vec::new();
    describe_mistakes(chart, values, "", &mut lines);
    if lines.is_empty() { Ok(()) } else { Err(ChartError::new(lines.join("\n"))) }
}

/// `path` has the keys under which the user sets these values, each after a dot.
fn describe_mistakes(chart: &Chart, values: &Value, path: &str, lines: &mut Vec<String>) {
    if let Some(schema) = &chart.files.schema {
        let file = format!("{}values.schema.json", chart.files.prefix);
        let describe = |Mistake { field, cause }| format!("{file}: .Values{path}{field}: {cause}");
        match mistakes(schema, values) {
            Ok(mistakes) => lines.extend(mistakes.into_iter().map(describe)),
            Err(cause) => lines.push(format!("{file}: it is not a usable JSON Schema: {cause}")),
        }
    }
    for child in &chart.children {
        let name = &child.metadata.name;
        if values[name].is_object() {
            describe_mistakes(child, &values[name], &format!("{path}.{name}"), lines);
        }
    }
}

fn mistakes(schema: &[u8], values: &Value) -> Result<Vec<Mistake>, SchemaError> {
    let schema = aileron_json_schema::read(schema)?;
    aileron_json_schema::check(&schema, &values::without_injected(values, &schema))
}
