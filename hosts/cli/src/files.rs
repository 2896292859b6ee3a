//! The manifests of one command, with its charts rendered.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use aileron_runtime::wit::{Origin, Source};
use aileron_template::{Reference, wit};

use crate::args::{ChartFlags, Input};
use crate::charts::{self, Chart, Templates};
use crate::error::Error;
use crate::input::{files_at, from_here, real_path, source};
use crate::project;

/// Something to read.
pub enum Listed {
    Manifests(PathBuf),
    Chart(String),
    Project(PathBuf),
}

impl Listed {
    /// The file from which its `aileron.yaml` is looked for.
    pub fn anchor(&self) -> Option<PathBuf> {
        match self {
            Listed::Manifests(path) => Some(path.clone()),
            Listed::Chart(chart) => Some(charts::anchor(chart)),
            Listed::Project(_) => None,
        }
    }
}

/// What a command reads.
#[derive(Default)]
pub struct Files {
    pub manifests: Vec<Manifests>,
    /// Each `aileron.yaml` that holds for one of them, or was among the paths.
    pub projects: Vec<Source>,
    /// Where those really are.
    pub project_paths: Vec<PathBuf>,
    /// A Terraform plan among them has values that it does not know yet.
    pub are_partial: bool,
    /// The texts in them that Terraform marks as sensitive.
    pub sensitive: HashSet<String>,
    /// Where the Releases and instances are whose resources were added.
    pub expanded: Vec<Origin>,
}

/// One file of manifests.
pub struct Manifests {
    pub path: PathBuf,
    pub source: Source,
    /// An index into [`Files::projects`].
    pub project: Option<u32>,
    /// If it is a rendered chart.
    pub templates: Option<Templates>,
    /// What it can be rendered again from.
    pub chart: Option<Box<Chart>>,
    /// What that last gave.
    pub rendered: Option<Box<wit::Rendered>>,
}

impl Manifests {
    pub fn new(path: PathBuf, source: Source) -> Manifests {
        Manifests { path, source, project: None, templates: None, chart: None, rendered: None }
    }

    /// With what the chart renders to.
    pub fn rendered_from(mut self, mut chart: Chart) -> Result<Manifests, Error> {
        self.take_in(chart.render()?);
        Ok(Manifests { chart: Some(Box::new(chart)), ..self })
    }

    /// Makes this rendering its text.
    pub fn take_in(&mut self, mut rendered: wit::Rendered) {
        self.source.bytes = rendered.text.clone().into();
        self.templates = self.templates.take().map(|_| Templates(std::mem::take(&mut rendered.sources)));
        self.rendered = Some(Box::new(rendered));
    }

    /// It is not standard input, a pipe or a chart.
    pub fn is_regular(&self) -> bool {
        self.templates.is_none() && self.path != Path::new("-") && self.path.is_file() && !self.path.starts_with("/dev")
    }
}

impl Files {
    /// Every file named, once, with folders in name order.
    pub fn list(input: &Input) -> Result<Vec<Listed>, Error> {
        let (mut listed, mut seen) = (Vec::new(), HashSet::new());
        for path in input.paths.iter().chain(&input.file) {
            if input.chart.repo.is_some() || Reference::is_named_by(path) {
                listed.push(Listed::Chart(path.to_string_lossy().into_owned()));
                continue;
            }
            for file in files_at(path)? {
                if project::is_project(&file)? {
                    listed.push(Listed::Project(file));
                } else if let Some(chart) = file.parent().filter(|_| file != *path && file.ends_with("Chart.yaml")) {
                    return Err(Error::ChartInFolder(chart.to_owned()));
                } else if seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
                    listed.push(Listed::Manifests(file));
                }
            }
        }
        let charts = listed.iter().filter(|it| matches!(it, Listed::Chart(_))).count();
        let has_chart_flags = input.chart != ChartFlags::default() || input.release_name.is_some();
        if charts != 1 && has_chart_flags { Err(Error::NotOneChart(charts)) } else { Ok(listed) }
    }

    /// One that cannot be read fails them all. `job` is what charts are rendered with, besides the input's flags.
    pub fn read(input: &Input, listed: Vec<Listed>, job: &wit::Job) -> Result<Files, Error> {
        let mut files = Files::default();
        for item in listed {
            match item {
                Listed::Project(path) => _ = files.project(&path)?,
                Listed::Manifests(path) => files.add(Manifests::new(path.clone(), source(&path)?))?,
                Listed::Chart(chart) => {
                    let job = wit::Job { name: input.release_name.clone().or(input.release.clone()), ..job.clone() };
                    files.add(charts::manifests(&chart).rendered_from(Chart::open(&chart, &input.chart, job)?)?)?;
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

    pub fn add(&mut self, manifests: Manifests) -> Result<(), Error> {
        let project = match self.manifests.last().filter(|last| last.path.parent() == manifests.path.parent()) {
            Some(neighbour) => neighbour.project,
            None => project::nearest(&manifests.path)?.map(|project| self.project(&project)).transpose()?,
        };
        self.manifests.push(Manifests { project, ..manifests });
        Ok(())
    }

    pub fn are_charts(&self) -> bool {
        self.manifests.iter().all(|file| file.templates.is_some())
    }

    /// Those that come from a chart, in the order by which the engine numbers them.
    pub fn charts(&mut self) -> impl Iterator<Item = &mut Manifests> {
        self.manifests.iter_mut().filter(|file| file.chart.is_some())
    }

    pub fn renderings(&self) -> impl Iterator<Item = &wit::Rendered> {
        self.manifests.iter().filter_map(|file| file.rendered.as_deref())
    }

    /// As findings name them.
    pub fn names(&self) -> Vec<&str> {
        let (mut names, mut seen) = (Vec::new(), HashSet::new());
        for Manifests { source, templates, .. } in &self.manifests {
            names.extend(templates.iter().flat_map(Templates::files).filter(|file| seen.insert(*file)));
            names.extend(templates.is_none().then_some(source.name.as_str()));
        }
        names
    }

    /// Turns places in rendered charts into places in their templates.
    pub fn trace<'a>(&self, origins: impl Iterator<Item = &'a mut Origin>) {
        let charts: Vec<_> =
            self.manifests.iter().filter_map(|it| Some((&it.source.name, it.templates.as_ref()?))).collect();
        for origin in origins {
            if let Some((_, templates)) = charts.iter().find(|(name, _)| **name == origin.file) {
                templates.trace(origin);
            }
        }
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
