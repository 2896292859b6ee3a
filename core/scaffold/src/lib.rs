//! What `aileron init` writes.

use aileron_manifest::resource::Resource;
use aileron_protocol::report::File;
use aileron_protocol::{Problem, Source};

/// A new project.
#[derive(Debug, Default)]
pub struct Scaffold {
    /// Its files. Their paths are relative to the project.
    pub files: Vec<File>,
    /// What was not carried over, and the next step.
    pub notes: Vec<String>,
}

/// A project from nothing.
pub fn blank(_name: &str, _org: Option<&str>) -> Scaffold {
    Scaffold::default()
}

/// A project from cpflow's folder.
pub fn from_cpflow(_files: &[Source], _name: Option<&str>) -> Result<Scaffold, Problem> {
    Ok(Scaffold::default())
}

/// A project from a live GVC.
pub fn from_live(_name: Option<&str>, _org: &str, _gvc: &str, _resources: Vec<Resource>) -> Scaffold {
    Scaffold::default()
}
