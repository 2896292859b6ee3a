//! What an unknown field most likely is. Only a clear mistake may block, since the platform adds fields often.

use aileron_model::schema::Field;
use serde_json::Value;

use super::wrong_type::type_mismatch;
use crate::spelling::nearest;
use crate::walk::{Frame, Visit};

pub enum Diagnosis {
    Misspelt(&'static str),
    /// With the path of the object that it belongs in; empty for the top level.
    Misplaced(String),
    /// With what to write instead.
    Kubernetes(&'static str),
    Unknown,
}

/// Top-level keys that are in no kind's schema.
const PLACE_KEYS: [&str; 2] = ["org", "gvc"];
/// Names that the platform could give a new field anywhere.
const GENERIC_NAMES: [&str; 14] = [
    "enabled", "id", "key", "kind", "mode", "name", "path", "port", "protocol", "region", "status", "type", "value",
    "version",
];
/// How far below an object a field's proper place is looked for.
const SEARCH_DEPTH: usize = 2;

/// The key of the enclosing object, Kubernetes' field in it, and what to write instead.
const KUBERNETES_FIELDS: [(&str, &str, &str); 13] = [
    ("containers", "resources", "set `cpu` and `memory` on the container, and `minCpu` and `minMemory` for less"),
    ("containers", "volumeMounts", "list `volumes` on the container, each with a `uri` and a `path`"),
    ("containers", "envFrom", "list each variable in `env`, with a value such as `cpln://secret/NAME.KEY`"),
    ("containers", "securityContext", "use `spec.securityOptions`"),
    ("containers", "imagePullPolicy", "remove it; `spec.supportDynamicTags` follows a tag that moves"),
    ("env", "valueFrom", "write `value: cpln://secret/NAME.KEY`"),
    ("ports", "containerPort", "write `number`"),
    ("spec", "replicas", "set `minScale` and `maxScale` in `spec.defaultOptions.autoscaling`"),
    ("spec", "template", "put `containers` directly in `spec`"),
    ("spec", "selector", "remove it"),
    ("spec", "securityContext", "use `spec.securityOptions`"),
    ("spec", "serviceAccountName", "use `spec.identityLink`"),
    ("spec", "imagePullSecrets", "list them in the GVC's `spec.pullSecretLinks`"),
];

pub fn diagnose(visit: &Visit) -> Option<Diagnosis> {
    let (parent, value) = (visit.ancestors.last()?, visit.at.value?);
    if visit.manifest.id.kind.has_deployments
        && let Some((_, _, help)) =
            KUBERNETES_FIELDS.iter().find(|(within, key, _)| *within == parent.key && *key == visit.key)
    {
        return Some(Diagnosis::Kubernetes(help));
    }
    let is_top = visit.ancestors.len() == 1;
    if is_top && ["labels", "annotations"].contains(&visit.key) {
        return Some(Diagnosis::Kubernetes("use `tags`, or `metadata` in a Kubernetes object"));
    }
    if let Some(path) = expected_parent(visit.key, value, visit.ancestors) {
        return Some(Diagnosis::Misplaced(path));
    }
    // A field beside its near namesake is no typo of it.
    let unused = parent.field.fields().iter().filter(|field| !field.server && !parent.object.contains_key(field.name));
    let place_keys: &[&str] = if is_top { &PLACE_KEYS } else { &[] };
    let names = unused.map(|field| field.name).chain(place_keys.iter().copied());
    Some(nearest(visit.key, names).map_or(Diagnosis::Unknown, Diagnosis::Misspelt))
}

/// The nearest object that has a field of this name and type.
fn expected_parent(key: &str, value: &Value, ancestors: &[Frame]) -> Option<String> {
    if GENERIC_NAMES.contains(&key) {
        return None;
    }
    let fits = |field: &Field| field.name == key && !field.server && type_mismatch(value, &field.shape).is_none();
    for (level, frame) in ancestors.iter().enumerate().rev() {
        // Sibling blocks, such as two clouds' settings, often come to share a plain field.
        let looks_below = level + 1 == ancestors.len() || value.is_object() || value.is_array();
        let deepest = if looks_below { SEARCH_DEPTH } else { 0 };
        if let Some(below) = (0..=deepest).find_map(|depth| path_to_field(frame.field, depth, &fits)) {
            let above = ancestors[..=level].iter().skip(1).map(|frame| frame.key);
            return Some(above.chain(below).collect::<Vec<_>>().join("."));
        }
    }
    (PLACE_KEYS.contains(&key) && value.is_string()).then(String::new)
}

/// The keys that lead `depth` objects down, to one with a field that fits.
fn path_to_field(object: &'static Field, depth: usize, fits: &impl Fn(&Field) -> bool) -> Option<Vec<&'static str>> {
    let fields = if object.fields().is_empty() { object.item().fields() } else { object.fields() };
    let Some(deeper) = depth.checked_sub(1) else { return fields.iter().any(fits).then(Vec::new) };
    let mut blocks = fields.iter().filter(|field| !field.server);
    blocks.find_map(|field| Some([vec![field.name], path_to_field(field, deeper, fits)?].concat()))
}
