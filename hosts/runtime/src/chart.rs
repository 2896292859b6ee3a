//! The component that renders charts. Each call has a new instance, so no chart sees another's values.

use std::sync::LazyLock;
use std::time::Duration;

use wasmtime::Store;
use wasmtime::component::Linker;

use crate::embedded::{Compiled, compiled};
use crate::sandbox::{Guest, Limits, Sandbox, Stop};

/// The types that cross into and out of the renderer, from `wit/chart`.
#[allow(missing_docs)]
pub mod wit {
    wasmtime::component::bindgen!({ path: "../../wit/chart", world: "renderer" });

    crate::impl_default! {
        Job {
            packages name namespace is_upgrade earlier_values earlier_files earlier_assignments value_files assignments
            org gvc shown skips_hooks skips_tests skips_schema includes_crds is_for_folder is_under_name shows_malformed
            kube_version api_versions now seed pins is_decoy
        }
    }
}

static COMPILED: Compiled = compiled!("chart.cwasm");
const TIME: Duration = Duration::from_secs(30);
const MEMORY: usize = 1 << 30;

/// Why a chart does not render. It may have several lines.
#[derive(Debug, thiserror::Error)]
pub enum ChartError {
    /// The chart or the values are at fault.
    #[error("{0}")]
    Faulty(String),
    /// What the templates gave is not YAML, and the job asked to see it.
    #[error("{cause}")]
    Malformed {
        /// It may hold secrets.
        text: String,
        /// Where it is wrong.
        cause: String,
    },
    /// It met a limit of the sandbox.
    #[error("rendering was stopped: {0}")]
    Stopped(String),
}

/// How far a job got.
pub enum Progress {
    /// These must be added to its packages first.
    Wants(Vec<wit::Wanted>),
    /// It is rendered.
    Done(Box<wit::Rendered>),
}

/// The renderer in its sandbox.
pub struct Component {
    limits: Limits,
}

/// Once for the process, since only the first to load it can run it in place.
static LOADED: LazyLock<wasmtime::Result<(Sandbox, wit::RendererPre<Guest>)>> = LazyLock::new(|| {
    let sandbox = Sandbox::for_charts()?;
    let component = COMPILED.load(&sandbox.engine)?;
    let linked = wit::RendererPre::new(Linker::new(&sandbox.engine).instantiate_pre(&component)?)?;
    Ok((sandbox, linked))
});

impl Component {
    /// `memory` replaces the default limit, in bytes.
    pub fn new(memory: Option<usize>) -> Component {
        Component { limits: Limits { time: TIME, memory: memory.unwrap_or(MEMORY) } }
    }

    /// Holds the values to their schemas, and runs the templates.
    pub fn render(&self, job: &wit::Job) -> Result<Progress, ChartError> {
        match self.call(|exports, store| exports.call_render(store, job))? {
            wit::Outcome::Wants(wanted) => Ok(Progress::Wants(wanted)),
            wit::Outcome::Done(rendered) => Ok(Progress::Done(Box::new(rendered))),
            wit::Outcome::Malformed((text, cause)) => Err(ChartError::Malformed { text, cause }),
        }
    }

    /// What `--name-template` gives, with the job's clock and seed.
    pub fn release_name(&self, template: &str, job: &wit::Job) -> Result<String, ChartError> {
        self.call(|exports, store| exports.call_release_name(store, template, job.now, &job.seed))
    }

    /// Those in Helm's `repositories.yaml`.
    pub fn repositories(&self, file: &wit::File) -> Result<Vec<wit::Repository>, ChartError> {
        self.call(|exports, store| exports.call_repositories(store, file))
    }

    /// A chart's own values, each with its name as `--set` takes it.
    pub fn defaults(&self, chart: &wit::Package) -> Result<Vec<(String, String)>, ChartError> {
        self.call(|exports, store| exports.call_defaults(store, chart))
    }

    /// Those of `paths` that `.helmignore` keeps. A folder's ends with `/`.
    pub fn kept_paths(&self, helmignore: &str, paths: &[String]) -> Result<Vec<String>, ChartError> {
        self.call(|exports, store| exports.call_kept_paths(store, helmignore, paths))
    }

    /// Whether a range is one version.
    pub fn is_exact(&self, range: &str) -> Result<bool, ChartError> {
        self.call(|exports, store| exports.call_is_exact(store, range).map(Ok))
    }

    /// The highest of `versions` in `range`.
    pub fn pick(&self, versions: &[String], range: &str) -> Result<String, ChartError> {
        let index = self.call(|exports, store| exports.call_pick(store, versions, range))?;
        Ok(versions.get(index as usize).cloned().unwrap_or_default())
    }

    /// The version of a chart that `range` picks in a repository's `index.yaml`.
    pub fn find(&self, index: &[u8], name: &str, range: &str) -> Result<wit::Listing, ChartError> {
        self.call(|exports, store| exports.call_find(store, index, name, range))
    }

    /// Those of `versions` that are versions, from the highest down.
    pub fn newest_first(&self, versions: &[String]) -> Result<Vec<String>, ChartError> {
        self.call(|exports, store| exports.call_newest_first(store, versions).map(Ok))
    }

    /// Each chart in a repository's `index.yaml`: its newest version, and all of them.
    pub fn charts_in(&self, index: &[u8]) -> Result<Vec<(wit::Summary, Vec<String>)>, ChartError> {
        self.call(|exports, store| exports.call_charts_in(store, index))
    }

    /// A chart's summary, and its `values.yaml` as it is written.
    pub fn describe(&self, chart: &wit::Package) -> Result<(wit::Summary, String), ChartError> {
        self.call(|exports, store| exports.call_describe(store, chart))
    }

    fn call<T>(
        &self,
        export: impl FnOnce(&wit::Renderer, &mut Store<Guest>) -> wasmtime::Result<Result<T, wit::Failure>>,
    ) -> Result<T, ChartError> {
        let result = self.call_within(self.limits, export).map_err(|stop| ChartError::Stopped(stop.to_string()))?;
        result.map_err(ChartError::Faulty)
    }

    pub(crate) fn call_within<T>(
        &self,
        limits: Limits,
        export: impl FnOnce(&wit::Renderer, &mut Store<Guest>) -> wasmtime::Result<T>,
    ) -> Result<T, Stop> {
        let (sandbox, linked) =
            LOADED.as_ref().map_err(|error| Stop::Refused(format!("the renderer cannot start: {error:#}")))?;
        let mut store = sandbox.store(limits);
        let returned = linked.instantiate(&mut store).and_then(|exports| export(&exports, &mut store));
        returned.map_err(|error| Stop::of(&error, limits))
    }
}
