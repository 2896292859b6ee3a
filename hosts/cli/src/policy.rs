//! Loading and calling the Guardrails and Plugins of one command.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use aileron_runtime::Cache;
use aileron_runtime::policy::{LoadError, Loader, Nearby, Policies};
use aileron_runtime::wit::Problem;
use aileron_runtime::wit::policy::{Answer, Call, PolicyFiles, PolicySet};

use crate::engine::engine;
use crate::error::Error;
use crate::folder::files_at;
use crate::input::{allowed_paths, source};
use crate::project;
use crate::terminal;

pub static LOADER: LazyLock<Loader> = LazyLock::new(|| Loader::new(Cache::of_plugins()));

#[derive(Default)]
pub struct LoadedPolicies {
    policies: Policies,
    /// So many of the first are an administrator's.
    imposed: usize,
    namespace: Option<String>,
    /// Where their files really are.
    files: Vec<PathBuf>,
    shows_logs: bool,
}

impl LoadedPolicies {
    /// None yet. `namespace` is that of what names none.
    pub fn new(namespace: Option<String>, shows_logs: bool) -> LoadedPolicies {
        LoadedPolicies { namespace, shows_logs, ..LoadedPolicies::default() }
    }

    /// Any policy that cannot be loaded fails them all.
    pub fn load(&mut self, paths: &[PathBuf]) -> Result<(), Error> {
        if paths.is_empty() {
            return Ok(());
        }
        let (mut named, mut sources) = (Vec::new(), Vec::new());
        for file in paths.iter().map(|path| files_at(path)).collect::<Result<Vec<_>, _>>()?.concat() {
            let (file, real) = (file.strip_prefix(".").unwrap_or(&file), file.canonicalize().unwrap_or(file.clone()));
            if !self.files.contains(&real) && !project::is_project(file)? {
                sources.push(source(file)?);
                named.push(file.to_owned());
                self.files.push(real);
            }
        }
        let PolicyFiles { definitions, config_maps, mut problems } = engine()?.read_policies(&sources)?;
        for definition in &definitions {
            let admit =
                |path: &Path| allowed_paths().admit(path).map_err(|error| LoadError::Missing(error.to_string()));
            let nearby = Nearby { file: &named[definition.file as usize], config_maps: &config_maps, admit };
            let loaded = LOADER.load(definition, &nearby);
            for problem in loaded.problems() {
                let message = format!("{}: {}", loaded.rule.replacen('/', " ", 1), problem.message);
                problems.push(Problem { message, ..problem.clone() });
            }
            self.policies.0.push(Arc::new(loaded));
        }
        terminal::problems(&problems);
        if problems.iter().any(|problem| problem.severity == aileron_runtime::wit::Severity::Error) {
            return Err(Error::Reported);
        }
        if self.is_empty() { Err(Error::NoPolicies) } else { Ok(()) }
    }

    /// Adds policies that have the last word: their plugins run after all others, whatever their `order`.
    pub fn impose(&mut self, imposed: LoadedPolicies) {
        self.imposed = imposed.policies.0.len();
        self.policies.0.splice(..0, imposed.policies.0);
    }

    pub fn is_empty(&self) -> bool {
        self.policies.0.is_empty()
    }

    /// Whether some were read from this file.
    pub fn are_from(&self, file: &Path) -> bool {
        !self.is_empty() && file.canonicalize().is_ok_and(|real| self.files.contains(&real))
    }

    /// As the engine knows them.
    pub fn set(&self) -> PolicySet {
        PolicySet { imposed: self.imposed as u32, namespace: self.namespace.clone(), ..self.policies.set() }
    }

    /// The answers to each call.
    pub fn call(&self, calls: &[Call]) -> Vec<Vec<Answer>> {
        let mut answers = Vec::new();
        for (call, answered) in calls.iter().zip(self.policies.answer_all(calls)) {
            if let Some((rule, log)) = answered.log.filter(|_| self.shows_logs) {
                let label = format!("{} on {}", rule.replacen('/', " ", 1), terminal::printable(&call.title));
                for line in log.lines() {
                    terminal::labelled(terminal::FAINT, &label, line);
                }
            }
            answers.push(answered.answers);
        }
        answers
    }
}
