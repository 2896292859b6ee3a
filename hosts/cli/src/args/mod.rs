//! The command line.

mod catalog;
mod charts;
mod environments;
mod export;
mod gitops;
mod plugin;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::Resettable;
use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

pub use catalog::CatalogCommand;
pub use charts::{
    Change, ChartFlags, Listing, MOST_REVISIONS, ReleaseCommand, Rollback, TableFormat, Template, Uninstall, Upgrade,
    Values, Writing,
};
pub use environments::{Deploy, EnvCommand, Init, Logs, Promote, Removal, RollBack, Run, Status, Workload};
pub use export::{Export, Target};
pub use gitops::{ArgocdCommand, Filter, PostRender};
pub use plugin::{PluginCommand, PluginLanguage};

/// Manage Control Plane resources from Git.
#[derive(Parser)]
#[command(name = "aileron", version, max_term_width = 100)]
#[command(after_help = "Try it without an account: aileron sandbox -- aileron apply PATH")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a project: from nothing, from a live GVC, or from cpflow's folder
    Init(Init),
    /// Run an environment's job, roll it out, and go back if that fails
    Deploy(Deploy),
    /// Deploy the images that one environment runs to another
    Promote(Promote),
    /// Restore an earlier revision of an environment
    Rollback(RollBack),
    /// List and delete deployed environments
    #[command(subcommand)]
    Env(EnvCommand),
    /// Show each workload's image, health, URL and drift
    Status(Status),
    /// Print what a workload's containers have logged
    Logs(Logs),
    /// Run a command once, with a workload's image and configuration
    Run(Run),
    /// Print manifests as cpln manifests, Kubernetes objects, Terraform or Pulumi
    Render(Render),
    /// Find what the platform would reject or break on, without calling it
    Lint(Lint),
    /// Show what apply would change
    Plan(Plan),
    /// Create and update resources until they match their manifests
    Apply(Apply),
    /// Delete the resources that the manifests name
    Delete(Delete),
    /// Write what is live as manifests, Terraform or Pulumi
    Export(Export),
    /// Render a chart, as `helm template` does
    Template(Template),
    /// Install charts and keep their history, as `cpln helm` does
    #[command(subcommand)]
    Release(Box<ReleaseCommand>),
    /// Look through the charts that catalog/NAME stands for
    #[command(subcommand)]
    Catalog(CatalogCommand),
    /// Be Argo CD's config-management plugin
    #[command(subcommand)]
    Argocd(ArgocdCommand),
    /// Be a KRM function, for kustomize and kpt
    Krm(Filter),
    /// Be Helm's post-renderer
    PostRender(PostRender),
    /// Run the test cases of guardrails and plugins
    Test(Test),
    /// Start, build, inspect and share plugins
    #[command(subcommand)]
    Plugin(PluginCommand),
    /// Describe a field or a lint rule
    Explain(Explain),
    /// Print JSON Schema for editors
    Schema(Schema),
    /// Draw the references between resources
    Graph(Graph),
    /// Print the CustomResourceDefinitions that the operator serves
    Crds,
    /// Check your login, permissions and endpoints
    Doctor(Doctor),
    /// Simulate the Control Plane API on this machine
    Sandbox(Sandbox),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write a man page for each command
    #[command(hide = true)]
    Man { folder: PathBuf },
}

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    pub input: Input,
    /// The form to print
    #[arg(long, value_enum, default_value_t = Target::Cpln)]
    pub to: Target,
    /// Write a whole Terraform or Pulumi project in this folder. No file is overwritten
    #[arg(long, value_name = "FOLDER")]
    pub out_dir: Option<PathBuf>,
    /// The syntax of manifests
    #[arg(short, long, value_enum, default_value_t = Syntax::Yaml)]
    pub output: Syntax,
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
pub struct Doctor {
    /// Also test what Aileron assumes about the API, on throwaway resources that run no container
    #[arg(long)]
    pub probe: bool,
    /// How to print the report
    #[arg(short, long, value_enum, default_value_t = TableFormat::Text)]
    pub output: TableFormat,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
#[command(mut_arg("paths", |arg| arg.required_unless_present(Resettable::Reset)))]
pub struct Lint {
    #[command(flatten)]
    pub input: Input,
    /// How to print the findings
    #[arg(short, long, value_enum, default_value_t = FindingFormat::Text)]
    pub output: FindingFormat,
    /// Exit with 1 on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Make the safe fixes in place
    #[arg(long, requires = "given")]
    pub fix: bool,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
pub struct Explain {
    /// A rule, a group of rules, a kind, or a path such as workload.spec.containers.cpu [default: a list of them]
    #[arg(value_name = "FIELD|RULE")]
    pub topic: Option<String>,
    /// Print the reference of all rules, as Markdown
    #[arg(long, conflicts_with = "topic")]
    pub markdown: bool,
}

#[derive(Args)]
pub struct Schema {
    /// Only this kind
    pub kind: Option<String>,
    /// Only this form
    #[arg(long, visible_alias = "to", value_enum)]
    pub form: Option<Form>,
    /// Refuse fields that this version does not know
    #[arg(long)]
    pub strict: bool,
}

#[derive(Args)]
pub struct Graph {
    #[command(flatten)]
    pub input: Input,
    /// The language to draw in
    #[arg(short, long, value_enum, default_value_t = Language::Mermaid)]
    pub output: Language,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    pub input: Input,
    /// How to print the plan
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    pub output: Format,
    /// Save the plan, for `apply --plan`
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Leave out the environment's job and its charts' hooks
    #[arg(long, visible_alias = "no-hooks", requires = "env")]
    pub skip_jobs: bool,
    /// Exit with 1 if anything would change
    #[arg(long)]
    pub exit_code: bool,
    /// List what is live in the manifests' GVCs but in no manifest, and count it as a change
    #[arg(long)]
    pub unmanaged: bool,
    /// Show what each plugin changed
    #[arg(long)]
    pub show_transforms: bool,
    /// Let a chart's random values, such as passwords, replace the live ones
    #[arg(long, help_heading = "Charts")]
    pub regenerate: bool,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    pub ownership: Ownership,
    #[command(flatten)]
    pub pruning: Pruning,
    #[command(flatten)]
    pub remote: Remote,
}

#[derive(Args)]
#[command(mut_arg("paths", |arg| arg.required_unless_present("plan")))]
pub struct Apply {
    #[command(flatten)]
    pub input: Input,
    /// Do exactly what `plan --out` saved in this file, or nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = SAVED_IN_PLAN)]
    pub plan: Option<PathBuf>,
    /// How to print the result
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    pub output: Format,
    /// Wait until the new version of every workload is up
    #[arg(long)]
    pub ready: bool,
    /// Where to save secret values that the API returns only once, such as an agent's bootstrap token
    #[arg(long, value_name = "FOLDER", default_value = ".aileron/outputs")]
    pub outputs: PathBuf,
    /// Let a chart's random values, such as passwords, replace the live ones
    #[arg(long, help_heading = "Charts")]
    pub regenerate: bool,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    pub ownership: Ownership,
    #[command(flatten)]
    pub pruning: Pruning,
    #[command(flatten)]
    pub remote: Remote,
}

#[derive(Args)]
#[command(mut_arg("env", |arg| arg.hide(true)), mut_arg("var", |arg| arg.hide(true)))]
pub struct Delete {
    #[command(flatten)]
    pub input: Input,
    /// How to print the result
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    pub output: Format,
    /// Only show what would be deleted
    #[arg(long)]
    pub dry_run: bool,
    /// Delete volume sets too, and their data with them
    #[arg(long, alias = "prune-volume-sets")]
    pub delete_volume_sets: bool,
    #[command(flatten)]
    pub ownership: Ownership,
    #[command(flatten)]
    pub remote: Remote,
}

#[derive(Args)]
pub struct Test {
    /// A file of cases, or a folder to search for *.test.yaml
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Show what plugins print
    #[arg(long)]
    pub plugin_logs: bool,
}

#[derive(Args)]
pub struct Sandbox {
    #[command(flatten)]
    pub options: aileron_sandbox::Options,
    /// A command to run against the sandbox, which ends with it
    #[arg(last = true)]
    pub command: Vec<OsString>,
}

/// The flags that a saved plan has, so that `apply --plan` cannot change them.
const SAVED_IN_PLAN: [&str; 12] = [
    "paths",
    "file",
    "env",
    "release",
    "release_name",
    "values",
    "version",
    "repo",
    "prune",
    "prune_volume_sets",
    "take_over",
    "regenerate",
];
/// An environment's sources have their own.
const FOR_PATHS: [&str; 11] = [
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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Form {
    /// Manifests for `cpln apply`
    Cpln,
    /// Custom resources and Secrets for kubectl
    Crd,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Syntax {
    Yaml,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FindingFormat {
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations in GitHub Actions
    Github,
    /// JUnit XML
    Junit,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Language {
    Mermaid,
    /// For Graphviz
    Dot,
}

/// An empty name is usually an unset variable, and would make every such pipeline one release.
fn release_name(text: &str) -> Result<String, &'static str> {
    let is_valid =
        (1..=63).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if is_valid { Ok(text.to_owned()) } else { Err("use 1 to 63 letters, digits, `-`, `_` and `.`") }
}
