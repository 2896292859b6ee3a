//! Whose a file is. `lint` reads whatever may be a manifest, but an editor opens every tool's YAML.

use aileron_manifest::read::identify;
use aileron_model::document::{decode, may_hold};
use aileron_model::kind::KINDS;
use aileron_protocol::Source;
use aileron_protocol::command::FileContent;

use crate::document::{Document, documents};
use crate::outline;

/// Words of which every file of ours has one. Most other files are spared being read.
const SIGNS: [&str; 3] = ["kind", "gvc", "containers"];

#[derive(Clone, Copy)]
pub(crate) struct Class {
    /// What `lint` makes of it in a folder.
    pub content: FileContent,
    pub claim: Claim,
    pub has_policies: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Claim {
    None,
    /// It has Kubernetes objects of others, such as a Blueprint's instance, which may bear on ours.
    Kubernetes,
    /// In a project it is a manifest with a mistake, and elsewhere another tool's file.
    Doubtful,
    Ours,
}

impl Class {
    pub fn of(source: &Source) -> Class {
        let mut class = Class { content: identify(source), claim: Claim::None, has_policies: false };
        if SIGNS.iter().any(|sign| may_hold(&source.bytes, sign)) {
            let text = decode(&source.bytes).unwrap_or_else(|_| String::from_utf8_lossy(&source.bytes));
            let nodes = outline::read(&text);
            let all = documents(&nodes);
            // Drone's pipelines have a `kind: secret` of their own, which has no type.
            let has_doubt = all.iter().any(|document| claim(document) == Claim::Doubtful);
            let is_namesake =
                |document: &&Document| document.node.text("kind") == Some("secret") && !document.node.has("type");
            class.claim = all
                .iter()
                .filter(|document| !(has_doubt && is_namesake(document)))
                .map(claim)
                .max()
                .unwrap_or(Claim::None);
            class.has_policies = all.iter().any(|document| matches!(document.own_kind(), Some("Guardrail" | "Plugin")));
        }
        class
    }
}

fn claim(document: &Document) -> Claim {
    let (node, kind) = (document.node, document.node.text("kind").unwrap_or_default());
    let is_misspelt = || aileron_lint::nearest(kind, KINDS.iter().map(|kind| kind.name)).is_some();
    let has_containers = node.at(&["spec"]).has("containers");
    match node.text("apiVersion") {
        _ if document.kind.is_some() || document.namespace_settings().is_some() => Claim::Ours,
        Some(version) if version.contains("cpln") || version.starts_with("aileron") => Claim::Ours,
        Some(_) => Claim::Kubernetes,
        None if node.has("name") && (is_misspelt() || has_containers) => Claim::Ours,
        // As a kustomization may be written.
        None if kind.starts_with(char::is_uppercase) && !node.has("name") && !is_misspelt() => Claim::Kubernetes,
        None if node.has("kind") || node.has("gvc") && node.has("name") || has_containers => Claim::Doubtful,
        None => Claim::None,
    }
}
