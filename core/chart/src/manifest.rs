//! Templates' outputs to documents, in Helm's order, and with its hooks told apart.

use serde_json::Value;

use crate::error::{ChartError, Position, error_at};
use crate::metadata::text;
use crate::yaml;

/// Kubernetes' kinds come first, in this order, and others by their names.
const KIND_ORDER: &str = "PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy \
    PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim \
    CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList \
    RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment \
    HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService MutatingWebhookConfiguration \
    ValidatingWebhookConfiguration";

const HOOK: &str = "helm.sh/hook";
const TEST_EVENTS: [&str; 2] = ["test", "test-success"];
const ACTIONS: [&str; 4] = ["install", "upgrade", "rollback", "delete"];

/// What one template rendered to.
pub struct Output<'a> {
    /// As Helm names it: `CHART/templates/FILE`.
    pub name: &'a str,
    /// Where it really is.
    pub file: &'a str,
    pub text: String,
    /// For each line of `text`, the template's.
    pub lines: Vec<u32>,
}

/// A document whose hook Helm does not know, and which it therefore drops.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// Its template's file.
    pub file: String,
    /// Where it starts in that.
    pub line: u32,
    /// What it was rendered to.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A whole file from `crds/`.
    Crd,
    Resource,
    Hook {
        is_test: bool,
    },
    UnknownHook,
}

pub struct Document<'a> {
    pub name: &'a str,
    pub file: &'a str,
    pub text: &'a str,
    pub lines: &'a [u32],
    pub role: Role,
    kind: String,
}

/// The documents of `outputs`, by kind and with the hooks last. Even one that is not shown must be YAML.
pub fn documents<'a>(outputs: &'a [Output]) -> Result<(Vec<Document<'a>>, Vec<LeftOut>), ChartError> {
    let (mut documents, mut left_out) = (Vec::new(), Vec::new());
    for output in outputs {
        for (lines_before, text) in split(&output.text) {
            match Document::read(output, lines_before, text)? {
                Document { role: Role::UnknownHook, file, lines, .. } => {
                    let line = lines.first().copied().unwrap_or_default();
                    left_out.push(LeftOut { file: file.to_owned(), line, text: text.to_owned() });
                }
                document => documents.push(document),
            }
        }
    }
    let rank = |kind: &str| KIND_ORDER.split(' ').position(|known| known == kind).unwrap_or(usize::MAX);
    documents.sort_by_cached_key(|Document { role, kind, .. }| (*role != Role::Resource, rank(kind), kind.clone()));
    Ok((documents, left_out))
}

/// Each document, with the number of lines before it. As in Helm, any line that starts with `---` divides two,
/// unless it is the first thing after another: then it starts the document.
pub fn split(mut rest: &str) -> Vec<(usize, &str)> {
    let (mut documents, mut line) = (Vec::new(), 0);
    while !rest.is_empty() {
        let trimmed = rest.trim_start();
        let start = trimmed.strip_prefix("---").unwrap_or(trimmed).trim_start();
        line += rest[..rest.len() - start.len()].matches('\n').count();
        let document = start.find("\n---").map_or(start, |end| start[..end].trim_end());
        if !document.is_empty() {
            documents.push((line, document));
        }
        line += document.matches('\n').count();
        rest = &start[document.len()..];
    }
    documents
}

impl<'a> Document<'a> {
    /// All of an output, unread.
    pub fn whole(Output { name, file, text, lines }: &'a Output, role: Role) -> Document<'a> {
        Document { name, file, text, lines, role, kind: String::new() }
    }

    fn read(output: &'a Output, lines_before: usize, text: &'a str) -> Result<Document<'a>, ChartError> {
        let lines = output.lines.get(lines_before..=lines_before + text.matches('\n').count()).unwrap_or_default();
        let error = |line: u32, cause: &str| {
            let line = lines.get(line.saturating_sub(1) as usize).or(lines.last()).copied().unwrap_or_default();
            error_at(output.file, Position { line, column: 0 }, format!("in what this renders to: {cause}"))
        };
        let value =
            yaml::read_keys(text, &["apiVersion", "kind", "metadata"]).map_err(|(at, cause)| error(at.line, &cause))?;
        let (kind, role) = head(&value).map_err(|cause| error(1, cause))?;
        Ok(Document { name: output.name, file: output.file, text, lines, role, kind })
    }
}

/// The kind and the role, from the fields that Helm reads of every document.
fn head(document: &Value) -> Result<(String, Role), &'static str> {
    let is_map = |value: &Value| value.is_object() || value.is_null();
    let is_scalar = |value: &Value| !value.is_object() && !value.is_array();
    let (kind, metadata) = (field(document, "kind"), field(document, "metadata"));
    let annotations = field(metadata, "annotations");
    if !is_map(document) {
        Err("a document must be a map")
    } else if !is_map(metadata) || !is_map(annotations) {
        Err("`metadata` and its `annotations` must be maps")
    } else if ![kind, field(document, "apiVersion"), field(metadata, "name")].into_iter().all(is_scalar) {
        Err("`apiVersion`, `kind` and `metadata.name` must be text")
    } else if !annotations.as_object().into_iter().flatten().all(|(_, value)| is_scalar(value)) {
        Err("each annotation must be text")
    } else {
        Ok((text(kind), annotations.get(HOOK).map_or(Role::Resource, |events| role_of_hook(&text(events)))))
    }
}

/// Go reads a field's name in any case.
fn field<'a>(map: &'a Value, name: &str) -> &'a Value {
    let in_any_case = || Some(map.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1);
    map.get(name).or_else(in_any_case).unwrap_or(&Value::Null)
}

fn role_of_hook(events: &str) -> Role {
    let mut is_test = false;
    for event in events.to_lowercase().split(',').map(str::trim) {
        let action = event.strip_prefix("pre-").or(event.strip_prefix("post-"));
        if TEST_EVENTS.contains(&event) {
            is_test = true;
        } else if !action.is_some_and(|action| ACTIONS.contains(&action)) {
            return Role::UnknownHook;
        }
    }
    Role::Hook { is_test }
}
