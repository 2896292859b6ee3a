//! Rows as aligned text, or as JSON.

use std::io::{self, Write};

use serde_json::Value;
use tabwriter::TabWriter;

use crate::args::TableFormat;
use crate::error::Error;
use crate::terminal::{self, printable};

/// JSON has every field, and text only `columns`.
pub fn print(rows: Vec<Value>, format: TableFormat, columns: &[&str]) -> Result<(), Error> {
    terminal::print(&match format {
        TableFormat::Json => format!("{:#}\n", Value::from(rows)),
        TableFormat::Text => table(&rows, columns).map_err(Error::Write)?,
    })
}

fn table(rows: &[Value], columns: &[&str]) -> io::Result<String> {
    // A tab would start another column.
    let cell = |value: &Value| match value {
        Value::String(text) => printable(text).replace('\t', " "),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    let mut aligned = Vec::new();
    let mut writer = TabWriter::new(&mut aligned).minwidth(0).padding(2);
    writeln!(writer, "{}", columns.join("\t").to_uppercase())?;
    for row in rows {
        writeln!(writer, "{}", columns.iter().map(|name| cell(&row[name])).collect::<Vec<_>>().join("\t"))?;
    }
    writer.flush()?;
    Ok(String::from_utf8_lossy(&aligned).lines().map(|line| line.trim_end().to_owned() + "\n").collect())
}
