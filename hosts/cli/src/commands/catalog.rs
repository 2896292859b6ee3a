//! `aileron catalog`.

use aileron_chart_loader::wit::Summary;
use aileron_chart_loader::{CatalogChart, CatalogListing, Renderer};
use serde_json::{Value, json};

use crate::args::{CatalogCommand, ChartFlags, TableFormat};
use crate::error::Error;
use crate::terminal::{self, printable};
use crate::{charts, table};

pub fn run(command: CatalogCommand) -> Result<(), Error> {
    let renderer = Renderer::new(charts::options(&ChartFlags::default()));
    match command {
        CatalogCommand::List { output } => list(renderer.list_catalog()?, output),
        CatalogCommand::Show { name, version, output } => {
            let name = name.strip_prefix("catalog/").unwrap_or(&name);
            show(renderer.catalog_chart(name, &version.unwrap_or_default())?, output)
        }
    }
}

fn list(CatalogListing { charts, is_complete }: CatalogListing, format: TableFormat) -> Result<(), Error> {
    table::print(charts.iter().map(row).collect(), format, &["name", "version", "description"])?;
    if !is_complete {
        terminal::say(
            "The registry does not list its charts, so these are the ones that this version of Aileron knows of. \
             Others work by name.",
        );
    }
    Ok(())
}

fn show(CatalogChart { summary, versions, values }: CatalogChart, format: TableFormat) -> Result<(), Error> {
    if let TableFormat::Json = format {
        let mut chart = row(&summary);
        (chart["versions"], chart["values"]) = (versions.into(), values.into());
        return terminal::print(&format!("{chart:#}\n"));
    }
    // All but the values are comments, so that the output can be saved as a file of values.
    let about = [
        format!("# {} {}", summary.name, summary.version),
        format!("# {}", one_line(&summary.description)),
        format!("# Versions: {}", versions.join(", ")),
        String::new(),
    ];
    let about = about.iter().map(String::as_str).filter(|line| *line != "# ");
    let lines = about.chain(values.trim_start_matches('\u{feff}').lines());
    terminal::print(&lines.map(|line| printable(line) + "\n").collect::<String>())
}

fn row(Summary { name, version, app_version, description }: &Summary) -> Value {
    json!({"name": name, "version": version, "appVersion": app_version, "description": one_line(description)})
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
