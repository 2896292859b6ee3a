//! Charts on this machine.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use aileron_runtime::chart::Component;

use crate::{Found, TemplateError, wit};

const LARGEST_CHART: u64 = 100 << 20;
/// Each entry counts as this many bytes, so that links that lead in circles end too.
const ENTRY_BYTES: u64 = 4096;

/// Which files may be read.
#[derive(Clone, Debug, Default)]
pub enum AllowedPaths {
    /// Any.
    #[default]
    Open,
    /// Only those that really are below this real path.
    Around(PathBuf),
    /// None.
    Closed,
}

impl AllowedPaths {
    /// Refuses a path that leads outside, by `..` or by a link. Whether it exists there is not told.
    pub fn admit(&self, path: &Path) -> Result<(), TemplateError> {
        let root = match self {
            AllowedPaths::Open => return Ok(()),
            AllowedPaths::Around(root) => root,
            AllowedPaths::Closed => return Err(TemplateError::Outside(path.to_owned())),
        };
        let known = Path::new(".").join(path).ancestors().find_map(|above| match above.canonicalize() {
            Err(_) if above.is_symlink() => Some(PathBuf::new()),
            real => real.ok(),
        });
        if known.is_some_and(|real| real.starts_with(root)) {
            Ok(())
        } else {
            Err(TemplateError::Outside(path.to_owned()))
        }
    }
}

/// Whether this is a chart's folder.
pub fn is_chart(path: &Path) -> bool {
    path.join("Chart.yaml").is_file()
}

/// One level at a time, so that a folder that `.helmignore` leaves out is never entered.
pub(crate) fn read(component: &Component, root: &Path, allowed_paths: &AllowedPaths) -> Result<Found, TemplateError> {
    allowed_paths.admit(root)?;
    if !is_chart(root) {
        return Err(TemplateError::NotAChart(root.to_owned()));
    }
    let (mut room, ignore_file) = (Room { left: LARGEST_CHART, chart: root }, root.join(".helmignore"));
    let helmignore = if ignore_file.exists() { room.read(&ignore_file, allowed_paths)? } else { Vec::new() };
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while !folders.is_empty() {
        let mut paths = Vec::new();
        for folder in folders.drain(..) {
            for name in names_in(&root.join(&folder))? {
                room.take(ENTRY_BYTES)?;
                let path = format!("{folder}{name}");
                paths.push(if root.join(&path).is_dir() { path + "/" } else { path });
            }
        }
        // Asking takes an instance, and with no rules of the chart's own only hidden files can be left out.
        let is_plain = helmignore.is_empty() && !paths.iter().any(|path| path.contains("/."));
        let kept =
            if is_plain { Ok(paths) } else { component.kept_paths(&String::from_utf8_lossy(&helmignore), &paths) };
        for path in kept.map_err(|cause| TemplateError::At { place: root.display().to_string(), cause })? {
            match path.strip_suffix('/') {
                Some(".git") => {}
                Some(folder) => {
                    allowed_paths.admit(&root.join(folder))?;
                    folders.push(path);
                }
                None => files.push(wit::File { bytes: room.read(&root.join(&path), allowed_paths)?, path }),
            }
        }
    }
    // The order in which Helm walks a folder, and so prints `crds/`.
    files.sort_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
    let package =
        wit::Package { name: root.display().to_string(), content: wit::Content::Folder(files), answers: None };
    Ok(Found(package, Some(root.to_owned())))
}

pub(crate) fn read_archive(path: &Path, allowed_paths: &AllowedPaths) -> Result<Vec<u8>, TemplateError> {
    Room { left: LARGEST_CHART, chart: path }.read(path, allowed_paths)
}

pub(crate) fn names_in(folder: &Path) -> Result<Vec<String>, TemplateError> {
    let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
    let names = fs::read_dir(folder).and_then(|entries| entries.map(name).collect::<io::Result<Vec<_>>>());
    let mut names = names.map_err(|cause| TemplateError::Read { path: folder.to_owned(), cause })?;
    names.sort();
    Ok(names)
}

/// How much more of a chart may be read.
struct Room<'a> {
    left: u64,
    chart: &'a Path,
}

impl Room<'_> {
    fn take(&mut self, bytes: u64) -> Result<(), TemplateError> {
        let too_large = || TemplateError::TooLarge { path: self.chart.to_owned(), limit: LARGEST_CHART >> 20 };
        self.left = self.left.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }

    fn read(&mut self, path: &Path, allowed_paths: &AllowedPaths) -> Result<Vec<u8>, TemplateError> {
        let failed = |cause| TemplateError::Read { path: path.to_owned(), cause };
        allowed_paths.admit(path)?;
        let metadata = fs::metadata(path).map_err(failed)?;
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(TemplateError::Irregular(path.to_owned()));
        }
        self.take(metadata.len())?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes)).map_err(failed)?;
        Ok(bytes)
    }
}
