//! A Kubernetes object's `metadata`, and the annotations in it that stand for tags.

use aileron_model::Object;
use aileron_model::document::Node;
use serde_json::Value;

use super::{Written, object, optional, required, text_map};
use crate::resource::{KubernetesMeta, Resource, object_at};
use crate::tags::{NAME_REPLACEMENT, is_directive};
use crate::translate::error::{Located, ReadError};

/// Holds a copy of the whole object, a Secret's data included.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Where a resource's Kubernetes object goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectName {
    pub name: String,
    pub namespace: Option<String>,
}

/// The resource's name in the API, and the rest of the metadata. What a cluster fills in is left behind.
pub(super) fn read(node: &Node) -> Result<(Written, KubernetesMeta), Located> {
    let strings = |key, label| -> Result<Object, Located> {
        let entries = text_map(node, &["metadata", key], label)?.into_iter();
        let wanted = entries.filter(|(key, _)| key != LAST_APPLIED && key != NAME_REPLACEMENT);
        Ok(wanted.map(|(key, value)| (key, value.text.into())).collect())
    };
    for key in ["org", "gvc"] {
        if let Some(misplaced) = node.find(&["metadata", key]) {
            return Err(
                ReadError::Misplaced(key.to_owned(), "at the top level, not in `metadata`").at(misplaced.position)
            );
        }
    }
    let labels = node.find(&["metadata", "labels"]).map_or(&[][..], Node::entries);
    if let Some(label) = labels.iter().find(|label| is_directive(&label.key)) {
        return Err(ReadError::Misplaced(label.key.clone(), "in `annotations`, not in `labels`").at(label.position));
    }
    let object_name = required(node, &["metadata", "name"], "metadata.name")?;
    let meta = KubernetesMeta {
        name: object_name.text.clone(),
        namespace: optional(node, &["metadata", "namespace"], "metadata.namespace")?.map(|it| it.text),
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
    metadata.extend(at.namespace.as_deref().map(|namespace| ("namespace".to_owned(), namespace.into())));
    let maps = object([("labels", all_labels.into()), ("annotations", annotations.into())]);
    metadata.extend(maps.into_iter().filter(|(_, map)| map.as_object().is_some_and(|map| !map.is_empty())));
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

/// Takes the chosen tags out of `fields`, as annotations. Only text can be one.
pub(super) fn tags_to_annotations(fields: &mut Object, chosen: impl Fn(&str) -> bool) -> Object {
    let Some(Value::Object(tags)) = fields.get_mut("tags") else { return Object::new() };
    let annotations = take_entries(tags, |key, value| value.is_string() && chosen(key));
    if tags.is_empty() && !annotations.is_empty() {
        fields.shift_remove("tags");
    }
    annotations
}

fn take_entries(map: &mut Object, chosen: impl Fn(&str, &Value) -> bool) -> Object {
    let taken;
    (taken, *map) = std::mem::take(map).into_iter().partition(|(key, value)| chosen(key, value));
    taken
}
