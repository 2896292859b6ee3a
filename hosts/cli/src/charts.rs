//! A chart and its flags to rendered text, as often as the engine asks, and places in that text back to their templates.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use aileron_client::{Setting, Settings};
use aileron_runtime::wit::run::{Earlier, RenderRequest};
use aileron_runtime::wit::{Defaults, Expansion, Origin, RenderedChart, Source};
use aileron_template::{Charts, Loaded, Options, Reference, wit};

use crate::args::{ChartFlags, Values};
use crate::error::Error;
use crate::files::Manifests;
use crate::{expand, input};

/// A chart that has been fetched, with the user's values.
pub struct Chart {
    charts: Rc<Charts>,
    loaded: Loaded,
    job: wit::Job,
    /// If a Release names it.
    expansion: Option<Expansion>,
}

/// Where each document of a rendered chart came from.
pub struct Templates(pub Vec<wit::Source>);

/// A job with the org and GVC, the time and a new seed.
pub fn job(name: Option<String>, settings: &Settings) -> Result<wit::Job, Error> {
    let [org, gvc] = [&settings.org, &settings.gvc].map(|it| it.as_ref().map(|Setting { value, .. }| value.clone()));
    let (now, seed) = (aileron_template::now(), aileron_template::new_seed()?);
    Ok(wit::Job { name, org, gvc, now, seed, ..wit::Job::default() })
}

/// Adds the user's values, over any that the job has.
fn add_values(job: &mut wit::Job, values: &Values) -> Result<(), Error> {
    for path in &values.values {
        let Source { name, bytes } = input::whole(path)?;
        job.value_files.push(wit::File { path: name, bytes });
    }
    job.value_files
        .extend(values.inline.clone().map(|text| wit::File { path: "values".to_owned(), bytes: text.into() }));
    let from_file = |assignment: &String| {
        let (key, path) = assignment.split_once('=').ok_or(Error::SetFileWithoutKey)?;
        let text = String::from_utf8(input::whole(Path::new(path))?.bytes).map_err(|_| Error::NotText(path.into()))?;
        Ok::<_, Error>(format!("{key}={text}"))
    };
    let from_files = values.set_file.iter().map(from_file).collect::<Result<Vec<_>, _>>()?;
    for (flag, texts) in [
        (wit::Flag::Json, &values.set_json),
        (wit::Flag::Typed, &values.set),
        (wit::Flag::Text, &values.set_string),
        (wit::Flag::Literal, &from_files),
        (wit::Flag::Literal, &values.set_literal),
    ] {
        job.assignments.extend(texts.iter().map(|text| wit::Assignment { flag, text: text.clone() }));
    }
    Ok(())
}

impl Chart {
    /// `job` has all but the values, which `flags` add.
    pub fn open(chart: &str, flags: &ChartFlags, mut job: wit::Job) -> Result<Chart, Error> {
        add_values(&mut job, &flags.values)?;
        let password = flags.password.clone().or(std::env::var("AILERON_REPO_PASSWORD").ok()).unwrap_or_default();
        let reference = Reference {
            chart: chart.to_owned(),
            version: flags.version.clone().unwrap_or_default(),
            repository: flags.repo.clone(),
            login: flags.username.clone().map(|user| (user, password)),
        };
        let (refresh, skips_schema) = (flags.dependency_update, flags.skip_schema_validation);
        let options = Options { fence: input::fence().clone(), refresh, skips_schema, ..Options::from_environment() };
        let charts = Rc::new(Charts::new(options)?);
        Ok(Chart { loaded: charts.load(&reference)?, charts, job, expansion: None })
    }

    /// That of a Release.
    pub fn of_release(charts: Rc<Charts>, expansion: Expansion) -> Result<Chart, Error> {
        let loaded = charts.load_order(expansion.order.clone());
        let (loaded, job) = loaded.map_err(|error| expand::refusal(&expansion, error))?;
        Ok(Chart { charts, loaded, job, expansion: Some(expansion) })
    }

