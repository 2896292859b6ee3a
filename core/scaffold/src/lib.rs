//! What `aileron init` writes: an `aileron.yaml` with environments, and the manifests that it names.
//!
//! ```text
//! a name ──────────blank────────┐
//! .controlplane/ ──from_cpflow──┼──▶ Project ──▶ Scaffold
//! a live GVC ──────from_live────┘
//! ```
//!
//! Nothing here reads or writes a file.

mod blank;
mod cpflow;
mod live;
pub mod names;
mod placeholder;
pub mod project;

use aileron_protocol::report::File;

pub use blank::blank;
pub use cpflow::from_cpflow;
pub use live::from_live;

/// A new project.
#[derive(Debug)]
pub struct Scaffold {
    /// Its files, `aileron.yaml` first. Their paths are relative to the project, and never leave it.
    pub files: Vec<File>,
    /// What was not carried over, and last the next step.
    pub notes: Vec<String>,
}

fn file(path: impl Into<String>, text: impl Into<String>) -> File {
    File { path: path.into(), text: text.into(), is_private: false }
}
