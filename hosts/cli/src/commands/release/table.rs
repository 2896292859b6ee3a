//! What `release list` and `release history` print.

use std::io::{self, Write};
use std::process::ExitCode;

use aileron_runtime::wit::report::Revision;
use serde_json::{Value, json};
use tabwriter::TabWriter;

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
        TableFormat::Text => table(&rows, columns).map_err(Error::Write)?,
    })?;
    Ok(ExitCode::SUCCESS)
}

fn table(rows: &[Value], columns: &[&str]) -> io::Result<String> {
    // A tab would start another column.
    let cell = |value: &Value| value.as_str().map_or(value.to_string(), |text| printable(text).replace('\t', " "));
    let mut aligned = Vec::new();
    let mut writer = TabWriter::new(&mut aligned).minwidth(0).padding(2);
    writeln!(writer, "{}", columns.join("\t").to_uppercase())?;
    for row in rows {
        writeln!(writer, "{}", columns.iter().map(|name| cell(&row[name])).collect::<Vec<_>>().join("\t"))?;
    }
    writer.flush()?;
    Ok(String::from_utf8_lossy(&aligned).lines().map(|line| line.trim_end().to_owned() + "\n").collect())
}
