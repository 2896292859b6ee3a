//! One rendering, from packages and values to a stream of documents.

use serde_json::Value as Json;

use crate::capabilities::{self, KubeVersion};
use crate::chart::{self, Chart};
use crate::context::{Pin, RenderContext};
use crate::go::TemplateSet;
use crate::go::value::{Map, Value};
use crate::manifest::{self, Document, LeftOut, Output, Role};
use crate::package::{File, Package, Wanted};
use crate::semver;
use crate::stream::{self, Source, Stream};
use crate::templates::Templates;
use crate::values::{self, Assignment, Nulls};
use crate::{ChartError, crds, credentials, json, metadata, schema};

const NOTES: [&str; 2] = ["NOTES.txt", "NOTES.txt.j2"];

/// What to render, and with what.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// The chart, and then the dependencies that were fetched for it.
    pub packages: Vec<Package>,
    /// The release's name. Without one, it is the chart's.
    pub name: Option<String>,
    /// `.Release.Namespace`.
    pub namespace: Option<String>,
    /// `.Release.IsUpgrade`.
    pub is_upgrade: bool,
    /// The [`Provenance::values`] of an earlier rendering, for the others to be laid over.
    pub earlier_values: Option<String>,
    /// Or its `-f`, where only those are known.
    pub earlier_files: Vec<File>,
    /// And its `--set` and `--set-string`.
    pub earlier_assignments: Vec<Assignment>,
    /// `-f`.
    pub value_files: Vec<File>,
    /// `--set` and its kin.
    pub assignments: Vec<Assignment>,
    /// The org, for the values.
    pub org: Option<String>,
    /// The GVC, for the values.
    pub gvc: Option<String>,
    /// `--show-only`.
    pub shown: Vec<String>,
    /// `--no-hooks`.
    pub skips_hooks: bool,
    /// `--skip-tests`.
    pub skips_tests: bool,
    /// `--skip-schema-validation`.
    pub skips_schema: bool,
    /// `--include-crds`.
    pub includes_crds: bool,
    /// `--output-dir`, which fills [`Rendered::files`].
    pub is_for_folder: bool,
    /// `--release-name`, with which their paths start with the release's name.
    pub is_under_name: bool,
    /// `--debug`, without which there is no [`Outcome::Malformed`].
    pub shows_malformed: bool,
    /// `--kube-version`.
    pub kube_version: Option<String>,
    /// `--api-versions`.
    pub api_versions: Vec<String>,
    /// Nanoseconds since 1970.
    pub now: u64,
    /// Secret, random bytes.
    pub seed: Vec<u8>,
    /// For each of [`Rendered::draws`], what it is to give instead.
    pub pins: Vec<Option<Pin>>,
    /// Every draw that is not pinned to a value gives something else, which shows what depends on one.
    pub is_decoy: bool,
}

/// How far a job got.
#[derive(Debug)]
pub enum Outcome {
    /// These must be added to its packages first.
    Wants(Vec<Wanted>),
    /// It is rendered.
    Done(Box<Rendered>),
    /// What the templates gave, and why that is not YAML.
    Malformed(String, ChartError),
}

/// A rendered chart.
#[derive(Clone, Debug)]
pub struct Rendered {
    /// As `helm template` prints it.
    pub text: String,
    /// Where its documents came from.
    pub sources: Vec<Source>,
    /// Those of `crds/`, which are never under the release's name.
    pub crd_files: Vec<File>,
    /// Each other document, with the file that it goes into.
    pub files: Vec<File>,
    /// What is not among them.
    pub left_out: Vec<LeftOut>,
    /// The chart's own `NOTES.txt`.
    pub notes: String,
    /// Another rendering may differ, even with the same seed.
    pub uses_clock: bool,
    /// Another rendering may differ, unless it has the same seed.
    pub uses_randomness: bool,
    /// What each call of a random function gave.
    pub draws: Vec<String>,
    /// For a release's record.
    pub provenance: Provenance,
}

/// What a chart was rendered from, as JSON.
#[derive(Clone, Debug)]
pub struct Provenance {
    /// `Chart.yaml`.
    pub metadata: String,
    /// The chart's own values.
    pub defaults: String,
    /// The user's. A float keeps its `.0`, since templates can tell it from an int.
    pub values: String,
}

/// Renders the first of the job's packages.
pub fn render(mut job: Job) -> Result<Outcome, ChartError> {
    let (mut chart, missing) = chart::load(std::mem::take(&mut job.packages))?;
    if !missing.is_empty() {
        return Ok(Outcome::Wants(missing));
    }
    let kube_version = KubeVersion::parse(job.kube_version.as_deref())
        .ok_or_else(|| ChartError::in_file("--kube-version", "it is not a version"))?;
    check_installable(&chart, &kube_version)?;
    if let Some(name) = &job.name {
        check_release_name(name)?;
    }

    let recorded = serde_json::from_str(job.earlier_values.as_deref().unwrap_or("{}"))
        .map_err(|_| ChartError::new("the release's recorded values are damaged; pass --reset-values"))?;
    let earlier = values::merge_user_values(recorded, &job.earlier_files, &job.earlier_assignments)?;
    let user = values::merge_user_values(earlier, &job.value_files, &job.assignments)?;
    let given = Json::from(user.clone());
    let provenance = Provenance {
        metadata: json::write(&chart.metadata.raw, json::Style::Raw),
        defaults: json::write(&chart.values.clone().into(), json::Style::Raw),
        values: given.to_string(),
    };
    let user = values::inject(user, job.org.as_deref(), job.gvc.as_deref());
    values::process_dependencies(&mut chart, &user)?;
    let values = values::coalesce(&chart, user, Nulls::Remove)?;
    values::refuse_ciphertext(&values, &chart, &job.value_files, &job.assignments)?;

    let values = Json::from(values);
    if !job.skips_schema {
        schema::check(&chart, &values)?;
    }
    let shared =
        [("Release", release(&job, &chart)), ("Capabilities", capabilities::object(&kube_version, &job.api_versions))];
    let templates = Templates::collect(&chart, Value::from(&values), shared)?;
    match run(&chart, &templates, &job, provenance) {
        Ok(Outcome::Malformed(text, error)) => Ok(Outcome::Malformed(text, credentials::mask(error, &given))),
        outcome => outcome.map_err(|error| credentials::mask(error, &given)),
    }
}

