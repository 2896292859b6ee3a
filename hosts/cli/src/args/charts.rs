//! The flags and commands for charts. Where Helm has a flag, it has Helm's name.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

use super::{Context, Form, Format, Policy, Remote, Rules};

/// How many revisions a release keeps by default, as in Helm.
pub const MOST_REVISIONS: u32 = 10;

#[derive(Args, Clone, Default, PartialEq)]
pub struct Values {
    /// A file of values, or - for standard input
    #[arg(long, value_name = "FILE", value_delimiter = ',', help_heading = "Charts")]
    pub values: Vec<PathBuf>,
    /// YAML, over the files.
    #[arg(skip)]
    pub inline: Option<String>,
    /// Set values; null removes one
    #[arg(long, value_name = "KEY=VALUE,...", help_heading = "Charts")]
    pub set: Vec<String>,
    /// Set values as text
    #[arg(long, value_name = "KEY=VALUE,...", help_heading = "Charts")]
    pub set_string: Vec<String>,
    /// Set values to the contents of files
    #[arg(long, value_name = "KEY=FILE", value_delimiter = ',', help_heading = "Charts")]
    pub set_file: Vec<String>,
    /// Set values from JSON
    #[arg(long, value_name = "KEY=JSON,...", help_heading = "Charts")]
    pub set_json: Vec<String>,
    /// Set one value to text, commas and all
    #[arg(long, value_name = "KEY=VALUE", help_heading = "Charts")]
    pub set_literal: Vec<String>,
}

#[derive(Args, Clone, Default, PartialEq)]
pub struct ChartFlags {
    #[command(flatten)]
    pub values: Values,
    /// The chart's version, a range, or `latest` [default: the one that the release has, or else the latest]
    #[arg(long, help_heading = "Charts")]
    pub version: Option<String>,
    /// The repository that has a chart of this name
    #[arg(long, value_name = "URL", help_heading = "Charts")]
    pub repo: Option<String>,
    /// Let the latest version be a prerelease
    #[arg(long, help_heading = "Charts")]
    pub devel: bool,
    #[command(flatten)]
    pub server: ServerFlags,
    /// Download again what the cache has
    #[arg(long, help_heading = "Charts")]
    pub dependency_update: bool,
    /// Do not hold the values to the chart's values.schema.json
    #[arg(long, help_heading = "Charts")]
    pub skip_schema_validation: bool,
}

// How to reach a chart's repository or registry. A doc comment on such a group would replace its commands' own.
#[derive(Args, Clone, Default, PartialEq)]
pub struct ServerFlags {
    /// The user for the chart's repository or registry
    #[arg(long, help_heading = "Charts")]
    pub username: Option<String>,
    /// That user's password; AILERON_REPO_PASSWORD keeps it out of process lists
    #[arg(long, requires = "username", help_heading = "Charts")]
    pub password: Option<String>,
    /// Give the login and the certificate to the servers that the repository's index names too
    #[arg(long, help_heading = "Charts")]
    pub pass_credentials: bool,
    /// Verify the chart's server with these authorities
    #[arg(long, value_name = "FILE", help_heading = "Charts")]
    pub ca_file: Option<PathBuf>,
    /// Show this certificate to the chart's server
    #[arg(long, value_name = "FILE", help_heading = "Charts")]
    pub cert_file: Option<PathBuf>,
    /// That certificate's key
    #[arg(long, value_name = "FILE", requires = "cert_file", help_heading = "Charts")]
    pub key_file: Option<PathBuf>,
    /// Accept any certificate from the chart's server
    #[arg(long, help_heading = "Charts")]
    pub insecure_skip_tls_verify: bool,
    /// Speak to the chart's registry without TLS
    #[arg(long, help_heading = "Charts")]
    pub plain_http: bool,
    /// The file of `helm registry login` [default: Helm's]
    #[arg(long, value_name = "FILE", help_heading = "Charts")]
    pub registry_config: Option<PathBuf>,
    /// The file of `helm repo add` [default: Helm's]
    #[arg(long, value_name = "FILE", help_heading = "Charts")]
    pub repository_config: Option<PathBuf>,
}

