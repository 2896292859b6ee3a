//! A chart and its flags to rendered text, and places in that text back to their templates.

use std::path::{Path, PathBuf};

use aileron_client::{Setting, Settings};
use aileron_runtime::wit::{Origin, Source};
use aileron_template::{Charts, Fence, Options, Reference, wit};

use crate::args::{ChartFlags, Values};
use crate::error::Error;
use crate::input::{self, Manifests};

/// Where each document of a rendered chart came from.
pub struct Templates(Vec<wit::Source>);

/// A job with the org and GVC, the time and a new seed.
pub fn job(name: Option<String>, settings: &Settings) -> Result<wit::Job, Error> {
    let [org, gvc] = [&settings.org, &settings.gvc].map(|it| it.as_ref().map(|Setting { value, .. }| value.clone()));
    let (now, seed) = (aileron_template::now(), aileron_template::new_seed()?);
    Ok(wit::Job { name, org, gvc, now, seed, ..wit::Job::default() })
}

/// Adds the user's values, over any that the job has.
pub fn add_values(job: &mut wit::Job, values: &Values, fence: &Fence) -> Result<(), Error> {
    let read = |path: &Path| {
        fence.admit(path)?;
        input::whole(path)
    };
    for path in &values.values {
        let Source { name, bytes } = read(path)?;
        job.value_files.push(wit::File { path: name, bytes });
    }
    let from_file = |assignment: &String| {
        let (key, path) = assignment.split_once('=').ok_or(Error::SetFileWithoutKey)?;
        let text = String::from_utf8(read(Path::new(path))?.bytes).map_err(|_| Error::NotText(path.into()))?;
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

pub fn render(chart: &str, flags: &ChartFlags, fence: &Fence, job: wit::Job) -> Result<wit::Rendered, Error> {
    let password = flags.password.clone().or(std::env::var("AILERON_REPO_PASSWORD").ok()).unwrap_or_default();
    let reference = Reference {
        chart: chart.to_owned(),
        version: flags.version.clone().unwrap_or_default(),
        repository: flags.repo.clone(),
        login: flags.username.clone().map(|user| (user, password)),
    };
    let (refresh, skips_schema) = (flags.dependency_update, flags.skip_schema_validation);
    let options = Options { fence: fence.clone(), refresh, skips_schema, ..Options::from_environment() };
    Ok(Charts::new(options)?.render(&reference, job)?)
}

/// One file for the whole chart, so that a GVC that it defines holds for all its resources.
pub fn manifests(chart: &str, text: String, sources: Vec<wit::Source>) -> Manifests {
    let is_local = Path::new(chart).exists();
    let path = if Path::new(chart).is_dir() { Path::new(chart).join("Chart.yaml") } else { PathBuf::from(chart) };
    // Before its last part, and in its query, a URL may hold a password.
    let last_part = chart.split('?').next().and_then(|it| it.rsplit(['/', '@']).next()).unwrap_or_default();
    let name = format!("{} (rendered)", if is_local { chart } else { last_part });
    let (source, templates) = (Source { name, bytes: text.into() }, Some(Templates(sources)));
    Manifests { path: if is_local { path } else { "-".into() }, source, project: None, templates }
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
