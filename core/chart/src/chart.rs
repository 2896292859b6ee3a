//! Files to a chart, with the charts that it depends on.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use crate::metadata::{Dependency, Metadata, items};
use crate::package::{self, Content, File, Package, Wanted};
use crate::table::{self, Table};
use crate::{ChartError, semver};

const MAX_DEPTH: usize = 16;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone)]
pub struct Chart {
    pub metadata: Metadata,
    pub values: Table,
    pub files: Rc<ChartFiles>,
    pub children: Vec<Chart>,
}

#[derive(Default)]
pub struct ChartFiles {
    /// Goes before a file's path in messages.
    pub prefix: String,
    pub schema: Option<Vec<u8>>,
    pub templates: Vec<File>,
    /// What `.Files` has.
    pub others: Vec<File>,
}

/// The first package's chart, and the dependencies that are missing. The chart is only whole if none is.
pub fn load(packages: Vec<Package>) -> Result<(Chart, Vec<Wanted>), ChartError> {
    let packages = packages.into_iter().map(Some).collect();
    let mut loader = Loader { packages, bytes_left: package::MAX_UNPACKED_BYTES, missing: Vec::new() };
    Ok((loader.load_package(0, 0)?, loader.missing))
}

struct Loader {
    /// Each is taken when it is loaded.
    packages: Vec<Option<Package>>,
    bytes_left: u64,
    missing: Vec<Wanted>,
}

/// Where a chart's files are.
struct Location {
    package: u32,
    folder: String,
    prefix: String,
    depth: usize,
}

impl Loader {
    fn load_package(&mut self, index: usize, depth: usize) -> Result<Chart, ChartError> {
        let package = self.packages.get_mut(index).and_then(Option::take);
        let Package { name, content, .. } = package.ok_or_else(|| ChartError::new("there is no chart"))?;
        let prefix = if name == "." { String::new() } else { format!("{}/", name.trim_end_matches('/')) };
        let files = match content {
            Content::Folder(files) => files,
            Content::Archive(bytes) => self.unpack(&name, &bytes)?,
        };
        self.load_files(files, &Location { package: index as u32, folder: String::new(), prefix, depth })
    }

    fn unpack(&mut self, name: &str, bytes: &[u8]) -> Result<Vec<File>, ChartError> {
        package::unpack(bytes, &mut self.bytes_left).map_err(|cause| ChartError::in_file(name, cause))
    }

    fn load_files(&mut self, files: Vec<File>, location: &Location) -> Result<Chart, ChartError> {
        let full_path = |path: &str| format!("{}{path}", location.prefix);
        let chart_yaml = full_path("Chart.yaml");
        if location.depth > MAX_DEPTH {
            let cause = format!("dependencies are nested more than {MAX_DEPTH} deep; does it depend on itself?");
            return Err(ChartError::in_file(&chart_yaml, cause));
        }
        let mut own = ChartFiles { prefix: location.prefix.clone(), ..ChartFiles::default() };
        let (mut metadata, mut values, mut lock, mut requirements) = (None, Table::new(), Table::new(), Table::new());
        let mut subcharts: BTreeMap<String, Vec<File>> = BTreeMap::new();
        for File { path, mut bytes } in files {
            if bytes.starts_with(BYTE_ORDER_MARK) {
                bytes.drain(..BYTE_ORDER_MARK.len());
            }
            match (path.as_str(), path.strip_prefix("charts/")) {
                ("Chart.yaml", _) => metadata = Some(table::read_first(&chart_yaml, &bytes)?),
                ("requirements.yaml", _) => requirements = table::read_first(&full_path(&path), &bytes)?,
                ("Chart.lock" | "requirements.lock", _) => lock = table::read_first(&full_path(&path), &bytes)?,
                ("values.yaml", _) => values = table::read_merged(&full_path(&path), &bytes)?,
                ("values.schema.json", _) => own.schema = Some(bytes),
                (_, Some(rest)) if rest.starts_with(['_', '.']) || rest.ends_with(".prov") => {}
                (_, Some(rest)) => {
                    let (name, path) = rest.split_once('/').unwrap_or((rest, ""));
                    subcharts.entry(name.to_owned()).or_default().push(File { path: path.to_owned(), bytes });
                }
                _ if path.starts_with("templates/") => own.templates.push(File { path, bytes }),
                _ => own.others.push(File { path, bytes }),
            }
        }
        let mut metadata = metadata.ok_or_else(|| ChartError::in_file(&chart_yaml, "there is no such file"))?;
        metadata.extend(requirements);
        let metadata = Metadata::read(metadata.into()).map_err(|cause| ChartError::in_file(&chart_yaml, cause))?;

        let mut chart = Chart { metadata, values, files: Rc::new(own), children: Vec::new() };
        for (name, files) in subcharts {
            let folder = format!("{}charts/{name}/", location.folder);
            let inner = Location {
                folder,
                prefix: full_path(&format!("charts/{name}/")),
                depth: location.depth + 1,
                ..*location
            };
            let files = match &files[..] {
                [File { path, bytes }] if path.is_empty() => self.unpack(inner.prefix.trim_end_matches('/'), bytes)?,
                _ => files,
            };
            chart.children.push(self.load_files(files, &inner)?);
        }
        self.add_fetched(&mut chart, &lock.into(), location)?;
        Ok(chart)
    }

    /// Adds the dependencies that are not in `charts/`, or notes that they are missing.
    fn add_fetched(&mut self, chart: &mut Chart, lock: &Value, location: &Location) -> Result<(), ChartError> {
        let (vendored, mut seen) = (chart.children.len(), Vec::new());
        for dependency in &chart.metadata.dependencies {
            let Dependency { name, version: range, repository, .. } = locked(dependency, lock);
            let wanted = Wanted { package: location.package, folder: location.folder.clone(), name, range, repository };
            let is_vendored = chart.children[..vendored].iter().any(|child| child.metadata.name == wanted.name);
            if is_vendored || seen.contains(&wanted) {
                continue;
            }
            seen.push(wanted.clone());
            let answers = |package: &Package| package.answers.as_ref() == Some(&wanted);
            let Some(index) = self.packages.iter().position(|package| package.as_ref().is_some_and(answers)) else {
                self.missing.push(wanted);
                continue;
            };
            let child = self.load_package(index, location.depth + 1)?;
            let Metadata { name, version, .. } = &child.metadata;
            // Its condition and its alias would be passed over.
            if *name != wanted.name || !wanted.range.is_empty() && !semver::satisfies(version, &wanted.range) {
                let cause = format!("it needs {} {}, but that is {name} {version}", wanted.name, wanted.range);
                return Err(ChartError::in_file(&format!("{}Chart.yaml", location.prefix), cause));
            }
            chart.children.push(child);
        }
        Ok(())
    }
}

/// The dependency's entry in `Chart.lock` if that is still in its range, or else the dependency itself.
fn locked(dependency: &Dependency, lock: &Value) -> Dependency {
    let Dependency { name, repository, version: range, .. } = dependency;
    // The lock has the URL that a repository's name stood for.
    let is_named = repository.starts_with('@') || repository.starts_with("alias:");
    let is_current = |entry: &Dependency| {
        entry.name == *name && (is_named || entry.repository == *repository) && semver::satisfies(&entry.version, range)
    };
    items(&lock["dependencies"]).iter().map(Dependency::read).find(is_current).unwrap_or_else(|| dependency.clone())
}
