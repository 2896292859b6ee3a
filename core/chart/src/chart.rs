//! Files to a chart, with the charts that it depends on.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use crate::metadata::{Dependency, Metadata, first_document, items};
use crate::values::{self, Table};
use crate::{ChartError, archive, semver};

const DEEPEST_DEPENDENCY: usize = 16;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// One file of a chart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// From the chart's folder, with `/`.
    pub path: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// A chart as a host found it.
#[derive(Clone, Debug)]
pub struct Package {
    /// Where it is, for messages.
    pub name: String,
    /// Its files.
    pub content: Content,
    /// What it was fetched for. The first package, which is the one to render, has none.
    pub answers: Option<Wanted>,
}

/// A chart's files.
#[derive(Clone, Debug)]
pub enum Content {
    /// Those that `.helmignore` keeps.
    Folder(Vec<File>),
    /// A `.tgz`.
    Archive(Vec<u8>),
}

/// A dependency that is not in its chart's `charts/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wanted {
    /// The index of the package that needs it.
    pub package: usize,
    /// The folder in that package, with a last `/`, or nothing.
    pub folder: String,
    /// Its name.
    pub name: String,
    /// Its versions. One that `Chart.lock` has stands for the range.
    pub range: String,
    /// Where to get it.
    pub repository: String,
}

#[derive(Clone)]
pub struct Chart {
    pub metadata: Metadata,
    pub values: Table,
    pub parts: Rc<Parts>,
    pub children: Vec<Chart>,
}

#[derive(Default)]
pub struct Parts {
    /// Goes before a file's path in messages.
    pub prefix: String,
    pub schema: Option<Vec<u8>>,
    pub templates: Vec<File>,
    /// What `.Files` has.
    pub others: Vec<File>,
}

pub struct Loader {
    /// Each is taken when it is loaded.
    packages: Vec<Option<Package>>,
    room: u64,
    pub wanted: Vec<Wanted>,
}

/// Where a chart's files are.
#[derive(Clone)]
struct Place {
    package: usize,
    folder: String,
    prefix: String,
    depth: usize,
}

impl Loader {
    pub fn new(packages: Vec<Package>) -> Loader {
        Loader { packages: packages.into_iter().map(Some).collect(), room: archive::MOST_UNPACKED, wanted: Vec::new() }
    }

    /// The chart is only whole if nothing is wanted afterwards.
    pub fn load(&mut self, package: usize, depth: usize) -> Result<Chart, ChartError> {
        let taken = self.packages.get_mut(package).and_then(Option::take);
        let Package { name, content, .. } = taken.ok_or_else(|| ChartError::new("there is no chart"))?;
        let prefix = if name == "." { String::new() } else { format!("{}/", name.trim_end_matches('/')) };
        let files = match content {
            Content::Folder(files) => files,
            Content::Archive(bytes) => self.unpack(&name, &bytes)?,
        };
        self.chart(files, &Place { package, folder: String::new(), prefix, depth })
    }

    fn unpack(&mut self, name: &str, bytes: &[u8]) -> Result<Vec<File>, ChartError> {
        archive::unpack(bytes, &mut self.room).map_err(|cause| ChartError::in_file(name, cause))
    }

    fn chart(&mut self, files: Vec<File>, place: &Place) -> Result<Chart, ChartError> {
        let named = |path: &str| format!("{}{path}", place.prefix);
        if place.depth > DEEPEST_DEPENDENCY {
            let cause =
                format!("dependencies are nested more than {DEEPEST_DEPENDENCY} deep; does it depend on itself?");
            return Err(ChartError::in_file(&named("Chart.yaml"), cause));
        }
        let mut parts = Parts { prefix: place.prefix.clone(), ..Parts::default() };
        let (mut written, mut values, mut lock, mut legacy) = (None, Table::new(), Table::new(), Table::new());
        let mut inner: BTreeMap<String, Vec<File>> = BTreeMap::new();
        for File { path, mut bytes } in files {
            bytes.drain(..if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 });
            match (path.as_str(), path.strip_prefix("charts/")) {
                ("Chart.yaml", _) => written = Some(first_document(&named(&path), &bytes)?),
                ("requirements.yaml", _) => legacy = first_document(&named(&path), &bytes)?,
                ("Chart.lock" | "requirements.lock", _) => lock = first_document(&named(&path), &bytes)?,
                ("values.yaml", _) => values = values::read(&named(&path), &bytes)?,
                ("values.schema.json", _) => parts.schema = Some(bytes),
                (_, Some(rest)) if rest.starts_with(['_', '.']) || rest.ends_with(".prov") => {}
                (_, Some(rest)) => {
                    let (name, path) = rest.split_once('/').unwrap_or((rest, ""));
                    inner.entry(name.to_owned()).or_default().push(File { path: path.to_owned(), bytes });
                }
                _ if path.starts_with("templates/") => parts.templates.push(File { path, bytes }),
                _ => parts.others.push(File { path, bytes }),
            }
        }
        let mut written = written.ok_or_else(|| ChartError::in_file(&named("Chart.yaml"), "there is no such file"))?;
        written.extend(legacy);
        let metadata = Metadata::read(&named("Chart.yaml"), written.into())?;

        let mut children = Vec::new();
        for (name, files) in inner {
            let (folder, prefix) = (format!("{}charts/{name}/", place.folder), named(&format!("charts/{name}/")));
            let files = match &files[..] {
                [File { path, bytes }] if path.is_empty() => self.unpack(prefix.trim_end_matches('/'), bytes)?,
                _ => files,
            };
            children.push(self.chart(files, &Place { folder, prefix, depth: place.depth + 1, ..*place })?);
        }
        self.add_fetched(&metadata, &lock.into(), place, &mut children)?;
        Ok(Chart { metadata, values, parts: Rc::new(parts), children })
    }

    fn add_fetched(
        &mut self,
        metadata: &Metadata,
        lock: &Value,
        place: &Place,
        children: &mut Vec<Chart>,
    ) -> Result<(), ChartError> {
        let (held, mut asked) = (children.len(), Vec::new());
        for Dependency { name, version, repository, .. } in &metadata.dependencies {
            let mut locked = items(&lock["dependencies"]).iter().map(Dependency::read);
            let locked = locked
                .find(|it| it.name == *name && it.repository == *repository && semver::fits(version, &it.version));
            let (name, repository, range) =
                (name.clone(), repository.clone(), locked.map_or(version.clone(), |it| it.version));
            let wanted = Wanted { package: place.package, folder: place.folder.clone(), name, range, repository };
            if children[..held].iter().any(|child| child.metadata.name == wanted.name) || asked.contains(&wanted) {
                continue;
            }
            asked.push(wanted.clone());
            match self.packages.iter().position(|it| it.as_ref().is_some_and(|it| it.answers.as_ref() == Some(&wanted)))
            {
                Some(package) => {
                    let child = self.load(package, place.depth + 1)?;
                    let Metadata { name, version, .. } = &child.metadata;
                    // Its condition and its alias would be passed over.
                    if *name != wanted.name || !wanted.range.is_empty() && !semver::fits(&wanted.range, version) {
                        let cause = format!("it needs {} {}, but that is {name} {version}", wanted.name, wanted.range);
                        return Err(ChartError::in_file(&format!("{}Chart.yaml", place.prefix), cause));
                    }
                    children.push(child);
                }
                None => self.wanted.push(wanted),
            }
        }
        Ok(())
    }
}
