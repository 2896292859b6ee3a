//! Finds a chart and its dependencies, wherever they are, and has the sandbox render them.
//!
//! ```text
//! Reference ──▶ Place ──disk, download──▶ Package ──renderer──▶ Rendered
//!                 ▲                                    │
//!                 └───────────── Wanted ───────────────┘
//! ```

mod access;
mod catalog;
mod disk;
mod download;
mod error;
mod helm_config;
mod locate;
mod request;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use access::{Located, Standing};
pub use aileron_registry::Access;
use aileron_runtime::Cache;
pub use aileron_runtime::chart::wit;
use aileron_runtime::chart::{Component, Progress};
pub use catalog::{CatalogChart, CatalogListing};
pub use disk::{AllowedPaths, is_chart};
pub use error::TemplateError;
pub use helm_config::HelmConfig;
use locate::Place;
pub use locate::{CATALOG, Reference};
pub use request::of_source;

/// No chart needs this many, and one that needs itself twice would never end.
const MOST_PACKAGES: usize = 200;
const SEED_BYTES: usize = 32;

/// Where charts may come from, and how.
#[derive(Clone, Default)]
pub struct Options {
    /// Stands in for the vendor's catalog: an OCI address, a repository's URL, or a checkout.
    pub catalog: Option<String>,
    /// Which files may be read.
    pub allowed_paths: AllowedPaths,
    /// The only repositories that charts and dependencies may come from: `catalog`, or an address and all below it.
    pub sources: Option<Vec<String>>,
    /// The most memory for one rendering, in bytes.
    pub memory: Option<usize>,
    /// Download again what the cache has.
    pub refresh: bool,
    /// Without it, nothing of this machine's Helm is read. It is for a user's own commands, and never for a tenant's.
    pub helm: Option<HelmConfig>,
    /// What the command's flags say of its chart's server.
    pub flags: Access,
}

impl Options {
    /// With the catalog that `AILERON_CATALOG` names.
    pub fn from_environment() -> Options {
        let catalog = std::env::var("AILERON_CATALOG").ok().filter(|catalog| !catalog.is_empty());
        Options { catalog, ..Options::default() }
    }
}

/// The renderer, and the means to find charts for it.
pub struct Renderer {
    component: Component,
    cache: Cache,
    options: Options,
    added_repositories: OnceLock<Vec<wit::Repository>>,
}

/// A package, and the folder that its `file://` dependencies are relative to.
struct Found(wit::Package, Option<PathBuf>);

impl Found {
    fn archive(name: String, bytes: Vec<u8>) -> Found {
        Found(wit::Package { name, content: wit::Content::Archive(bytes), answers: None }, None)
    }
}

/// A chart with the dependencies that have been needed so far. However often it is rendered, it is fetched once.
pub struct Loaded {
    packages: Vec<wit::Package>,
    folders: Vec<Option<PathBuf>>,
    /// Where the chart came from, if that is no file.
    server: Option<String>,
}

impl Loaded {
    fn new(Found(package, folder): Found, server: Option<String>) -> Loaded {
        Loaded { packages: vec![package], folders: vec![folder], server }
    }

    /// Takes the files of a chart's folder from `unsaved`, where that has them.
    pub fn lay_over(&mut self, unsaved: impl Fn(&Path) -> Option<Vec<u8>>) {
        for (package, folder) in self.packages.iter_mut().zip(&self.folders) {
            let (wit::Content::Folder(files), Some(folder)) = (&mut package.content, folder) else { continue };
            for file in files {
                file.bytes = unsaved(&folder.join(&file.path)).unwrap_or_else(|| std::mem::take(&mut file.bytes));
            }
        }
    }

    /// Of the server of one of the dependencies that `servers` have, for the package with this index.
    fn standing(&self, package: usize, server: Option<String>, servers: &BTreeSet<String>) -> Standing {
        match &self.server {
            Some(_) if self.server == server => Standing::SameServer,
            None if package == 0 && servers.len() == 1 => Standing::OnlyServer,
            None if package == 0 || self.folders[package].is_some() => Standing::OneOfSeveral,
            _ => Standing::Stranger,
        }
    }
}

/// Bytes from which a chart's passwords can be drawn.
pub fn new_seed() -> Result<Vec<u8>, TemplateError> {
    let mut seed = vec![0; SEED_BYTES];
    getrandom::fill(&mut seed).map_err(|error| TemplateError::NoRandomness(error.to_string()))?;
    Ok(seed)
}

/// Nanoseconds since 1970.
pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64
}

