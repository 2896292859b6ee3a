//! One rendering, from packages and values to a stream of documents.

use serde_json::Value as Data;

use crate::chart::{Chart, Loader};
use crate::go::Templates;
use crate::go::value::{Items, Map, Sort, Value};
use crate::jinja::{self, Jinja};
use crate::manifest::{self, Output, Source};
use crate::metadata::text;
use crate::semver::{self, Version};
use crate::values::{self, Nulls, Table};
use crate::world::{Pin, World};
use crate::{Assignment, ChartError, File, Package, Wanted, credentials, glob, json};

/// What Helm 4.2 assumes without a cluster.
const KUBE_VERSION: &str = "v1.36.0";
const HELM_VERSION: &str = "v4.2.0";
const API_VERSIONS: &str = "v1 admissionregistration.k8s.io/v1 apiextensions.k8s.io/v1 apps/v1 authentication.k8s.io/v1 \
    authorization.k8s.io/v1 autoscaling/v1 autoscaling/v2 batch/v1 certificates.k8s.io/v1 coordination.k8s.io/v1 \
    discovery.k8s.io/v1 events.k8s.io/v1 flowcontrol.apiserver.k8s.io/v1 networking.k8s.io/v1 node.k8s.io/v1 policy/v1 \
    rbac.authorization.k8s.io/v1 resource.k8s.io/v1 scheduling.k8s.io/v1 storage.k8s.io/v1";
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
#[derive(Debug)]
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
#[derive(Debug)]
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
#[derive(Debug)]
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
    let mut loader = Loader::new(std::mem::take(&mut job.packages));
    let mut chart = loader.load(0, 0)?;
    if !loader.wanted.is_empty() {
        return Ok(Outcome::Wants(loader.wanted));
    }
    let kube_version = job.kube_version.as_deref().unwrap_or(KUBE_VERSION);
    let kube_version =
        Version::parse(kube_version).ok_or_else(|| ChartError::in_file("--kube-version", "it is not a version"))?;
    refuse_unfit(&chart, &kube_version)?;
    let name = job.name.clone().map_or(Ok(chart.metadata.name.clone()), release_name)?;

    let earlier = job.earlier_values.as_deref().map_or(Ok(Table::new()), serde_json::from_str);
    let earlier =
        earlier.map_err(|_| ChartError::new("the release's recorded values are damaged; pass --reset-values"))?;
    let earlier = values::of_user(earlier, &job.earlier_files, &job.earlier_assignments)?;
    let user = values::of_user(earlier, &job.value_files, &job.assignments)?;
    let given = Data::from(user.clone());
    let provenance = Provenance {
        metadata: json::write(&chart.metadata.written, json::Style::Raw),
        defaults: json::write(&chart.values.clone().into(), json::Style::Raw),
        values: given.to_string(),
    };
    let user = values::inject(user, job.org.as_deref(), job.gvc.as_deref());
    values::settle(&mut chart, &user)?;
    let values = values::with_defaults(&chart, user, Nulls::Remove)?;
    values::refuse_ciphertext(&values, &chart, &job.value_files, &job.assignments)?;

    let world = World::new(job.now, &job.seed, std::mem::take(&mut job.pins), job.is_decoy);
    let shared = [("Release", release(&job, &name)), ("Capabilities", capabilities(&job, &kube_version))];
    let mut sheets = Vec::new();
    gather(&chart, &chart.metadata.name, &Value::from(&Data::from(values.clone())), &shared, &mut sheets)?;
    let rendered = run(sheets, &world).and_then(|mut outputs| {
        let notes = outputs.extract_if(.., |output| NOTES.iter().any(|ending| output.name.ends_with(ending)));
        let notes = notes.filter(|it| it.name.matches('/').count() == 2).map(|it| it.text).collect();
        let is_shown = shown_by(&job.shown, &outputs)?;
        let is_skipped =
            |hook: &str| job.skips_hooks || job.skips_tests && hook.split(',').any(|it| it.trim().starts_with("test"));
        let (text, sources) =
            manifest::assemble(&mut outputs, |name, hook| is_shown(name) && !hook.is_some_and(is_skipped))?;
        let (uses_clock, uses_randomness) = (world.clock_is_used(), world.randomness_is_used());
        Ok(Rendered { text, sources, notes, uses_clock, uses_randomness, draws: world.take_drawn(), provenance })
    });
    let rendered = rendered.map_err(|error| credentials::masked(error, &given));
    Ok(Outcome::Done(schema_checks(&chart, &values, ""), rendered))
}

