//! From a definition to something that can be called.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use aileron_registry::{LARGEST, RegistryError};
use sha2::{Digest, Sha256};
use wasmtime::component::Component;

use super::guardrails::Evaluator;
use super::plugin::{Code, Plugin};
use super::{Content, Loaded};
use crate::sandbox::{Limits, Sandbox};
use crate::wit;
use crate::{Cache, json_schema};

/// Each one's name, digest and machine code.
static BUNDLED: &[(&str, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// Why there is no plugin.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum LoadError {
    #[error("the sandbox cannot start: {0}")]
    Start(String),
    #[error("there is no bundled plugin `{0}`; there are {names}", names = Loader::bundled_names().join(", "))]
    UnknownBuiltin(String),
    #[error("cannot read {path}: {cause}")]
    File { path: String, cause: io::Error },
    #[error("{0}")]
    Missing(String),
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error("it is not WebAssembly")]
    NotWasm,
    #[error("it is a WebAssembly module, and not yet a component; `aileron plugin build` makes one")]
    NotAComponent,
    #[error("it is not a plugin, since it does not export aileron:plugin/hooks")]
    NoHooks,
    #[error("it is built for version {0} of the plugin world, and this Aileron knows version 1; upgrade Aileron")]
    OtherWorld(String),
    #[error("it cannot be used as a plugin: {0}")]
    Unfit(String),
    #[error("it does not describe itself: {0}")]
    Describe(String),
    #[error("it says that it neither transforms nor checks")]
    Idle,
    #[error("the schema of its params is not JSON Schema: {0}")]
    Schema(String),
}

/// Where a host finds the code that is neither bundled nor in a registry.
pub trait PluginSource {
    /// A `path` source.
    fn file(&self, path: &str) -> Result<Vec<u8>, LoadError>;
    /// A `configMap` source.
    fn config_map(&self, name: &str, key: &str) -> Result<Vec<u8>, LoadError>;
}

/// What is beside a policy's file, or among the other policy files.
#[allow(missing_docs)]
pub struct Nearby<'a> {
    pub file: &'a Path,
    pub config_maps: &'a [wit::policy::ConfigMapFile],
    /// Refuses a path that may not be read.
    pub admit: fn(&Path) -> Result<(), LoadError>,
}

impl PluginSource for Nearby<'_> {
    fn file(&self, path: &str) -> Result<Vec<u8>, LoadError> {
        let path = self.file.parent().unwrap_or(self.file).join(path);
        (self.admit)(&path)?;
        read_code(&path)
    }

    fn config_map(&self, name: &str, key: &str) -> Result<Vec<u8>, LoadError> {
        let found = self.config_maps.iter().rev().find(|file| file.name == name && file.key == key);
        let missing = || format!("no policy file has a ConfigMap `{name}` with `{key}` in its binaryData");
        found.map(|file| file.bytes.clone()).ok_or_else(|| LoadError::Missing(missing()))
    }
}

/// Loads policies. Nothing is started until one needs it.
#[derive(Default)]
pub struct Loader {
    cache: Cache,
    sandbox: OnceLock<Result<Arc<Sandbox>, String>>,
    evaluator: OnceLock<Result<Arc<Evaluator>, String>>,
    /// By digest, since many Plugins may share one plugin.
    compiled: Mutex<HashMap<String, Code>>,
}

