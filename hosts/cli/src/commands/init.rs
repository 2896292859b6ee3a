//! `aileron init`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use aileron_runtime::output;
use aileron_runtime::wit::command::{InitSource, InitTask};
use aileron_runtime::wit::{Source, Task};
use walkdir::WalkDir;

use crate::args::{Convert, Init};
use crate::console::{Api, Console};
use crate::engine::converter;
use crate::error::Error;
use crate::{input, project, session, terminal};

const CPFLOW_FILES: [&str; 2] = ["controlplane.yml", "controlplane.yaml"];

pub fn run(Init { from, name, out_dir, context }: Init) -> Result<ExitCode, Error> {
    // Its notes would otherwise tell of a project that is then not written.
    if let Some(existing) = project::in_folder(&out_dir)? {
        return Err(Error::Exists(existing));
    }
    let nearby = if from.is_none() { compose_file(&out_dir)? } else { None };
    let answer =
        nearby.as_ref().and_then(|file| terminal::ask(format_args!("Convert {} into the project?", file.display())));
    let compose = match &from {
        Some(path) if cpflow_folder(path).is_none() => Some(PathBuf::from(path))
            .filter(|path| path.is_file() || compose_file(path).is_ok_and(|file| file.is_some())),
        _ => (answer == Some(true)).then(|| out_dir.clone()),
    };
    if let Some(path) = compose {
        return super::convert::run(Convert {
            paths: vec![path],
            out_dir: Some(out_dir),
            name,
            context,
            ..Convert::default()
        });
    }
    let settings = session::settings(context, Path::new("-"))?;
    let org = settings.org.as_ref().map(|org| org.value.clone());
    let (source, api) = match from {
        None => (InitSource::Nothing, None),
        Some(link) if link.starts_with("//") || link.starts_with("/org/") => {
            (InitSource::Live(link), Api::for_reading(settings)?)
        }
        Some(path) => {
            (InitSource::Cpflow(files_in(&cpflow_folder(&path).ok_or(Error::NothingToInitFrom(path))?)?), None)
        }
    };
    let folder = out_dir.canonicalize().unwrap_or(out_dir.clone());
    let folder = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let files =
        output!(Files, Console { api, ..Console::default() }.run(Task::Init(InitTask { source, name, folder, org }))?);
    super::export::deliver(&files, Some(&out_dir))?;
    if let Some(file) = nearby.filter(|_| answer.is_none()) {
        let command = format!("aileron convert {} --out-dir FOLDER", out_dir.display());
        terminal::say(terminal::printable(&format!("To start from {} instead, run `{command}`.", file.display())));
    }
    Ok(ExitCode::SUCCESS)
}

fn compose_file(folder: &Path) -> Result<Option<PathBuf>, Error> {
    let mut files = converter()?.compose_names()?.into_iter().map(|name| folder.join(name));
    Ok(files.find(|file| file.is_file()).map(|file| file.strip_prefix(".").unwrap_or(&file).to_owned()))
}

/// The folder itself, the repository that has it, or its main file may be named.
fn cpflow_folder(path: &str) -> Option<PathBuf> {
    let path = Path::new(path);
    let parent = path.parent().filter(|_| path.is_file()).map(|parent| Path::new(".").join(parent));
    let mut folders = [path.to_owned(), path.join(".controlplane")].into_iter().chain(parent);
    folders.find(|folder| CPFLOW_FILES.iter().any(|name| folder.join(name).is_file()))
}

fn files_in(folder: &Path) -> Result<Vec<Source>, Error> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(|error| Error::Read { path: folder.to_owned(), cause: error.into() })?;
        if entry.path().is_file() {
            files.push(input::whole(entry.path())?);
        }
    }
    Ok(files)
}
