//! Why a command could not run.

use std::io;
use std::path::PathBuf;

/// The exit code of every [`Error`]. A finding, or a resource that fails or differs under `--exit-code`,
/// gives 1.
pub const COULD_NOT_RUN: u8 = 2;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the input has errors")]
    Reported,
    #[error("{}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}: there is no .yaml, .yml or .json file in this folder", .0.display())]
    EmptyFolder(PathBuf),
    #[error("the input holds no Control Plane resource")]
    NoResources,
    #[error("--namespace is for --to crd")]
    NamespaceWithoutCrd,
    #[error("--fix changes files in place, and {0} is not one")]
    FixOfStream(String),
    #[error("{}: cannot write the fixes: {cause}", path.display())]
    Fix { path: PathBuf, cause: io::Error },
    #[error("{0}")]
    Topic(String),
    #[error("`{0}` is not a kind; `aileron explain` lists them")]
    UnknownKind(String),
    #[error("cannot write the output: {0}")]
    Write(io::Error),
    #[error("cannot start {what}: {cause}")]
    Start { what: String, cause: io::Error },
    #[error(transparent)]
    Settings(#[from] aileron_client::SettingsError),
    #[error(transparent)]
    Engine(#[from] aileron_runtime::EngineError),
    #[error(transparent)]
    Sandbox(#[from] aileron_sandbox::Error),
}
