//! A project from cpflow's `.controlplane/` folder.
//!
//! ```text
//! controlplane.yml ──config──▶ App ──────────┐
//!                                            ├──▶ Environment ──apart──▶ layout ──▶ files
//! templates/*.yml ──substitute──▶ Template ──┘    (secrets, release)
//! ```
//!
//! Templates are edited as text, so that they keep their comments and layout.

mod apart;
mod config;
mod environment;
mod error;
mod folder;
mod layout;
mod naming;
mod notes;
mod release;
mod secrets;
mod substitute;
mod template;

use aileron_protocol::{Problem, Source};

use crate::{Scaffold, names};
use environment::Environment;
use folder::Folder;
use notes::Notes;

/// Each app becomes an environment. `files` is all that the folder holds, each named by its path.
pub fn from_cpflow(files: &[Source], name: Option<&str>) -> Result<Scaffold, Problem> {
    let folder = Folder::find(files)?;
    let apps = config::read(folder.config)?;
    let (common_name, environment_names) = naming::of(&apps);
    let mut notes = Notes::default();

    let mut environments = Vec::new();
    for (app, name) in apps.iter().zip(environment_names) {
        environments.push(Environment::of(app, name, &folder, &mut notes)?);
    }
    let policies = secrets::policy_ending(&environments);
    for environment in &mut environments {
        secrets::provide(environment, &policies, &mut notes)?;
        environment.complete(&mut notes)?;
        environment.before = release::job(environment, &folder, &mut notes)?;
    }
    apart::name_apart(&mut environments, &mut notes)?;

    let files = layout::files(names::project(name.unwrap_or(&common_name)), &environments);
    Ok(Scaffold { files, notes: notes.finish(&environments, &folder) })
}
