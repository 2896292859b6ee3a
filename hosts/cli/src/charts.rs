//! Fetching the charts of a command, with the user's values, and rendering them as the engine asks.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use aileron_chart_loader::{Access, HelmConfig, Loaded, Options, Reference, Renderer, TemplateError, wit};
use aileron_client::Settings;
use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::chart::{ChartRef, RenderRequest, RenderedChart, SourceChart};
use aileron_runtime::wit::command::DecryptTask;

use crate::args::{ChartFlags, Values};
use crate::console::Console;
use crate::error::Error;
use crate::{input, project, terminal};

/// A chart that has been fetched, with the user's values.
pub struct Chart {
    renderer: Rc<Renderer>,
    loaded: Loaded,
    job: wit::Job,
    /// What was encrypted in its files of values.
    pub sensitive: Vec<String>,
}

/// However often a chart is rendered, it is fetched once.
#[derive(Default)]
pub struct Charts {
    /// For each input file.
    of_inputs: Vec<Option<Chart>>,
    /// Those that Releases and environments name.
    named: Vec<(ChartRef, Chart)>,
    /// The file that an environment's paths are relative to.
    project: PathBuf,
    namespace: Option<String>,
}

/// A job with the org and GVC, the time and a new seed.
pub fn job(name: Option<String>, namespace: Option<String>, settings: &Settings) -> Result<wit::Job, Error> {
    let [org, gvc] = [&settings.org, &settings.gvc].map(|setting| Some(setting.clone()?.value));
    let (now, seed) = (aileron_chart_loader::now(), aileron_chart_loader::new_seed()?);
    Ok(wit::Job { name, namespace, org, gvc, now, seed, ..wit::Job::default() })
}

/// Where a command's charts may come from. In Argo CD, Helm's files are the administrator's and not the repository's.
pub fn options(flags: &ChartFlags) -> Options {
    let server = flags.server.clone();
    let helm = HelmConfig { registry_config: server.registry_config, repository_config: server.repository_config };
    let password = || server.password.or(std::env::var("AILERON_REPO_PASSWORD").ok()).unwrap_or_default();
    let access = Access {
        login: server.username.map(|user| (user, password())),
        ca_file: server.ca_file,
        cert_file: server.cert_file,
        key_file: server.key_file,
        skips_verifying: server.insecure_skip_tls_verify,
        is_plain_http: server.plain_http,
        passes_credentials: server.pass_credentials,
        ..Access::default()
    };
    Options {
        allowed_paths: input::allowed_paths().clone(),
        refresh: flags.dependency_update,
        helm: (!input::is_confined()).then_some(helm),
        flags: access,
        ..Options::from_environment()
    }
}

/// Whether a PATH names a chart, and not manifests.
pub fn is_named_by(path: &Path, flags: &ChartFlags) -> Result<bool, Error> {
    if flags.repo.is_some() || Reference::is_named_by(path) {
        return Ok(true);
    }
    let reference = Reference { chart: path.to_string_lossy().into_owned(), ..Reference::default() };
    match reference.in_added_repository().filter(|_| !Reference::is_manifest(path)) {
        Some((repository, _)) => Ok(Renderer::new(options(flags)).has_added(repository)?),
        None => Ok(false),
    }
}

/// Adds the user's values, over any that the job has. Gives what was encrypted in them.
fn add_values(job: &mut wit::Job, values: &Values, needs_key: bool) -> Result<Vec<String>, Error> {
    let mut sensitive = Vec::new();
    for path in &values.values {
        let mut file = input::whole(path)?;
        // Most files are spared starting the engine.
        if String::from_utf8_lossy(&file.bytes).contains("ENC[") {
            let (plain, secret) =
                output!(Decrypted, Console::default().run(Task::Decrypt(DecryptTask { file, needs_key }))?);
            file = plain;
            sensitive.extend(secret);
        }
        job.value_files.push(wit::File { path: file.name, bytes: file.bytes });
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
    Ok(sensitive)
}

impl Chart {
    /// `job` has all but the values, which `flags` add.
    pub fn open(chart: &str, flags: &ChartFlags, mut job: wit::Job, needs_key: bool) -> Result<Chart, Error> {
        let sensitive = add_values(&mut job, &flags.values, needs_key)?;
        job.skips_schema = flags.skip_schema_validation;
        let reference = Reference {
            chart: chart.to_owned(),
            version: flags.version.clone().unwrap_or_default(),
            repository: flags.repo.clone(),
            takes_prereleases: flags.devel,
        };
        let renderer = Rc::new(Renderer::new(options(flags)));
        Ok(Chart { loaded: renderer.load(&reference)?, renderer, job, sensitive })
    }

    /// Names the release once, so that every rendering has the same name even if the template is random.
    pub fn name_release(&mut self, template: &str) -> Result<(), Error> {
        self.job.name = Some(self.renderer.release_name(template, &self.job)?);
        Ok(())
    }

    /// With the user's values and nothing more.
    pub fn render(mut self) -> Result<wit::Rendered, TemplateError> {
        self.renderer.render(&mut self.loaded, self.job)
    }
}

impl Charts {
    pub fn new(of_inputs: Vec<Option<Chart>>, project: PathBuf, namespace: Option<String>) -> Charts {
        Charts { of_inputs, named: Vec::new(), project, namespace }
    }

    pub fn render(&mut self, request: RenderRequest) -> Result<RenderedChart, Error> {
        let chart = match &request.chart {
            ChartRef::Input(file) => self.of_inputs.get_mut(*file as usize).and_then(Option::as_mut),
            named => Some(self.named(named)?),
        };
        let Chart { renderer, loaded, job, .. } = chart.ok_or(Error::NotOneChart(0))?;
        Ok(renderer.render_as(loaded, job, request)?)
    }

    fn named(&mut self, reference: &ChartRef) -> Result<&mut Chart, Error> {
        if let Some(index) = self.named.iter().position(|(known, _)| known == reference) {
            return Ok(&mut self.named[index].1);
        }
        let renderer = match self.named.first() {
            Some((_, other)) => other.renderer.clone(),
            None => Rc::new(Renderer::new(options(&ChartFlags::default()))),
        };
        let (loaded, job) = match reference.clone() {
            ChartRef::Release(release) => renderer.load_release(release)?,
            ChartRef::OfSource(source) => self.load_source(&renderer, source)?,
            ChartRef::Input(_) => return Err(Error::NotOneChart(0)),
        };
        Ok(&mut self.named.push_mut((reference.clone(), Chart { renderer, loaded, job, sensitive: Vec::new() })).1)
    }

    fn load_source(&self, renderer: &Renderer, source: SourceChart) -> Result<(Loaded, wit::Job), Error> {
        let (mut reference, job) = aileron_chart_loader::of_source(source);
        let Reference { chart, version, repository, .. } = &mut reference;
        let path = project::beside(&self.project, chart);
        // `REPO/NAME` looks like a path, and only its version tells it from one.
        let may_be_remote = !version.is_empty() || chart.contains("://") || chart.starts_with("catalog/");
        if repository.is_none() && (!may_be_remote || path.exists()) {
            *chart = path.display().to_string();
        }
        Ok((renderer.load(&reference)?, wit::Job { namespace: self.namespace.clone(), ..job }))
    }
}

pub fn tell_left_out(rendered: &wit::Rendered) {
    for wit::LeftOut { file, line, .. } in &rendered.left_out {
        terminal::warning(format_args!("{file}:{line}:1: Helm knows no such `helm.sh/hook`, so this is left out"));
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
