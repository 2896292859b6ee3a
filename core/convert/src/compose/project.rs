//! Which files, variables and services make up a project.

use std::collections::BTreeSet;

use aileron_model::document::may_hold;

use super::dotenv::Assignment;
use super::interpolate::{Interpolator, Variables};
use super::load::{Loader, services};
use crate::report::{Place, Report, Rule, Severity};
use crate::source::{Files, Map, Node, Value, parse_flag, path};
use crate::{Entry, Job};

/// The files that make a folder a Compose project, the preferred first.
pub const COMPOSE_NAMES: [&str; 4] = ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];
const OVERRIDE_NAMES: [&str; 4] =
    ["compose.override.yml", "compose.override.yaml", "docker-compose.override.yml", "docker-compose.override.yaml"];
const NAME_VARIABLE: &str = "COMPOSE_PROJECT_NAME";

pub enum Paths {
    /// As for `docker compose` in this folder.
    Folder(String),
    /// As for `docker compose -f`.
    Files(Vec<String>),
}

pub struct Project {
    /// As Compose names its images.
    pub name: String,
    /// Absolute.
    pub folder: String,
    pub org: Option<String>,
    /// The variables that came from an env file or from the shell.
    pub private_values: Vec<(String, String)>,
}

pub fn is_project(folder: &str, files: &Files) -> Option<bool> {
    let names_its_files = match files.entry(&path::join(folder, ".env")) {
        Some(Entry::File(bytes)) => bytes.split(|byte| *byte == b'\n').any(|line| line.starts_with(b"COMPOSE_FILE=")),
        _ => false,
    };
    let has_usual = first_of(&COMPOSE_NAMES, folder, files).is_some();
    (!files.has_wants()).then_some(has_usual || names_its_files)
}

/// It asks for all of them at once.
fn first_of(names: &[&str], folder: &str, files: &Files) -> Option<String> {
    let paths = names.iter().map(|name| path::join(folder, name));
    let found: Vec<String> =
        paths.filter(|path| files.entry(path).is_some_and(|entry| !matches!(entry, Entry::Missing))).collect();
    found.into_iter().next()
}

pub fn load(paths: Paths, job: &Job, files: &Files, report: &Report) -> Option<(Node, Project)> {
    let loader = Loader { files, report, interpolator: Interpolator { report, used: Default::default() } };
    let start = match &paths {
        Paths::Folder(folder) => folder.clone(),
        Paths::Files(named) => path::parent(named.first()?),
    };
    let usual_override = first_of(&OVERRIDE_NAMES, &start, files);
    let unplaced = |paths: &[String]| Vec::from_iter(paths.iter().map(|path| (path.clone(), Place::default())));
    let mut variables =
        loader.variables(&job.variables.iter().cloned().collect(), &unplaced(&job.env_files), &start)?;
    let setting = |variables: &Variables, name: &str| variables.get(name).filter(|value| !value.is_empty()).cloned();
    let paths = match (paths, setting(&variables, "COMPOSE_FILE")) {
        (Paths::Files(named), _) => named,
        (Paths::Folder(_), Some(list)) => {
            let separator = setting(&variables, "COMPOSE_PATH_SEPARATOR").unwrap_or_else(|| ":".to_owned());
            list.split(&separator).map(|written| path::join(&start, written)).collect()
        }
        (Paths::Folder(_), None) => {
            first_of(&COMPOSE_NAMES, &start, files).into_iter().chain(usual_override.clone()).collect()
        }
    };
    if let Some(unread) = usual_override.filter(|usual| !paths.iter().any(|path| path::join("", path) == *usual)) {
        let message = "this file is not read, since others were named, as with `docker compose -f`".to_owned();
        let help = "to lay it over them, name it too, or name only the folder".to_owned();
        report.add(report.add_file(&unread, "", &[]).start(), Rule::Skipped, Severity::Warning, message, help);
    }

    let base = paths.first().map_or(start, |first| path::parent(first));
    let (folder, given) = (files.absolute(&base), setting(&variables, NAME_VARIABLE));
    let name = given.or_else(|| written_name(&paths, &variables, files));
    let name = project_name(name.as_deref().unwrap_or(path::file_name(&folder)));
    variables.insert(NAME_VARIABLE.to_owned(), name.clone());

    let mut document = loader.project(&unplaced(&paths), &base, &variables, 0);
    if document.map_mut().is_none() {
        document.place = report.add_file(paths.first()?, "", &[]).start();
    }
    let profiles = setting(&variables, "COMPOSE_PROFILES").filter(|_| job.profiles.is_empty()).unwrap_or_default();
    let profiles = profiles.split(',').chain(job.profiles.iter().map(String::as_str)).map(str::trim).collect();
    if let Some(services) = services(&mut document) {
        services.retain(|name, service| is_enabled(name, service, &profiles, report));
        for service in services.values_mut() {
            read_env_files(service, &variables, &loader);
        }
    }
    let private_values = loader.interpolator.used.take().into_iter().collect();
    Some((document, Project { name, folder, org: job.org.clone(), private_values }))
}

