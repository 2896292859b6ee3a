//! Builds the engine and its build for editors, the guardrails' evaluator, the charts' renderer, the converter and the
//! bundled plugins for wasm, wraps each as a component and compiles that to machine code, for the library to embed.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use sha2::{Digest, Sha256};

#[path = "src/config.rs"]
mod config;

const WASM_TARGET: &str = "wasm32-unknown-unknown";
const COMPONENTS: [&str; 5] = [
    "aileron-component",
    "aileron-editor-component",
    "aileron-cel-component",
    "aileron-chart-component",
    "aileron-convert-component",
];
const BUNDLED: [&str; 5] = ["default-resources", "default-tags", "images", "inject", "patch"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    if let Err(error) = build() {
        println!("cargo::error={}", error.to_string().replace('\n', " "));
    }
}

fn build() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for input in ["Cargo.toml", "Cargo.lock"] {
        watch(&root.join(input));
    }
    // Clippy only needs the files to exist. Its OUT_DIR is not a build's, so nothing that runs can embed these.
    if env::var("RUSTC_WORKSPACE_WRAPPER").is_ok_and(|wrapper| wrapper.contains("clippy-driver")) {
        for name in ["interruptible", "uninterruptible", "editor", "cel", "chart", "convert"] {
            fs::write(out.join(name).with_extension("cwasm"), [])?;
        }
        return Ok(fs::write(out.join("bundled.rs"), "&[]")?);
    }
    require_wasm_target()?;
    let built = build_modules(&root, &out, &COMPONENTS)?;
    let engine = component(&built, "aileron-component")?;
    if env::var_os("CARGO_FEATURE_INTERRUPTIBLE").is_some() {
        precompile(&engine, config::config(true), &out.join("interruptible.cwasm"))?;
    }
    precompile(&engine, config::config(false), &out.join("uninterruptible.cwasm"))?;
    // The playground is made of these same files.
    let for_web = profile_folder(&out).join("components");
    fs::create_dir_all(&for_web)?;
    for (name, config) in [
        ("editor", config::config(true)),
        ("cel", config::for_policies()),
        ("chart", config::for_charts()),
        ("convert", config::config(false)),
    ] {
        let component = component(&built, &format!("aileron-{name}-component"))?;
        precompile(&component, config, &out.join(name).with_extension("cwasm"))?;
        fs::write(for_web.join(name).with_extension("wasm"), component)?;
    }

    // By themselves, so that their libraries have the features that they would have in a user's build.
    let built = build_modules(&root, &out, &BUNDLED)?;
    let mut table = String::new();
    for name in BUNDLED {
        let (plugin, file) = (component(&built, name)?, out.join(format!("{name}.cwasm")));
        precompile(&plugin, config::for_policies(), &file)?;
        table += &format!("({name:?}, \"sha256:{:x}\", include_bytes!({file:?})),", Sha256::digest(&plugin));
    }
    Ok(fs::write(out.join("bundled.rs"), format!("&[{table}]"))?)
}

fn component(folder: &Path, package: &str) -> Result<Vec<u8>> {
    let file = folder.join(package.replace('-', "_"));
    watch_inputs(&fs::read_to_string(file.with_extension("d"))?, folder);
    let module = fs::read(file.with_extension("wasm"))?;
    Ok(wit_component::ComponentEncoder::default().module(&module)?.validate(true).encode()?)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

/// Watches what Cargo's dep-info says that a module was built from, and so no test or snapshot.
fn watch_inputs(dep_info: &str, built: &Path) {
    let inputs = dep_info.split_once(": ").unwrap_or_default().1.replace("\\ ", "\0");
    for input in inputs.split_whitespace().map(|input| PathBuf::from(input.replace('\0', " "))) {
        // What this very build has generated is newer than its start, and would have it run again.
        if !input.starts_with(built) {
            watch(&input);
        }
        if let Some(package) = input.parent().and_then(Path::parent).filter(|_| input.ends_with("src/lib.rs")) {
            watch(&package.join("Cargo.toml"));
        }
    }
}

fn precompile(component: &[u8], mut config: wasmtime::Config, file: &Path) -> Result<()> {
    // Naming the target compiles for its baseline CPU, and not for the features of this machine's.
    config.target(&env::var("TARGET")?)?;
    let engine = wasmtime::Engine::new(&config)?;
    // Most changes touch one component, and compiling the others again would take a minute.
    let mut inputs = DefaultHasher::new();
    (engine.precompile_compatibility_hash(), component).hash(&mut inputs);
    let (stamp, inputs) = (file.with_extension("inputs"), inputs.finish().to_le_bytes());
    if !file.exists() || fs::read(&stamp).ok().is_none_or(|last| last != inputs) {
        _ = fs::remove_file(&stamp);
        fs::write(file, engine.precompile_component(component)?)?;
        fs::write(stamp, inputs)?;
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

/// OUT_DIR is PROFILE/build/PACKAGE/out.
fn profile_folder(out: &Path) -> &Path {
    out.ancestors().nth(3).unwrap_or(out)
}

/// Gives the folder that they are in.
fn build_modules(root: &Path, out: &Path, packages: &[&str]) -> Result<PathBuf> {
    // Outside OUT_DIR, so that check and build share one wasm build.
    let target_dir = profile_folder(out).join("engine");
    let profile = if env::var("PROFILE")? == "release" { "component" } else { "component-dev" };
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.current_dir(root).args(["build", "--locked", "--profile", profile]);
    cargo.args(packages.iter().flat_map(|package| ["--package", package]));
    cargo.args(["--target", WASM_TARGET, "--target-dir"]).arg(&target_dir);
    // These are meant for the host's build: its CPU flags, clippy, and a folder that the outer cargo has locked.
    for variable in ["RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"] {
        cargo.env_remove(variable);
    }
    // Searching text is much of reading it, and wasmtime runs these instructions on every CPU that it supports.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+simd128");
    cargo.env("CARGO_BUILD_BUILD_DIR", &target_dir);
    if !cargo.status()?.success() {
        let packages = packages.join(" -p ");
        return Err(
            format!("a component does not build: see `cargo build -p {packages} --target {WASM_TARGET}`").into()
        );
    }
    Ok(target_dir.join(WASM_TARGET).join(profile))
}
