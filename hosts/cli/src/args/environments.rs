//! The commands that ship an app.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::Resettable;
use clap::{Args, Subcommand};

use super::{Context, Format, Input, Listing, Policy, Remote, Rules, TableFormat};

/// These commands mostly read, so that a hundred workloads take one round trip and not four.
const CONCURRENCY: &str = "128";

#[derive(Args)]
pub struct Init {
    /// A folder with cpflow's files, a compose file, or the link to a live GVC, such as //gvc/shop
    #[arg(long, value_name = "FOLDER|LINK")]
    pub from: Option<String>,
    /// The project's name [default: from the folder, the GVC or the apps]
    #[arg(long)]
    pub name: Option<String>,
    /// Where to write the project. No file is overwritten
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    pub out_dir: PathBuf,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
#[command(mut_arg("concurrency", |arg| arg.default_value(CONCURRENCY)))]
pub struct Deploy {
    /// One of the environments in aileron.yaml
    #[arg(value_name = "ENV")]
    pub env: String,
    /// Set one of its variables
    #[arg(long, value_name = "NAME=VALUE")]
    pub var: Vec<String>,
    /// Only show what would change
    #[arg(long)]
    pub dry_run: bool,
    /// Only save the plan, for `apply --plan`
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Leave out the environment's job and its charts' hooks
    #[arg(long, visible_alias = "no-hooks")]
    pub skip_jobs: bool,
    /// Make resources that exist already the environment's, whoever they belong to
    #[arg(long)]
    pub take_over: bool,
    /// Delete the volume sets that leave the environment, and their data with them
    #[arg(long, alias = "delete-volume-sets")]
    pub prune_volume_sets: bool,
    /// Draw the charts' random values, such as passwords, afresh
    #[arg(long)]
    pub regenerate: bool,
    /// A note for the environment's history
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
    /// Where to save secret values that the API returns only once, such as an agent's bootstrap token
    #[arg(long, value_name = "FOLDER", default_value = ".aileron/outputs")]
    pub outputs: PathBuf,
    /// How to print the plan and the result
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    pub output: Format,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    pub remote: Remote,
}

#[derive(Args)]
#[command(mut_arg("env", |arg| arg.value_name("TO").help("The environment to deploy them to")))]
pub struct Promote {
    /// The environment whose images are taken
    #[arg(value_name = "FROM")]
    pub from: String,
    #[command(flatten)]
    pub deploy: Deploy,
}

#[derive(Args)]
pub struct RollBack {
    /// One of the environments in aileron.yaml
    #[arg(value_name = "ENV")]
    pub env: String,
    /// The revision to restore [default: the last good one that differs from what is live]
    pub revision: Option<u32>,
    /// Only show what would change
    #[arg(long)]
    pub dry_run: bool,
    /// How to print the plan and the result
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    pub output: Format,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    pub remote: Remote,
}

#[derive(Subcommand)]
pub enum EnvCommand {
    /// Show the project's environments, and when each expires
    List(Listing),
    /// Show an environment's revisions
    History {
        /// The environment
        #[arg(value_name = "ENV")]
        env: String,
        #[command(flatten)]
        listing: Listing,
    },
    /// Delete an environment's resources and its history. It needs none of its sources
    Delete {
        /// The environment
        #[arg(value_name = "ENV")]
        env: String,
        /// Delete its volume sets, and their data with them, although it does not expire
        #[arg(long, visible_alias = "prune-volume-sets")]
        delete_volume_sets: bool,
        /// Delete workloads that it adopted and never wrote to
        #[arg(long)]
        take_over: bool,
        #[command(flatten)]
        removal: Removal,
    },
    /// Delete the environments whose time is up
    Expire(Removal),
}

#[derive(Args)]
pub struct Removal {
    /// Only show what would be deleted
    #[arg(long)]
    pub dry_run: bool,
    /// How to print the result
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    pub output: Format,
    #[command(flatten)]
    pub remote: Remote,
}

#[derive(Args)]
#[command(mut_arg("paths", |arg| arg.required_unless_present(Resettable::Reset)), mut_arg("var", |arg| arg.hide(true)))]
pub struct Status {
    #[command(flatten)]
    pub input: Input,
    /// The release that the manifests were applied as or, with no PATH, whose workloads are meant
    #[arg(long, value_name = "NAME", conflicts_with = "env")]
    pub release: Option<String>,
    /// How to print them
    #[arg(short, long, value_enum, default_value_t = TableFormat::Text)]
    pub output: TableFormat,
    /// How many workloads to read at once
    #[arg(long, value_name = "N", default_value = CONCURRENCY, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub concurrency: u16,
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
pub struct Workload {
    /// The workload
    #[arg(value_name = "WORKLOAD")]
    pub name: String,
    /// The environment that it is in [default: the org and the GVC]
    #[arg(short, long, value_name = "ENV")]
    pub env: Option<String>,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
pub struct Logs {
    /// Go on printing new lines
    #[arg(short, long)]
    pub follow: bool,
    /// How far to look back
    #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = humantime::parse_duration)]
    pub since: Duration,
    /// How many of the latest lines to start with
    #[arg(long, visible_alias = "tail", value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=5000))]
    pub limit: u32,
    #[command(flatten)]
    pub workload: Workload,
}

#[derive(Args)]
pub struct Run {
    /// Which of the workload's containers, if it has several
    #[arg(long, value_name = "NAME")]
    pub container: Option<String>,
    /// How long the job may take, up to 24h
    #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = humantime::parse_duration)]
    pub timeout: Duration,
    #[command(flatten)]
    pub workload: Workload,
    /// The program and its arguments. Without one, a cron workload runs its own
    #[arg(last = true, help_heading = None::<&str>)]
    pub command: Vec<String>,
}
