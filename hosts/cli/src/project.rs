//! Finding the `aileron.yaml` that holds for a file, and what it leaves to those above it.

use std::path::{Path, PathBuf};

use aileron_runtime::wit;

use crate::error::Error;
use crate::files::Files;
use crate::input::{fence, from_here, real_path, source};
use crate::session::engine;
use crate::terminal;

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
pub fn nearest(file: &Path) -> Option<PathBuf> {
    let folders = [file.parent().filter(|parent| *parent != Path::new("")), Some(Path::new("."))];
    folders
        .into_iter()
        .flatten()
        .filter_map(|folder| folder.canonicalize().ok())
        .find_map(|folder| all_from(&folder).next())
}

fn all_from(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.ancestors().take_while(|it| fence().admit(it).is_ok()).map(|it| it.join(FILE)).filter(|it| it.is_file())
}

pub fn read(path: &Path) -> Result<wit::Project, Error> {
    engine()?.read_project(&source(&from_here(path))?)?.map_err(terminal::fatal)
}

impl Shared {
    /// A project that only sets a lint rule must not shed the policy or the org of the project around it.
    fn of_project(path: &Path, with_policy: bool) -> Result<Shared, Error> {
        let (mut shared, mut policy) = (Shared::default(), None);
        for file in [path.to_owned()].into_iter().chain(path.ancestors().nth(2).into_iter().flat_map(all_from)) {
            let project = read(&file)?;
            (shared.org, shared.gvc) = (shared.org.or(project.org), shared.gvc.or(project.gvc));
            policy = policy.or(project.policy.map(|named| Vec::from_iter(named.iter().map(|it| beside(&file, it)))));
        }
        shared.policy =
            policy.iter().flatten().filter(|_| with_policy).map(|it| real_path(it)).collect::<Result<_, _>>()?;
        shared.policy.sort();
        Ok(shared)
    }

    /// The org and GVC for a file, which need not exist.
    pub fn near(file: &Path) -> Result<Shared, Error> {
        nearest(file).map_or(Ok(Shared::default()), |path| Shared::of_project(&path, false))
    }

    pub fn of(files: &Files, with_policy: bool) -> Result<Shared, Error> {
        // Every project is read: a manifest that is named like one must not be left out in silence.
        let is_used = |index| files.manifests.iter().any(|file| file.project == Some(index));
        let all = files
            .project_paths
            .iter()
            .zip(0..)
            .map(|(path, index)| Shared::of_project(path, with_policy && is_used(index)));
        let mut all = all.collect::<Result<Vec<_>, _>>()?;
        all.push(Shared::default());
        let index = |project: Option<u32>| project.map_or(all.len() - 1, |index| index as usize);
        let Some(first) = files.manifests.first() else { return Ok(Shared::default()) };
        if let Some(other) = files.manifests.iter().find(|other| all[index(other.project)] != all[index(first.project)])
        {
            return Err(Error::MixedProjects(first.source.name.clone(), other.source.name.clone()));
        }
        let index = index(first.project);
        Ok(all.swap_remove(index))
    }
}

/// A path that a file names, which is relative to that file.
pub fn beside(file: &Path, path: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(path)
}
