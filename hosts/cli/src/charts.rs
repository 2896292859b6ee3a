//! A chart and its flags to rendered text, and places in that text back to their templates.

use std::path::{Path, PathBuf};

use aileron_client::{Setting, Settings};
use aileron_runtime::wit::{Origin, Source};
use aileron_template::{Charts, Options, Reference, wit};

use crate::args::{ChartFlags, Values};
use crate::error::Error;
use crate::files::Manifests;
use crate::input;

/// Where each document of a rendered chart came from.
pub struct Templates(Vec<wit::Source>);

/// A job with the org and GVC, the time and a new seed.
pub fn job(name: Option<String>, settings: &Settings) -> Result<wit::Job, Error> {
    let [org, gvc] = [&settings.org, &settings.gvc].map(|it| it.as_ref().map(|Setting { value, .. }| value.clone()));
    let (now, seed) = (aileron_template::now(), aileron_template::new_seed()?);
    Ok(wit::Job { name, org, gvc, now, seed, ..wit::Job::default() })
}

/// Adds the user's values, over any that the job has.
pub fn add_values(job: &mut wit::Job, values: &Values) -> Result<(), Error> {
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

pub fn render(chart: &str, flags: &ChartFlags, job: wit::Job) -> Result<wit::Rendered, Error> {
    let password = flags.password.clone().or(std::env::var("AILERON_REPO_PASSWORD").ok()).unwrap_or_default();
    let reference = Reference {
        chart: chart.to_owned(),
        version: flags.version.clone().unwrap_or_default(),
        repository: flags.repo.clone(),
        login: flags.username.clone().map(|user| (user, password)),
    };
    let (refresh, skips_schema) = (flags.dependency_update, flags.skip_schema_validation);
    let options = Options { fence: input::fence().clone(), refresh, skips_schema, ..Options::from_environment() };
    Ok(Charts::new(options)?.render(&reference, job)?)
}

/// The file from which a chart's `aileron.yaml` is looked for. A remote chart has the working folder's.
pub fn anchor(chart: &str) -> PathBuf {
    match Path::new(chart) {
        folder if folder.is_dir() => folder.join("Chart.yaml"),
        archive if archive.exists() => archive.to_owned(),
        _ => "-".into(),
    }
}

/// One file for the whole chart, so that a GVC that it defines holds for all its resources.
pub fn manifests(chart: &str, text: String, sources: Vec<wit::Source>) -> Manifests {
    let is_local = Path::new(chart).exists();
    // Before its last part, and in its query, a URL may hold a password.
    let last_part = chart.split('?').next().and_then(|it| it.rsplit(['/', '@']).next()).unwrap_or_default();
    let name = format!("{} (rendered)", if is_local { chart } else { last_part });
    let (source, templates) = (Source { name, bytes: text.into() }, Some(Templates(sources)));
    Manifests { path: anchor(chart), source, project: None, templates }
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
