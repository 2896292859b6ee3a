//! What an unknown field most likely is. Only a clear mistake may block, since the platform adds fields often.

use aileron_model::schema::Field;
use serde_json::Value;

use super::wrong_type::unless_fitting;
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
/// How far below an object a field's home is looked for.
const DEEPEST_HOME: usize = 2;

/// The key of the enclosing object, Kubernetes' field in it, and what to write instead.
const WORKLOAD_HABITS: [(&str, &str, &str); 13] = [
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
    let (parent, value) = (visit.around.last()?, visit.at.value?);
    let habit = WORKLOAD_HABITS.iter().find(|(within, key, _)| *within == parent.key && *key == visit.key);
    if let Some((_, _, help)) = habit.filter(|_| visit.manifest.id.kind.has_deployments) {
        return Some(Diagnosis::Kubernetes(help));
    }
    let is_top = visit.around.len() == 1;
    if is_top && ["labels", "annotations"].contains(&visit.key) {
        return Some(Diagnosis::Kubernetes("use `tags`, or `metadata` in a Kubernetes object"));
    }
    // A field beside its near namesake is no slip of it.
    let unused = parent.field.fields().iter().filter(|it| !it.server && !parent.object.contains_key(it.name));
    let names = unused.map(|it| it.name).chain(PLACE_KEYS.into_iter().filter(|_| is_top));
    let misspelt = || nearest(visit.key, names).map(Diagnosis::Misspelt);
    Some(home(visit.key, value, visit.around).map(Diagnosis::Misplaced).or_else(misspelt).unwrap_or(Diagnosis::Unknown))
}

/// The nearest object that has a field of this name and type.
fn home(key: &str, value: &Value, around: &[Frame]) -> Option<String> {
    if GENERIC_NAMES.contains(&key) {
        return None;
    }
    let fits = |field: &Field| field.name == key && !field.server && unless_fitting(value, &field.shape).is_none();
    let mut outwards = (0..around.len()).rev();
    let found = outwards.find_map(|level| {
        // Sibling blocks, such as two clouds' settings, often come to share a plain field.
        let looks_below = level + 1 == around.len() || value.is_object() || value.is_array();
        let below = (0..=if looks_below { DEEPEST_HOME } else { 0 })
            .find_map(|depth| way_down(around[level].field, depth, &fits))?;
        let above = around.iter().take(level + 1).skip(1).map(|frame| frame.key);
        Some(above.chain(below).collect::<Vec<_>>().join("."))
    });
    found.or_else(|| (PLACE_KEYS.contains(&key) && value.is_string()).then(String::new))
}

/// The keys that lead `depth` objects down, to one with a field that fits.
fn way_down(object: &'static Field, depth: usize, fits: &impl Fn(&Field) -> bool) -> Option<Vec<&'static str>> {
    let fields = if object.fields().is_empty() { object.item().fields() } else { object.fields() };
    let Some(deeper) = depth.checked_sub(1) else { return fields.iter().any(fits).then(Vec::new) };
    let mut blocks = fields.iter().filter(|field| !field.server);
    blocks.find_map(|field| Some([vec![field.name], way_down(field, deeper, fits)?].concat()))
}
