//! The process's one engine, and its one converter. Each starts with its first use.

use std::sync::LazyLock;

use aileron_runtime::convert::Converter;
use aileron_runtime::{Engine, EngineError, Limits};

use crate::error::{COULD_NOT_RUN, Error};
use crate::terminal;

pub fn engine() -> Result<&'static Engine, Error> {
    static ENGINE: LazyLock<Result<Engine, EngineError>> =
        LazyLock::new(|| Engine::uninterruptible(Limits::default(), give_up));
    Ok(ENGINE.as_ref().map_err(EngineError::clone)?)
}

pub fn converter() -> Result<&'static Converter, Error> {
    static CONVERTER: LazyLock<Result<Converter, EngineError>> =
        LazyLock::new(|| Converter::new(Limits::default(), give_up));
    Ok(CONVERTER.as_ref().map_err(EngineError::clone)?)
}

fn give_up(error: EngineError) {
    terminal::error(error);
    std::process::exit(COULD_NOT_RUN.into());
}