fn run(chart: &Chart, templates: &Templates, job: &Job, provenance: Provenance) -> Result<Outcome, ChartError> {
    let context = RenderContext::new(job.now, &job.seed, &job.pins, job.is_decoy);
    let (mut outputs, mut notes) = (templates.render(&context)?, String::new());
    for output in outputs.extract_if(.., |output| NOTES.iter().any(|ending| output.name.ends_with(ending))) {
        let is_of_root_chart = output.name.matches('/').count() == 2;
        if is_of_root_chart {
            notes += &output.text;
        }
    }
    outputs.sort_by_key(|output| output.name);
    let (mut documents, left_out) = match manifest::documents(&outputs) {
        Err(error) if job.shows_malformed => return Ok(Outcome::Malformed(unread(&outputs, job), error)),
        read => read?,
    };
    let is_skipped = |is_test| job.skips_hooks || job.skips_tests && is_test;
    documents.retain(|document| !matches!(document.role, Role::Hook { is_test } if is_skipped(is_test)));
    let crds = if job.includes_crds { crds::collect(chart, &chart.metadata.name) } else { Vec::new() };
    let crds = crds.iter().map(crds::Crd::output).collect::<Result<Vec<_>, _>>()?;
    documents.splice(..0, crds.iter().map(|crd| Document::whole(crd, Role::Crd)));

    let Stream { text, sources, .. } = Stream::of(&documents)?.only(&job.shown)?;
    let release = job.name.as_deref().filter(|_| job.is_under_name);
    let (crds, others) = if job.is_for_folder { documents.split_at(crds.len()) } else { Default::default() };
    let (crd_files, files) = (stream::files(crds, None), stream::files(others, release));
    let (uses_clock, uses_randomness, draws) =
        (context.uses_clock.get(), context.uses_randomness.get(), context.draws.take());
    let rendered =
        Rendered { text, sources, crd_files, files, left_out, notes, uses_clock, uses_randomness, draws, provenance };
    Ok(Outcome::Done(Box::new(rendered)))
}

/// Each output that is not blank, as it is.
fn unread(outputs: &[Output], job: &Job) -> String {
    let outputs = outputs.iter().filter(|output| !output.text.trim().is_empty());
    let documents: Vec<_> = outputs.map(|output| Document::whole(output, Role::Resource)).collect();
    Stream::of(&documents).and_then(|stream| stream.only(&job.shown)).unwrap_or_default().text
}

/// What `--name-template` gives.
pub fn release_name(template: &str, now: u64, seed: &[u8]) -> Result<String, ChartError> {
    const FLAG: &str = "--name-template";
    let context = RenderContext::new(now, seed, &[], false);
    let mut templates = TemplateSet::new(&context);
    templates.add(FLAG, template.as_bytes())?;
    Ok(String::from_utf8_lossy(&templates.render(FLAG, &Map::default())?.0).into_owned())
}

/// A chart's own values, each with its name as `--set` takes it. What is no scalar, or would change type, is left out.
pub fn defaults(package: Package) -> Result<Vec<(String, String)>, ChartError> {
    Ok(values::as_assignments(&chart::load(vec![package])?.0.values))
}

/// Templates write it into names unquoted, so it is held to Helm's rule.
fn check_release_name(name: &str) -> Result<(), ChartError> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_label = |label: &str| {
        label.starts_with(is_plain) && label.ends_with(is_plain) && label.chars().all(|c| is_plain(c) || c == '-')
    };
    if name.len() <= 53 && name.split('.').all(is_label) {
        return Ok(());
    }
    Err(ChartError::new(format!("{name:?} cannot name a release: use up to 53 lower-case letters, digits and `-`")))
}

fn check_installable(chart: &Chart, kube_version: &KubeVersion) -> Result<(), ChartError> {
    let needed = metadata::text(&chart.metadata.raw["kubeVersion"]);
    let cause = if chart.metadata.is_library() {
        "a library chart renders nothing; depend on it from another".to_owned()
    } else if !needed.is_empty() && !semver::satisfies(&kube_version.numbers, &needed) {
        format!("it needs Kubernetes {needed}, and not {}; pass --kube-version", &kube_version.numbers[1..])
    } else {
        return Ok(());
    };
    Err(ChartError::in_file(&format!("{}Chart.yaml", chart.files.prefix), cause))
}

/// The revision is always 1, as under `cpln helm`, which renders with `helm template`.
fn release(job: &Job, chart: &Chart) -> Value {
    Value::map([
        ("Name", job.name.as_deref().unwrap_or(&chart.metadata.name).into()),
        ("Namespace", job.namespace.as_deref().unwrap_or("default").into()),
        ("IsInstall", (!job.is_upgrade).into()),
        ("IsUpgrade", job.is_upgrade.into()),
        ("Revision", Value::Int(1)),
        ("Service", "Helm".into()),
    ])
}