/// The last `name` at the top of a file. It is a variable in the rest of them, so it is looked for first.
fn written_name(paths: &[String], variables: &Variables, files: &Files) -> Option<String> {
    // Loading reports the mistakes.
    let report = &Report::default();
    let loader = Loader { files, report, interpolator: Interpolator { report, used: Default::default() } };
    let may_have = |path: &&String| matches!(files.entry(path), Some(Entry::File(bytes)) if may_hold(bytes, "name"));
    let documents =
        paths.iter().filter(may_have).flat_map(|path| loader.documents(path, "", Place::default(), variables));
    documents
        .flatten()
        .filter_map(|document| Some(document.get("name")?.text()?.to_owned()))
        .rfind(|name| !name.is_empty())
}

fn project_name(text: &str) -> String {
    let kept = text.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-', "");
    kept.trim_start_matches(['_', '-']).to_owned()
}

fn is_enabled(name: &str, service: &Node, enabled: &BTreeSet<&str>, report: &Report) -> bool {
    let Some(Node { value: Value::List(profiles), .. }) = service.get("profiles") else { return true };
    let profiles: Vec<&str> = profiles.iter().filter_map(Node::text).collect();
    let Some(first) = profiles.first() else { return true };
    if enabled.contains("*") || profiles.iter().any(|profile| enabled.contains(profile)) {
        return true;
    }
    let message = format!("the service `{name}` is left out, since none of its profiles is enabled");
    report.add(service.place, Rule::Skipped, Severity::Warning, message, format!("pass --compose-profile {first}"));
    false
}

/// Adds their variables to `environment`, whose own win. The reader checks the rest of `env_file`.
fn read_env_files(service: &mut Node, variables: &Variables, loader: &Loader) -> Option<()> {
    let Value::List(items) = &service.get("env_file")?.value else { return None };
    let (mut known, mut all) = (Variables::default(), Map::default());
    if let Some(Node { value: Value::Map(own), .. }) = service.get("environment") {
        known.extend(own.iter().filter_map(|(name, node)| Some((name.clone(), node.text()?.to_owned()))));
    }
    for item in items {
        let option = |key| item.get(key).and_then(Node::text);
        let path = loader.files.resolve(&loader.report.base(item.place.file), item.text().or(option("path"))?);
        let is_optional = option("required").and_then(parse_flag) == Some(false);
        if is_optional && matches!(loader.files.entry(&path), Some(Entry::Missing)) {
            continue;
        }
        let assignments = loader.env_file(&path, item.place, option("format") == Some("raw"), &[variables, &known]);
        for Assignment { place, name, value } in assignments.unwrap_or_default() {
            known.insert(name.clone(), loader.interpolator.note(&name, &value));
            all.insert(name, Node { place, value: Value::Text(value) });
        }
    }
    let place = service.place;
    let environment = service.map_mut()?.entry("environment".to_owned()).or_insert(Node { place, value: Value::Null });
    match &mut environment.value {
        Value::Map(own) => all.extend(std::mem::take(own)),
        Value::Null => {}
        _ => return None,
    }
    environment.value = Value::Map(all);
    Some(())
}
