//! Between the two forms of a resource. `docs/manifests.md` gives the mapping.

pub mod ciphertext;
mod custom_resource;
pub mod error;
mod metadata;
pub mod names;
mod secret;
mod secret_data;

use aileron_model::document::{Content, Node, Position};
use aileron_model::kind::{Kind, Scope};
use aileron_model::{Object, typing};
use serde_json::Value;

use crate::crd_kinds::AILERON_API_VERSION;
use crate::resource::{KubernetesMeta, Resource};
use crate::tags;
use error::{Located, ReadError};
use names::ObjectName;
use secret_data::UnfitSecret;
pub use secret_data::kubernetes_keys;

/// The `apiVersion` of the `crd` form.
pub const API_VERSION: &str = "cpln.io/v1";
/// The label that makes a v1 Secret one of ours, and its value.
pub const MANAGED_BY: (&str, &str) = ("app.kubernetes.io/managed-by", "cpln-operator");
/// Labelled Secrets here hold the orgs' tokens.
pub const TOKEN_NAMESPACE: &str = "controlplane";
/// The annotation that holds a secret's description.
pub const DESCRIPTION: &str = "aileron.cpln.io/description";
/// Holds a copy of the whole object, a Secret's data included.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// Keys that say which resource this is, rather than what it should be.
const IDENTITY_KEYS: [&str; 6] = ["apiVersion", "kind", "metadata", "name", "org", "gvc"];
/// What a dump from `cpln get` or `kubectl get` records about one moment of a live resource.
const SNAPSHOT_KEYS: [&str; 7] = ["id", "version", "created", "lastModified", "links", "status", "health"];

/// A resource whose org and GVC are not settled yet.
pub(crate) struct Draft {
    pub kind: &'static Kind,
    pub name: Written,
    pub org: Option<Written>,
    pub gvc: Option<Written>,
    pub fields: Object,
    pub kubernetes: Option<KubernetesMeta>,
    pub position: Position,
}

/// A name and where it stands.
#[derive(Clone)]
pub(crate) struct Written {
    pub text: String,
    pub position: Position,
}

/// Reads one document in either form.
pub(crate) fn from_document(node: &Node) -> Result<Draft, Located> {
    let translation = by_form(node);
    // Another tool's object may be encrypted for that tool to decrypt.
    if !matches!(translation, Err(Located(_, ReadError::Skipped(_)))) || ciphertext::hides_identity(node) {
        ciphertext::refuse(node)?;
    }
    translation
}

fn by_form(node: &Node) -> Result<Draft, Located> {
    if !matches!(node.content, Content::Map(_)) {
        return Err(ReadError::NotAResource.at(node.position));
    }
    let kind = required(node, &["kind"], "kind")?;
    let Some(version) = optional(node, &["apiVersion"], "apiVersion")? else {
        if let Some(metadata) = node.entry("metadata").filter(|entry| !is_only_helms_mark(&entry.value)) {
            return Err(ReadError::MetadataWithoutVersion.at(metadata.position));
        }
        return Draft::from_top_level(node, known_kind(kind)?, required(node, &["name"], "name")?);
    };
    refuse_misspelt_release(&version, &kind)?;
    match version.text.to_ascii_lowercase().as_str() {
        API_VERSION => custom_resource::read(node, kind),
        "v1" if kind.text.eq_ignore_ascii_case("secret") && node.get("name").is_none() => secret::read(node),
        _ if kind.text.eq_ignore_ascii_case("list") => Err(ReadError::Missing("items").at(node.position)),
        // Skipping a resource over a slip in its kind or apiVersion would get it pruned.
        "v1" if node.find(&["metadata", "annotations", tags::ORG]).is_some() && node.get("type").is_some() => {
            Err(ReadError::WrongType("kind", "`Secret`").at(kind.position))
        }
        other if other.starts_with("cpln") || is_ours_by_shape(node, &kind) => {
            Err(ReadError::UnknownVersion(version.text).at(version.position))
        }
        AILERON_API_VERSION if ["Release", "Blueprint", "ProviderConfig"].contains(&kind.text.as_str()) => {
            Err(skipped(node, "it is for the operator"))
        }
        AILERON_API_VERSION => Err(skipped(node, "it is read by --policy or `aileron test`, and not as a resource")),
        _ => Err(skipped(node, "it is not a Control Plane resource")),
    }
}

/// Whether this key at the top of a manifest is kept out of a resource's fields.
pub fn is_reserved(key: &str) -> bool {
    IDENTITY_KEYS.contains(&key) || SNAPSHOT_KEYS.contains(&key)
}

/// The `crd` form.
pub(crate) fn to_kubernetes(resource: &Resource, name: &ObjectName) -> Result<Object, UnfitSecret> {
    if resource.id.kind.has_secret_data {
        return secret::write(resource, name);
    }
    Ok(custom_resource::write(resource, name))
}

