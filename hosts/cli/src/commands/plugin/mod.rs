//! `aileron plugin`.

mod build;
mod new;

use std::io::Write;
use std::path::{Path, PathBuf};

use aileron_runtime::policy::{Code, Description, LoadError, Loader, read_code};
use clap::{Subcommand, ValueEnum};
use serde_json::json;

use crate::error::Error;
use crate::policy::LOADER;
use crate::terminal::{self, printable};

#[derive(Subcommand)]
pub enum PluginCommand {
    /// Start a plugin, with a policy file and a test, in a new folder
    New {
        /// The folder, whose name is the plugin's
        folder: PathBuf,
        #[arg(long, value_enum, default_value_t = Language::Rust)]
        language: Language,
    },
    /// Build the plugin in a folder into one .wasm file
    Build {
        #[arg(default_value = ".")]
        folder: PathBuf,
        /// Where to put it [default: NAME.wasm in the folder]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Rust's target, which may also be wasm32-wasip2
        #[arg(long, default_value = "wasm32-unknown-unknown")]
        target: String,
    },
    /// Show what a plugin does, and the parameters it takes
    Inspect {
        /// A file, the name of a bundled plugin, or oci://REFERENCE [default: a list of the bundled plugins]
        source: Option<String>,
        #[arg(short, long, value_enum, default_value_t = Format::Text)]
        output: Format,
    },
    /// Store a plugin in an OCI registry, and print the reference that pins it
    Push {
        file: PathBuf,
        /// Such as registry.example.com/team/plugin:1.0
        reference: String,
    },
    /// Fetch a plugin from an OCI registry, and print the reference that pins it
    Pull {
        /// With a tag or a digest
        reference: String,
        /// Where to put it [default: NAME.wasm]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Language {
    Rust,
    Python,
    Javascript,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn run(command: PluginCommand) -> Result<(), Error> {
    match command {
        PluginCommand::New { folder, language } => new::run(&folder, language),
        PluginCommand::Build { folder, output, target } => {
            let wasm = build::run(&folder, &target)?;
            let name = describe(&folder.display().to_string(), |loader| loader.compile(&wasm))?.1.name;
            let file = output.map_or_else(|| Ok::<_, Error>(folder.join(file_name(&name)?)), Ok)?;
            save(&file, &wasm)?;
            terminal::print(&format!("{}\n", file.strip_prefix(".").unwrap_or(&file).display()))
        }
        PluginCommand::Inspect { source, output } => inspect(source, output),
        PluginCommand::Push { file, reference } => {
            let name = file.display().to_string();
            let wasm = read_code(&file).map_err(blame(&name))?;
            describe(&name, |loader| loader.compile(&wasm))?;
            terminal::print(&format!("{}\n", aileron_registry::push(&reference, &wasm)?))
        }
        PluginCommand::Pull { reference, output } => {
            let pulled = aileron_registry::pull(&reference)?;
            describe(&reference, |loader| loader.compile(&pulled.wasm))?;
            // The name is the repository's, which the user chose, and not the plugin's own.
            let name = pulled.pinned.split('@').next().and_then(|it| it.rsplit('/').next()).unwrap_or_default();
            let file = output.map_or_else(|| file_name(name), Ok)?;
            save(&file, &pulled.wasm)?;
            terminal::say(format_args!("Saved {}.", file.display()));
            terminal::print(&format!("{}\n", pulled.pinned))
        }
    }
}

fn inspect(source: Option<String>, format: Format) -> Result<(), Error> {
    let is_list = source.is_none();
    let sources =
        source.map_or_else(|| Loader::bundled_names().into_iter().map(str::to_owned).collect(), |it| vec![it]);
    let open = |source: &String| {
        describe(source, |loader| match Path::new(source) {
            _ if source.starts_with("oci://") => loader.compile(&aileron_registry::pull(source)?.wasm),
            file if !is_list && (file.is_file() || source.contains(['.', '/'])) => loader.compile(&read_code(file)?),
            _ => loader.bundled(source),
        })
    };
    let plugins = sources.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    let hooks = |it: &Description| {
        let all = [("transform", it.transforms), ("check", it.checks)];
        all.into_iter().filter_map(|(hook, has)| has.then_some(hook)).collect::<Vec<_>>()
    };
    let as_json = |(code, it): &(Code, Description)| {
        json!({"name": it.name, "version": it.version, "summary": it.summary, "hooks": hooks(it), "world": code.world,
            "digest": code.digest, "paramsSchema": it.params_schema})
    };
    let as_text = |(code, it): &(Code, Description)| {
        let [name, version, summary] = [&it.name, &it.version, &it.summary].map(|text| printable(text));
        if is_list {
            return format!("{name:18} {summary}\n");
        }
        let schema: String =
            format!("{:#}", it.params_schema).lines().map(|it| format!("  {}\n", printable(it))).collect();
        let (hooks, world, digest) = (hooks(it).join(", "), &code.world, &code.digest);
        format!("{name} {version}\n{summary}\n\nhooks:  {hooks}\nworld:  {world}\ndigest: {digest}\nparams:\n{schema}")
    };
    terminal::print(&match format {
        Format::Text => plugins.iter().map(as_text).collect(),
        Format::Json => format!("{:#}\n", plugins.iter().map(as_json).collect::<serde_json::Value>()),
    })
}

/// Nothing is saved or pushed that would not load.
fn describe(source: &str, open: impl FnOnce(&Loader) -> Result<Code, LoadError>) -> Result<(Code, Description), Error> {
    let code = open(&LOADER).map_err(blame(source))?;
    let description = code.describe().map_err(blame(source))?;
    Ok((code, description))
}

fn blame(source: &str) -> impl Fn(LoadError) -> Error {
    move |cause| match cause {
        LoadError::File { path, cause } => Error::Read { path: path.into(), cause },
        LoadError::Registry(error) => error.into(),
        cause => Error::Plugin { source_name: source.to_owned(), cause },
    }
}

fn file_name(name: &str) -> Result<PathBuf, Error> {
    let is_plain = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    is_plain.then(|| format!("{name}.wasm").into()).ok_or_else(|| Error::UnfitFileName(name.to_owned()))
}

/// All at once, since an operator may be watching the file.
fn save(file: &Path, wasm: &[u8]) -> Result<(), Error> {
    let write = || {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut new = builder.tempfile_in(Path::new(".").join(file).parent().unwrap_or(file))?;
        new.write_all(wasm)?;
        new.persist(file).map(drop).map_err(|error| error.error)
    };
    write().map_err(|cause| Error::Create { path: file.to_owned(), cause })
}
