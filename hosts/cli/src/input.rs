//! Paths to bytes.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use aileron_runtime::wit::Source;
use walkdir::{DirEntry, WalkDir};

use crate::args::Input;
use crate::error::Error;

/// Above the engine's limit on a file, which it reports itself. Stopping here spares reading `/dev/zero` to its end.
const MOST_BYTES_READ: u64 = (32 << 20) + 1;
const ENDINGS: [&str; 3] = ["yaml", "yml", "json"];
pub const PROJECT_FILE: &str = "aileron.yaml";

/// What a command reads.
#[derive(Default)]
pub struct Files {
    pub manifests: Vec<Manifests>,
    /// Each `aileron.yaml` that holds for one of them, or was among the paths.
    pub projects: Vec<Source>,
    /// Where those really are.
    pub project_paths: Vec<PathBuf>,
}

/// One file of manifests.
pub struct Manifests {
    pub path: PathBuf,
    pub source: Source,
    /// An index into [`Files::projects`].
    pub project: Option<u32>,
}

impl Manifests {
    /// It is neither standard input nor a pipe.
    pub fn is_regular(&self) -> bool {
        self.path != Path::new("-") && self.path.is_file() && !self.path.starts_with("/dev")
    }
}

impl Files {
    /// Every file named, once, with folders in name order. One that cannot be read fails them all.
    pub fn read(input: &Input) -> Result<Files, Error> {
        let (mut files, mut seen) = (Files::default(), HashSet::new());
        for path in input.paths.iter().chain(&input.file) {
            for file in files_at(path)? {
                if file.file_name().is_some_and(|name| name == PROJECT_FILE) {
                    files.project(&file)?;
                } else if seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
                    let source = source(&file)?;
                    let project = match files.manifests.last().filter(|last| last.path.parent() == file.parent()) {
                        Some(neighbour) => neighbour.project,
                        None => project_of(&file).map(|project| files.project(&project)).transpose()?,
                    };
                    files.manifests.push(Manifests { path: file, source, project });
                }
            }
        }
        Ok(files)
    }

    /// The index of a project's file, which is read once.
    fn project(&mut self, path: &Path) -> Result<u32, Error> {
        let real = real_path(path)?;
        if let Some(index) = self.project_paths.iter().position(|known| *known == real) {
            return Ok(index as u32);
        }
        self.projects.push(source(&from_here(path))?);
        self.project_paths.push(real);
        Ok(self.projects.len() as u32 - 1)
    }
}

/// The nearest `aileron.yaml` above a file or, failing that, above the working folder.
fn project_of(file: &Path) -> Option<PathBuf> {
    let folders = [file.parent().filter(|parent| *parent != Path::new("")), Some(Path::new("."))];
    folders.into_iter().flatten().filter_map(|folder| folder.canonicalize().ok()).find_map(|folder| {
        folder.ancestors().map(|above| above.join(PROJECT_FILE)).find(|candidate| candidate.is_file())
    })
}

pub fn real_path(path: &Path) -> Result<PathBuf, Error> {
    path.canonicalize().map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

/// Without the working folder in front, for messages.
pub fn from_here(path: &Path) -> PathBuf {
    path.strip_prefix(Path::new(".").canonicalize().unwrap_or_default()).unwrap_or(path).to_owned()
}

pub fn source(path: &Path) -> Result<Source, Error> {
    read(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

fn read(path: &Path) -> io::Result<Source> {
    let (name, reader): (String, Box<dyn Read>) = match path.to_str() {
        Some("-") => ("<stdin>".to_owned(), Box::new(io::stdin())),
        _ => (path.display().to_string(), Box::new(File::open(path)?)),
    };
    let size = path.metadata().map_or(0, |metadata| metadata.len().min(MOST_BYTES_READ));
    let mut bytes = Vec::with_capacity(size as usize);
    reader.take(MOST_BYTES_READ).read_to_end(&mut bytes)?;
    Ok(Source { name, bytes })
}

/// The path itself or, for a folder, the YAML and JSON files below it.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if path != "-" && path.is_dir() { files_in(path) } else { Ok(vec![path.to_owned()]) }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_manifest(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            // A link back up leads to nothing new, and an editor's lock file is a hidden link to nowhere.
            Err(error)
                if error.loop_ancestor().is_some() || error.depth() > 0 && error.path().is_some_and(is_hidden) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                return Err(Error::Read { path, cause: error.into_io_error().unwrap_or(io::ErrorKind::Other.into()) });
            }
        }
    }
    if files.is_empty() { Err(Error::EmptyFolder(folder.to_owned())) } else { Ok(files) }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}
