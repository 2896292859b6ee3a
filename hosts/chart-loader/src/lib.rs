//! Finds a chart and its dependencies, wherever they are, and has the sandbox render them.
//!
//! ```text
//! Reference ──▶ Place ──disk, download──▶ Package ──renderer──▶ Rendered
//!                 ▲                                    │
//!                 └───────────── Wanted ───────────────┘
//! ```

mod catalog;
mod disk;
mod download;
mod error;
mod locate;
mod request;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use aileron_runtime::Cache;
pub use aileron_runtime::chart::wit;
use aileron_runtime::chart::{Component, Progress};
pub use catalog::{CatalogChart, CatalogListing};
pub use disk::{AllowedPaths, is_chart};
pub use error::TemplateError;
pub use locate::{CATALOG, Reference};
use locate::{Place, range_of};

/// No chart needs this many, and one that needs itself twice would never end.
const MOST_PACKAGES: usize = 200;
const SEED_BYTES: usize = 32;

/// Where charts may come from, and how.
#[derive(Clone, Debug, Default)]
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
    /// Render even with values that break the chart's schema.
    pub skips_schema: bool,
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
}

impl From<Found> for Loaded {
    fn from(Found(package, folder): Found) -> Loaded {
        Loaded { packages: vec![package], folders: vec![folder] }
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
    /// Loads the renderer.
    pub fn new(options: Options) -> Result<Renderer, TemplateError> {
        Ok(Renderer { component: Component::new(options.memory)?, cache: Cache::of_charts(), options })
    }

    /// Fetches the chart that `reference` names.
    pub fn load(&self, reference: &Reference) -> Result<Loaded, TemplateError> {
        self.find(&Place::of(reference, &self.options)?, range_of(&reference.version)).map(Loaded::from)
    }

    /// Renders it with all else that `job` says.
    pub fn render(&self, chart: &mut Loaded, mut job: wit::Job) -> Result<wit::Rendered, TemplateError> {
        job.packages = std::mem::take(&mut chart.packages);
        let rendered = self.render_with_dependencies(&mut job, &mut chart.folders);
        chart.packages = job.packages;
        rendered
    }

    fn render_with_dependencies(
        &self,
        job: &mut wit::Job,
        folders: &mut Vec<Option<PathBuf>>,
    ) -> Result<wit::Rendered, TemplateError> {
        loop {
            let wanted = match self.component.render(job, !self.options.skips_schema)? {
                Progress::Done(rendered) => return Ok(*rendered),
                Progress::Wants(wanted) if folders.len() + wanted.len() > MOST_PACKAGES => {
                    return Err(TemplateError::TooManyDependencies(MOST_PACKAGES));
                }
                Progress::Wants(wanted) => wanted,
            };
            for wanted in wanted {
                let index = wanted.package as usize;
                let beside = folders[index].as_ref().map(|folder| folder.join(&wanted.folder));
                let Found(package, folder) = self.dependency(&wanted, beside.as_deref()).map_err(|cause| {
                    let chart = Path::new(&job.packages[index].name).join(&wanted.folder).join("Chart.yaml");
                    TemplateError::Dependency { chart, name: wanted.name.clone(), cause: Box::new(cause) }
                })?;
                job.packages.push(wit::Package { answers: Some(wanted), ..package });
                folders.push(folder);
            }
        }
    }

    /// A chart's own values, each with its name as `--set` takes it.
    pub fn defaults(&self, reference: &Reference) -> Result<Vec<(String, String)>, TemplateError> {
        let found = self.find(&Place::of(reference, &self.options)?, range_of(&reference.version))?;
        Ok(self.component.defaults(&found.0)?)
    }

    fn dependency(&self, wanted: &wit::Wanted, beside: Option<&Path>) -> Result<Found, TemplateError> {
        self.find(&Place::of_dependency(wanted, beside, &self.options)?, &wanted.range)
    }

    fn find(&self, place: &Place, range: &str) -> Result<Found, TemplateError> {
        let archive = |bytes| Found::archive(place.to_string(), bytes);
        match place {
            Place::Path(path) if path.is_dir() => disk::read(&self.component, path, &self.options.allowed_paths),
            Place::Path(path) => disk::read_archive(path, &self.options.allowed_paths).map(archive),
            Place::Versions(versions) => {
                let version =
                    self.component.pick(&disk::names_in(versions)?, range).map_err(|error| place.blame(error))?;
                disk::read(&self.component, &versions.join(version), &AllowedPaths::Open)
            }
            Place::Remote(remote) => self.download(remote, range).map(archive),
        }
    }
}
