//! A Kubernetes object's `metadata`, and the annotations in it that stand for tags.

use aileron_model::Object;
use aileron_model::document::Node;
use serde_json::Value;

use super::error::{Located, ReadError};
use super::names::ObjectName;
use super::{LAST_APPLIED, Written, object, optional, required, text_map};
use crate::resource::{KubernetesMeta, Resource, object_at};
use crate::tags::{self, NAME_REPLACEMENT, is_directive, take_entries};

/// The resource's name in the API, and the rest of the metadata. What a cluster fills in is left behind.
pub(super) fn read(node: &Node) -> Result<(Written, KubernetesMeta), Located> {
    let strings = |key, label| -> Result<Object, Located> {
        let entries = text_map(node, &["metadata", key], label)?.into_iter();
        let wanted = entries.filter(|(key, _)| key != LAST_APPLIED && key != NAME_REPLACEMENT);
        Ok(wanted.map(|(key, value)| (key, value.text.into())).collect())
    };
    for key in ["org", "gvc"] {
        if let Some(misplaced) = node.find(&["metadata", key]) {
            let error = ReadError::Misplaced(key.to_owned(), "at the top level, not in `metadata`");
            return Err(error.at(misplaced.position));
        }
    }
    let labels = node.find(&["metadata", "labels"]).map_or(&[][..], Node::entries);
    if let Some(label) = labels.iter().find(|label| is_directive(&label.key)) {
        return Err(ReadError::Misplaced(label.key.clone(), "in `annotations`, not in `labels`").at(label.position));
    }
    let object_name = required(node, &["metadata", "name"], "metadata.name")?;
    let meta = KubernetesMeta {
        name: object_name.text.clone(),
        namespace: optional(node, &["metadata", "namespace"], "metadata.namespace")?.map(|written| written.text),
        labels: strings("labels", "metadata.labels")?,
        annotations: strings("annotations", "metadata.annotations")?,
        ..KubernetesMeta::default()
    };
    let replacement = optional(node, &["metadata", "annotations", NAME_REPLACEMENT], NAME_REPLACEMENT)?;
    Ok((replacement.unwrap_or(object_name), meta))
}

/// `metadata`, with these labels and annotations added to those that the resource was read with.
pub(super) fn write(resource: &Resource, at: &ObjectName, labels: Object, mut annotations: Object) -> Value {
    let KubernetesMeta { labels: mut all_labels, annotations: others, .. } =
        resource.kubernetes.clone().unwrap_or_default();
    all_labels.extend(labels);
    if at.name != resource.id.name {
        annotations.insert(NAME_REPLACEMENT.to_owned(), resource.id.name.as_str().into());
    }
    annotations.extend(others);

    let mut metadata = object([("name", at.name.as_str().into())]);
    if let Some(namespace) = &at.namespace {
        metadata.insert("namespace".to_owned(), namespace.as_str().into());
    }
    for (key, map) in [("labels", all_labels), ("annotations", annotations)] {
        if !map.is_empty() {
            metadata.insert(key.to_owned(), map.into());
        }
    }
    metadata.into()
}

/// Moves the chosen annotations into `tags`.
pub(super) fn annotations_to_tags(
    node: &Node,
    annotations: &mut Object,
    fields: &mut Object,
    chosen: impl Fn(&str) -> bool,
) -> Result<(), Located> {
    for (key, value) in take_entries(annotations, |key, _| chosen(key)) {
        let position = node.locate(&["metadata", "annotations", &key]);
        let tags = object_at(fields, "tags").ok_or(ReadError::WrongType("tags", "a map").at(position))?;
        if tags.insert(key.clone(), value.clone()).is_some_and(|tag| tag != value) {
            return Err(ReadError::TwoDirectives(key).at(position));
        }
    }
    Ok(())
}

/// The resource's fields, and the chosen tags taken out of them as annotations. Only text can be one.
pub(super) fn tags_to_annotations(resource: &Resource, chosen: impl Fn(&str) -> bool) -> (Object, Object) {
    let mut fields = resource.fields.clone();
    // `metadata.name` stands for this one.
    tags::remove(&mut fields, |key, _| key == tags::OBJECT_NAME);
    let annotations = tags::remove(&mut fields, |key, value| value.is_string() && chosen(key));
    (fields, annotations)
}
