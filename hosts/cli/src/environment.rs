//! Finding an environment, connecting as it says, and reading the files and secrets that the engine asks for.

use std::path::{Path, PathBuf};

use aileron_chart_loader::is_chart;
use aileron_client::{Flags, Setting, Settings};
use aileron_runtime::wit::{Completion, command};

use crate::args::Context;
use crate::engine::engine;
use crate::error::Error;
use crate::folder::{Folder, files_at, is_folder};
use crate::input::{from_here, is_confined, source, variable};
use crate::project;

/// In Argo CD the process's variables are the administrator's, so a repository gets only those that start with this.
const CONFINED_PREFIX: &str = "AILERON_SECRET_";

pub struct Environment {
    pub declared: command::Environment,
}

/// The `aileron.yaml` of the working folder.
pub fn project() -> Result<Option<PathBuf>, Error> {
    project::nearest(Path::new("-"))
}

impl Environment {
    pub fn find(name: &str) -> Result<Environment, Error> {
        Environment::read(Some(name))?.pop().ok_or(Error::NoProject)
    }

    /// A pattern stands for itself. There are none outside a project.
    pub fn all() -> Result<Vec<Environment>, Error> {
        Environment::read(None)
    }

    fn read(name: Option<&str>) -> Result<Vec<Environment>, Error> {
        let Some(path) = project()? else { return Ok(Vec::new()) };
        let found = engine()?.find_environments(&source(&from_here(&path))?, name)?.map_err(Error::Problem)?;
        Ok(found.into_iter().map(|declared| Environment { declared }).collect())
    }

    /// With its org and GVC, for a command that sends no request.
    pub fn place(&self, context: &Context) -> Result<Settings, Error> {
        self.placed(Settings::resolve(Flags::default(), |_| None)?, context)
    }

    /// With its own token or profile, if it names one and no flag does. `CPLN_TOKEN` is then another environment's.
    pub fn connect(&self, context: Context) -> Result<Settings, Error> {
        let (own, Context { endpoint, mut token, mut profile, .. }) = (&self.declared, context.clone());
        if token.is_none() && profile.is_none() {
            if let Some(name) = &own.token_variable {
                let unset = || Error::NoEnvironmentToken { environment: own.name.clone(), variable: name.clone() };
                token = Some(variable(name).ok_or_else(unset)?);
            }
            profile = own.profile.clone();
        }
        let has_own = own.token_variable.is_some() || own.profile.is_some();
        // A profile that nobody has named here could send the environment's token to another endpoint.
        let has_profile = profile.is_some();
        let is_heeded = |name: &str| !has_own || name == "CPLN_ENDPOINT" || has_profile && name != "CPLN_TOKEN";
        let lookup = |name: &str| variable(name).filter(|_| is_heeded(name));
        self.placed(Settings::resolve(Flags { endpoint, token, profile, ..Flags::default() }, lookup)?, &context)
    }

    fn placed(&self, mut settings: Settings, context: &Context) -> Result<Settings, Error> {
        let command::Environment { name, org, gvc, .. } = &self.declared;
        for (flag, given, own) in [("org", &context.org, org), ("gvc", &context.gvc, gvc)] {
            if given.as_ref().is_some_and(|given| !given.is_empty() && given != own) {
                return Err(Error::Redirected { environment: name.clone(), flag, own: own.clone() });
            }
        }
        [settings.org, settings.gvc] = [org, gvc].map(|value| Some(Setting { value: value.clone(), from_flag: false }));
        Ok(settings)
    }
}

/// The file, or those in the folder, at a path from the project's file.
pub fn files(project: &Path, path: &str, only_manifests: bool) -> Result<Completion, Error> {
    let root: PathBuf = project::beside(project, path).components().collect();
    if is_chart(&root) {
        return Err(Error::ChartAsManifests);
    }
    // `-` is a file here, and not standard input.
    let root = if root == Path::new("-") { Path::new(".").join(root) } else { root };
    let below = |file: &Path| file.strip_prefix(&root).unwrap_or(file).display().to_string();
    if only_manifests && is_folder(&root)? {
        let Folder { manifests, others, .. } = Folder::read(&root)?;
        let manifests = manifests.into_iter().map(|(file, source)| (below(&file), source)).collect();
        return Ok(Completion::Files((
            manifests,
            others.into_iter().map(|(file, other)| (below(&file), other)).collect(),
        )));
    }
    let mut files = Vec::new();
    for file in files_at(&root)? {
        if !project::is_project(&file)? {
            files.push((below(&file), source(&file)?));
        }
    }
    Ok(Completion::Files((files, Vec::new())))
}

/// What the variables start with that `${{ secrets.NAME }}` reads.
pub fn secret_prefix() -> String {
    if is_confined() { CONFINED_PREFIX.to_owned() } else { String::new() }
}
