//! The CustomResourceDefinitions of Guardrail and Plugin. They prune nothing, so that a misspelt key reaches the
//! engine, which refuses it.

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use serde_json::{Value, json};

use super::{KEEP_UNKNOWN, crd, object, ready_columns, string};

pub(crate) fn definitions() -> [Value; 2] {
    let guardrail = json!({
        "action": string("What becomes of a resource that fails: deny (the default), warn or audit."),
        "matchConditions": list(
            "It passes over a resource for which one of these is false. Otherwise one that fails is a violation.",
            object("One match condition.", json!({
                "name": string("What messages call it."),
                "expression": string("CEL that is true for a resource that is to be checked."),
            })),
        ),
        "variables": list(
            "Values for the validations, each computed when it is first read.",
            object("One variable.", json!({
                "name": string("It is read as `variables.NAME`."),
                "expression": string("CEL that gives its value. It may read the variables before it."),
            })),
        ),
        "exceptions": list(
            "Resources that may fail it for a time. Their findings are only recorded.",
            object("One exception.", json!({
                "match": selector("The resources that it is for."),
                "reason": string("Why they are let through."),
                "expires": string("When it ends: a date such as 2030-01-31, or a time in UTC."),
            })),
        ),
        "validations": list(
            "Conditions that must all hold.",
            object("One condition.", json!({
                "expression": string("CEL that is true for a resource that passes. It sees `object`, `context` and `variables`."),
                "message": string("What to say of a resource that fails."),
                "messageExpression": string("CEL that gives that text. If it fails, `message` is used."),
                "path": string("The field to point at, such as spec.containers."),
            })),
        ),
    });
    let plugin = json!({
        "source": object("Where the code is. Exactly one field is set.", json!({
            "builtin": string("The name of a bundled plugin."),
            "path": string("A file in the operator's plugin folder."),
            "oci": string("A reference that ends in @sha256:DIGEST."),
            "configMap": object("A ConfigMap in the operator's namespace.", json!({
                "name": string("Its name."),
                "key": string("A key of its binaryData."),
            })),
        })),
        "params": {"description": "What the plugin's own schema asks for.", "type": "object", KEEP_UNKNOWN: true},
        "order": {"description": "Plugins run from the lowest to the highest, and then by name.", "type": "integer"},
        "grants": object("What it may see.", json!({
            "secretData": {"description": "Secret values, which are otherwise hidden.", "type": "boolean"},
        })),
        "limits": object("For one call.", json!({
            "time": string("From 100ms to 30s. Default: 2s."),
            "memory": {"description": "From 2Mi to 2Gi. Default: 64Mi.", KEEP_UNKNOWN: true},
        })),
    });
    [
        definition("Guardrail", "guardrails", "Conditions that Control Plane resources must meet.", guardrail),
        definition("Plugin", "plugins", "WebAssembly that changes or checks Control Plane resources.", plugin),
    ]
}

fn definition(kind: &str, plural: &str, description: &str, mut spec: Value) -> Value {
    spec["match"] = selector("The resources that it is about. Every field that is set must fit; `*` is a wildcard.");
    spec["exclude"] = selector("Those among them to leave out, in the same shape.");
    let mut status = object(
        "Whether it is in force, and whom it objects to.",
        json!({
            "observedGeneration": {"description": "The generation that this describes.", "type": "integer"},
            "violations": {"description": "How many objects it has a finding on.", "type": "integer"},
            "excepted": {"description": "How many more an exception lets through.", "type": "integer"},
            "violatingObjects": list("The first of them.", json!({"type": "string"})),
        }),
    );
    status["default"] = json!({"observedGeneration": -1});
    let schema = object(description, json!({"spec": object("What it does.", spec), "status": status}));

    let mut columns = ready_columns();
    columns.insert(2, json!({"name": "Violations", "type": "integer", "jsonPath": ".status.violations"}));
    if kind == "Guardrail" {
        columns.insert(3, json!({"name": "Excepted", "type": "integer", "jsonPath": ".status.excepted"}));
    }
    let names = json!({"kind": kind, "plural": plural, "categories": ["aileron"]});
    crd(AILERON_API_VERSION, "Cluster", names, columns, schema)
}

fn selector(description: &str) -> Value {
    // A null must reach the engine too.
    let names = |description: &str| json!({"description": description, "type": "array", "nullable": true, "items": {KEEP_UNKNOWN: true}});
    object(
        description,
        json!({
            "kinds": names("Kinds, such as workload."),
            "names": names("Names in the API."),
            "orgs": names("Orgs."),
            "gvcs": names("GVCs. A GVC is in itself."),
            "namespaces": names("The namespaces of objects."),
            "tags": {"description": "Tags, each with a value or a list of them.", "type": "object", "nullable": true, KEEP_UNKNOWN: true},
        }),
    )
}

fn list(description: &str, items: Value) -> Value {
    json!({"description": description, "type": "array", "items": items})
}
