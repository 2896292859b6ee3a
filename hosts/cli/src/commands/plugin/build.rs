//! From a plugin's source to its component, with its language's own tools.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::error::Error;

pub fn run(folder: &Path, rust_target: &str) -> Result<Vec<u8>, Error> {
    let has = |file: &str| folder.join(file).is_file();
    if has("Cargo.toml") {
        return rust(folder, rust_target);
    }
    let (program, arguments, hint) = if has("app.py") {
        ("componentize-py", "-d wit -w plugin componentize app -o", "pip install componentize-py")
    } else if has("plugin.js") {
        let arguments = "componentize plugin.js --wit wit --disable http fetch-event --out";
        ("jco", arguments, "npm install --global @bytecodealliance/jco")
    } else {
        return Err(Error::NothingToBuild(folder.to_owned()));
    };
    let scratch = tempfile::tempdir().map_err(|cause| Error::Create { path: std::env::temp_dir(), cause })?;
    let built = scratch.path().join("plugin.wasm");
    let arguments = arguments.split(' ').map(OsStr::new).chain([built.as_os_str()]);
    call(Command::new(program).args(arguments).current_dir(folder).stdout(io::stderr()), hint)?;
    read(built)
}

fn rust(folder: &Path, target: &str) -> Result<Vec<u8>, Error> {
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--lib", "--message-format=json-render-diagnostics", "--target", target]);
    let messages = call(cargo.current_dir(folder), &format!("rustup target add {target}"))?;
    let messages = serde_json::Deserializer::from_slice(&messages).into_iter::<Value>().flatten();
    let files = messages.flat_map(|mut message| message["filenames"].take().as_array().cloned().unwrap_or_default());
    let built = files.filter_map(|name| name.as_str().filter(|file| file.ends_with(".wasm")).map(PathBuf::from)).last();
    let missing = || Error::Build("cargo made no .wasm file; Cargo.toml needs `crate-type = [\"cdylib\"]`".to_owned());
    let wasm = read(built.ok_or_else(missing)?)?;
    // The target wasm32-wasip2 makes a component by itself.
    if wasm.get(6) != Some(&0) {
        return Ok(wasm);
    }
    let wrapped =
        wit_component::ComponentEncoder::default().module(&wasm).and_then(|encoder| encoder.validate(true).encode());
    wrapped.map_err(|error| Error::Build(format!("{error:#}")))
}

/// Gives its standard output. `hint` is the command that installs what it needs.
fn call(command: &mut Command, hint: &str) -> Result<Vec<u8>, Error> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).stderr(Stdio::inherit()).output();
    match output {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(_) => Err(Error::Build(format!("{program} failed, and says why above"))),
        Err(cause) => Err(Error::Build(format!("{program} cannot start ({cause}); `{hint}` gets what it needs"))),
    }
}

fn read(path: PathBuf) -> Result<Vec<u8>, Error> {
    std::fs::read(&path).map_err(|cause| Error::Read { path, cause })
}
