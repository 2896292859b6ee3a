//! `aileron plugin`.

mod build;
mod new;

use std::io::Write;
use std::path::{Path, PathBuf};

use aileron_runtime::policy::{Code, Description, LoadError, Loader, read_code};
use serde_json::json;

use crate::args::{PluginCommand, TableFormat};
use crate::error::Error;
use crate::policy::LOADER;
use crate::terminal::{self, printable};

pub fn run(command: PluginCommand) -> Result<(), Error> {
    match command {
        PluginCommand::New { folder, language } => new::run(&folder, language),
        PluginCommand::Build { folder, output, target } => {
            let wasm = build::run(&folder, &target)?;
            let name = describe(&folder.display().to_string(), |loader| loader.compile(&wasm))?.1.name;
            let file = if let Some(file) = output { file } else { folder.join(file_name(&name)?) };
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
            let name = pulled.pinned.split('@').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
            let file = output.map_or_else(|| file_name(name), Ok)?;
            save(&file, &pulled.wasm)?;
            terminal::say(format_args!("Saved {}.", file.display()));
            terminal::print(&format!("{}\n", pulled.pinned))
        }
    }
}

fn inspect(source: Option<String>, format: TableFormat) -> Result<(), Error> {
    let is_list = source.is_none();
    let sources =
        source.map_or_else(|| Loader::bundled_names().into_iter().map(str::to_owned).collect(), |source| vec![source]);
    let open = |source: &String| {
        describe(source, |loader| match Path::new(source) {
            _ if source.starts_with("oci://") => loader.compile(&aileron_registry::pull(source)?.wasm),
            file if !is_list && (file.is_file() || source.contains(['.', '/'])) => loader.compile(&read_code(file)?),
            _ => loader.bundled(source),
        })
    };
    let plugins = sources.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    let hooks = |plugin: &Description| {
        let all = [("transform", plugin.transforms), ("check", plugin.checks)];
        all.into_iter().filter_map(|(hook, has)| has.then_some(hook)).collect::<Vec<_>>()
    };
    let as_json = |(code, plugin): &(Code, Description)| {
        json!({"name": plugin.name, "version": plugin.version, "summary": plugin.summary, "hooks": hooks(plugin),
            "world": code.world, "digest": code.digest, "paramsSchema": plugin.params_schema})
    };
    let as_text = |(code, plugin): &(Code, Description)| {
        let [name, version, summary] = [&plugin.name, &plugin.version, &plugin.summary].map(|text| printable(text));
        if is_list {
            return format!("{name:18} {summary}\n");
        }
        let schema: String =
            format!("{:#}", plugin.params_schema).lines().map(|line| format!("  {}\n", printable(line))).collect();
        let (hooks, world, digest) = (hooks(plugin).join(", "), &code.world, &code.digest);
        format!("{name} {version}\n{summary}\n\nhooks:  {hooks}\nworld:  {world}\ndigest: {digest}\nparams:\n{schema}")
    };
    terminal::print(&match format {
        TableFormat::Text => plugins.iter().map(as_text).collect(),
        TableFormat::Json => format!("{:#}\n", plugins.iter().map(as_json).collect::<serde_json::Value>()),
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
    if is_plain { Ok(format!("{name}.wasm").into()) } else { Err(Error::UnfitFileName(name.to_owned())) }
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
