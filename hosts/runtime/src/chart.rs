//! The component that renders charts. Each call has a new instance, so no chart sees another's values.

use std::time::Duration;

use wasmtime::Store;
use wasmtime::component::Linker;

use crate::embedded::{Compiled, compiled};
use crate::json_schema;
use crate::sandbox::{Guest, Limits, Sandbox, Stop};

/// The types that cross into and out of the renderer, from `wit/chart`.
#[allow(missing_docs)]
pub mod wit {
    wasmtime::component::bindgen!({ path: "../../wit/chart", world: "renderer" });

    crate::impl_default! {
        Job {
            packages name namespace is_upgrade earlier_values earlier_files earlier_assignments value_files assignments
            org gvc shown skips_hooks skips_tests kube_version api_versions now seed pins is_decoy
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
    sandbox: Sandbox,
    linked: wit::RendererPre<Guest>,
    limits: Limits,
}

impl Component {
    /// Loads the machine code that the binary holds. `memory` replaces the default limit, in bytes.
    pub fn new(memory: Option<usize>) -> Result<Component, ChartError> {
        let start = || -> wasmtime::Result<_> {
            let sandbox = Sandbox::new(false)?;
            let component = COMPILED.load(&sandbox.engine)?;
            let linked = wit::RendererPre::new(Linker::new(&sandbox.engine).instantiate_pre(&component)?)?;
            Ok(Component { sandbox, linked, limits: Limits { time: TIME, memory: memory.unwrap_or(MEMORY) } })
        };
        start().map_err(|error| ChartError::Stopped(format!("the renderer cannot start: {error:#}")))
    }

    /// With `checks_schema`, values that break a chart's `values.schema.json` are an error.
    pub fn render(&self, job: &wit::Job, checks_schema: bool) -> Result<Progress, ChartError> {
        let (checks, rendered) = match self.call(|exports, store| exports.call_render(store, job))? {
            wit::Outcome::Wants(wanted) => return Ok(Progress::Wants(wanted)),
            wit::Outcome::Done(done) => done,
        };
        let mistakes: Vec<String> = checks.iter().filter(|_| checks_schema).flat_map(schema_mistakes).collect();
        let rendered = if mistakes.is_empty() { rendered } else { Err(mistakes.join("\n")) };
        rendered.map(|rendered| Progress::Done(Box::new(rendered))).map_err(ChartError::Faulty)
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
        let mut store = self.sandbox.store(self.limits);
        let returned = self.linked.instantiate(&mut store).and_then(|exports| export(&exports, &mut store));
        let result = returned.map_err(|error| ChartError::Stopped(Stop::of(&error, self.limits).to_string()))?;
        result.map_err(ChartError::Faulty)
    }
}

fn schema_mistakes(wit::SchemaCheck { file, schema, path, values }: &wit::SchemaCheck) -> Vec<String> {
    let describe = |(field, cause): (String, String)| format!("{file}: .Values{path}{field}: {cause}");
    match json_schema::check_text(schema, values) {
        Ok(mistakes) => mistakes.into_iter().map(describe).collect(),
        Err(cause) => vec![format!("{file}: it is not a usable JSON Schema: {cause}")],
    }
}
