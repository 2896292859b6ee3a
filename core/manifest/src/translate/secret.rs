//! A secret as a labelled v1 Secret, with what a Secret has no field for in annotations.

use aileron_model::Object;
use aileron_model::document::Node;
use serde_json::Value;

use super::error::{Located, ReadError};
use super::secret_data::{self, UnfitSecret};
use super::{DESCRIPTION, Draft, IDENTITY_KEYS, MANAGED_BY, ObjectName, TOKEN_NAMESPACE};
use super::{known_kind, metadata, names, object, optional, required, skipped};
use crate::resource::{KubernetesMeta, Resource};
use crate::tags;

const SECRET_FIELDS: [&str; 7] = ["apiVersion", "kind", "metadata", "type", "data", "stringData", "immutable"];
/// JSON: the tags that cannot be annotations of their own.
const TAGS: &str = "aileron.cpln.io/tags";
/// JSON: any other top-level fields.
const FIELDS: &str = "aileron.cpln.io/fields";
/// The data keys, separated by commas, whose values are JSON rather than text.
const JSON_KEYS: &str = "aileron.cpln.io/json-keys";

pub(super) fn read(node: &Node) -> Result<Draft, Located> {
    let (label, manager) = MANAGED_BY;
    if node.find(&["metadata", "labels", label]).and_then(Node::text) != Some(manager) {
        return Err(skipped(node, &format!("it lacks the label `{label}: {manager}`")));
    }
    let (name, mut meta) = metadata::read(node)?;
    if meta.namespace.as_deref() == Some(TOKEN_NAMESPACE) {
        return Err(skipped(node, &format!("Secrets in the namespace `{TOKEN_NAMESPACE}` hold the operator's tokens")));
    }
    if let Some(unknown) = node.entries().iter().find(|entry| !SECRET_FIELDS.contains(&entry.key.as_str())) {
        return Err(ReadError::UnknownSecretField(unknown.key.clone()).at(unknown.position));
    }
    secret_data::refuse_stray_keys(node)?;
    let kind = known_kind(required(node, &["kind"], "kind")?)?;
    let mut take = |key| meta.annotations.shift_remove(key);
    let json_object = |key: &str, text: Value| {
        let parsed = text.as_str().and_then(|text| serde_json::from_str::<Object>(text).ok());
        let error = ReadError::BadJson(format!("`{key}`"), "a JSON object");
        parsed.ok_or_else(|| error.at(node.locate(&["metadata", "annotations", key])))
    };

    let mut fields = Object::new();
    if let Some(text) = take(DESCRIPTION) {
        fields.insert("description".to_owned(), text);
    }
    if let Some(text) = take(TAGS) {
        fields.insert("tags".to_owned(), json_object(TAGS, text)?.into());
    }
    let json_keys = take(JSON_KEYS);
    let json_keys: Vec<&str> = json_keys.iter().filter_map(Value::as_str).flat_map(|keys| keys.split(',')).collect();
    let declared = optional(node, &["type"], "type")?.map_or_else(|| "Opaque".to_owned(), |written| written.text);
    fields.extend(secret_data::read(node, kind, &declared, &json_keys)?);
    if let Some(text) = take(FIELDS) {
        let is_free = |key: &String| !fields.contains_key(key) && !IDENTITY_KEYS.contains(&key.as_str());
        let others: Object = json_object(FIELDS, text)?.into_iter().filter(|(key, _)| is_free(key)).collect();
        fields.extend(others);
    }
    take(tags::ORG);
    let is_tag = |key: &str| key.starts_with("cpln.io/") || tags::looks_like_directive(key);
    metadata::annotations_to_tags(node, &mut meta.annotations, &mut fields, is_tag)?;

    let org = optional(node, &["metadata", "annotations", tags::ORG], tags::ORG)?;
    let immutable = node.get("immutable").and_then(Node::text) == Some("true");
    let kubernetes = Some(KubernetesMeta { secret_type: Some(declared), immutable, ..meta });
    Ok(Draft { kind, name, org, gvc: None, fields, kubernetes, position: node.position })
}

pub(super) fn write(resource: &Resource, at: &ObjectName) -> Result<Object, UnfitSecret> {
    if at.namespace.as_deref() == Some(TOKEN_NAMESPACE) {
        return Err(UnfitSecret::TokenNamespace);
    }
    let meta = resource.kubernetes.as_ref();
    let (mut fields, tags) = metadata::tags_to_annotations(resource, is_own_annotation);
    let encoded = secret_data::take(&mut fields, meta.and_then(|meta| meta.secret_type.as_deref()))?;

    let mut annotations = object([(tags::ORG, resource.id.org.as_str().into())]);
    annotations.extend(tags);
    let mut annotate = |key: &str, text: String| annotations.insert(key.to_owned(), text.into());
    if let Some(Value::String(description)) = fields.get("description") {
        annotate(DESCRIPTION, description.clone());
        fields.shift_remove("description");
    }
    if let Some(tags @ Value::Object(_)) = fields.get("tags") {
        annotate(TAGS, tags.to_string());
        fields.shift_remove("tags");
    }
    if !encoded.json_keys.is_empty() {
        annotate(JSON_KEYS, encoded.json_keys.join(","));
    }
    if !fields.is_empty() {
        annotate(FIELDS, Value::from(fields).to_string());
    }

    let labels = object([(MANAGED_BY.0, MANAGED_BY.1.into())]);
    let mut written = object([
        ("apiVersion", "v1".into()),
        ("kind", "Secret".into()),
        ("metadata", metadata::write(resource, at, labels, annotations)),
        ("type", encoded.secret_type.into()),
    ]);
    if meta.is_some_and(|meta| meta.immutable) {
        written.insert("immutable".to_owned(), true.into());
    }
    if let Some(data) = encoded.data {
        written.insert("data".to_owned(), data.into());
    }
    Ok(written)
}

/// The upstream operator turns `cpln.io/*` annotations into tags, so those tags are written its way.
fn is_own_annotation(key: &str) -> bool {
    let is_reserved = key == tags::ORG || key == tags::NAME_REPLACEMENT;
    tags::is_directive(key) || !is_reserved && key.strip_prefix("cpln.io/").is_some_and(names::is_annotation_name)
}
