//! The component that converts Compose and Kubernetes. Each call has a new instance.

use wasmtime::Store;
use wasmtime::component::Linker;

use crate::clock::Clock;
use crate::embedded::{self, Compiled, compiled};
use crate::engine::{EngineError, Limits, MemoryCap, classify};

/// The types that cross into and out of the converter, from `wit/convert`.
#[allow(missing_docs)]
pub mod wit {
    wasmtime::component::bindgen!({ path: "../../wit/convert", world: "converter" });

    crate::impl_default! {
        Job {
            paths entries listings templates working_folder variables env_files profiles name org gvc is_crd namespace
            is_project
        }
    }
}

static COMPILED: Compiled = compiled!("convert.cwasm");

/// The converter in its sandbox. Like [`Engine::uninterruptible`](crate::Engine::uninterruptible), it is for a process
/// that ends with its first error.
pub struct Converter {
    linked: wit::ConverterPre<MemoryCap>,
    limits: Limits,
    clock: Clock,
}

impl Converter {
    /// At the time limit `give_up` runs on another thread, and should exit.
    pub fn new(limits: Limits, give_up: fn(EngineError)) -> Result<Converter, EngineError> {
        let start = || -> wasmtime::Result<_> {
            let engine = embedded::engine(crate::config::config(false))?;
            let linked = wit::ConverterPre::new(Linker::new(&engine).instantiate_pre(&COMPILED.load(&engine)?)?)?;
            let clock = Clock::start(&engine, limits.time, move || give_up(EngineError::Time(limits.time)))?;
            Ok(Converter { linked, limits, clock })
        };
        start().map_err(|error| EngineError::Start(format!("{error:#}")))
    }

    /// Converts, or asks for more files.
    pub fn convert(&self, job: &wit::Job) -> Result<wit::Outcome, EngineError> {
        self.call(|exports, store| exports.call_convert(store, job))
    }

    /// The files that make a folder a Compose project, the preferred first.
    pub fn compose_names(&self) -> Result<Vec<String>, EngineError> {
        self.call(|exports, store| exports.call_compose_names(store))
    }

    /// Whether SOPS has left no value of these secrets readable.
    pub fn is_encrypted(&self, secrets: &str) -> Result<bool, EngineError> {
        self.call(|exports, store| exports.call_is_encrypted(store, secrets))
    }

    fn call<T>(
        &self,
        export: impl FnOnce(&wit::Converter, &mut Store<MemoryCap>) -> wasmtime::Result<T>,
    ) -> Result<T, EngineError> {
        let mut store = MemoryCap::store(self.linked.engine(), self.limits);
        let returned =
            self.linked.instantiate(&mut store).and_then(|exports| self.clock.time(|| export(&exports, &mut store)));
        returned.map_err(|error| classify(&error, self.limits))
    }
}
