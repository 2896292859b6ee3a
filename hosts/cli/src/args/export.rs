//! The arguments of `export`, and the forms that it shares with `render`.

use std::path::PathBuf;

use aileron_runtime::wit::command;
use clap::{Args, ValueEnum};

use super::Context;

#[derive(Args)]
pub struct Export {
    /// A kind such as workload, or a link such as //secret/db or //gvc/shop, which includes all that is in it
    /// [default: the GVC of --gvc, or else the whole org]
    #[arg(value_name = "LINK")]
    pub links: Vec<String>,
    /// The form to write
    #[arg(long, value_enum, default_value_t = Target::Cpln)]
    pub to: Target,
    /// Write files in this folder, and print nothing. No file is overwritten
    #[arg(long, value_name = "FOLDER")]
    pub out_dir: Option<PathBuf>,
    /// Mark every resource as never to be deleted
    #[arg(long)]
    pub keep: bool,
    /// Include secret values
    #[arg(long)]
    pub reveal: bool,
    /// Include the fields that have their default value
    #[arg(long)]
    pub defaults: bool,
    /// The Kubernetes namespace, for --to crd
    #[arg(short, long)]
    pub namespace: Option<String>,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Target {
    /// Manifests for `cpln apply`
    Cpln,
    /// Custom resources and Secrets for kubectl
    Crd,
    /// HCL for Terraform and OpenTofu
    Terraform,
    PulumiPython,
    PulumiTypescript,
    PulumiGo,
    PulumiCsharp,
}

impl Target {
    pub fn lower(self) -> command::Target {
        match self {
            Target::Cpln => command::Target::Cpln,
            Target::Crd => command::Target::Crd,
            Target::Terraform => command::Target::Terraform,
            Target::PulumiPython => command::Target::Python,
            Target::PulumiTypescript => command::Target::Typescript,
            Target::PulumiGo => command::Target::Go,
            Target::PulumiCsharp => command::Target::Csharp,
        }
    }
}