impl Draft {
    /// Both forms keep `org`, `gvc` and the API's fields at the top level.
    fn from_top_level(node: &Node, kind: &'static Kind, name: Written) -> Result<Draft, Located> {
        let Value::Object(mut fields) = typing::to_value(node, kind.schema())? else {
            return Err(ReadError::NotAResource.at(node.position));
        };
        fields.retain(|key, _| !is_reserved(key));
        if node.get("tags").is_some_and(|tags| !matches!(tags.content, Content::Map(_))) {
            return Err(ReadError::WrongType("tags", "a map").at(node.locate(&["tags"])));
        }
        if kind.has_secret_data {
            secret_data::refuse_stray_keys(node)?;
            if let Some(misplaced) = node.get("stringData") {
                let error = ReadError::Misplaced("stringData".to_owned(), "to a v1 Secret; use `data`");
                return Err(error.at(misplaced.position));
            }
        }
        let org = optional(node, &["org"], "org")?;
        let gvc = optional(node, &["gvc"], "gvc")?.filter(|_| kind.scope == Scope::Gvc);
        Ok(Draft { kind, name, org, gvc, fields, kubernetes: None, position: node.position })
    }

    /// How a message names it.
    pub fn subject(&self) -> String {
        format!("{} {}", self.kind.name, self.name.text)
    }
}

/// Helm 4 adds this to every document that it hands to a post-renderer, whatever its form.
fn is_only_helms_mark(metadata: &Node) -> bool {
    let annotations = metadata.get("annotations").filter(|_| metadata.entries().len() == 1).map(Node::entries);
    matches!(annotations, Some([only]) if only.key == "postrenderer.helm.sh/postrender-filename")
}

/// One that is not spelt exactly is not expanded, and skipping it would get its resources pruned.
fn refuse_misspelt_release(version: &Written, kind: &Written) -> Result<(), Located> {
    let Some(meant) = aileron_lint::nearest(&kind.text, ["Release", "Blueprint"]) else { return Ok(()) };
    let group = version.text.split('/').next().unwrap_or_default();
    let is_ours = aileron_lint::nearest(group, ["aileron.cpln.io", "aileron.io"]).is_some();
    if !is_ours || version.text == AILERON_API_VERSION && kind.text == meant {
        return Ok(());
    }
    Err(ReadError::Misspelt(meant).at(if kind.text == meant { version.position } else { kind.position }))
}

/// Other groups' kinds start with a capital, and keep their name in `metadata`.
fn is_ours_by_shape(node: &Node, kind: &Written) -> bool {
    let has_our_keys = ["org", "gvc", "name"].iter().any(|key| node.get(key).is_some());
    Kind::named(&kind.text).is_some_and(|ours| ours.crd_kind == kind.text || has_our_keys)
}

fn known_kind(kind: Written) -> Result<&'static Kind, Located> {
    Kind::named(&kind.text).ok_or_else(|| ReadError::UnknownKind(kind.text).at(kind.position))
}

fn skipped(node: &Node, reason: &str) -> Located {
    let words = [&["kind"][..], &["metadata", "name"]].map(|keys| node.find(keys).and_then(Node::text));
    let subject = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
    ReadError::Skipped(format!("{subject}: {reason}")).at(node.position)
}

/// The text under `keys`. An empty one counts as absent, as it does in `cpln`.
pub(crate) fn optional(node: &Node, keys: &[&str], label: &'static str) -> Result<Option<Written>, Located> {
    let Some(found) = node.find(keys) else { return Ok(None) };
    let text = found.text().ok_or(ReadError::WrongType(label, "text").at(found.position))?;
    Ok((!text.is_empty()).then(|| Written { text: text.to_owned(), position: found.position }))
}

fn required(node: &Node, keys: &[&str], label: &'static str) -> Result<Written, Located> {
    optional(node, keys, label)?.ok_or_else(|| ReadError::Missing(label).at(node.locate(keys)))
}

/// A map of strings, such as labels or a Secret's data. A key with no value holds the empty string, as in Kubernetes.
fn text_map(node: &Node, keys: &[&str], label: &'static str) -> Result<Vec<(String, Written)>, Located> {
    let wrong = |node: &Node| ReadError::WrongType(label, "a map of strings").at(node.position);
    let Some(map) = node.find(keys) else { return Ok(Vec::new()) };
    let Content::Map(entries) = &map.content else { return Err(wrong(map)) };
    let text = |value: &Node| -> Result<Written, Located> {
        let text = if value.is_null() { "" } else { value.text().ok_or_else(|| wrong(value))? };
        Ok(Written { text: text.to_owned(), position: value.position })
    };
    entries.iter().map(|entry| Ok((entry.key.clone(), text(&entry.value)?))).collect()
}

fn object<const N: usize>(entries: [(&str, Value); N]) -> Object {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}
