//! The CustomResourceDefinitions of ProviderConfig, Release and Blueprint, and of the kinds that Blueprints define.

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::json::list;
use aileron_model::{document, typing};
use aileron_protocol::operator::ServedKind;
use serde_json::{Value, json};

use super::{KEEP_UNKNOWN, column, crd, ready_columns};
use crate::client::satisfies;

pub(crate) fn definitions() -> [Value; 3] {
    let mut specs = Value::Null;
    // A test installs them, which proves that the file reads.
    _ = document::read(include_bytes!("specs.yaml"), |node| specs = typing::as_kubectl_reads(&node));
    [("ProviderConfig", "Cluster"), ("Release", "Namespaced"), ("Blueprint", "Cluster")].map(|(kind, scope)| {
        let names = json!({"kind": kind, "plural": kind.to_lowercase() + "s", "categories": ["aileron"]});
        let own = match kind {
            "Release" => vec![column("Org", ".status.aileron.org", 0), column("GVC", ".status.aileron.gvc", 0)],
            "Blueprint" => vec![
                column("Revision", ".status.rollout.revision", 0),
                count("Instances", ".status.instances"),
                count("Updated", ".status.updatedInstances"),
                count("Healthy", ".status.readyInstances"),
            ],
            _ => vec![column("Org", ".spec.org", 0)],
        };
        crd(AILERON_API_VERSION, scope, names, with_ready_columns(own), schema(specs[kind].take()))
    })
}

/// Every version has the same schema. That of `served` is the stored one.
pub(crate) fn of_instances(served: &ServedKind, versions: &[String], spec: &Value) -> Value {
    let ServedKind { group, version: stored, kind, plural } = served;
    let mut columns = with_ready_columns(vec![column("Revision", ".status.revision", 0)]);
    // The API server drops it, and the definition would never look current.
    for column in columns.iter_mut().filter_map(Value::as_object_mut) {
        column.retain(|key, value| key != "priority" || value != 0);
    }
    let names = json!({"kind": kind, "plural": plural});
    let mut definition = crd(&format!("{group}/{stored}"), "Namespaced", names, columns, schema(spec.clone()));
    let first = definition["spec"]["versions"][0].take();
    let version = |name: &String| {
        let mut version = first.clone();
        (version["name"], version["storage"]) = (name.as_str().into(), (name == stored).into());
        version
    };
    definition["spec"]["versions"] = versions.iter().map(version).collect();
    definition
}

fn count(name: &str, path: &str) -> Value {
    json!({"name": name, "type": "integer", "jsonPath": path})
}

/// These go after Ready and Reason.
fn with_ready_columns(own: Vec<Value>) -> Vec<Value> {
    let mut columns = ready_columns();
    columns.splice(2..2, own);
    columns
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
