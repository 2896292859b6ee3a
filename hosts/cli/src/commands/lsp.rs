//! `aileron lsp`.

use std::process::ExitCode;

use aileron_client::{Flags, Settings};
use aileron_lsp::{Connection, Options, ServerError};
use aileron_runtime::Limits;
use aileron_runtime::wit::editor::{Defaults, Workspace};

use crate::args::ChartFlags;
use crate::charts;
use crate::error::Error;
use crate::input::variable;

pub fn run() -> Result<ExitCode, Error> {
    let is_place = |name: &str| ["CPLN_ORG", "CPLN_GVC"].contains(&name);
    let profile = Settings::resolve(Flags::default(), |name| variable(name).filter(|_| !is_place(name)))?;
    let workspace = Workspace {
        folder: None,
        is_dedicated: false,
        variables: Defaults { org: variable("CPLN_ORG"), gvc: variable("CPLN_GVC") },
        profile: Defaults { org: profile.org.map(|org| org.value), gvc: profile.gvc.map(|gvc| gvc.value) },
        rules: variable("AILERON_RULES").unwrap_or_default().split(',').map(str::to_owned).collect(),
        seed: aileron_chart_loader::new_seed()?,
    };
    let options = Options { workspace, charts: charts::options(&ChartFlags::default()), limits: Limits::default() };
    let (connection, threads) = Connection::stdio();
    let is_shut_down = aileron_lsp::serve(&connection, options)?;
    drop(connection);
    threads.join().map_err(ServerError::Transport)?;
    Ok(if is_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
