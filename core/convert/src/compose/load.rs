//! A project's files as one document, as `docker compose config` puts it together.

use super::dotenv::{self, Assignment};
use super::extends::Extender;
use super::interpolate::{Interpolator, Variables};
use super::merge::{apply_tags, merge, normalize, untagged};
use crate::Entry;
use crate::report::{Place, Report};
use crate::source::{Files, Map, Node, Value, parse, path};

const MAX_INCLUDE_DEPTH: usize = 16;

pub struct Loader<'a> {
    pub files: &'a Files<'a>,
    pub report: &'a Report,
    pub interpolator: Interpolator<'a>,
}

impl Loader<'_> {
    /// `outer` over what these files set, each with the place that names it. With none, the folder's `.env` is read.
    pub fn variables(&self, outer: &Variables, env_files: &[(String, Place)], folder: &str) -> Option<Variables> {
        let usual = path::join(folder, ".env");
        let has_usual = env_files.is_empty() && !matches!(self.files.entry(&usual)?, Entry::Missing | Entry::Folder);
        let mut variables = Variables::default();
        for (path, at) in env_files.iter().cloned().chain(has_usual.then(|| (usual, Place::default()))) {
            let assignments = self.env_file(&path, at, false, &[outer, &variables])?;
            variables.extend(assignments.into_iter().map(|Assignment { name, value, .. }| (name, value)));
        }
        variables.extend(outer.clone());
        Some(variables)
    }

    pub fn env_file(&self, path: &str, at: Place, is_raw: bool, outer: &[&Variables]) -> Option<Vec<Assignment>> {
        let bytes = self.read(path, at)?;
        Some(dotenv::read(bytes, self.report.add_file(path, "", &[]), is_raw, outer, &self.interpolator))
    }

    fn read(&self, path: &str, at: Place) -> Option<&[u8]> {
        // What parsing makes of a byte, since one file may be named many times.
        const GROWTH: usize = 4;
        self.files.required(path, at, self.report).filter(|bytes| self.report.may_copy(at, bytes.len() * GROWTH))
    }

    /// One file's documents, with their variables filled in.
    pub fn documents(&self, path: &str, base: &str, at: Place, variables: &Variables) -> Option<Vec<Node>> {
        let mut documents = parse(self.read(path, at)?, self.report.add_file(path, base, &[]), true, self.report);
        for document in &mut documents {
            if document.map_mut().is_none() {
                self.report.refuse(document.place, "a compose file is a map, with `services` in it");
                return None;
            }
            self.interpolator.node(document, variables);
            for service in services(document).into_iter().flat_map(Map::values_mut) {
                normalize(service);
            }
        }
        Some(documents)
    }

    /// Later files go over earlier ones, and all their relative paths start from `base`.
    pub fn project(&self, paths: &[(String, Place)], base: &str, variables: &Variables, depth: usize) -> Node {
        let mut project = Node::default();
        for mut document in paths.iter().flat_map(|(path, at)| self.documents(path, base, *at, variables)).flatten() {
            if let Some(services) = services(&mut document) {
                Extender::resolve(services, self, variables);
            }
            for include in document.take("include").map(Node::into_items).unwrap_or_default() {
                merge(&mut project, self.include(include, variables, depth).unwrap_or_default());
            }
            merge(&mut project, document);
            apply_tags(&mut project);
        }
        inherit(&mut project, variables, &self.interpolator);
        project
    }

    fn include(&self, mut include: Node, outer: &Variables, depth: usize) -> Option<Node> {
        let (at, base) = (include.place, self.report.base(include.place.file));
        if depth > MAX_INCLUDE_DEPTH {
            self.report.refuse(at, format!("`include` goes in a circle, or is more than {MAX_INCLUDE_DEPTH} deep"));
        }
        let resolve = |node: Node| {
            let written = node.text().filter(|text| !text.contains("://") && !text.starts_with("git@"));
            if written.is_none() {
                self.report.refuse(node.place, "this must be the path of a local file; nothing is downloaded");
            }
            Some((self.files.resolve(&base, written?), node.place))
        };
        let mut paths_under =
            |key| include.take(key).map(Node::into_items).unwrap_or_default().into_iter().filter_map(resolve).collect();
        let [mut paths, folder, env_files]: [Vec<_>; 3] =
            ["path", "project_directory", "env_file"].map(&mut paths_under);
        match include.map_mut().map(|rest| rest.first()) {
            Some(Some((key, node))) => self.report.refuse(node.place, format!("`include` has no field `{key}`")),
            Some(None) if paths.is_empty() => self.report.refuse(at, "`path` is missing"),
            Some(None) => {}
            None => paths.extend(resolve(include)),
        }
        if self.report.is_refused() {
            return None;
        }
        let folder = folder.first().map_or(path::parent(&paths.first()?.0), |(folder, _)| folder.clone());
        let mut project = self.project(&paths, &folder, &self.variables(outer, &env_files, &folder)?, depth + 1);
        project.take("name");
        Some(project)
    }
}

pub fn services(document: &mut Node) -> Option<&mut Map> {
    untagged(document.get_mut("services")?).map_mut()
}

/// Gives a value to each variable that has only a name, and to each secret and config that names a variable.
fn inherit(project: &mut Node, variables: &Variables, with: &Interpolator) {
    let value_of = |name: &str, at| {
        Some(Value::Text(with.note(name, variables.get(name).filter(|value| with.report.may_copy(at, value.len()))?)))
    };
    for service in services(project).into_iter().flat_map(Map::values_mut) {
        for (name, node) in service.get_mut("environment").and_then(Node::map_mut).into_iter().flatten() {
            if matches!(node.value, Value::Null) {
                node.value = value_of(name, node.place).unwrap_or_default();
            }
        }
    }
    for key in ["secrets", "configs"] {
        for definition in project.get_mut(key).and_then(Node::map_mut).into_iter().flat_map(Map::values_mut) {
            let place = definition.place;
            if let Some(value) = definition.get("environment").and_then(|name| value_of(name.text()?, place))
                && let Some(fields) = definition.map_mut()
            {
                fields.insert("content".to_owned(), Node { place, value });
            }
        }
    }
}
