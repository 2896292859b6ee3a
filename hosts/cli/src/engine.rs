//! The process's one engine.

use std::sync::LazyLock;

use aileron_runtime::{Engine, EngineError, Limits};

use crate::error::{COULD_NOT_RUN, Error};
use crate::terminal;

/// It starts with its first use.
pub fn engine() -> Result<&'static Engine, Error> {
    static ENGINE: LazyLock<Result<Engine, EngineError>> = LazyLock::new(|| {
        Engine::uninterruptible(Limits::default(), |error| {
            terminal::error(error);
            std::process::exit(COULD_NOT_RUN.into());
        })
    });
    Ok(ENGINE.as_ref().map_err(EngineError::clone)?)
}
