//! `aileron argocd health`: Argo CD's health checks for the kinds that Blueprints define.

use std::collections::BTreeSet;

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::read::file::documents;
use aileron_manifest::translate::names::is_object_name;
use aileron_model::document::Node;
use aileron_model::yaml;
use aileron_protocol::{Origin, Problem, Source};
use serde_json::{Value, json};

/// The checks of the built-in kinds. An instance's status is like theirs.
const SHIPPED: &[u8] = include_bytes!("../../../../integrations/argocd/health.yaml");
const KEY_PREFIX: &str = "resource.customizations.health.";

#[derive(Debug, thiserror::Error)]
pub(crate) enum HealthError {
    #[error("{}: {}", .0.origin, .0.message)]
    Syntax(Problem),
    #[error(
        "{0}: a Blueprint needs a `spec.group` such as `platform.example.com`, and a `spec.kind` such as `Database`"
    )]
    NoKind(Origin),
    #[error("the input holds no Blueprint")]
    NoBlueprint,
    #[error("this build has no health script")]
    NoScript,
}

/// A patch for `argocd-cm`, with a key for each kind.
pub(crate) fn patch(files: &[Source]) -> Result<String, HealthError> {
    let mut keys = BTreeSet::new();
    for file in files {
        let (nodes, syntax_errors) = documents(file);
        if let Some(error) = syntax_errors.into_iter().next() {
            return Err(HealthError::Syntax(error));
        }
        for node in nodes.iter().filter(|node| is_blueprint(node)) {
            keys.insert(key_of(node).ok_or_else(|| HealthError::NoKind(Origin::new(&file.name, node.position)))?);
        }
    }
    if keys.is_empty() {
        return Err(HealthError::NoBlueprint);
    }
    let script = script().ok_or(HealthError::NoScript)?;
    let data: Value = keys.into_iter().map(|key| (key, script.as_str())).collect();
    let patch = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "argocd-cm"}, "data": data});
    Ok(yaml::documents(&[patch]))
}

fn is_blueprint(node: &Node) -> bool {
    ["apiVersion", "kind"].map(|key| node.get(key).and_then(Node::text))
        == [Some(AILERON_API_VERSION), Some("Blueprint")]
}

fn key_of(blueprint: &Node) -> Option<String> {
    let (group, kind) = (blueprint.find(&["spec", "group"])?.text()?, blueprint.find(&["spec", "kind"])?.text()?);
    (is_object_name(group) && is_object_name(&kind.to_ascii_lowercase())).then(|| format!("{KEY_PREFIX}{group}_{kind}"))
}

fn script() -> Option<String> {
    let (nodes, _) = documents(&Source { name: String::new(), bytes: SHIPPED.to_vec() });
    Some(nodes.first()?.get("data")?.get(&format!("{KEY_PREFIX}cpln.io_workload"))?.text()?.to_owned())
}
