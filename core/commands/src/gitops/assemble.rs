//! What Argo CD, kustomize and Helm are given: every resource as a Kubernetes object, among the other objects that the
//! input holds. They delete what is missing from it, so it is all or nothing.

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::json::{drop_nulls, text};
use aileron_manifest::read::file;
use aileron_manifest::render::{self, Rendering};
use aileron_manifest::resource::Resource;
use aileron_manifest::translate::ciphertext;
use aileron_manifest::translate::error::Located;
use aileron_model::document::Node;
use aileron_model::{typing, yaml};
use aileron_protocol::command::GitopsTool;
use aileron_protocol::{Origin, Severity};
use aileron_reconcile::generated::marks::mark_suspected;
use serde_json::{Value, json};

use super::waves::{self, Marks};
use crate::error::input_error;
use crate::input::InputFile;

/// How to put the objects together.
#[derive(Debug)]
pub(crate) struct Assembly {
    /// For the resources that have none.
    pub namespace: Option<String>,
    /// Who they are for.
    pub tool: GitopsTool,
    /// An administrator's policy holds, which nothing may get past.
    pub is_policed: bool,
    /// The API groups in which that administrator vouches that no Blueprint defines a kind.
    pub pass_groups: Vec<String>,
    /// What Helm has drawn may replace the live values.
    pub regenerates: bool,
}

/// Why an object is not printed.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("a resource was not read")]
    Unread,
    #[error(
        "its chart would be rendered in the cluster, past the administrator's policy; point an Application at \
         the chart"
    )]
    RenderedLater,
    #[error(
        "it could be a Blueprint's instance, whose chart would be rendered in the cluster, past the administrator's \
         policy; if no Blueprint uses the group `{0}`, the administrator can list it in the sidecar's \
         AILERON_PASS_GROUPS"
    )]
    PossibleInstance(String),
    #[error("this folder is kustomize's; run Aileron inside it with `aileron krm`")]
    Kustomization,
    #[error("a Kubernetes object needs `metadata.name`")]
    Unnamed,
}

impl Assembly {
    /// The Blueprints are in the cluster, so only its group can show that an object is no instance.
    fn may_have_instances(&self, group: &str) -> bool {
        let is_kubernetes = !group.contains('.') || group.ends_with(".k8s.io");
        let is_ours = ["cpln.io", "aileron.cpln.io"].contains(&group);
        !is_kubernetes && !is_ours && !self.pass_groups.iter().any(|passed| passed.trim() == group)
    }
}

/// `resources` and `documents` are those that were read from `files`. The objects come in the order written.
pub(crate) fn assemble(
    files: &[InputFile],
    documents: Vec<Vec<Option<Node>>>,
    mut resources: Vec<Resource>,
    assembly: &Assembly,
) -> Rendering {
    let (tool, mut problems) = (assembly.tool, Vec::new());
    if tool == GitopsTool::Helm && !assembly.regenerates {
        mark_suspected(&mut resources);
    }
    let Marks { of_resources: marks, release_wave } =
        if tool == GitopsTool::ArgoCd { waves::marks(&mut resources, &mut problems) } else { Marks::default() };
    let mut objects = render::objects(&resources, assembly.namespace.as_deref(), &mut problems);
    for (object, marks) in objects.iter_mut().zip(marks) {
        for (key, value) in marks {
            object["metadata"]["annotations"][key] = value;
        }
    }
    for object in &mut objects {
        drop_nulls(object);
    }
    if problems.iter().any(|problem| problem.severity == Severity::Error) {
        return Rendering { text: String::new(), problems };
    }

    let mut own = resources.iter().zip(objects);
    let mut all = Vec::new();
    for (InputFile { source, is_policy, .. }, nodes) in files.iter().zip(documents) {
        if nodes.is_empty() && file::is_empty(&source.bytes) {
            let cause =
                format!("{} is empty, as a failed step would leave it; remove it, or put a comment in it", source.name);
            problems.push(input_error(cause));
        }
        for node in nodes {
            let (origin, object) = match node {
                Some(node) => {
                    if let Err(Located(position, cause)) = refuse_ciphertext(&node) {
                        problems.push(Origin::new(&source.name, position).report(Severity::Error, cause));
                    }
                    let placed = |object: Option<Value>| object.map(|object| waves::placed(object, release_wave));
                    (Origin::new(&source.name, node.position), foreign(&node, assembly, *is_policy).map(placed))
                }
                None => match own.next() {
                    Some((resource, object)) => (resource.origin.clone(), Ok(Some(object))),
                    None => (Origin::default(), Err(Refusal::Unread)),
                },
            };
            match object {
                // Whatever its kind, it would be replaced by its items, which nothing has checked.
                Ok(Some(object)) if object["items"].is_array() => {
                    problems.push(origin.report(Severity::Error, "it has `items`, so it would be taken for a list"))
                }
                Ok(object) => all.extend(object),
                Err(cause) => problems.push(origin.report(Severity::Error, cause)),
            }
        }
    }
    if all.is_empty() && problems.is_empty() {
        problems.push(input_error("the input holds no object, which would prune them all"));
    }
    let text = match tool {
        _ if problems.iter().any(|problem| problem.severity == Severity::Error) => String::new(),
        GitopsTool::Function => {
            yaml::documents(&[json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": all})])
        }
        _ => yaml::documents(&all),
    };
    Rendering { text, problems }
}

/// Nothing decrypts a Release or an object of Kubernetes' own. Another operator's kind may be meant to be encrypted.
fn refuse_ciphertext(node: &Node) -> Result<(), Located> {
    let version = node.get("apiVersion").and_then(Node::text).unwrap_or_default();
    if version.contains('.') && version != AILERON_API_VERSION { Ok(()) } else { ciphertext::refuse(node) }
}

/// An object that is not ours, unless it is not meant for a cluster.
fn foreign(node: &Node, assembly: &Assembly, is_policy: bool) -> Result<Option<Value>, Refusal> {
    let object = typing::as_kubectl_reads(node);
    let is_named = ["name", "generateName"].iter().any(|key| object["metadata"][key].is_string());
    let is_own = |kind: &str| object["apiVersion"] == AILERON_API_VERSION && object["kind"] == kind;
    let group = text(&object["apiVersion"]).split_once('/').map_or("", |(group, _)| group);
    match assembly.tool {
        _ if assembly.is_policed && (is_own("Release") || is_own("Blueprint")) => Err(Refusal::RenderedLater),
        _ if assembly.is_policed && assembly.may_have_instances(group) => {
            Err(Refusal::PossibleInstance(group.to_owned()))
        }
        // They were applied here, and are not for the cluster.
        _ if is_policy && (is_own("Guardrail") || is_own("Plugin")) => Ok(None),
        GitopsTool::ArgoCd if is_own("Test") => Ok(None),
        GitopsTool::ArgoCd if object["kind"] == "Kustomization" && object["spec"].is_null() => {
            Err(Refusal::Kustomization)
        }
        GitopsTool::ArgoCd if !is_named => Err(Refusal::Unnamed),
        _ => Ok(Some(object)),
    }
}
