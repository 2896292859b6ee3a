//! The Guardrails and Plugins of one command.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aileron_runtime::policy::{Answered, LoadError, Loader, Policies, Shelf, read_code};
use aileron_runtime::{Cache, Engine, Screened, wit};

use crate::error::Error;
use crate::input::{fence, files_at, source};
use crate::project::{self, beside};
use crate::terminal;

/// Loaded policies, and what they have answered so far.
#[derive(Default)]
pub struct InForce {
    policies: Policies,
    screening: wit::Screening,
    /// Where their files really are.
    files: Vec<PathBuf>,
    shows_logs: bool,
}

pub fn loader() -> Loader {
    Loader::new(Cache::of_plugins())
}

impl InForce {
    /// Any policy that cannot be loaded fails them all.
    pub fn load(
        engine: &Engine,
        loader: &Loader,
        paths: &[PathBuf],
        namespace: Option<String>,
        shows_logs: bool,
    ) -> Result<InForce, Error> {
        if paths.is_empty() {
            return Ok(InForce::default());
        }
        let (mut files, mut named, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        for file in paths.iter().map(|path| files_at(path)).collect::<Result<Vec<_>, _>>()?.concat() {
            let (file, real) = (file.strip_prefix(".").unwrap_or(&file), file.canonicalize().unwrap_or(file.clone()));
            if !files.contains(&real) && !project::is_project(file)? {
                sources.push(source(file)?);
                named.push(file.to_owned());
                files.push(real);
            }
        }
        let wit::PolicyFiles { definitions, config_maps, mut problems } = engine.read_policies(&sources)?;
        let load = |definition: &wit::Definition| {
            let shelf = Nearby { file: &named[definition.file as usize], config_maps: &config_maps };
            let loaded = loader.load(definition, &shelf);
            let of = |it: &wit::Problem| format!("{}: {}", loaded.rule.replacen('/', " ", 1), it.message);
            problems.extend(loaded.problems().iter().map(|it| wit::Problem { message: of(it), ..it.clone() }));
            Arc::new(loaded)
        };
        let policies = Policies(definitions.iter().map(load).collect());
        terminal::problems(&problems)?;
        if policies.0.is_empty() {
            return Err(Error::NoPolicies);
        }
        Ok(InForce { screening: policies.screening(namespace), policies, files, shows_logs })
    }

    /// Adds policies that have the last word: their plugins run after all others, whatever their `order`.
    pub fn impose(&mut self, imposed: InForce, namespace: Option<String>) {
        let count = imposed.policies.0.len() as u32;
        self.policies.0.splice(..0, imposed.policies.0);
        self.screening = wit::Screening { imposed: count, ..self.policies.screening(namespace) };
    }

    /// Every resource is bound for a namespace, so a policy that matches by one must be told it.
    pub fn expect_namespaces(&mut self) {
        self.screening.expects_namespaces = true;
    }

    /// For when the input has changed.
    pub fn forget_answers(&mut self) {
        self.screening.answers.clear();
    }

    pub fn has_imposed(&self) -> bool {
        self.screening.imposed > 0
    }

    pub fn is_empty(&self) -> bool {
        self.policies.0.is_empty()
    }

    /// Whether they were read from this file.
    pub fn has(&self, file: &str) -> bool {
        !self.is_empty() && Path::new(file).canonicalize().is_ok_and(|real| self.files.contains(&real))
    }

    /// Asks the engine until it has every answer that it needs. The answers serve later questions on the same input.
    pub fn settle<T>(&mut self, ask: impl FnMut(&wit::Screening) -> Screened<T>) -> Result<T, Error> {
        let show = |call: &wit::Call, answered: &Answered| {
            let Some((rule, log)) = answered.log.as_ref().filter(|_| self.shows_logs) else { return };
            let label = format!("{} on {}", rule.replacen('/', " ", 1), terminal::printable(&call.title));
            log.lines().for_each(|line| terminal::labelled(terminal::FAINT, &label, line));
        };
        Ok(self.policies.settle(&mut self.screening, show, ask)?)
    }
}

/// What is beside a policy's file, or among the other policy files.
struct Nearby<'a> {
    file: &'a Path,
    config_maps: &'a [wit::ConfigMapFile],
}

impl Shelf for Nearby<'_> {
    fn file(&self, path: &str) -> Result<Vec<u8>, LoadError> {
        let path = beside(self.file, path);
        fence().admit(&path).map_err(|error| LoadError::Missing(error.to_string()))?;
        read_code(&path)
    }

    fn config_map(&self, name: &str, key: &str) -> Result<Vec<u8>, LoadError> {
        let found = self.config_maps.iter().rev().find(|it| it.name == name && it.key == key);
        let missing = || format!("no policy file has a ConfigMap `{name}` with `{key}` in its binaryData");
        found.map(|it| it.bytes.clone()).ok_or_else(|| LoadError::Missing(missing()))
    }
}
