//! Finding the YAML and JSON in a folder, as the CLI does.

use std::rc::Rc;

use aileron_protocol::Source;
use foldhash::HashSet;
use glob::{MatchOptions, Pattern};

use super::files::{Files, Project};
use super::{path, stands_alone};
use crate::error::EditorError;

const ENDINGS: [&str; 3] = ["yaml", "yml", "json"];
/// A whole home folder would be walked at each keystroke.
const MOST_ENTRIES: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// No setting may hide a policy or an overlay.
    Everything,
    /// Without what the nearest project of each path excludes.
    Manifests,
    /// The same, without a project whose file has a mistake.
    Projects,
    /// The same, without charts and the projects that are checked by themselves.
    OneProject,
    /// The same, without any folder.
    OneFolder,
}

/// A file, and the nearest project above it.
#[derive(Clone)]
pub(crate) struct Found {
    pub file: Rc<Source>,
    pub project: Option<Rc<Project>>,
}

struct Listing {
    /// Each with its path, where it really is, and the nearest project above it.
    files: Vec<(String, String, Option<Rc<Project>>)>,
    projects: Vec<Rc<Project>>,
}

struct Folder {
    path: String,
    /// Where it really is.
    real: String,
    project: Option<Rc<Project>>,
}

/// The globs under a project's `exclude`.
pub(super) struct Exclusions<'p>(&'p str, Vec<Pattern>);

impl Exclusions<'_> {
    pub fn of(project: Option<&Project>) -> Exclusions<'_> {
        let globs = project.iter().flat_map(|project| &project.settings.exclude);
        Exclusions(project.map_or("", Project::folder), globs.filter_map(|glob| Pattern::new(glob).ok()).collect())
    }

    pub fn cover(&self, path: &str) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        path::below(self.0, path).is_some_and(|below| self.1.iter().any(|glob| glob.matches_with(below, options)))
    }
}

fn has_our_ending(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.iter().any(|ours| ending.eq_ignore_ascii_case(ours)))
}

/// The files below `root` in name order, each once and under its real path. Projects' own files are left out.
pub(crate) async fn walk(files: &Files<'_>, root: &str, reach: Reach) -> Result<Vec<Found>, EditorError> {
    let (mut found, mut seen) = (list(files, root, reach).await?.files, HashSet::default());
    found.sort_by(|(one, ..), (other, ..)| one.split('/').cmp(other.split('/')));
    found.retain(|(_, real, _)| seen.insert(real.clone()));
    let (paths, projects): (Vec<String>, Vec<_>) = found.into_iter().map(|(_, real, project)| (real, project)).unzip();
    let read = files.read_all(&paths).await?.into_iter().zip(projects);
    // What cannot be read in a folder that was only opened is unlikely to be a manifest.
    let is_needed = matches!(reach, Reach::Everything | Reach::Manifests);
    read.filter(|(file, _)| is_needed || file.is_ok())
        .map(|(file, project)| Ok(Found { file: file?, project }))
        .collect()
}

/// Those whose file can be read.
pub(super) async fn projects_below(files: &Files<'_>, root: &str) -> Result<Vec<Rc<Project>>, EditorError> {
    Ok(list(files, root, Reach::Projects).await?.projects)
}

async fn list(files: &Files<'_>, root: &str, reach: Reach) -> Result<Listing, EditorError> {
    let project = files.projects_above(&path::child(root, "-")).await?.into_iter().next().map(Rc::new);
    let mut level = vec![Folder { path: root.to_owned(), real: root.to_owned(), project }];
    let (mut found, mut entered, mut count) = (Vec::new(), HashSet::from_iter([root.to_owned()]), 0);
    let mut projects = Vec::new();
    while !level.is_empty() {
        files.list_all(level.iter().map(|folder| folder.real.as_str())).await?;
        for mut folder in std::mem::take(&mut level) {
            if folder.path != root && !enter(files, &mut folder, reach).await? {
                continue;
            }
            projects.extend(folder.project.clone().filter(|project| project.folder() == folder.real));
            let (project, entries) = (folder.project.as_deref(), files.list(&folder.real).await?);
            let exclusions = Exclusions::of(project.filter(|_| reach != Reach::Everything));
            count += entries.len();
            for entry in entries.iter().filter(|entry| entry.is_folder || has_our_ending(&entry.name)) {
                let path = path::child(&folder.path, &entry.name);
                let is_packages = entry.name == "node_modules" && reach != Reach::Everything;
                let is_settings = project.is_some_and(|project| project.file.name == path);
                if entry.name.starts_with('.') || is_packages || is_settings || exclusions.cover(&path) {
                    continue;
                }
                let real = entry.target.clone().unwrap_or_else(|| path::child(&folder.real, &entry.name));
                if !entry.is_folder {
                    found.push((path, real, folder.project.clone()));
                } else if reach != Reach::OneFolder
                    && path::below(&real, root).is_none()
                    && entered.insert(real.clone())
                {
                    level.push(Folder { path, real, project: folder.project.clone() });
                }
            }
            if count > MOST_ENTRIES {
                return Err(EditorError::TooManyFiles { folder: root.to_owned(), most: MOST_ENTRIES });
            }
        }
    }
    Ok(Listing { files: found, projects })
}

/// Notes the folder's own project, and gives whether its files are within reach.
async fn enter(files: &Files<'_>, folder: &mut Folder, reach: Reach) -> Result<bool, EditorError> {
    let own = files.project_in(&folder.real).await;
    if reach == Reach::Projects && own.is_err() {
        return Ok(false);
    }
    if reach == Reach::OneProject {
        let is_apart =
            |own: &Option<Project>| own.as_ref().is_some_and(|own| folder.project.is_none() || stands_alone(own));
        if own.as_ref().map_or(true, is_apart) || files.is_chart(&folder.real).await? {
            return Ok(false);
        }
    }
    if let Some(own) = own? {
        folder.project = Some(Rc::new(own));
    }
    Ok(true)
}
