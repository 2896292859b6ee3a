//! What `release list` and `release history` print.

use std::process::ExitCode;

use aileron_runtime::wit::report::Revision;
use serde_json::{Value, json};

use crate::args::TableFormat;
use crate::error::Error;
use crate::terminal::{self, printable};

pub const RELEASES: &[&str] = &["name", "gvc", "revision", "updated", "status", "chart", "version"];
pub const HISTORY: &[&str] = &["revision", "updated", "status", "chart", "version", "description"];

/// JSON has every field, and text only `columns`.
pub fn print(revisions: &[Revision], format: TableFormat, columns: &[&str]) -> Result<ExitCode, Error> {
    let row = |Revision { name, number, gvc, updated, status, chart, version, app_version, description }: &Revision| {
        json!({
            "name": name, "revision": number, "gvc": gvc, "updated": updated, "status": status,
            "chart": chart, "version": version, "appVersion": app_version, "description": description,
        })
    };
    let rows: Vec<Value> = revisions.iter().map(row).collect();
    terminal::print(&match format {
        TableFormat::Json => format!("{:#}\n", Value::from(rows)),
        TableFormat::Text => table(&rows, columns),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn table(rows: &[Value], columns: &[&str]) -> String {
    let cell = |value: &Value| value.as_str().map_or(value.to_string(), |text| printable(text).into_owned());
    let mut lines = vec![columns.iter().map(|name| name.to_uppercase()).collect::<Vec<_>>()];
    lines.extend(rows.iter().map(|row| columns.iter().map(|name| cell(&row[name])).collect()));
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or_default();
    let widths: Vec<usize> = (0..columns.len()).map(width).collect();
    let pad = |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width + 2 - cell.chars().count());
    lines
        .iter()
        .map(|line| line.iter().zip(&widths).map(pad).collect::<String>().trim_end().to_owned() + "\n")
        .collect()
}
