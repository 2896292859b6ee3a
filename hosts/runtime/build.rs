//! Builds the engine for wasm, wraps it as a component and compiles that to machine code, for `lib.rs` to embed.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

#[path = "src/config.rs"]
mod config;

const WASM_TARGET: &str = "wasm32-unknown-unknown";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    if let Err(error) = build() {
        println!("cargo::error={}", error.to_string().replace('\n', " "));
    }
}

fn build() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for input in ["core", "wit/engine", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    require_wasm_target()?;
    let module = fs::read(build_module(&root, &out)?)?;
    let component = wit_component::ComponentEncoder::default().module(&module)?.validate(true).encode()?;

    for (file, interruptible) in [("interruptible.cwasm", true), ("uninterruptible.cwasm", false)] {
        let mut config = config::config(interruptible);
        // Naming the target compiles for its baseline CPU, and not for the features of this machine's.
        config.target(&env::var("TARGET")?)?;
        fs::write(out.join(file), wasmtime::Engine::new(&config)?.precompile_component(&component)?)?;
    }
    Ok(())
}

fn require_wasm_target() -> Result<()> {
    let query =
        Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", WASM_TARGET]).output()?;
    if Path::new(String::from_utf8(query.stdout)?.trim()).is_dir() {
        return Ok(());
    }
    Err(format!("the wasm target is missing: run `make build`, which gets it, or `rustup target add {WASM_TARGET}`")
        .into())
}

fn build_module(root: &Path, out: &Path) -> Result<PathBuf> {
    // Outside OUT_DIR (PROFILE/build/PACKAGE/out), so that check, clippy and build share one wasm build.
    let target_dir = out.ancestors().nth(3).unwrap_or(out).join("engine");
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.current_dir(root).args(["build", "--locked", "--package", "aileron-component", "--profile", "component"]);
    cargo.args(["--target", WASM_TARGET, "--target-dir"]).arg(&target_dir);
    // These are meant for the host's build: its CPU flags, clippy, and a folder that the outer cargo has locked.
    for variable in ["RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"] {
        cargo.env_remove(variable);
    }
    // Searching text is much of reading it, and wasmtime runs these instructions on every CPU that it supports.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+simd128");
    cargo.env("CARGO_BUILD_BUILD_DIR", &target_dir);
    if !cargo.status()?.success() {
        return Err(format!(
            "the engine does not build: see `cargo build -p aileron-component --target {WASM_TARGET}`"
        )
        .into());
    }
    Ok(target_dir.join(WASM_TARGET).join("component/aileron_component.wasm"))
}
