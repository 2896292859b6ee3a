//! What has been read from disk, kept until it changes there.
//!
//! Not every editor tells of changed files, and none does outside its folders. So the server looks for itself.

use std::collections::HashMap;
use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use aileron_runtime::MOST_BYTES_READ;
use aileron_runtime::wit::editor::FolderEntry;

use crate::buffers::real_path;

/// When a file or a folder last changed, and its size. None if there is none.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Disk {
    listings: HashMap<String, (Stamp, Vec<FolderEntry>)>,
    contents: HashMap<String, (Stamp, Content)>,
    /// How often a change has been seen.
    pub changes: u64,
}

#[derive(Clone)]
pub struct Content {
    /// Where the file really is.
    pub path: String,
    pub bytes: Result<Arc<[u8]>, String>,
}

fn stamp(path: &str) -> Stamp {
    fs::metadata(path).ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())))
}

impl Disk {
    /// Forgets what has changed.
    pub fn refresh(&mut self) {
        let before = self.listings.len() + self.contents.len();
        self.listings.retain(|path, (then, _)| stamp(path) == *then);
        self.contents.retain(|path, (then, _)| stamp(path) == *then);
        self.changes += u64::from(self.listings.len() + self.contents.len() < before);
    }

    pub fn clear(&mut self) {
        *self = Disk { changes: self.changes + 1, ..Disk::default() };
    }

    pub fn list(&mut self, folder: &str) -> Vec<FolderEntry> {
        let read = || (stamp(folder), fs::read_dir(folder).into_iter().flatten().flatten().filter_map(entry).collect());
        self.listings.entry(folder.to_owned()).or_insert_with(read).1.clone()
    }

    pub fn read(&mut self, path: &str) -> Content {
        let read = || {
            let (stamp, bytes) = (stamp(path), bytes(path).map_err(|error| error.to_string()));
            (stamp, Content { path: real_path(Path::new(path)), bytes })
        };
        self.contents.entry(path.to_owned()).or_insert_with(read).1.clone()
    }
}

/// Only files and folders: opening a pipe would wait for ever.
fn entry(entry: DirEntry) -> Option<FolderEntry> {
    let (own, path) = (entry.file_type().ok()?, entry.path());
    let kind = if own.is_symlink() { path.metadata().ok()?.file_type() } else { own };
    let (name, target) = (entry.file_name().into_string().ok()?, own.is_symlink().then(|| real_path(&path)));
    (kind.is_dir() || kind.is_file()).then_some(FolderEntry { name, is_folder: kind.is_dir(), target })
}

fn bytes(path: &str) -> io::Result<Arc<[u8]>> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES_READ).read_to_end(&mut bytes)?;
    Ok(bytes.into())
}
