//! The documents and folders that the client has open, and the paths that the engine knows them by.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use url::Url;

/// A clone is cheap, and stays as it is while the user types on.
#[derive(Clone, Default)]
pub struct Buffers {
    pub by_path: BTreeMap<String, Buffer>,
    /// Each by its path, with its address, which may lead through a link.
    pub folders: BTreeMap<String, Url>,
}

#[derive(Clone)]
pub struct Buffer {
    pub uri: Url,
    pub version: i32,
    pub text: Arc<str>,
}

/// Where a file really is, even one that is not saved yet.
pub fn real_path(path: &Path) -> String {
    let resolve = |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    let real: PathBuf = path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned()).components().collect();
    // This takes the `\\?\` off a path of Windows.
    let plain = Url::from_file_path(&real).ok().and_then(|uri| uri.to_file_path().ok()).unwrap_or(real);
    plain.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// A document that is no file is alone in a folder that does not exist.
pub fn path_of(uri: &Url) -> String {
    match uri.to_file_path() {
        Ok(path) if uri.scheme() == "file" => real_path(&path),
        _ => format!("/{}/untitled.yaml", uri.as_str().replace('/', "%2F")),
    }
}

impl Buffers {
    /// The innermost that a file is in.
    pub fn folder_of(&self, path: &str) -> Option<(&String, &Url)> {
        self.folders.iter().rfind(|(folder, _)| Path::new(path).starts_with(folder))
    }

    /// As the client would name it.
    pub fn uri_of(&self, path: &str) -> Option<Url> {
        if let Some(open) = self.by_path.get(path) {
            return Some(open.uri.clone());
        }
        let through_folder = self
            .folder_of(path)
            .and_then(|(folder, uri)| Some(uri.to_file_path().ok()?.join(Path::new(path).strip_prefix(folder).ok()?)));
        Url::from_file_path(through_folder.unwrap_or_else(|| path.into())).ok()
    }
}