/// Templates write it into names unquoted, so it is held to Helm's rule.
fn release_name(name: String) -> Result<String, ChartError> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_label =
        |it: &str| it.starts_with(is_plain) && it.ends_with(is_plain) && it.chars().all(|c| is_plain(c) || c == '-');
    if name.len() <= 53 && name.split('.').all(is_label) {
        return Ok(name);
    }
    Err(ChartError::new(format!("{name:?} cannot name a release: use up to 53 lower-case letters, digits and `-`")))
}

/// A chart's own values, each with its name as `--set` takes it. What is no scalar, or would change type, is left out.
pub fn defaults(package: Package) -> Result<Vec<(String, String)>, ChartError> {
    Ok(values::as_assignments(&Loader::new(vec![package]).load(0, 0)?.values))
}

fn refuse_unfit(chart: &Chart, kube_version: &Version) -> Result<(), ChartError> {
    let needed = text(&chart.metadata.written["kubeVersion"]);
    let cause = if chart.metadata.is_library() {
        "a library chart renders nothing; depend on it from another".to_owned()
    } else if !needed.is_empty() && !semver::fits(&needed, &kube_version.original) {
        format!("it needs Kubernetes {needed}, and not {kube_version}; pass --kube-version")
    } else {
        return Ok(());
    };
    Err(ChartError::in_file(&format!("{}Chart.yaml", chart.parts.prefix), cause))
}

fn schema_checks(chart: &Chart, values: &Table, path: &str) -> Vec<SchemaCheck> {
    let own = chart.parts.schema.clone().map(|schema| SchemaCheck {
        file: format!("{}values.schema.json", chart.parts.prefix),
        path: path.to_owned(),
        values: json::write(&values::without_unasked(values.clone(), &schema).into(), json::Style::Raw),
        schema,
    });
    let of_child = |child: &Chart| {
        let name = &child.metadata.name;
        values.get(name).and_then(Data::as_object).map(|it| schema_checks(child, it, &format!("{path}.{name}")))
    };
    own.into_iter().chain(chart.children.iter().filter_map(of_child).flatten()).collect()
}

/// The revision is always 1, as under `cpln helm`, which renders with `helm template`.
fn release(job: &Job, name: &str) -> Value {
    Value::map([
        ("Name", name.into()),
        ("Namespace", job.namespace.as_deref().unwrap_or("default").into()),
        ("IsInstall", (!job.is_upgrade).into()),
        ("IsUpgrade", job.is_upgrade.into()),
        ("Revision", Value::Int(1)),
        ("Service", "Helm".into()),
    ])
}

fn capabilities(job: &Job, kube: &Version) -> Value {
    let [major, minor, _] = kube.numbers.map(|number| Value::from(number.to_string()));
    let version = format!("v{}", kube.original.trim_start_matches('v'));
    let kube = Map::of(Sort::KubeVersion, [("Version", version.into()), ("Major", major), ("Minor", minor)]);
    let versions = API_VERSIONS.split(' ').chain(job.api_versions.iter().map(String::as_str)).map(Value::from);
    let parts = [
        ("KubeVersion", Value::Map(kube)),
        ("APIVersions", Value::List(versions.collect(), Items::ApiVersions)),
        ("HelmVersion", Value::map([("Version", HELM_VERSION.into())])),
    ];
    Value::Map(Map::of(Sort::Capabilities, parts))
}

/// One template, and what it is rendered with.
pub struct Sheet<'a> {
    pub name: String,
    pub file: String,
    pub source: &'a str,
    /// Of the folder `templates`.
    base: String,
    /// The chart's templates share it, so what one sets the next can read.
    pub root: Map,
}

