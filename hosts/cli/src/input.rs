//! Paths to bytes.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use aileron_client::Settings;
use aileron_runtime::wit::{Origin, Source};
use aileron_template::{Fence, Reference, wit};
use walkdir::{DirEntry, WalkDir};

use crate::args::{ChartFlags, Input};
use crate::charts::{self, Templates};
use crate::error::Error;

/// Above the engine's limit on a file, which it reports itself. Stopping here spares reading `/dev/zero` to its end.
const MOST_BYTES_READ: u64 = (32 << 20) + 1;
const ENDINGS: [&str; 3] = ["yaml", "yml", "json"];
pub const PROJECT_FILE: &str = "aileron.yaml";

/// What a command reads.
#[derive(Default)]
pub struct Files {
    pub manifests: Vec<Manifests>,
    /// Each `aileron.yaml` that holds for one of them, or was among the paths.
    pub projects: Vec<Source>,
    /// Where those really are.
    pub project_paths: Vec<PathBuf>,
    /// A chart among them drew random values.
    pub is_random: bool,
}

/// One file of manifests.
pub struct Manifests {
    pub path: PathBuf,
    pub source: Source,
    /// An index into [`Files::projects`].
    pub project: Option<u32>,
    /// If it is a rendered chart.
    pub templates: Option<Templates>,
}

impl Manifests {
    /// It is not standard input, a pipe or a chart.
    pub fn is_regular(&self) -> bool {
        self.templates.is_none() && self.path != Path::new("-") && self.path.is_file() && !self.path.starts_with("/dev")
    }
}

impl Files {
    /// Every file named, once, with folders in name order. One that cannot be read fails them all.
    pub fn read(input: &Input, settings: &Settings, namespace: Option<String>) -> Result<Files, Error> {
        let (mut files, mut seen) = (Files::default(), HashSet::new());
        let is_chart = |path: &Path| input.chart.repo.is_some() || Reference::is_named_by(path);
        let paths = input.paths.iter().chain(&input.file);
        let charts = paths.clone().filter(|path| is_chart(path)).count();
        if charts != 1 && (input.chart != ChartFlags::default() || input.release_name.is_some()) {
            return Err(Error::NotOneChart(charts));
        }
        for path in paths {
            if is_chart(path) {
                let (chart, name) = (path.to_string_lossy(), input.release_name.clone().or(input.release.clone()));
                let mut job = wit::Job { namespace: namespace.clone(), ..charts::job(name, settings)? };
                charts::add_values(&mut job, &input.chart.values, &Fence::Open)?;
                let rendered = charts::render(&chart, &input.chart, &Fence::Open, job)?;
                files.is_random |= rendered.uses_randomness;
                files.add(charts::manifests(&chart, rendered.text, rendered.sources))?;
                continue;
            }
            for file in files_at(path)? {
                if file.file_name().is_some_and(|name| name == PROJECT_FILE) {
                    files.project(&file)?;
                } else if let Some(chart) = file.parent().filter(|_| file != *path && file.ends_with("Chart.yaml")) {
                    return Err(Error::ChartInFolder(chart.to_owned()));
                } else if seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
                    files.add(Manifests { source: source(&file)?, path: file, project: None, templates: None })?;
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

    fn add(&mut self, manifests: Manifests) -> Result<(), Error> {
        let project = match self.manifests.last().filter(|last| last.path.parent() == manifests.path.parent()) {
            Some(neighbour) => neighbour.project,
            None => project_of(&manifests.path).map(|project| self.project(&project)).transpose()?,
        };
        self.manifests.push(Manifests { project, ..manifests });
        Ok(())
    }

    pub fn are_charts(&self) -> bool {
        self.manifests.iter().all(|file| file.templates.is_some())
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

/// The nearest `aileron.yaml` above a file or, failing that, above the working folder.
fn project_of(file: &Path) -> Option<PathBuf> {
    let folders = [file.parent().filter(|parent| *parent != Path::new("")), Some(Path::new("."))];
    folders.into_iter().flatten().filter_map(|folder| folder.canonicalize().ok()).find_map(|folder| {
        folder.ancestors().map(|above| above.join(PROJECT_FILE)).find(|candidate| candidate.is_file())
    })
}

pub fn real_path(path: &Path) -> Result<PathBuf, Error> {
    path.canonicalize().map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

/// Without the working folder in front, for messages.
pub fn from_here(path: &Path) -> PathBuf {
    path.strip_prefix(Path::new(".").canonicalize().unwrap_or_default()).unwrap_or(path).to_owned()
}

pub fn source(path: &Path) -> Result<Source, Error> {
    read(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

/// For a file that the engine does not read, and so cannot refuse for its size.
pub fn whole(path: &Path) -> Result<Source, Error> {
    Some(source(path)?).filter(|it| (it.bytes.len() as u64) < MOST_BYTES_READ).ok_or(Error::TooLarge(path.to_owned()))
}

fn read(path: &Path) -> io::Result<Source> {
    let (name, reader): (String, Box<dyn Read>) = match path.to_str() {
        Some("-") => ("<stdin>".to_owned(), Box::new(io::stdin())),
        _ => (path.display().to_string(), Box::new(File::open(path)?)),
    };
    let size = path.metadata().map_or(0, |metadata| metadata.len().min(MOST_BYTES_READ));
    let mut bytes = Vec::with_capacity(size as usize);
    reader.take(MOST_BYTES_READ).read_to_end(&mut bytes)?;
    Ok(Source { name, bytes })
}

/// The path itself or, for a folder, the YAML and JSON files below it.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if path != "-" && path.is_dir() { files_in(path) } else { Ok(vec![path.to_owned()]) }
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
