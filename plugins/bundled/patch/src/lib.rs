//! The bundled plugin `patch`.

use std::collections::BTreeMap;

use aileron_plugin::prelude::*;
use json_patch::PatchOperation;

/// The parts are applied in the order of this list: merge, containers, json.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Patch {
    /// A merge patch (RFC 7396). It replaces a list whole.
    #[serde(default)]
    merge: Map<String, Value>,
    /// A merge patch for each container, by its name.
    #[serde(default)]
    containers: BTreeMap<String, Map<String, Value>>,
    /// A JSON Patch (RFC 6902). Removing what is gone, or adding to a list what it has, does nothing.
    #[serde(default)]
    #[schemars(schema_with = "operations")]
    json: Vec<PatchOperation>,
}

fn operations(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let pointer = json!({"type": "string", "pattern": "^/"});
    let needs = |ops: &[&str], key| json!({"if": {"properties": {"op": {"enum": ops}}}, "then": {"required": [key]}});
    schemars::json_schema!({"type": "array", "items": {
        "type": "object",
        "required": ["op", "path"],
        "additionalProperties": false,
        "properties": {
            "op": {"enum": ["add", "remove", "replace", "move", "copy", "test"]},
            "path": pointer,
            "from": pointer,
            "value": {},
        },
        "allOf": [needs(&["add", "replace", "test"], "value"), needs(&["move", "copy"], "from")],
    }})
}

impl Transform for Patch {
    fn transform(&self, resource: &mut Resource, _: &Context) -> Result {
        json_patch::merge(resource, &self.merge.clone().into());
        for (name, patch) in &self.containers {
            let mut containers = resource.pointer_mut("/spec/containers").and_then(Value::as_array_mut);
            let named = containers.iter_mut().flat_map(|list| list.iter_mut()).find(|it| it["name"] == **name);
            json_patch::merge(named.ok_or(format!("there is no container `{name}`"))?, &patch.clone().into());
        }
        for (index, operation) in self.json.iter().enumerate() {
            if !is_done(operation, resource) {
                json_patch::patch(resource, std::slice::from_ref(operation))
                    .map_err(|error| format!("json[{index}], at {}: {}", error.path, error.kind))?;
            }
        }
        Ok(())
    }
}

/// A transform may be given its own output.
fn is_done(operation: &PatchOperation, resource: &Value) -> bool {
    match operation {
        PatchOperation::Remove(remove) => resource.pointer(remove.path.as_str()).is_none(),
        PatchOperation::Move(it) => {
            resource.pointer(it.from.as_str()).is_none() && resource.pointer(it.path.as_str()).is_some()
        }
        PatchOperation::Add(add) => {
            let list = add.path.as_str().rsplit_once('/').and_then(|(list, _)| resource.pointer(list)?.as_array());
            list.is_some_and(|list| list.contains(&add.value))
        }
        _ => false,
    }
}

export!(Patch);
