//! Paths to bytes. Every file of the user's is read through here.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use aileron_chart_loader::AllowedPaths;
use aileron_runtime::wit::Source;
use walkdir::{DirEntry, WalkDir};

use crate::error::Error;

/// Above the engine's limit on a file, which it reports itself. Stopping here spares reading `/dev/zero` to its end.
const MOST_BYTES_READ: u64 = (32 << 20) + 1;
const ENDINGS: [&str; 3] = ["yaml", "yml", "json"];

/// It is the process's, so that no reader can be left without it.
static ALLOWED_PATHS: OnceLock<AllowedPaths> = OnceLock::new();

/// From now on, nothing outside this real folder is read.
pub fn confine_to(root: PathBuf) {
    ALLOWED_PATHS.get_or_init(|| AllowedPaths::Around(root));
}

/// Whether the files are a repository's, and not those of whoever runs this.
pub fn is_confined() -> bool {
    ALLOWED_PATHS.get().is_some()
}

pub fn allowed_paths() -> &'static AllowedPaths {
    static OPEN: AllowedPaths = AllowedPaths::Open;
    ALLOWED_PATHS.get().unwrap_or(&OPEN)
}

pub fn real_path(path: &Path) -> Result<PathBuf, Error> {
    allowed_paths().admit(path)?;
    path.canonicalize().map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

/// Without the working folder in front, for messages.
pub fn from_here(path: &Path) -> PathBuf {
    path.strip_prefix(Path::new(".").canonicalize().unwrap_or_default()).unwrap_or(path).to_owned()
}

pub fn source(path: &Path) -> Result<Source, Error> {
    allowed_paths().admit(path)?;
    read(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

/// For a file that the engine does not read, and so cannot refuse for its size.
pub fn whole(path: &Path) -> Result<Source, Error> {
    let file = source(path)?;
    if (file.bytes.len() as u64) < MOST_BYTES_READ { Ok(file) } else { Err(Error::TooLarge(path.to_owned())) }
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
    allowed_paths().admit(path)?;
    if path != "-" && path.is_dir() { files_in(path) } else { Ok(vec![path.to_owned()]) }
}

/// What is directly in a folder and not hidden, in name order.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let paths = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut paths = paths.map_err(|cause| Error::Read { path: folder.to_owned(), cause })?;
    paths.retain(|path| !is_hidden(path));
    paths.sort();
    Ok(paths)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => allowed_paths().admit(entry.path())?,
            Ok(entry) if entry.file_type().is_file() && is_manifest(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some_and(|ancestor| !ancestor.starts_with(folder)) => {
                return Err(Error::LinkToAbove(error.path().unwrap_or(folder).to_owned()));
            }
            // A link back up leads to nothing new, and an editor's lock file is a hidden link to nowhere.
            Err(error)
                if error.loop_ancestor().is_some() || error.depth() > 0 && error.path().is_some_and(is_hidden) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                allowed_paths().admit(&path)?;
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

/// One that is empty counts as unset.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