#[derive(Args)]
#[command(mut_arg("values", |arg| arg.short('f')), allow_missing_positional = true)]
#[command(mut_arg("policy", |arg| arg.requires("to")))]
pub struct Template {
    /// The release's name
    #[arg(default_value = "release-name")]
    pub name: String,
    /// A folder, a .tgz, a URL, oci://REGISTRY/NAME, catalog/NAME, REPO/NAME, or a name under --repo
    pub chart: String,
    /// Print resources in this form, as `render` does [default: the text as rendered]
    #[arg(long, value_enum)]
    pub to: Option<Form>,
    /// Print only these templates, such as templates/workload.yaml
    #[arg(short, long, value_name = "PATTERN")]
    pub show_only: Vec<String>,
    /// Write a file for each template into this folder, and print only their names
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["to", "show_only"])]
    pub output_dir: Option<PathBuf>,
    /// Put those files under the release's name
    #[arg(long)]
    pub release_name: bool,
    /// Make the release's name from this Go template
    #[arg(long, value_name = "TEMPLATE", conflicts_with = "name")]
    pub name_template: Option<String>,
    /// Print the files in crds/ too
    #[arg(long)]
    pub include_crds: bool,
    /// Print what was rendered even if it is not YAML
    #[arg(long, conflicts_with = "to")]
    pub debug: bool,
    /// Set .Release.IsUpgrade
    #[arg(long)]
    pub is_upgrade: bool,
    /// Leave out Helm's hooks
    #[arg(long)]
    pub no_hooks: bool,
    /// Leave out Helm's test hooks
    #[arg(long)]
    pub skip_tests: bool,
    /// Set .Capabilities.KubeVersion
    #[arg(long, value_name = "VERSION")]
    pub kube_version: Option<String>,
    /// Add to .Capabilities.APIVersions
    #[arg(short, long, value_name = "VERSION", value_delimiter = ',')]
    pub api_versions: Vec<String>,
    #[command(flatten)]
    pub flags: ChartFlags,
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Subcommand)]
pub enum ReleaseCommand {
    /// Create a chart's resources, and record them as a release
    Install(Deploy),
    /// Change a release to another version of its chart, or other values
    Upgrade(Upgrade),
    /// Restore an earlier revision
    Rollback(Rollback),
    /// Delete a release's resources, and its records
    Uninstall(Uninstall),
    /// Show the org's releases
    List(Listing),
    /// Show a release's revisions
    History {
        /// The release
        name: String,
        #[command(flatten)]
        listing: Listing,
    },
}

#[derive(Args)]
#[command(mut_arg("values", |arg| arg.short('f')))]
pub struct Deploy {
    #[command(flatten)]
    pub change: Change,
    /// A folder, a .tgz, a URL, oci://REGISTRY/NAME, catalog/NAME, REPO/NAME, or a name under --repo
    #[arg(help_heading = None::<&str>)]
    pub chart: String,
    #[command(flatten)]
    pub flags: ChartFlags,
    #[command(flatten)]
    pub writing: Writing,
}

#[derive(Args)]
pub struct Upgrade {
    /// Install it if it does not exist
    #[arg(short, long)]
    pub install: bool,
    /// Lay the values given over the release's last ones. With none given, those are used anyway
    #[arg(long, conflicts_with = "reset_values")]
    pub reuse_values: bool,
    /// Go back to the chart's own values, even with none given
    #[arg(long)]
    pub reset_values: bool,
    /// Draw the chart's random values, such as passwords, afresh
    #[arg(long)]
    pub regenerate: bool,
    #[command(flatten)]
    pub deploy: Deploy,
}

#[derive(Args)]
pub struct Rollback {
    #[command(flatten)]
    pub change: Change,
    /// The revision to restore [default: the one before]
    #[arg(help_heading = None::<&str>)]
    pub revision: Option<u32>,
    /// Restore the revision's random values, such as passwords, too
    #[arg(long, help_heading = None::<&str>)]
    pub regenerate: bool,
    #[command(flatten)]
    pub writing: Writing,
}

#[derive(Args)]
pub struct Uninstall {
    #[command(flatten)]
    pub change: Change,
    /// Delete workloads that the release adopted and never wrote to
    #[arg(long, help_heading = None::<&str>)]
    pub take_over: bool,
}

// What every command that changes a release takes.
#[derive(Args)]
pub struct Change {
    /// The release. Its name is org-wide
    pub name: String,
    /// Only show what would change
    #[arg(long)]
    pub dry_run: bool,
    /// Delete the volume sets that leave the release, and their data with them
    #[arg(long, alias = "delete-volume-sets")]
    pub prune_volume_sets: bool,
    /// How to print the plan and the result
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    pub output: Format,
    #[command(flatten)]
    pub remote: Remote,
}

// What those take that add a revision.
#[derive(Args, Default)]
#[command(next_help_heading = "Revision")]
pub struct Writing {
    /// Wait until the new version of every workload is up, and prune only then
    #[arg(long, visible_alias = "ready")]
    pub wait: bool,
    /// Make resources that exist already the release's, whoever they belong to
    #[arg(long, visible_alias = "take-ownership")]
    pub take_over: bool,
    /// Do not run the chart's pre-install and pre-upgrade hooks
    #[arg(long, visible_alias = "skip-jobs")]
    pub no_hooks: bool,
    /// A note for the release's history
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
    /// How many revisions to keep; 0 keeps all
    #[arg(long, visible_alias = "history-limit", value_name = "N", default_value_t = MOST_REVISIONS)]
    pub history_max: u32,
    /// Where to save secret values that the API returns only once, such as an agent's bootstrap token
    #[arg(long, value_name = "FOLDER", default_value = ".aileron/outputs")]
    pub outputs: PathBuf,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub policy: Policy,
}

#[derive(Args)]
pub struct Listing {
    /// How to print them
    #[arg(short, long, value_enum, default_value_t = TableFormat::Text)]
    pub output: TableFormat,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TableFormat {
    Text,
    Json,
}
