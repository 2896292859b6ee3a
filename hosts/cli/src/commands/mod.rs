//! One module per command.

mod describe;
mod export;
mod gitops;
pub mod lint;
mod plugin;
mod reconcile;
mod release;
mod render;
mod sandbox;
mod template;
mod test;

use std::process::ExitCode;

use clap::CommandFactory;

use crate::args::{Cli, Command};
use crate::error::Error;
use crate::{session, terminal};
pub use plugin::PluginCommand;

pub fn run(command: Command) -> Result<ExitCode, Error> {
    match command {
        Command::Render(args) => render::run(args),
        Command::Template(args) => template::run(args),
        Command::Release(command) => block_on(release::run(*command)),
        Command::Argocd(command) => gitops::argocd::run(command),
        Command::Krm(args) => gitops::krm(args),
        Command::PostRender(args) => gitops::post_render(args),
        Command::Test(args) => test::run(args),
        Command::Plugin(command) => plugin::run(command).map(|()| ExitCode::SUCCESS),
        Command::Lint(args) => lint::run(args),
        Command::Explain(args) => describe::explain(args).map(|()| ExitCode::SUCCESS),
        Command::Schema(args) => describe::schema(args).map(|()| ExitCode::SUCCESS),
        Command::Graph(args) => describe::graph(args).map(|()| ExitCode::SUCCESS),
        Command::Plan(args) => block_on(reconcile::plan(args)),
        Command::Apply(args) => block_on(reconcile::apply(args)),
        Command::Delete(args) => block_on(reconcile::delete(args)),
        Command::Export(args) => block_on(export::run(args)),
        Command::Sandbox(args) => block_on(sandbox::run(args)),
        Command::Crds => terminal::print(&session::engine()?.definitions()?).map(|()| ExitCode::SUCCESS),
        Command::Man { folder } => match clap_mangen::generate_to(Cli::command(), &folder) {
            Ok(()) => Ok(ExitCode::SUCCESS),
            Err(cause) => Err(Error::Create { path: folder, cause }),
        },
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "aileron", &mut script);
            terminal::print(&String::from_utf8_lossy(&script)).map(|()| ExitCode::SUCCESS)
        }
    }
}

/// Only the commands that use the network pay for starting threads.
fn block_on(command: impl Future<Output = Result<ExitCode, Error>>) -> Result<ExitCode, Error> {
    let runtime = tokio::runtime::Runtime::new().map_err(|cause| Error::Start { what: "threads".to_owned(), cause })?;
    runtime.block_on(command)
}
