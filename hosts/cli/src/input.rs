//! Paths to bytes. Every file of the user's is read through here.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use aileron_chart_loader::AllowedPaths;
use aileron_runtime::MOST_BYTES_READ;
use aileron_runtime::wit::Source;

use crate::error::Error;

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

/// What is directly in a folder and not hidden, in name order.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let paths = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut paths = paths.map_err(|cause| Error::Read { path: folder.to_owned(), cause })?;
    paths.retain(|path| !is_hidden(path));
    paths.sort();
    Ok(paths)
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// One that is empty counts as unset.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
