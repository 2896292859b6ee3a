//! The commands for looking through the catalog.

use clap::Subcommand;

use super::TableFormat;

#[derive(Subcommand)]
pub enum CatalogCommand {
    /// Show the charts, each with its newest version
    List {
        /// How to print them
        #[arg(short, long, value_enum, default_value_t = TableFormat::Text)]
        output: TableFormat,
    },
    /// Show a chart's versions, and its values.yaml
    Show {
        /// The chart, such as postgres
        name: String,
        /// The version whose values to show, or a range [default: the newest that is no prerelease]
        #[arg(long)]
        version: Option<String>,
        /// How to print it
        #[arg(short, long, value_enum, default_value_t = TableFormat::Text)]
        output: TableFormat,
    },
}
