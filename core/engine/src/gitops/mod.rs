//! What Argo CD, kustomize and Helm are given: every resource as a Kubernetes object, among the other objects that the
//! input holds. They delete what is missing from it, so it is all or nothing.

mod parameters;
mod waves;

use aileron_model::document::Node;
use aileron_model::{typing, yaml};
use serde_json::{Value, json};

use crate::generated::marks::mark_suspected;
use crate::problem::{Origin, Problem, Severity};
use crate::read::error::Located;
use crate::read::{Source, ciphertext, file};
use crate::render::{self, Rendering};
use crate::resource::Resource;
use crate::translate::{self, Translation};
pub use parameters::Parameters;
pub(crate) use parameters::literal_assignment;
use waves::Marks;

/// Who reads the objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// They get sync waves and prune guards.
    ArgoCd,
    /// They are the items of a ResourceList.
    Function,
    /// They are a plain stream.
    Helm,
}

/// How to put the objects together.
#[derive(Debug)]
pub struct Assembly {
    /// For the resources that have none.
    pub namespace: Option<String>,
    /// Who they are for.
    pub reader: Reader,
    /// The Guardrails and Plugins in these were applied here, and are not for the cluster.
    pub policy_files: Vec<String>,
    /// An administrator's policy holds, which nothing may get past.
    pub is_policed: bool,
    /// What Helm has drawn may replace the live values.
    pub regenerates: bool,
}

/// `resources` are those that were read from `sources`. The objects come in the order written.
pub fn assemble(sources: &[Source], mut resources: Vec<Resource>, assembly: &Assembly) -> Rendering {
    let (reader, mut problems) = (assembly.reader, Vec::new());
    if reader == Reader::Helm && !assembly.regenerates {
        mark_suspected(&mut resources);
    }
    let Marks { of_resources: marks, release_wave } =
        if reader == Reader::ArgoCd { waves::marks(&mut resources, &mut problems) } else { Marks::default() };
    let mut objects = render::objects(&resources, assembly.namespace.as_deref(), &mut problems);
    for (object, marks) in objects.iter_mut().zip(marks) {
        marks.into_iter().for_each(|(key, value)| object["metadata"]["annotations"][key] = value);
    }
    objects.iter_mut().for_each(drop_nulls);
    if problems.iter().any(|problem| problem.severity == Severity::Error) {
        return Rendering { text: String::new(), problems };
    }

    let mut own = resources.iter().zip(objects).peekable();
    let mut all = Vec::new();
    for source in sources {
        let (nodes, _) = file::documents(source);
        if nodes.is_empty() && file::is_empty(&source.bytes) {
            let cause =
                format!("{} is empty, as a failed step would leave it; remove it, or put a comment in it", source.name);
            problems.push(error(cause));
        }
        for node in nodes {
            let origin = Origin::new(&source.name, node.position);
            if let Err(Located(position, cause)) = refuse_ciphertext(&node) {
                problems.push(Origin::new(&source.name, position).report(Severity::Error, cause));
            }
            let object = match own.next_if(|(resource, _)| resource.origin == origin) {
                Some((_, object)) => Ok(Some(object)),
                None => foreign(&node, assembly, &source.name).map(|it| it.map(|it| waves::placed(it, release_wave))),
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
        problems.push(error("the input holds no object, which would prune them all"));
    }
    let text = match reader {
        _ if problems.iter().any(|problem| problem.severity == Severity::Error) => String::new(),
        Reader::Function => {
            yaml::documents(&[json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": all})])
        }
        _ => yaml::documents(&all),
    };
    Rendering { text, problems }
}

/// Nothing decrypts a Release or an object of Kubernetes' own. Another operator's kind may be meant to be encrypted.
fn refuse_ciphertext(node: &Node) -> Result<(), Located> {
    let version = node.get("apiVersion").and_then(Node::text).unwrap_or_default();
    if version.contains('.') && version != crate::policy::API_VERSION { Ok(()) } else { ciphertext::refuse(node) }
}

/// An object that is not ours, unless it is not meant for a cluster.
fn foreign(node: &Node, assembly: &Assembly, file: &String) -> Result<Option<Value>, &'static str> {
    if !matches!(translate::from_document(node), Ok(Translation::Skipped(_))) {
        return Err("this resource was not read");
    }
    let object = typing::as_kubectl_reads(node);
    let is_named = ["name", "generateName"].iter().any(|key| object["metadata"][key].is_string());
    let is_own = |kind: &str| object["apiVersion"] == crate::policy::API_VERSION && object["kind"] == kind;
    match assembly.reader {
        _ if assembly.is_policed && (is_own("Release") || is_own("Blueprint")) => Err(
            "its chart would be rendered in the cluster, past the administrator's policy; point an Application at the chart",
        ),
        _ if assembly.policy_files.contains(file) && (is_own("Guardrail") || is_own("Plugin")) => Ok(None),
        Reader::ArgoCd if is_own("Test") => Ok(None),
        Reader::ArgoCd if object["kind"] == "Kustomization" && object["spec"].is_null() => {
            Err("this folder is kustomize's; run Aileron inside it with `aileron krm`")
        }
        Reader::ArgoCd if !is_named => Err("a Kubernetes object needs `metadata.name`"),
        _ => Ok(Some(object)),
    }
}

/// The API server does not store them, so the object would never match its source.
pub(crate) fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(entries) => {
            entries.retain(|_, value| !value.is_null());
            entries.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

fn error(message: impl std::fmt::Display) -> Problem {
    Origin::default().report(Severity::Error, message)
}
