//! One rendering, from packages and values to a stream of documents.

use serde_json::Value as Json;

use crate::capabilities::{self, KubeVersion};
use crate::chart::{self, Chart};
use crate::context::{Pin, RenderContext};
use crate::go::value::Value;
use crate::manifest::{self, Output, Source};
use crate::package::{File, Package, Wanted};
use crate::semver;
use crate::table::Table;
use crate::templates::Templates;
use crate::values::{self, Assignment, Nulls};
use crate::{ChartError, credentials, glob, json, metadata};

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
    /// The result counts only if the checks pass. A failed check says more than the error that it leads to.
    Done(Vec<SchemaCheck>, Result<Rendered, ChartError>),
}

/// A chart's values, and the JSON Schema that they must meet.
#[derive(Clone, Debug)]
pub struct SchemaCheck {
    /// The schema's file.
    pub file: String,
    /// Its content.
    pub schema: Vec<u8>,
    /// The keys under which the user sets these values, each after a dot.
    pub path: String,
    /// As JSON.
    pub values: String,
}

/// A rendered chart.
#[derive(Clone, Debug)]
pub struct Rendered {
    /// As `helm template` prints it.
    pub text: String,
    /// Where its documents came from.
    pub sources: Vec<Source>,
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

/// The error is one that comes before any template.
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

    let checks = schema_checks(&chart, &values, "");
    let shared =
        [("Release", release(&job, &chart)), ("Capabilities", capabilities::object(&kube_version, &job.api_versions))];
    let templates = Templates::collect(&chart, Value::from(&Json::from(values)), shared)?;
    Ok(Outcome::Done(checks, run(&templates, &job, provenance).map_err(|error| credentials::mask(error, &given))))
}

fn run(templates: &Templates, job: &Job, provenance: Provenance) -> Result<Rendered, ChartError> {
    let context = RenderContext::new(job.now, &job.seed, &job.pins, job.is_decoy);
    let (mut outputs, mut notes) = (templates.render(&context)?, String::new());
    for output in outputs.extract_if(.., |output| NOTES.iter().any(|ending| output.name.ends_with(ending))) {
        let is_of_root_chart = output.name.matches('/').count() == 2;
        if is_of_root_chart {
            notes += &output.text;
        }
    }
    let shown = shown_templates(&job.shown, &outputs)?;
    let is_test = |hook: &str| hook.split(',').any(|event| event.trim().starts_with("test"));
    let is_skipped = |hook: &str| job.skips_hooks || job.skips_tests && is_test(hook);
    let (text, sources) = manifest::assemble(&mut outputs, |name, hook| {
        (shown.is_empty() || shown.contains(&name)) && !hook.is_some_and(is_skipped)
    })?;
    let (uses_clock, uses_randomness) = (context.uses_clock.get(), context.uses_randomness.get());
    Ok(Rendered { text, sources, notes, uses_clock, uses_randomness, draws: context.draws.take(), provenance })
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

fn schema_checks(chart: &Chart, values: &Table, path: &str) -> Vec<SchemaCheck> {
    let mut checks = Vec::new();
    if let Some(schema) = chart.files.schema.clone() {
        let file = format!("{}values.schema.json", chart.files.prefix);
        let values = json::write(&values::without_injected(values.clone(), &schema).into(), json::Style::Raw);
        checks.push(SchemaCheck { file, schema, path: path.to_owned(), values });
    }
    for child in &chart.children {
        if let Some(Json::Object(values)) = values.get(&child.metadata.name) {
            checks.extend(schema_checks(child, values, &format!("{path}.{}", child.metadata.name)));
        }
    }
    checks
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

/// The names of the templates that `--show-only` selects. Each pattern must select one.
fn shown_templates<'a>(patterns: &[String], outputs: &[Output<'a>]) -> Result<Vec<&'a str>, ChartError> {
    let mut shown = Vec::new();
    for text in patterns {
        let no_match = || ChartError::in_file("--show-only", format!("the chart has no template {text}"));
        let pattern = glob::compile(text, glob::Dialect::Shell).ok_or_else(no_match)?;
        let is_match = |name: &&str| name.split_once('/').is_some_and(|(_, path)| pattern.is_match(path));
        let before = shown.len();
        shown.extend(outputs.iter().map(|output| output.name).filter(is_match));
        if shown.len() == before {
            return Err(no_match());
        }
    }
    Ok(shown)
}
