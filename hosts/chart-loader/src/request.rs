//! The engine's render requests, in the renderer's terms.

use aileron_runtime::wit::Source;
use aileron_runtime::wit::chart::{
    ChartSource, EarlierValues, LeftOut, Pin, ReleaseChart, RemoteChart, RenderRequest, RenderedChart, SourceChart,
    TemplateLines,
};

use crate::locate::Place;
use crate::{CATALOG, Found, Loaded, Reference, Renderer, TemplateError, wit};

impl Renderer {
    /// The chart of a Release, and its values. It is never a path, since whoever wrote the Release may not be whoever
    /// runs this.
    pub fn load_release(&self, chart: ReleaseChart) -> Result<(Loaded, wit::Job), TemplateError> {
        let ReleaseChart { source, name, namespace, value_files, literals, org, gvc, now } = chart;
        let loaded = match source {
            ChartSource::Archive(bytes) => Loaded::new(Found::archive("the chart".to_owned(), bytes), None),
            ChartSource::Remote(RemoteChart { repository, name, version }) => {
                let place = Place::in_repository(repository.as_deref().unwrap_or(CATALOG), &name, &self.options)?;
                self.load_located(place.into(), &version)?
            }
        };
        let value_files =
            value_files.into_iter().map(|file| wit::File { path: file.name, bytes: file.bytes }).collect();
        let assignments = assign(wit::Flag::Literal, literals).collect();
        let (name, now) = (Some(name), now.saturating_mul(1_000_000_000));
        Ok((loaded, wit::Job { name, namespace, value_files, assignments, org, gvc, now, ..wit::Job::default() }))
    }

    /// Renders the chart with the user's job, changed as the engine asks.
    pub fn render_as(
        &self,
        chart: &mut Loaded,
        users: &wit::Job,
        request: RenderRequest,
    ) -> Result<RenderedChart, TemplateError> {
        let EarlierValues { values, files, assignments, texts } = request.earlier;
        let file = |text: String| wit::File { path: "the release's values".to_owned(), bytes: text.into() };
        let pin = |pin| match pin {
            Pin::Value(value) => wit::Pin::Value(value),
            Pin::Seed(seed) => wit::Pin::Seed(seed),
        };
        let mut job = wit::Job {
            earlier_values: values,
            earlier_files: files.into_iter().map(file).collect(),
            earlier_assignments: assign(wit::Flag::Typed, assignments).chain(assign(wit::Flag::Text, texts)).collect(),
            gvc: request.gvc.or(users.gvc.clone()),
            now: request.now.map_or(users.now, |ms| ms.saturating_mul(1_000_000)),
            seed: request.seed,
            pins: request.pins.into_iter().map(|given| given.map(pin)).collect(),
            is_decoy: request.is_decoy,
            ..users.clone()
        };
        if request.is_trial {
            (job.value_files, job.assignments) = Default::default();
        }
        let wit::Rendered { text, sources, left_out, notes, uses_clock, draws, provenance, .. } =
            self.render(chart, job)?;
        let lines = |wit::Source { file, first_line, lines }| TemplateLines { file, first_line, lines };
        let source = |file: &wit::File| Source { name: file.path.clone(), bytes: file.bytes.clone() };
        Ok(RenderedChart {
            text,
            templates: sources.into_iter().map(lines).collect(),
            left_out: left_out
                .into_iter()
                .map(|wit::LeftOut { file, line, text }| LeftOut { file, line, text })
                .collect(),
            draws,
            uses_clock,
            notes,
            metadata: provenance.metadata,
            chart_values: provenance.defaults,
            values: provenance.values,
            value_files: users.value_files.iter().map(source).collect(),
            scope: serde_json::json!([users.name, users.namespace, users.org, users.gvc]).to_string(),
        })
    }
}

fn assign(flag: wit::Flag, texts: Vec<String>) -> impl Iterator<Item = wit::Assignment> {
    texts.into_iter().map(move |text| wit::Assignment { flag, text })
}

/// The reference and the job for a chart among an environment's sources. An empty text is one that is not set.
pub fn of_source(source: SourceChart) -> (Reference, wit::Job) {
    let SourceChart { chart, version, repository, name, value_files, org, gvc } = source;
    let reference = Reference { chart, version: version.unwrap_or_default(), repository, takes_prereleases: false };
    let value_files = value_files.into_iter().map(|file| wit::File { path: file.name, bytes: file.bytes }).collect();
    let [name, org, gvc] = [name, org, gvc].map(|text| Some(text).filter(|text| !text.is_empty()));
    (reference, wit::Job { name, value_files, org, gvc, now: crate::now(), ..wit::Job::default() })
}