impl Renderer {
    /// The component is loaded when it is first needed.
    pub fn new(options: Options) -> Renderer {
        let (component, added_repositories) = (Component::new(options.memory), OnceLock::new());
        Renderer { component, cache: Cache::of_charts(), options, added_repositories }
    }

    /// Fetches the chart that `reference` names.
    pub fn load(&self, reference: &Reference) -> Result<Loaded, TemplateError> {
        let located = match reference.in_added_repository() {
            Some((repository, chart)) if reference.repository.is_some() || self.has_added(repository)? => {
                self.in_repository(&format!("@{repository}"), chart)?
            }
            _ => Place::of(reference, &self.options)?.into(),
        };
        self.load_located(located, reference.range())
    }

    fn load_located(&self, located: Located, range: &str) -> Result<Loaded, TemplateError> {
        Ok(Loaded::new(self.find(&located, range, Standing::Named)?, located.place.server()))
    }

    /// Whether `helm repo add` has stored a repository of this name.
    pub fn has_added(&self, name: &str) -> Result<bool, TemplateError> {
        Ok(self.added_as(name)?.is_some())
    }

    /// What `--name-template` gives, with the job's clock and seed.
    pub fn release_name(&self, template: &str, job: &wit::Job) -> Result<String, TemplateError> {
        Ok(self.component.release_name(template, job)?)
    }

    /// Renders it with all else that `job` says.
    pub fn render(&self, chart: &mut Loaded, mut job: wit::Job) -> Result<wit::Rendered, TemplateError> {
        loop {
            job.packages = std::mem::take(&mut chart.packages);
            let progress = self.component.render(&job);
            chart.packages = std::mem::take(&mut job.packages);
            match progress? {
                Progress::Done(rendered) => return Ok(*rendered),
                Progress::Wants(wanted) if chart.packages.len() + wanted.len() > MOST_PACKAGES => {
                    return Err(TemplateError::TooManyDependencies(MOST_PACKAGES));
                }
                Progress::Wants(wanted) => self.add_dependencies(chart, wanted)?,
            }
        }
    }

    fn add_dependencies(&self, chart: &mut Loaded, wanted: Vec<wit::Wanted>) -> Result<(), TemplateError> {
        let places: Vec<_> = wanted.iter().map(|wanted| self.locate_dependency(wanted, chart)).collect();
        let servers = places.iter().flatten().filter_map(|located| located.place.server()).collect();
        for (wanted, located) in wanted.into_iter().zip(places) {
            let index = wanted.package as usize;
            let found = located.and_then(|located| {
                self.find(&located, &wanted.range, chart.standing(index, located.place.server(), &servers))
            });
            let Found(package, folder) = found.map_err(|cause| {
                let chart = Path::new(&chart.packages[index].name).join(&wanted.folder).join("Chart.yaml");
                TemplateError::Dependency { chart, name: wanted.name.clone(), cause: Box::new(cause) }
            })?;
            chart.packages.push(wit::Package { answers: Some(wanted), ..package });
            chart.folders.push(folder);
        }
        Ok(())
    }

    fn locate_dependency(&self, wanted: &wit::Wanted, chart: &Loaded) -> Result<Located<'_>, TemplateError> {
        match wanted.repository.strip_prefix("file://") {
            Some(path) => {
                let beside = chart.folders[wanted.package as usize].as_ref().ok_or(TemplateError::FolderOfArchive)?;
                Ok(Place::Path(beside.join(&wanted.folder).join(path)).into())
            }
            None if wanted.repository.is_empty() => Err(TemplateError::NoRepository),
            None => self.in_repository(&wanted.repository, &wanted.name),
        }
    }

    /// A chart's own values, each with its name as `--set` takes it.
    pub fn defaults(&self, reference: &Reference) -> Result<Vec<(String, String)>, TemplateError> {
        Ok(self.component.defaults(&self.load(reference)?.packages[0])?)
    }

    fn find(&self, located: &Located, range: &str, standing: Standing) -> Result<Found, TemplateError> {
        let place = &located.place;
        let archive = |bytes| Found::archive(place.to_string(), bytes);
        match place {
            Place::Path(path) if path.is_dir() => disk::read(&self.component, path, &self.options.allowed_paths),
            Place::Path(path) => disk::read_archive(path, &self.options.allowed_paths).map(archive),
            Place::Versions(versions) => {
                let version =
                    self.component.pick(&disk::names_in(versions)?, range).map_err(|error| place.blame(error))?;
                disk::read(&self.component, &versions.join(version), &AllowedPaths::Open)
            }
            Place::Remote(remote) => {
                self.download(remote, range, &self.access(remote, located.named, standing)?).map(archive)
            }
        }
    }
}
