//! The manifests of one command, with its charts fetched.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use aileron_chart_loader::wit;
use aileron_runtime::wit::Source;
use aileron_runtime::wit::command::{FileRole, OtherFile};

use crate::args::{ChartFlags, Input};
use crate::charts::{self, Chart};
use crate::error::Error;
use crate::folder::{Folder, is_folder};
use crate::input::{from_here, real_path, source};
use crate::project::{self, Shared};

/// Something to read.
pub enum Listed {
    /// With its bytes, if it was found in a folder.
    Manifests(PathBuf, Option<Source>),
    Chart(String),
    Project(PathBuf),
    Other(OtherFile),
}

impl Listed {
    /// The file from which its `aileron.yaml` is looked for.
    pub fn anchor(&self) -> Option<PathBuf> {
        match self {
            Listed::Manifests(path, _) => Some(path.clone()),
            Listed::Chart(chart) => Some(charts::anchor(chart)),
            Listed::Project(_) | Listed::Other(_) => None,
        }
    }
}

/// What a command reads.
#[derive(Default)]
pub struct Files {
    pub manifests: Vec<Manifests>,
    pub others: Vec<OtherFile>,
    /// Each `aileron.yaml` that holds for one of them, or was among the paths.
    pub projects: Vec<Source>,
    /// Where those really are.
    pub project_paths: Vec<PathBuf>,
}

/// One file of manifests.
pub struct Manifests {
    pub path: PathBuf,
    pub source: Source,
    /// An index into [`Files::projects`].
    pub project: Option<u32>,
    pub chart: Option<Chart>,
}

impl Manifests {
    pub fn new(path: PathBuf, source: Source) -> Manifests {
        Manifests { path, source, project: None, chart: None }
    }

    /// One file for the whole chart, so that a GVC that it defines holds for all its resources. It has no text yet.
    pub fn of_chart(reference: &str, chart: Chart) -> Manifests {
        // Before its last part, and in its query, a URL may hold a password.
        let last_part = reference.split('?').next().and_then(|url| url.rsplit(['/', '@']).next()).unwrap_or_default();
        let name = format!("{} (rendered)", if Path::new(reference).exists() { reference } else { last_part });
        let source = Source { name, bytes: Vec::new() };
        Manifests { path: charts::anchor(reference), source, project: None, chart: Some(chart) }
    }

    pub fn role(&self) -> FileRole {
        if self.chart.is_some() {
            FileRole::Chart
        } else if self.path != Path::new("-") && self.path.is_file() && !self.path.starts_with("/dev") {
            FileRole::File
        } else {
            FileRole::Stream
        }
    }
}

impl Files {
    /// Every file named, once, with folders in name order.
    pub fn list(input: &Input) -> Result<Vec<Listed>, Error> {
        let (mut listed, mut seen) = (Vec::new(), HashSet::new());
        for path in input.paths.iter().chain(&input.file) {
            if charts::is_named_by(path, &input.chart)? {
                listed.push(Listed::Chart(path.to_string_lossy().into_owned()));
                continue;
            }
            let mut is_new = |file: &Path| seen.insert(file.canonicalize().unwrap_or_else(|_| file.to_owned()));
            if is_folder(path)? {
                let Folder { manifests, projects, others } = Folder::read(path)?;
                if let Some((file, _)) = manifests.iter().find(|(file, _)| file.ends_with("Chart.yaml")) {
                    return Err(Error::ChartInFolder(file.parent().unwrap_or(file).to_owned()));
                }
                listed.extend(projects.into_iter().map(Listed::Project));
                listed.extend(others.into_iter().map(|(_, other)| Listed::Other(other)));
                let new = manifests.into_iter().filter(|(file, _)| is_new(file));
                listed.extend(new.map(|(file, source)| Listed::Manifests(file, Some(source))));
            } else if project::is_project(path)? {
                listed.push(Listed::Project(path.clone()));
            } else if is_new(path) {
                listed.push(Listed::Manifests(path.clone(), None));
            }
        }
        let charts = listed.iter().filter(|entry| matches!(entry, Listed::Chart(_))).count();
        let has_chart_flags = input.chart != ChartFlags::default() || input.release_name.is_some();
        if charts != 1 && has_chart_flags { Err(Error::NotOneChart(charts)) } else { Ok(listed) }
    }

    /// One that cannot be read fails them all. `job` is what charts are rendered with, besides the input's flags.
    pub fn read(input: &Input, listed: Vec<Listed>, job: &wit::Job) -> Result<Files, Error> {
        let mut files = Files::default();
        for item in listed {
            match item {
                Listed::Project(path) => _ = files.project(&path)?,
                Listed::Other(other) => files.others.push(other),
                Listed::Manifests(path, found) => {
                    let source = found.map_or_else(|| source(&path), Ok)?;
                    files.add(Manifests::new(path, source))?;
                }
                Listed::Chart(chart) => {
                    let job = wit::Job { name: input.release_name.clone().or(input.release.clone()), ..job.clone() };
                    files.add(Manifests::of_chart(
                        &chart,
                        Chart::open(&chart, &input.chart, job, !input.is_only_checked)?,
                    ))?;
                }
            }
        }
        Ok(files)
    }

    /// Only these, under the project that their path is in.
    pub fn of(manifests: Manifests) -> Result<Files, Error> {
        let mut files = Files::default();
        files.add(manifests).map(|()| files)
    }

    /// None yet, under this project.
    pub fn of_project(path: &Path) -> Result<Files, Error> {
        let mut files = Files::default();
        files.project(path).map(|_| files)
    }

    pub fn add(&mut self, manifests: Manifests) -> Result<(), Error> {
        let project = match self.manifests.last().filter(|last| last.path.parent() == manifests.path.parent()) {
            Some(neighbour) => neighbour.project,
            None => project::nearest(&manifests.path)?.map(|project| self.project(&project)).transpose()?,
        };
        self.manifests.push(Manifests { project, ..manifests });
        Ok(())
    }

    pub fn are_charts(&self) -> bool {
        self.manifests.iter().all(|file| file.chart.is_some())
    }

    /// The settings of the manifests' projects, which must agree.
    pub fn shared(&self, with_policy: bool) -> Result<Shared, Error> {
        if let ([], [only]) = (&self.manifests[..], &self.project_paths[..]) {
            return Shared::of_project(only, with_policy);
        }
        // Every project is read: a manifest that is named like one must not be left out in silence.
        let mut all = Vec::new();
        for (path, index) in self.project_paths.iter().zip(0..) {
            let is_used = self.manifests.iter().any(|file| file.project == Some(index));
            all.push(Shared::of_project(path, with_policy && is_used)?);
        }
        all.push(Shared::default());
        let index = |file: &Manifests| file.project.map_or(self.project_paths.len(), |index| index as usize);
        let Some(first) = self.manifests.first() else { return Ok(Shared::default()) };
        if let Some(other) = self.manifests.iter().find(|other| all[index(other)] != all[index(first)]) {
            return Err(Error::MixedProjects(first.source.name.clone(), other.source.name.clone()));
        }
        Ok(all.swap_remove(index(first)))
    }

    /// The index of a project's file, which is read once.
    fn project(&mut self, path: &Path) -> Result<u32, Error> {
        let real = real_path(path)?;
        if let Some(index) = self.project_paths.iter().position(|known| *known == real) {
            return Ok(index as u32);
        }
        self.projects.push(source(&from_here(path))?);
        self.project_paths.push(real);
        Ok(self.projects.len() as u32 - 1)
    }
}
