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

/// Every file named, once, with folders in name order. One that cannot be read fails them all.
pub fn sources(input: &Input) -> Result<Vec<Source>, Error> {
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    for path in input.paths.iter().chain(&input.file) {
        for file in if path != "-" && path.is_dir() { files_in(path)? } else { vec![path.clone()] } {
            if seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
                sources.push(source(&file).map_err(|cause| Error::Read { path: file, cause })?);
            }
        }
    }
    Ok(sources)
}

fn source(path: &Path) -> io::Result<Source> {
    let (name, reader): (String, Box<dyn Read>) = match path.to_str() {
        Some("-") => ("<stdin>".to_owned(), Box::new(io::stdin())),
        _ => (path.display().to_string(), Box::new(File::open(path)?)),
    };
    let mut bytes = Vec::new();
    reader.take(MOST_BYTES_READ).read_to_end(&mut bytes)?;
    Ok(Source { name, bytes })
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
