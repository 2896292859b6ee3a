//! One module per command.

mod catalog;
pub mod change;
mod convert;
mod deploy;
mod describe;
mod doctor;
mod env;
mod export;
mod gitops;
mod init;
mod lint;
mod lsp;
mod plugin;
mod release;
mod render;
mod sandbox;
mod status;
mod template;
mod test;
mod workload;

use std::process::ExitCode;

use aileron_runtime::wit::command::Topic;
use clap::CommandFactory;

use crate::args::{Cli, Command};
use crate::error::Error;
use crate::terminal;

pub fn run(command: Command) -> Result<ExitCode, Error> {
    match command {
        Command::Init(args) => return init::run(args),
        Command::Convert(args) => return convert::run(*args),
        Command::Lint(args) => return lint::run(args),
        Command::Lsp { .. } => return lsp::run(),
        Command::Test(args) => return test::run(args),
        Command::Plan(args) => return change::plan(args),
        Command::Apply(args) => return change::apply(args),
        Command::Delete(args) => return change::delete(args),
        Command::Release(command) => return release::run(*command),
        Command::Deploy(args) => return deploy::deploy(args),
        Command::Promote(args) => return deploy::promote(args),
        Command::Rollback(args) => return deploy::roll_back(args),
        Command::Env(command) => return env::run(command),
        Command::Status(args) => return status::run(args),
        Command::Logs(args) => return workload::logs(args),
        Command::Run(args) => return workload::run(args),
        Command::Doctor(args) => return doctor::run(args),
        Command::Sandbox(args) => {
            let runtime = tokio::runtime::Runtime::new();
            let runtime = runtime.map_err(|cause| Error::Start { what: "threads".to_owned(), cause })?;
            return runtime.block_on(sandbox::run(args));
        }
        Command::Render(args) => render::run(args)?,
        Command::Template(args) => template::run(args)?,
        Command::Catalog(command) => catalog::run(command)?,
        Command::Argocd(command) => gitops::argocd::run(command)?,
        Command::Krm(args) => gitops::krm(args)?,
        Command::PostRender(args) => gitops::post_render(args)?,
        Command::Plugin(command) => plugin::run(command)?,
        Command::Explain(args) => describe::explain(args)?,
        Command::Schema(args) => describe::schema(args)?,
        Command::Graph(args) => describe::graph(args)?,
        Command::Crds => describe::describe(Topic::Crds)?,
        Command::Export(args) => export::run(args)?,
        Command::Man { folder } => {
            clap_mangen::generate_to(Cli::command(), &folder).map_err(|cause| Error::Create { path: folder, cause })?;
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "aileron", &mut script);
            terminal::print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