/// Adds the templates of a chart and its dependencies, and gives the chart's `$`.
fn gather<'a>(
    chart: &'a Chart,
    path: &str,
    values: &Value,
    shared: &[(&str, Value)],
    sheets: &mut Vec<Sheet<'a>>,
) -> Result<Map, ChartError> {
    let mut values = if let Value::Map(values) = values { values.clone() } else { Map::default() };
    values.sort = Sort::Values;
    let subcharts = Map::default();
    for child in &chart.children {
        let name = &child.metadata.name;
        subcharts.set(
            name,
            Value::Map(gather(child, &format!("{path}/charts/{name}"), &values.index(name), shared, sheets)?),
        );
    }
    let files = chart.parts.others.iter().map(|it| (it.path.as_str(), Value::Bytes(it.bytes[..].into())));
    let own = [
        ("Chart", chart.metadata.object(!path.contains('/'))),
        ("Files", Value::Map(Map::of(Sort::Files, files))),
        ("Values", Value::Map(values)),
        ("Subcharts", Value::Map(subcharts)),
    ];
    let root = Map::of(Sort::Any, own.into_iter().chain(shared.iter().cloned()));
    for File { path: inner, bytes } in
        chart.parts.templates.iter().filter(|it| is_partial(&it.path) || !chart.metadata.is_library())
    {
        let file = format!("{}{inner}", chart.parts.prefix);
        let source = str::from_utf8(bytes).map_err(|_| ChartError::in_file(&file, "the template is not UTF-8"))?;
        sheets.push(Sheet {
            name: format!("{path}/{inner}"),
            file,
            source,
            base: format!("{path}/templates"),
            root: root.clone(),
        });
    }
    Ok(root)
}

fn is_partial(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.starts_with('_'))
}

/// The deepest go first, so that a chart's definitions replace those of its dependencies.
fn run(mut sheets: Vec<Sheet>, world: &World) -> Result<Vec<Output>, ChartError> {
    sheets.sort_by_cached_key(|it| std::cmp::Reverse((it.name.matches('/').count(), it.name.clone())));
    let file_of = |name: &str| sheets.iter().find(|it| it.name == name).map(|it| it.file.clone());
    let with_real_files = |mut error: ChartError| {
        error.frames.iter_mut().for_each(|frame| frame.file = file_of(&frame.file).unwrap_or(frame.file.clone()));
        error
    };
    let (mut go, jinja) = (Templates::new(world), std::cell::LazyCell::new(|| Jinja::new(&sheets)));
    let mut of_go = sheets.iter().filter(|sheet| !jinja::is_jinja(&sheet.name));
    of_go.try_for_each(|sheet| go.add(&sheet.name, sheet.source)).map_err(with_real_files)?;

    let (mut outputs, mut size) = (Vec::new(), 0);
    for sheet @ Sheet { name, file, base, root, .. } in sheets.iter().filter(|sheet| !is_partial(&sheet.name)) {
        world.enter(name);
        root.set("Template", Value::map([("Name", name.as_str().into()), ("BasePath", base.as_str().into())]));
        let rendered =
            if jinja::is_jinja(name) { jinja.render(sheet) } else { go.render(name, Value::Map(root.clone())) };
        let (text, lines) = rendered.map_err(with_real_files)?;
        size += text.len();
        if size > crate::LONGEST_OUTPUT {
            return Err(ChartError::in_file(file, crate::too_much_output()));
        }
        outputs.push(Output { name: name.clone(), file: file.clone(), text, lines });
    }
    Ok(outputs)
}

fn shown_by(patterns: &[String], outputs: &[Output]) -> Result<impl Fn(&str) -> bool + use<>, ChartError> {
    let fits =
        |pattern: &regex_lite::Regex, name: &str| name.split_once('/').is_some_and(|(_, it)| pattern.is_match(it));
    let compile = |text: &String| {
        let pattern =
            glob::compile(text, glob::Dialect::Shell).filter(|it| outputs.iter().any(|output| fits(it, &output.name)));
        pattern.ok_or_else(|| ChartError::in_file("--show-only", format!("the chart has no template {text}")))
    };
    let patterns = patterns.iter().map(compile).collect::<Result<Vec<_>, _>>()?;
    Ok(move |name: &str| patterns.is_empty() || patterns.iter().any(|pattern| fits(pattern, name)))
}