    /// With the user's values and nothing more.
    pub fn render(&mut self) -> Result<wit::Rendered, Error> {
        self.render_job(self.job.clone())
    }

    /// As the engine asks.
    pub fn render_as(&mut self, request: RenderRequest) -> Result<wit::Rendered, Error> {
        let RenderRequest {
            gvc, earlier: Earlier { values, files, assignments, texts }, is_trial, seed, drawing, ..
        } = request;
        let mut job = aileron_template::with_drawing(self.job.clone(), drawing);
        if is_trial {
            (job.value_files, job.assignments) = Default::default();
        }
        let file = |text: String| wit::File { path: "the release's values".to_owned(), bytes: text.into() };
        let assign = |flag, texts: Vec<String>| texts.into_iter().map(move |text| wit::Assignment { flag, text });
        job.earlier_assignments = assign(wit::Flag::Typed, assignments).chain(assign(wit::Flag::Text, texts)).collect();
        (job.earlier_values, job.earlier_files) = (values, files.into_iter().map(file).collect());
        (job.gvc, job.seed) = (gvc.or(job.gvc), seed);
        self.render_job(job)
    }

    /// What sets it apart from other uses of the same chart.
    pub fn scope(&self) -> String {
        let wit::Job { name, namespace, org, gvc, .. } = &self.job;
        serde_json::json!([name, namespace, org, gvc]).to_string()
    }

    /// One of its renderings for the engine, which reads it with `defaults`.
    pub fn lower(&self, rendered: wit::Rendered, defaults: Defaults) -> RenderedChart {
        let wit::Rendered { text, notes, uses_clock, draws, provenance, .. } = rendered;
        let wit::Provenance { metadata, defaults: chart_values, values } = provenance;
        let files = self.job.value_files.iter().cloned();
        let value_files = files.map(|wit::File { path, bytes }| Source { name: path, bytes }).collect();
        RenderedChart { text, defaults, draws, uses_clock, notes, metadata, chart_values, values, value_files }
    }

    fn render_job(&mut self, job: wit::Job) -> Result<wit::Rendered, Error> {
        let rendered = self.charts.render(&mut self.loaded, job);
        let Some(expansion) = &self.expansion else { return Ok(rendered?) };
        let rendered = rendered.map_err(|error| expand::refusal(expansion, error))?;
        let text = crate::session::engine()?.expand(expansion, &rendered.text)?;
        Ok(wit::Rendered { text: text.map_err(|cause| expand::refusal(expansion, cause))?, ..rendered })
    }
}

/// The file from which a chart's `aileron.yaml` is looked for. A remote chart has the working folder's.
pub fn anchor(chart: &str) -> PathBuf {
    match Path::new(chart) {
        folder if folder.is_dir() => folder.join("Chart.yaml"),
        archive if archive.exists() => archive.to_owned(),
        _ => "-".into(),
    }
}

/// One file for the whole chart, so that a GVC that it defines holds for all its resources. It has no text yet.
pub fn manifests(chart: &str) -> Manifests {
    let is_local = Path::new(chart).exists();
    // Before its last part, and in its query, a URL may hold a password.
    let last_part = chart.split('?').next().and_then(|it| it.rsplit(['/', '@']).next()).unwrap_or_default();
    let name = format!("{} (rendered)", if is_local { chart } else { last_part });
    Manifests {
        templates: Some(Templates(Vec::new())),
        ..Manifests::new(anchor(chart), Source { name, bytes: Vec::new() })
    }
}

impl Templates {
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|source| source.file.as_str())
    }

    /// The column stays that of the rendered line, which is the one that a finding shows.
    pub fn trace(&self, origin: &mut Origin) {
        let Some(source) = self.0.iter().rfind(|source| source.first_line <= origin.line) else { return };
        let line = source.lines.get((origin.line - source.first_line) as usize).or(source.lines.last());
        (origin.file, origin.line) = (source.file.clone(), line.copied().unwrap_or(1));
    }
}
