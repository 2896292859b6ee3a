//! The arguments of `aileron plugin`.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};

use super::TableFormat;

#[derive(Subcommand)]
pub enum PluginCommand {
    /// Start a plugin, with a policy file and a test, in a new folder
    New {
        /// The folder, whose name is the plugin's
        folder: PathBuf,
        #[arg(long, value_enum, default_value_t = PluginLanguage::Rust)]
        language: PluginLanguage,
    },
    /// Build the plugin in a folder into one .wasm file
    Build {
        #[arg(default_value = ".")]
        folder: PathBuf,
        /// Where to put it [default: NAME.wasm in the folder]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Rust's target, which may also be wasm32-wasip2
        #[arg(long, default_value = "wasm32-unknown-unknown")]
        target: String,
    },
    /// Show what a plugin does, and the parameters it takes
    Inspect {
        /// A file, the name of a bundled plugin, or oci://REFERENCE [default: a list of the bundled plugins]
        source: Option<String>,
        #[arg(short, long, value_enum, default_value_t = TableFormat::Text)]
        output: TableFormat,
    },
    /// Store a plugin in an OCI registry, and print the reference that pins it
    Push {
        file: PathBuf,
        /// Such as registry.example.com/team/plugin:1.0
        reference: String,
    },
    /// Fetch a plugin from an OCI registry, and print the reference that pins it
    Pull {
        /// With a tag or a digest
        reference: String,
        /// Where to put it [default: NAME.wasm]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PluginLanguage {
    Rust,
    Python,
    Javascript,
}
