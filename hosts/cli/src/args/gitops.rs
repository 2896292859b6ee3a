//! The commands that other tools run.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{Context, Policy, Rules};

#[derive(Subcommand)]
pub enum ArgocdCommand {
    /// Print the Kubernetes objects for the working folder
    Generate {
        /// One of the environments in aileron.yaml, unless the Application's parameter `env` names another
        #[arg(long, value_name = "ENV")]
        env: Option<String>,
        /// Set one of its variables
        #[arg(long, value_name = "NAME=VALUE")]
        var: Vec<String>,
    },
    /// Print the parameters that an Application can set
    Parameters,
    /// Print a patch for argocd-cm with a health check for the kind of each Blueprint
    Health {
        /// A file with Blueprints, or - for standard input
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,
    },
}

#[derive(Args)]
pub struct Filter {
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
pub struct PostRender {
    /// Let values that look random, such as passwords, replace the live ones
    #[arg(long)]
    pub regenerate: bool,
    #[command(flatten)]
    pub filter: Filter,
}