impl LoadError {
    pub(super) fn unfit(error: wasmtime::Error) -> LoadError {
        LoadError::Unfit(format!("{error:#}").split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

impl Loader {
    /// With this cache.
    pub fn new(cache: Cache) -> Loader {
        Loader { cache, ..Loader::default() }
    }

    /// The plugins that are part of Aileron.
    pub fn bundled_names() -> Vec<&'static str> {
        BUNDLED.iter().map(|(name, ..)| *name).collect()
    }

    /// This blocks, for as long as a download and compiling take.
    pub fn load(&self, definition: &wit::policy::Definition, source: &dyn PluginSource) -> Loaded {
        let content = match &definition.body {
            wit::policy::Body::Invalid(problem) => Err(vec![problem.clone()]),
            wit::policy::Body::Guardrail(guardrail) => self.guardrail(guardrail),
            wit::policy::Body::Plugin(plugin) => self.plugin(plugin, source),
        };
        Loaded::new(definition, content.unwrap_or_else(Content::Broken))
    }

    fn guardrail(&self, written: &wit::policy::Guardrail) -> Result<Content, Vec<wit::Problem>> {
        let at_first = |error| Vec::from_iter(written.validations.first().map(|at| problem(&at.expression, "", error)));
        let evaluator = started(&self.evaluator, Evaluator::new).map_err(at_first)?;
        let problems = |faults: Vec<_>| faults.into_iter().map(|(at, cause)| problem(at, "", cause)).collect();
        let (guardrail, unknown_fields) = evaluator.compile(written).map_err(problems)?;
        Ok(Content::Guardrail(guardrail, problems(unknown_fields)))
    }

    fn plugin(&self, plugin: &wit::policy::Plugin, source: &dyn PluginSource) -> Result<Content, Vec<wit::Problem>> {
        let (text, in_source) = (&plugin.code.text, |error| vec![problem(&plugin.code, "", error)]);
        let code = match &plugin.storage {
            wit::policy::Storage::Builtin => self.bundled(text),
            wit::policy::Storage::Path => source.file(text).and_then(|wasm| self.compile(&wasm)),
            wit::policy::Storage::ConfigMap(key) => source.config_map(text, key).and_then(|wasm| self.compile(&wasm)),
            wit::policy::Storage::Oci => self.pull_pinned(text).and_then(|wasm| self.compile(&wasm)),
        };
        let code = code.map_err(in_source)?;
        let limits = Limits { time: Duration::from_millis(plugin.time_ms.into()), memory: plugin.memory as usize };
        let description = code.describe_within(limits).map_err(in_source)?;
        let checked = json_schema::check(&description.params_schema.to_string(), &plugin.params.text);
        let mistakes = checked.map_err(LoadError::Schema).map_err(in_source)?;
        if !mistakes.is_empty() {
            return Err(mistakes.into_iter().map(|(field, cause)| problem(&plugin.params, &field, cause)).collect());
        }
        Ok(Content::Plugin(Box::new(Plugin { code, description, params: plugin.params.text.clone(), limits })))
    }

    /// The engine has seen to it that the reference has a digest, so what it names never changes.
    fn pull_pinned(&self, reference: &str) -> Result<Vec<u8>, LoadError> {
        if let Some(wasm) = self.cache.get(reference) {
            return Ok(wasm);
        }
        let wasm = aileron_registry::pull(reference)?.wasm;
        self.cache.put(reference, &wasm);
        Ok(wasm)
    }

    /// A plugin that is part of Aileron.
    pub fn bundled(&self, name: &str) -> Result<Code, LoadError> {
        let found = BUNDLED.iter().find(|(bundled, ..)| *bundled == name);
        let (_, digest, compiled) = found.ok_or_else(|| LoadError::UnknownBuiltin(name.to_owned()))?;
        // SAFETY: these bytes are `precompile_component`'s output, from this build and this wasmtime.
        #[allow(unsafe_code)]
        self.code(digest, |engine| unsafe { Component::deserialize(engine, compiled) })
    }

    /// A plugin from its component.
    pub fn compile(&self, wasm: &[u8]) -> Result<Code, LoadError> {
        match wasm {
            [0, b'a', b's', b'm', _, _, 0, 0, ..] => return Err(LoadError::NotAComponent),
            [0, b'a', b's', b'm', ..] => {}
            _ => return Err(LoadError::NotWasm),
        }
        let digest = format!("sha256:{:x}", Sha256::digest(wasm));
        self.code(&digest, |engine| {
            let mut settings = DefaultHasher::new();
            engine.precompile_compatibility_hash().hash(&mut settings);
            let key = format!("{digest} for {:x}", settings.finish());
            // SAFETY: the cache only gives back what this user put there, which is `serialize`'s output below.
            #[allow(unsafe_code)]
            if let Some(bytes) = self.cache.get(&key)
                && let Ok(component) = unsafe { Component::deserialize(engine, bytes) }
            {
                return Ok(component);
            }
            let component = Component::from_binary(engine, wasm)?;
            if let Ok(bytes) = component.serialize() {
                self.cache.put(&key, &bytes);
            }
            Ok(component)
        })
    }

    fn code(
        &self,
        digest: &str,
        component: impl FnOnce(&wasmtime::Engine) -> wasmtime::Result<Component>,
    ) -> Result<Code, LoadError> {
        let compiled = || self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(code) = compiled().get(digest) {
            return Ok(code.clone());
        }
        let sandbox = started(&self.sandbox, || Sandbox::new(true))?;
        let component = component(&sandbox.engine).map_err(LoadError::unfit)?;
        let code = Code::link(sandbox, &component, digest.to_owned())?;
        compiled().insert(digest.to_owned(), code.clone());
        Ok(code)
    }

    /// Lets go of the code that no loaded policy uses. A component from Python takes tens of megabytes.
    pub fn forget_code(&self) {
        self.compiled.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

/// A plugin's file.
pub fn read_code(path: &Path) -> Result<Vec<u8>, LoadError> {
    let mut wasm = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST as u64 + 1).read_to_end(&mut wasm));
    let whole = read.and_then(|size| match size {
        ..=LARGEST => Ok(wasm),
        _ => Err(io::Error::other(format!("it is larger than {} MiB", LARGEST >> 20))),
    });
    whole.map_err(|cause| LoadError::File { path: path.display().to_string(), cause })
}

fn started<T>(
    once: &OnceLock<Result<Arc<T>, String>>,
    start: impl FnOnce() -> wasmtime::Result<T>,
) -> Result<Arc<T>, LoadError> {
    once.get_or_init(|| start().map(Arc::new).map_err(|error| format!("{error:#}"))).clone().map_err(LoadError::Start)
}

fn problem(at: &wit::policy::Field, below: &str, cause: impl std::fmt::Display) -> wit::Problem {
    let message = format!("{}{below}: {cause}", at.path);
    wit::Problem { severity: wit::Severity::Error, origin: at.origin.clone(), message }
}
