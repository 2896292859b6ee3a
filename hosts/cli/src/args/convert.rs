//! The flags of `convert`.

use std::path::PathBuf;

use clap::Args;

use super::{ChartFlags, Context, FindingFormat, Form};

#[derive(Args, Default)]
pub struct Convert {
    /// A compose file, Kubernetes manifests, a folder, a Helm chart, or - for standard input
    #[arg(value_name = "PATH", required_unless_present = "file")]
    pub paths: Vec<PathBuf>,
    /// The same as PATH, as in `docker compose` and `cpln convert`
    #[arg(short, long, value_name = "PATH")]
    pub file: Vec<PathBuf>,
    /// The form to write [default: cpln]
    #[arg(long, value_enum)]
    pub to: Option<Form>,
    /// Write a project in this folder, with the secret values apart. No file is overwritten
    #[arg(long, value_name = "FOLDER")]
    pub out_dir: Option<PathBuf>,
    /// How to print the findings: on standard output with --out-dir, and else on standard error
    #[arg(short, long, value_enum)]
    pub output: Option<FindingFormat>,
    /// The name of the project, and of its GVC unless one is given [default: from the input or its folder]
    #[arg(long)]
    pub name: Option<String>,
    /// The Kubernetes namespace of a chart's release, and of what --to crd writes
    #[arg(short, long)]
    pub namespace: Option<String>,
    /// Read variables from this file, in the place of .env
    #[arg(long, value_name = "FILE", help_heading = "Compose")]
    pub env_file: Vec<String>,
    /// Include the services of this profile, or of all with '*' [default: COMPOSE_PROFILES]
    #[arg(long, value_name = "PROFILE", value_delimiter = ',', help_heading = "Compose")]
    pub compose_profile: Vec<String>,
    /// A chart's .Release.Name [default: the chart's own name]
    #[arg(long, value_name = "NAME", help_heading = "Charts")]
    pub release_name: Option<String>,
    #[command(flatten)]
    pub chart: ChartFlags,
    #[command(flatten)]
    pub context: Context,
}
