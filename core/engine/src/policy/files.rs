//! Policy files. What might have been meant as a policy is never skipped, since that would let everything through.

use aileron_model::document::Node;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{API_VERSION, Definition, PolicyKind, cases};
use crate::problem::{Origin, Problem, Severity};
use crate::read::Source;
use crate::read::file::documents;
use crate::settings_file::{At, Mistake};

const KINDS: [(&str, PolicyKind); 2] = [("Guardrail", PolicyKind::Guardrail), ("Plugin", PolicyKind::Plugin)];

/// What some files hold.
#[derive(Debug, Default)]
pub struct PolicyFiles {
    /// The policies, each with the index of its file.
    pub definitions: Vec<(usize, Definition)>,
    /// The binary files in their ConfigMaps, which stand in for a cluster's.
    pub config_maps: Vec<ConfigMapFile>,
    /// What is no policy at all.
    pub problems: Vec<Problem>,
}

/// One key of a ConfigMap's `binaryData`.
#[derive(Debug)]
pub struct ConfigMapFile {
    /// The ConfigMap.
    pub name: String,
    /// The key.
    pub key: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// Reads YAML files, or single objects as an API server sends them.
pub fn read(sources: &[Source]) -> PolicyFiles {
    let (mut files, mut origins) = (PolicyFiles::default(), Vec::new());
    for (index, source) in sources.iter().enumerate() {
        let (nodes, mut problems) = documents(source);
        for node in &nodes {
            let origin = Origin::new(&source.name, node.position);
            match files.take(node, &source.name) {
                Ok(Some(definition)) => {
                    let is_same = |(_, it): &(usize, Definition)| it.outline.rule() == definition.outline.rule();
                    if let Some(first) = files.definitions.iter().position(is_same).map(|at| &origins[at]) {
                        let message = format!("{} is defined twice, first at {first}", definition.outline.title());
                        problems.push(origin.report(Severity::Error, message));
                    }
                    files.definitions.push((index, definition));
                    origins.push(origin);
                }
                Ok(None) => {}
                Err(mistake) => problems.push(mistake.in_file(&source.name)),
            }
        }
        if nodes.is_empty() && problems.is_empty() {
            let message = format!("{} is empty, and may have been meant to hold a policy", source.name);
            problems.push(Origin::default().report(Severity::Error, message));
        }
        files.problems.append(&mut problems);
    }
    files
}

impl PolicyFiles {
    fn take(&mut self, node: &Node, file: &str) -> Result<Option<Definition>, Mistake> {
        let root = At::root(node);
        root.entries()?;
        let [version, kind] = ["apiVersion", "kind"].map(|key| node.get(key).and_then(Node::text).unwrap_or_default());
        let name = || root.required("metadata")?.required("name");
        match (version, kind) {
            (API_VERSION, cases::KIND) => return Ok(None),
            ("v1", "ConfigMap") => {
                for (key, value) in root.get("binaryData").map_or(Ok(Vec::new()), |it| it.entries())? {
                    let digits: String = value.text()?.split_whitespace().collect();
                    let bytes = BASE64_STANDARD.decode(digits).map_err(|_| value.mistake("expected base64"))?;
                    self.config_maps.push(ConfigMapFile { name: name()?.text()?.to_owned(), key: key.into(), bytes });
                }
                return Ok(None);
            }
            _ => {}
        }
        let is_meant = version.contains("aileron")
            || aileron_lint::nearest(kind, KINDS.map(|(name, _)| name)).is_some()
            || ["validations", "source"].iter().any(|key| node.find(&["spec", key]).is_some())
                && !version.contains('/');
        if !is_meant && !kind.is_empty() {
            let message = format!("{kind}: it is not a Guardrail or a Plugin");
            self.problems.push(Origin::new(file, node.position).report(Severity::Skipped, message));
            return Ok(None);
        }
        let kind = root.required("kind")?.one_of(&KINDS)?;
        root.required("apiVersion")?.one_of(&[(API_VERSION, ())])?;
        let name = name()?;
        if !crate::translate::names::is_object_name(name.text()?) {
            return Err(name.mistake("use lower-case letters, digits, `-` and `.`, as Kubernetes does"));
        }
        Ok(Some(Definition::read(kind, name.text()?, &root, file)))
    }
}
