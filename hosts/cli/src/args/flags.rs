//! The groups of flags that several commands take.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args};

use super::ChartFlags;

/// An environment's sources have their own.
const FOR_PATHS: [&str; 12] = [
    "paths",
    "file",
    "release_name",
    "values",
    "set",
    "set_string",
    "set_file",
    "set_json",
    "set_literal",
    "version",
    "repo",
    "devel",
];

#[derive(Args, Clone, Default)]
#[command(group(ArgGroup::new("given").args(["paths", "file"]).multiple(true)))]
pub struct Input {
    /// A file, a folder (read recursively), a chart, or - for standard input. Leave it out with --env
    #[arg(value_name = "PATH", required_unless_present_any = ["file", "env"])]
    pub paths: Vec<PathBuf>,
    /// The same as PATH, as in `cpln apply`
    #[arg(short, long, value_name = "PATH")]
    pub file: Vec<PathBuf>,
    /// One of the environments in aileron.yaml, in the place of PATH
    #[arg(short, long, value_name = "ENV", conflicts_with_all = FOR_PATHS)]
    pub env: Option<String>,
    /// Set one of the environment's variables
    #[arg(long, value_name = "NAME=VALUE", conflicts_with = "given")]
    pub var: Vec<String>,
    /// A chart's .Release.Name [default: that of --release, then the chart's own]
    #[arg(long, value_name = "NAME", help_heading = "Charts")]
    pub release_name: Option<String>,
    #[command(flatten)]
    pub chart: ChartFlags,
    /// Stands in for `release_name`, and is no mistake without a chart.
    #[arg(skip)]
    pub release: Option<String>,
    /// The command does without the key of an encrypted file of values.
    #[arg(skip)]
    pub is_only_checked: bool,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Rules")]
pub struct Rules {
    /// Set a rule, a group or `all` to error, warning or off, over what AILERON_RULES and aileron.yaml say
    #[arg(long, value_name = "NAME=LEVEL", value_delimiter = ',')]
    pub rule: Vec<String>,
    /// Say that a resource exists although no manifest defines it, such as //secret/db
    #[arg(long, value_name = "LINK", value_delimiter = ',')]
    pub external: Vec<String>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Policy")]
pub struct Policy {
    /// A file or folder of Guardrails and Plugins, besides those that aileron.yaml names
    #[arg(long, value_name = "PATH")]
    pub policy: Vec<PathBuf>,
    /// The Kubernetes namespace of what names none
    #[arg(short, long)]
    pub namespace: Option<String>,
    /// Show what plugins print
    #[arg(long)]
    pub plugin_logs: bool,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Context")]
pub struct Context {
    /// The org [default: CPLN_ORG, then aileron.yaml's, then the profile's]
    #[arg(long)]
    pub org: Option<String>,
    /// The GVC [default: the one that the file defines, then CPLN_GVC, then aileron.yaml's, then the profile's]
    #[arg(long)]
    pub gvc: Option<String>,
    /// The cpln profile [default: CPLN_PROFILE, then the default one]
    #[arg(long)]
    pub profile: Option<String>,
    /// The API's URL [default: CPLN_ENDPOINT, then the profile's, then Control Plane's]
    #[arg(long, value_name = "URL")]
    pub endpoint: Option<String>,
    /// The token; CPLN_TOKEN keeps it out of process lists [default: CPLN_TOKEN, then the profile's]
    #[arg(long)]
    pub token: Option<String>,
}

#[derive(Args)]
pub struct Remote {
    #[command(flatten)]
    pub pace: Pace,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Pace")]
pub struct Pace {
    /// How many resources to work on at once
    #[arg(long, value_name = "N", default_value_t = Pace::default().concurrency, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub concurrency: u16,
    /// How long to wait for one resource to be ready, or gone [default: 5m, and longer while a rollout makes progress]
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    pub timeout: Option<Duration>,
}

/// For the commands that only read, and so wait for nothing.
impl Default for Pace {
    fn default() -> Pace {
        Pace { concurrency: 32, timeout: None }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Ownership")]
pub struct Ownership {
    /// Act as this release, which owns what it applies and keeps a history. The name is org-wide
    #[arg(long, value_name = "NAME", value_parser = release_name, conflicts_with = "env")]
    pub release: Option<String>,
    /// Act on resources that belong to another owner, or that differ and belong to none
    #[arg(long)]
    pub take_over: bool,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Ownership")]
#[command(group(ArgGroup::new("owner").args(["release", "env"])))]
#[command(group(ArgGroup::new("pruning").args(["prune", "env"]).multiple(true)))]
pub struct Pruning {
    /// Delete what carries the release's tag but is no longer in the input
    #[arg(long, requires = "owner")]
    pub prune: bool,
    /// Prune volume sets too, and their data with them
    #[arg(long, alias = "delete-volume-sets", requires = "pruning")]
    pub prune_volume_sets: bool,
}

/// An empty name is usually an unset variable, and would make every such pipeline one release.
fn release_name(text: &str) -> Result<String, &'static str> {
    let is_valid =
        (1..=63).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if is_valid { Ok(text.to_owned()) } else { Err("use 1 to 63 letters, digits, `-`, `_` and `.`") }
}
