//! Policy files. What might have been meant as a policy is never skipped, since that would let everything through.

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::read::file::documents;
use aileron_manifest::settings_file::{At, Mistake};
use aileron_model::document::Node;
use aileron_protocol::policy::{Body, ConfigMapFile, Definition, PolicyFiles};
use aileron_protocol::{Origin, Severity, Source};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::{Outline, PolicyKind, cases, definition};

const KINDS: [(&str, PolicyKind); 2] = [("Guardrail", PolicyKind::Guardrail), ("Plugin", PolicyKind::Plugin)];

/// Reads YAML files, or single objects as an API server sends them.
pub fn read(sources: &[Source]) -> PolicyFiles {
    let mut files = PolicyFiles { definitions: Vec::new(), config_maps: Vec::new(), problems: Vec::new() };
    let mut origins = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let (nodes, mut problems) = documents(source);
        for node in &nodes {
            let origin = Origin::new(&source.name, node.position);
            match read_one(&mut files, node, &source.name) {
                Ok(Some((outline, body))) => {
                    let rule = outline.rule();
                    if let Some(first) = files.definitions.iter().position(|other| other.rule == rule) {
                        let message = format!("{} is defined twice, first at {}", outline.title(), origins[first]);
                        problems.push(origin.report(Severity::Error, message));
                    }
                    let expiries = outline.exceptions.iter().map(|exception| exception.expires_ms).collect();
                    let outline = serde_json::json!(outline).to_string();
                    files.definitions.push(Definition { rule, file: index as u32, outline, body, expiries });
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

fn read_one(files: &mut PolicyFiles, node: &Node, file: &str) -> Result<Option<(Outline, Body)>, Mistake> {
    let root = At::root(node);
    root.entries()?;
    let [version, kind] = ["apiVersion", "kind"].map(|key| node.get(key).and_then(Node::text).unwrap_or_default());
    let name = || root.required("metadata")?.required("name");
    match (version, kind) {
        (AILERON_API_VERSION, cases::KIND) => return Ok(None),
        ("v1", "ConfigMap") => {
            for (key, value) in root.get("binaryData").map_or(Ok(Vec::new()), |data| data.entries())? {
                let digits: String = value.text()?.split_whitespace().collect();
                let bytes = BASE64_STANDARD.decode(digits).map_err(|_| value.mistake("expected base64"))?;
                files.config_maps.push(ConfigMapFile { name: name()?.text()?.to_owned(), key: key.into(), bytes });
            }
            return Ok(None);
        }
        _ => {}
    }
    let is_meant = version.contains("aileron")
        || aileron_lint::nearest(kind, KINDS.map(|(name, _)| name)).is_some()
        || ["validations", "source"].iter().any(|key| node.find(&["spec", key]).is_some()) && !version.contains('/');
    if !is_meant && !kind.is_empty() {
        let message = format!("{kind}: it is not a Guardrail or a Plugin");
        files.problems.push(Origin::new(file, node.position).report(Severity::Skipped, message));
        return Ok(None);
    }
    let kind = root.required("kind")?.one_of(&KINDS)?;
    root.required("apiVersion")?.one_of(&[(AILERON_API_VERSION, ())])?;
    let name = name()?;
    if !aileron_manifest::translate::names::is_object_name(name.text()?) {
        return Err(name.mistake("use lower-case letters, digits, `-` and `.`, as Kubernetes does"));
    }
    Ok(Some(definition::read(kind, name.text()?, &root, file)))
}
