//! The command line.

mod catalog;
mod charts;
mod convert;
mod environments;
mod export;
mod flags;
mod gitops;
mod plugin;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::Resettable;
use clap::{Args, Parser, Subcommand, ValueEnum};

pub use catalog::CatalogCommand;
pub use charts::{
    Change, ChartFlags, Listing, MOST_REVISIONS, ReleaseCommand, Rollback, TableFormat, Template, Uninstall, Upgrade,
    Values, Writing,
};
pub use convert::Convert;
pub use environments::{Deploy, EnvCommand, Init, Logs, Promote, Removal, RollBack, Run, Status, Workload};
pub use export::{Export, Target};
pub use flags::{Context, Input, Ownership, Pace, Policy, Pruning, Remote, Rules};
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

// Only the flags of the command that is run are built.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Start a project: from nothing, from a live GVC, from cpflow's folder, or from a compose file
    Init(Init),
    /// Turn a compose file, Kubernetes manifests or a Helm chart into manifests, offline
    Convert(Box<Convert>),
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
    /// Run the language server, for an editor to talk to over standard input and output
    Lsp {
        /// Some editors pass this to every server
        #[arg(long, hide = true)]
        stdio: bool,
    },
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
