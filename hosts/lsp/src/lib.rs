//! The language server. It turns the protocol's messages into questions for the engine, which decides every answer.
//!
//! ```text
//! client ──▶ server ──requests──▶ engine
//!    ▲          │ edits
//!    │          ▼
//!    └──────  checker ──checks──▶ engine, policies, charts
//! ```
//!
//! The checker has a thread and an instance of the engine to itself, so a slow plugin delays no completion.

mod actions;
mod buffers;
mod charts;
mod checker;
mod disk;
mod host;
mod policies;
mod requests;
mod server;
mod text;

use aileron_runtime::wit::JobError;
use aileron_runtime::wit::editor::Workspace;
use aileron_runtime::{EngineError, Limits};
pub use lsp_server::Connection;
pub use server::serve;

/// What the server takes from the process that runs it.
pub struct Options {
    /// The client names its folder.
    pub workspace: Workspace,
    /// Where charts may come from.
    pub charts: aileron_chart_loader::Options,
    /// For each call to the engine.
    pub limits: Limits,
}

/// Why a request has no answer, or the server cannot go on.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ServerError {
    #[error("this command is for an editor to run, and what it read is not the Language Server Protocol: {0}")]
    Protocol(#[from] lsp_server::ProtocolError),
    #[error("the parameters are not as the protocol has them: {0}")]
    Parameters(#[from] serde_json::Error),
    #[error("there is no method {0}")]
    UnknownMethod(String),
    #[error("{0}")]
    Refused(String),
    #[error("the connection to the editor broke: {0}")]
    Transport(std::io::Error),
    #[error("cannot start a thread: {0}")]
    Thread(#[from] std::io::Error),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl From<JobError> for ServerError {
    fn from(error: JobError) -> ServerError {
        EngineError::Bug(format!("{error:?}")).into()
    }
}
