//! Every kind but secrets, as a `cpln.io/v1` object.

use aileron_model::Object;
use aileron_model::document::Node;
use aileron_protocol::operator::Role;

use super::error::{Located, ReadError};
use super::{API_VERSION, Draft, ObjectName, Written, known_kind, metadata, object, optional, skipped};
use crate::resource::Resource;
use crate::{crd_kinds, tags};

pub(super) fn read(node: &Node, kind: Written) -> Result<Draft, Located> {
    let is_read_only =
        crd_kinds::kinds().any(|crd| crd.role != Role::Managed && crd.kind.eq_ignore_ascii_case(&kind.text));
    if is_read_only && node.get("data").or(node.get("stringData")).is_none() {
        return Err(skipped(node, "objects of this kind only report status"));
    }
    let (name, mut meta) = metadata::read(node)?;
    if let Some(field) = optional(node, &["name"], "name")?.filter(|field| field.text != name.text) {
        return Err(ReadError::TwoNames { field: field.text, metadata: name.text }.at(field.position));
    }
    let mut draft = Draft::from_top_level(node, known_kind(kind)?, name)?;
    // A misspelt directive comes along, so that it is refused instead of ignored.
    metadata::annotations_to_tags(node, &mut meta.annotations, &mut draft.fields, tags::looks_like_directive)?;
    let org = draft.org.or(optional(node, &["metadata", "annotations", tags::ORG], tags::ORG)?);
    Ok(Draft { kubernetes: Some(meta), org, ..draft })
}

pub(super) fn write(resource: &Resource, at: &ObjectName) -> Object {
    let (fields, annotations) = metadata::tags_to_annotations(resource, tags::is_directive);
    let mut written = object([
        ("apiVersion", API_VERSION.into()),
        ("kind", resource.id.kind.crd_kind.into()),
        ("metadata", metadata::write(resource, at, Object::new(), annotations)),
        ("org", resource.id.org.as_str().into()),
    ]);
    if let Some(gvc) = &resource.id.gvc {
        written.insert("gvc".to_owned(), gvc.as_str().into());
    }
    written.extend(fields);
    written
}
