//! What `release list` and `release history` print.

use std::process::ExitCode;

use aileron_runtime::wit::report::Revision;
use serde_json::json;

use crate::args::TableFormat;
use crate::error::Error;

pub const RELEASES: &[&str] = &["name", "gvc", "revision", "updated", "status", "chart", "version"];
pub const HISTORY: &[&str] = &["revision", "updated", "status", "chart", "version", "description"];

pub fn print(revisions: &[Revision], format: TableFormat, columns: &[&str]) -> Result<ExitCode, Error> {
    let row = |Revision { name, number, gvc, updated, status, chart, version, app_version, description }: &Revision| {
        json!({
            "name": name, "revision": number, "gvc": gvc, "updated": updated, "status": status,
            "chart": chart, "version": version, "appVersion": app_version, "description": description,
        })
    };
    crate::table::print(revisions.iter().map(row).collect(), format, columns)?;
    Ok(ExitCode::SUCCESS)
}
