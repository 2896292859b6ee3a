//! The CustomResourceDefinitions of ProviderConfig, Release and Blueprint, and of the kinds that Blueprints define.

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::json::list;
use aileron_model::{document, typing};
use aileron_protocol::operator::ServedKind;
use serde_json::{Value, json};

use super::{KEEP_UNKNOWN, crd, ready_columns};
use crate::client::satisfies;

pub(crate) fn definitions() -> [Value; 3] {
    let mut specs = Value::Null;
    // A test installs them, which proves that the file reads.
    _ = document::read(include_bytes!("specs.yaml"), |node| specs = typing::as_kubectl_reads(&node));
    [("ProviderConfig", "Cluster"), ("Release", "Namespaced"), ("Blueprint", "Cluster")].map(|(kind, scope)| {
        let names = json!({"kind": kind, "plural": kind.to_lowercase() + "s", "categories": ["aileron"]});
        crd(AILERON_API_VERSION, scope, names, ready_columns(), schema(specs[kind].take()))
    })
}

pub(crate) fn of_instances(ServedKind { group, version, kind, plural }: &ServedKind, spec: &Value) -> Value {
    let mut spec = spec.clone();
    // So that an instance with no `spec` gets its fields' defaults.
    if let Some(spec) = spec.as_object_mut().filter(|spec| !spec.contains_key("required")) {
        spec.entry("default").or_insert(json!({}));
    }
    let mut columns = ready_columns();
    // The API server drops it, and the definition would never look current.
    for column in columns.iter_mut().filter_map(Value::as_object_mut) {
        column.retain(|key, value| key != "priority" || value != 0);
    }
    crd(&format!("{group}/{version}"), "Namespaced", json!({"kind": kind, "plural": plural}), columns, schema(spec))
}

/// Whether the live definition serves the wanted schema, and no more.
pub(crate) fn has_same_versions(live: &Value, wanted: &Value) -> bool {
    let (live, wanted) = (&live["spec"]["versions"], &wanted["spec"]["versions"]);
    satisfies(live, wanted) && satisfies(wanted, live)
}

/// Whether its kind is served.
pub(crate) fn is_established(live: &Value) -> bool {
    let conditions = list(&live["status"]["conditions"]);
    conditions.iter().any(|condition| condition["type"] == "Established" && condition["status"] == "True")
}

fn schema(spec: Value) -> Value {
    let status = json!({"description": "How the last reconcile went.", "type": "object", KEEP_UNKNOWN: true, "default": {"observedGeneration": -1},
        "properties": {"observedGeneration": {"description": "The generation that this describes.", "type": "integer"}}});
    json!({"type": "object", "required": ["spec"], "properties": {"spec": spec, "status": status}})
}
