//! Finding the files in a folder.

use std::io;
use std::path::{Path, PathBuf};

use aileron_runtime::wit::Source;
use aileron_runtime::wit::command::{FileContent, OtherFile};
use glob::{MatchOptions, Pattern};
use walkdir::{DirEntry, WalkDir};

use crate::engine::engine;
use crate::error::Error;
use crate::input::{allowed_paths, is_hidden, real_path, source};
use crate::project;

const ENDINGS: [&str; 3] = ["yaml", "yml", "json"];

/// What a folder of manifests holds, in name order.
#[derive(Default)]
pub struct Folder {
    pub manifests: Vec<(PathBuf, Source)>,
    pub projects: Vec<PathBuf>,
    pub others: Vec<(PathBuf, OtherFile)>,
}

/// The `exclude` of one project, for the paths that start with `folder`.
struct Exclusion {
    folder: PathBuf,
    /// The way from the project to that folder.
    prefix: PathBuf,
    patterns: Vec<Pattern>,
}

/// The path itself or, for a folder, every YAML and JSON file below it. No setting may hide a policy or an overlay.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !is_folder(path)? {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    walk(path, |path, found| match found {
        Found::File => {
            files.push(path.to_owned());
            Ok(true)
        }
        Found::Folder => Ok(true),
        Found::Unreadable(error) => Err(error),
    })?;
    if files.is_empty() { Err(Error::EmptyFolder(path.to_owned())) } else { Ok(files) }
}

pub fn is_folder(path: &Path) -> Result<bool, Error> {
    allowed_paths().admit(path)?;
    Ok(path != "-" && path.is_dir())
}

impl Folder {
    /// Without what the nearest project of each path excludes. One further up must not prune another's resources.
    pub fn read(root: &Path) -> Result<Folder, Error> {
        let (mut folder, real, mut exclusions) = (Folder::default(), real_path(root)?, Vec::new());
        if let Some(file) = project::all_from(&real)?.first() {
            let prefix = file.parent().and_then(|above| real.strip_prefix(above).ok()).unwrap_or(Path::new(""));
            exclusions.push(Exclusion::new(file, root, prefix)?);
        }
        walk(root, |path, found| {
            exclusions.retain(|exclusion| path.starts_with(&exclusion.folder));
            match found {
                _ if exclusions.last().is_some_and(|nearest| nearest.covers(path)) => return Ok(false),
                _ if path.ends_with("node_modules") => {
                    folder.pass_over(path, true);
                    return Ok(false);
                }
                Found::Folder => {
                    if let Some(file) = project::in_folder(&real_path(path)?)? {
                        exclusions.push(Exclusion::new(&file, path, Path::new(""))?);
                    }
                }
                Found::File => folder.add(path)?,
                // With no ending it is more likely to have led to a folder.
                Found::Unreadable(_) if !path.exists() && path.extension().is_some() && !has_our_ending(path) => {
                    folder.pass_over(path, false);
                }
                Found::Unreadable(error) => return Err(error),
            }
            Ok(true)
        })?;
        let is_empty = folder.manifests.is_empty() && folder.projects.is_empty();
        if is_empty { Err(Error::EmptyFolder(root.to_owned())) } else { Ok(folder) }
    }

    fn add(&mut self, path: &Path) -> Result<(), Error> {
        if project::is_project(path)? {
            self.projects.push(path.to_owned());
            return Ok(());
        }
        let source = source(path)?;
        match engine()?.identify(&source)? {
            FileContent::Manifests => self.manifests.push((path.to_owned(), source)),
            other => self.pass_over(path, other == FileContent::OtherTool),
        }
        Ok(())
    }

    fn pass_over(&mut self, path: &Path, is_known: bool) {
        self.others.push((path.to_owned(), OtherFile { name: path.display().to_string(), is_known }));
    }
}

impl Exclusion {
    fn new(project: &Path, folder: &Path, prefix: &Path) -> Result<Exclusion, Error> {
        // The engine has checked them.
        let patterns = project::read(project)?.exclude.iter().filter_map(|glob| Pattern::new(glob).ok()).collect();
        Ok(Exclusion { folder: folder.to_owned(), prefix: prefix.to_owned(), patterns })
    }

    fn covers(&self, path: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let matches =
            |below| self.patterns.iter().any(|glob| glob.matches_path_with(&self.prefix.join(below), options));
        path.strip_prefix(&self.folder).is_ok_and(matches)
    }
}

enum Found {
    Folder,
    /// Of YAML or JSON.
    File,
    /// Such as a link to nowhere.
    Unreadable(Error),
}

/// Shows `visit` what is below `root` and not hidden. A folder is entered if that gives true.
fn walk(root: &Path, mut visit: impl FnMut(&Path, Found) -> Result<bool, Error>) -> Result<(), Error> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    let mut entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible);
    while let Some(entry) = entries.next() {
        match entry {
            Ok(entry) if entry.depth() == 0 => {}
            Ok(entry) if entry.file_type().is_dir() => {
                if visit(entry.path(), Found::Folder)? {
                    allowed_paths().admit(entry.path())?;
                } else {
                    entries.skip_current_dir();
                }
            }
            Ok(entry) if entry.file_type().is_file() && has_our_ending(entry.path()) => {
                visit(entry.path(), Found::File)?;
            }
            Ok(_) => {}
            // A link back up leads to nothing new, and an editor's lock file is a hidden link to nowhere.
            Err(error) if error.loop_ancestor().is_some_and(|ancestor| ancestor.starts_with(root)) => {}
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                visit(&path, Found::Unreadable(unreadable(path.clone(), error)))?;
            }
        }
    }
    Ok(())
}

fn unreadable(path: PathBuf, error: walkdir::Error) -> Error {
    match allowed_paths().admit(&path) {
        _ if error.loop_ancestor().is_some() => Error::LinkToAbove(path),
        Err(outside) => outside.into(),
        Ok(()) => Error::Read { path, cause: error.into_io_error().unwrap_or(io::ErrorKind::Other.into()) },
    }
}

fn has_our_ending(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}
