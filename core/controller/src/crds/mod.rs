//! The CustomResourceDefinitions, under the upstream operator's names.
//!
//! They give types and descriptions, but no enums, ranges or required fields, and they keep unknown fields at every
//! level. The platform changes faster than a cluster's CRDs, and it is the judge of what is valid.

pub(crate) mod own_kinds;
mod policies;

use aileron_manifest::crd_kinds::{CrdKind, kinds};
use aileron_manifest::json::text;
use aileron_manifest::translate::API_VERSION;
use aileron_model::kind::{Kind, Scope};
use aileron_model::schema::{Field, Format, Shape};
use aileron_model::{Object, yaml};
use aileron_protocol::operator::Role;
use serde_json::{Value, json};

use crate::upstream;

pub(crate) const KEEP_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

/// Their definitions and those of Aileron's own kinds, as YAML.
pub fn definitions() -> String {
    let all: Vec<Value> =
        kinds().map(definition).chain(policies::definitions()).chain(own_kinds::definitions()).collect();
    yaml::documents(&all)
}

fn definition(served: CrdKind) -> Value {
    let resource = Kind::named(served.kind).filter(|_| served.role == Role::Managed);
    let is_in_gvc = resource.is_some_and(|kind| kind.scope == Scope::Gvc);

    let mut properties = Object::from_iter([("org".to_owned(), string("The org that it is in."))]);
    if is_in_gvc {
        properties.insert("gvc".to_owned(), string("The GVC that it is in."));
    }
    let fields = resource.into_iter().flat_map(|kind| kind.schema().fields());
    let writable = fields.filter(|field| !field.server && !matches!(field.name, "kind" | "name"));
    properties.extend(writable.map(|field| (field.name.to_owned(), property(field))));
    properties.insert("status".to_owned(), status(served.role));

    let schema = object(served.description, properties.into());
    let names = json!({"kind": served.kind, "plural": served.plural, "categories": ["cpln"]});
    let mut columns = columns(is_in_gvc, resource.is_some_and(|kind| kind.has_deployments));
    match served.role {
        Role::Managed | Role::SecretStatus => columns.push(column("Grant", ".status.aileron.providerConfig", 1)),
        Role::Child | Role::Inert => columns[0] = column("Org", ".org", 0),
    }
    crd(API_VERSION, "Namespaced", names, columns, schema)
}

fn crd(api_version: &str, scope: &str, names: Value, columns: Vec<Value>, schema: Value) -> Value {
    let (group, version) = api_version.split_once('/').unwrap_or_default();
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": format!("{}.{group}", text(&names["plural"])),
            // Deleting a definition deletes every object of its kind.
            "annotations": {
                "helm.sh/resource-policy": "keep",
                "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
            },
        },
        "spec": {
            "group": group,
            "scope": scope,
            "names": names,
            "versions": [{
                "name": version,
                "served": true,
                "storage": true,
                "subresources": {"status": {}},
                "additionalPrinterColumns": columns,
                "schema": {"openAPIV3Schema": schema},
            }],
        },
    })
}

fn columns(is_in_gvc: bool, has_endpoint: bool) -> Vec<Value> {
    let mut columns = vec![column("Org", ".status.aileron.org", 0)];
    if is_in_gvc {
        columns.push(column("GVC", ".status.aileron.gvc", 0));
    }
    columns.extend(ready_columns());
    if has_endpoint {
        columns.insert(columns.len() - 1, column("Endpoint", ".status.endpoint", 1));
    }
    columns
}

/// Ready, Reason, Age and, in wide output, Message.
fn ready_columns() -> Vec<Value> {
    let ready =
        |name, field, priority| column(name, &format!(".status.conditions[?(@.type==\"Ready\")].{field}"), priority);
    let age = json!({"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"});
    vec![ready("Ready", "status", 0), ready("Reason", "reason", 0), age, ready("Message", "message", 1)]
}

fn column(name: &str, path: &str, priority: u8) -> Value {
    json!({"name": name, "type": "string", "jsonPath": path, "priority": priority})
}

fn status(role: Role) -> Value {
    let open = |description: &str| json!({"description": description, "type": "object", KEEP_UNKNOWN: true});
    let mut status = open("How the last reconcile went, beside the platform's own status fields.");
    // kstatus takes an object without a status for ready. This says that nothing has looked at it yet.
    if role != Role::Inert {
        status["default"] = json!({"observedGeneration": -1});
    }
    status["properties"] = json!({
        "observedGeneration": {
            "description": "The generation that this describes; -1 before the first.",
            "type": "integer",
        },
        "phase": {"description": "Ready, Pending, Unhealthy or Suspended.", "type": "string"},
        "conditions": {
            "description": "Ready, with Reconciling or Stalled while it is false.",
            "type": "array",
            "items": open("One condition."),
        },
        upstream::STATUS_KEY: open(upstream::STATUS_DESCRIPTION),
        "aileron": open("What the operator remembers of the remote resource."),
    });
    status
}

fn property(field: &Field) -> Value {
    let mut schema = match &field.shape {
        // Upstream's types for Envoy's configuration disagree with the platform's, so a stored object may have either.
        _ if field.name == "envoy" => json!({KEEP_UNKNOWN: true}),
        // A quantity may be written as a number.
        Shape::Any | Shape::Scalar | Shape::Variants { .. } | Shape::Text(Format::Cpu | Format::Memory) => {
            json!({KEEP_UNKNOWN: true})
        }
        Shape::Text(_) => json!({"type": "string"}),
        // Upstream has no integers.
        Shape::Int | Shape::Number => json!({"type": "number"}),
        Shape::Bool => json!({"type": "boolean"}),
        Shape::List(item) => json!({"type": "array", "items": property(item)}),
        Shape::Map(_) => json!({"type": "object", KEEP_UNKNOWN: true}),
        Shape::Object(fields) if fields.is_empty() => json!({"type": "object", KEEP_UNKNOWN: true}),
        Shape::Object(fields) => {
            let properties: Object = fields.iter().map(|field| (field.name.to_owned(), property(field))).collect();
            json!({"type": "object", KEEP_UNKNOWN: true, "properties": properties})
        }
    };
    if !field.description.is_empty() {
        schema["description"] = describe(field).into();
    }
    schema
}

fn describe(field: &Field) -> String {
    let allowed = if field.allowed.is_empty() { &field.item().allowed } else { &field.allowed };
    let notes = [
        (!allowed.is_empty()).then(|| format!("One of: {}.", allowed.join(", "))),
        field.default.as_ref().map(|default| format!("Default: {default}.")),
        field.immutable.then(|| "Cannot change.".to_owned()),
        field.deprecated.then(|| "Deprecated.".to_owned()),
    ];
    notes.into_iter().flatten().fold(field.description.to_owned(), |text, note| text + " " + &note)
}

fn string(description: &str) -> Value {
    json!({"description": description, "type": "string"})
}

fn object(description: &str, properties: Value) -> Value {
    json!({"description": description, "type": "object", KEEP_UNKNOWN: true, "properties": properties})
}
