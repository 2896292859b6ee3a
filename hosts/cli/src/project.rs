//! Finding the `aileron.yaml` that holds for a file, and what it leaves to those above it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use aileron_runtime::wit;

use crate::engine::engine;
use crate::error::Error;
use crate::input::{allowed_paths, from_here, real_path, source};

pub const FILE: &str = "aileron.yaml";

/// The settings that all files of one command must share: one folder's overlay or GVC must not reach another's.
#[derive(Default, PartialEq)]
pub struct Shared {
    pub org: Option<String>,
    pub gvc: Option<String>,
    /// Real paths, sorted.
    pub policy: Vec<PathBuf>,
}

/// The nearest one above a file or, failing that, above the working folder.
pub fn nearest(file: &Path) -> Result<Option<PathBuf>, Error> {
    let folders = [file.parent().filter(|parent| *parent != Path::new("")), Some(Path::new("."))];
    for folder in folders.into_iter().flatten().filter_map(|folder| folder.canonicalize().ok()) {
        if let Some(found) = all_from(&folder)?.into_iter().next() {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Those in a real folder and above it, the nearest first.
pub fn all_from(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    for folder in folder.ancestors().take_while(|folder| allowed_paths().admit(folder).is_ok()) {
        found.extend(in_folder(folder)?);
    }
    Ok(found)
}

/// The project's file in this very folder.
pub fn in_folder(folder: &Path) -> Result<Option<PathBuf>, Error> {
    // Every folder of manifests has the same folders above it.
    static KNOWN: Mutex<BTreeMap<PathBuf, Option<PathBuf>>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(found) = known.get(folder) {
        return Ok(found.clone());
    }
    let mut paths: Vec<PathBuf> = match folder.read_dir() {
        Ok(entries) => {
            let names = entries.flatten().map(|entry| PathBuf::from(entry.file_name()));
            names.filter(|name| starts_like_ours(name)).map(|name| folder.join(name)).collect()
        }
        // A folder that cannot be listed may still be entered.
        Err(_) => [FILE, "aileron.yml"].iter().map(|name| folder.join(name)).filter(|path| path.exists()).collect(),
    };
    paths.sort();
    let mut found: Option<PathBuf> = None;
    for path in paths {
        if is_project(&path)?
            && let Some(first) = found.replace(path.clone())
        {
            return Err(Error::TwoProjects(from_here(&first), from_here(&path)));
        }
    }
    known.insert(folder.to_owned(), found.clone());
    Ok(found)
}

/// Whether it is a project's file. One that holds settings under a name that is not read is an error.
pub fn is_project(path: &Path) -> Result<bool, Error> {
    if !starts_like_ours(path) {
        return Ok(false);
    }
    let name_alone = wit::Source { name: path.display().to_string(), bytes: Vec::new() };
    let is_candidate = engine()?.read_project(&name_alone)?.map_err(Error::Problem)?.is_candidate;
    // A link to nowhere is read too, and fails.
    Ok(is_candidate && (path.is_file() || !path.exists()) && read(path)?.is_settings)
}

/// True of every name that the engine could take for a project's. It spares `template` starting the engine at all.
fn starts_like_ours(path: &Path) -> bool {
    const STEM: &str = "aileron";
    const SLIPS: usize = 2;
    let name = path.file_name().unwrap_or_default().as_encoded_bytes().iter().filter(|byte| byte.is_ascii_alphabetic());
    let letters: String = name.take(STEM.len() + SLIPS).map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    // Counting is cheaper, and this is asked of every name in every folder above.
    STEM.chars().filter(|letter| !letters.contains(*letter)).count() <= SLIPS
        && (STEM.len() - SLIPS..=letters.len()).any(|length| strsim::osa_distance(&letters[..length], STEM) <= SLIPS)
}

pub fn read(path: &Path) -> Result<wit::command::Project, Error> {
    engine()?.read_project(&source(&from_here(path))?)?.map_err(Error::Problem)
}

/// The same for one that [`is_project`] has accepted, by its real path, which a link may have given any name.
fn read_real(path: &Path) -> Result<wit::command::Project, Error> {
    let file = wit::Source { name: FILE.to_owned(), ..source(&from_here(path))? };
    engine()?.read_project(&file)?.map_err(Error::Problem)
}

impl Shared {
    /// A project that only sets a lint rule must not shed the policy or the org of the project around it.
    pub fn of_project(path: &Path, with_policy: bool) -> Result<Shared, Error> {
        let (mut shared, mut policy) = (Shared::default(), None);
        let above = path.ancestors().nth(2).map_or(Ok(Vec::new()), all_from)?;
        for file in [path.to_owned()].into_iter().chain(above) {
            let project = read_real(&file)?;
            (shared.org, shared.gvc) = (shared.org.or(project.org), shared.gvc.or(project.gvc));
            if policy.is_none() {
                policy = project.policy.map(|named| (file, named));
            }
        }
        if with_policy && let Some((file, named)) = policy {
            shared.policy = named.iter().map(|path| real_path(&beside(&file, path))).collect::<Result<_, _>>()?;
        }
        shared.policy.sort();
        Ok(shared)
    }

    /// The org and GVC for a file, which need not exist.
    pub fn near(file: &Path) -> Result<Shared, Error> {
        nearest(file)?.map_or(Ok(Shared::default()), |path| Shared::of_project(&path, false))
    }
}

/// A path that a file names, which is relative to that file.
pub fn beside(file: &Path, path: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(path)
}
