//! The component that converts Compose and Kubernetes. Each call has a new instance.

use std::sync::LazyLock;
use std::time::Duration;

use wasmtime::Store;
use wasmtime::component::Linker;

use crate::embedded::{Compiled, compiled};
use crate::sandbox::{Guest, Limits, Sandbox, Stop};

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
const LIMITS: Limits = Limits { time: Duration::from_secs(60), memory: 2 << 30 };

/// Once for the process, since only the first to load it can run it in place.
static LOADED: LazyLock<wasmtime::Result<(Sandbox, wit::ConverterPre<Guest>)>> = LazyLock::new(|| {
    let sandbox = Sandbox::new(false)?;
    let component = COMPILED.load(&sandbox.engine)?;
    let linked = wit::ConverterPre::new(Linker::new(&sandbox.engine).instantiate_pre(&component)?)?;
    Ok((sandbox, linked))
});

/// The converter met a limit of its sandbox.
#[derive(Debug, thiserror::Error)]
#[error("converting was stopped: {0}")]
pub struct Stopped(Stop);

/// Converts, or asks for more files.
pub fn convert(job: &wit::Job) -> Result<wit::Outcome, Stopped> {
    call(|exports, store| exports.call_convert(store, job))
}

/// The files that make a folder a Compose project, the preferred first.
pub fn compose_names() -> Result<Vec<String>, Stopped> {
    call(|exports, store| exports.call_compose_names(store))
}

/// Whether SOPS has left no value of these secrets readable.
pub fn is_encrypted(secrets: &str) -> Result<bool, Stopped> {
    call(|exports, store| exports.call_is_encrypted(store, secrets))
}

fn call<T>(export: impl FnOnce(&wit::Converter, &mut Store<Guest>) -> wasmtime::Result<T>) -> Result<T, Stopped> {
    let (sandbox, linked) = LOADED.as_ref().map_err(|error| Stopped(Stop::Refused(format!("{error:#}"))))?;
    let mut store = sandbox.store(LIMITS);
    let returned = linked.instantiate(&mut store).and_then(|exports| export(&exports, &mut store));
    returned.map_err(|error| Stopped(Stop::of(&error, LIMITS)))
}
