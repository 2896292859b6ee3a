//! Fetching the charts of a command, with the user's values, and rendering them as the engine asks.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use aileron_chart_loader::{Loaded, Options, Reference, Renderer, wit};
use aileron_client::Settings;
use aileron_runtime::wit::Source;
use aileron_runtime::wit::chart::{ChartRef, ReleaseChart, RenderRequest, RenderedChart};

use crate::args::{ChartFlags, Values};
use crate::error::Error;
use crate::input;

/// A chart that has been fetched, with the user's values.
pub struct Chart {
    renderer: Rc<Renderer>,
    loaded: Loaded,
    job: wit::Job,
}

/// However often a chart is rendered, it is fetched once.
#[derive(Default)]
pub struct Charts {
    /// For each input file.
    of_inputs: Vec<Option<Chart>>,
    of_releases: Vec<(ReleaseChart, Chart)>,
}

/// A job with the org and GVC, the time and a new seed.
pub fn job(name: Option<String>, namespace: Option<String>, settings: &Settings) -> Result<wit::Job, Error> {
    let [org, gvc] = [&settings.org, &settings.gvc].map(|setting| Some(setting.clone()?.value));
    let (now, seed) = (aileron_chart_loader::now(), aileron_chart_loader::new_seed()?);
    Ok(wit::Job { name, namespace, org, gvc, now, seed, ..wit::Job::default() })
}

/// Adds the user's values, over any that the job has.
fn add_values(job: &mut wit::Job, values: &Values) -> Result<(), Error> {
    for path in &values.values {
        let Source { name, bytes } = input::whole(path)?;
        job.value_files.push(wit::File { path: name, bytes });
    }
    if let Some(text) = &values.inline {
        job.value_files.push(wit::File { path: "values".to_owned(), bytes: text.clone().into() });
    }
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
        let allowed_paths = input::allowed_paths().clone();
        let options = Options { allowed_paths, refresh, skips_schema, ..Options::from_environment() };
        let renderer = Rc::new(Renderer::new(options)?);
        Ok(Chart { loaded: renderer.load(&reference)?, renderer, job })
    }

    /// With the user's values and nothing more.
    pub fn text(mut self) -> Result<String, Error> {
        Ok(self.renderer.render(&mut self.loaded, self.job)?.text)
    }
}

impl Charts {
    pub fn new(of_inputs: Vec<Option<Chart>>) -> Charts {
        Charts { of_inputs, of_releases: Vec::new() }
    }

    pub fn render(&mut self, request: RenderRequest) -> Result<RenderedChart, Error> {
        let chart = match &request.chart {
            ChartRef::Input(file) => self.of_inputs.get_mut(*file as usize).and_then(Option::as_mut),
            ChartRef::Release(release) => Some(self.of_release(release)?),
        };
        let Chart { renderer, loaded, job } = chart.ok_or(Error::NotOneChart(0))?;
        Ok(renderer.render_as(loaded, job, request)?)
    }

    fn of_release(&mut self, release: &ReleaseChart) -> Result<&mut Chart, Error> {
        if let Some(index) = self.of_releases.iter().position(|(known, _)| known == release) {
            return Ok(&mut self.of_releases[index].1);
        }
        let renderer = match self.of_releases.first() {
            Some((_, other)) => other.renderer.clone(),
            None => Rc::new(Renderer::new(Options::from_environment())?),
        };
        let (loaded, job) = renderer.load_release(release.clone())?;
        Ok(&mut self.of_releases.push_mut((release.clone(), Chart { renderer, loaded, job })).1)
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
