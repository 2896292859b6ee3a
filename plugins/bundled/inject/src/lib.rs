//! The bundled plugin `inject`.

use std::collections::BTreeMap;

use aileron_plugin::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Inject {
    /// Containers to add after the workload's own. One of the same name is replaced.
    #[serde(default)]
    containers: Vec<Sidecar>,
    /// Variables for the workload's own containers.
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// Replace a variable that a container has already.
    #[serde(default)]
    overwrite: bool,
}

/// A container, with any of its fields.
#[derive(Deserialize, JsonSchema)]
struct Sidecar {
    name: String,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

impl Transform for Inject {
    fn transform(&self, resource: &mut Resource, _: &Context) -> Result {
        for container in resource.containers_mut().filter(|_| !self.env.is_empty()) {
            let Value::Array(env) = container.entry("env").or_insert(json!([])) else { continue };
            for (name, value) in &self.env {
                put(env, json!({"name": name, "value": value}), self.overwrite);
            }
        }
        if let Some(Value::Array(containers)) = resource.pointer_mut("/spec/containers") {
            for Sidecar { name, fields } in &self.containers {
                let mut sidecar = Value::from(fields.clone());
                sidecar["name"] = name.as_str().into();
                put(containers, sidecar, true);
            }
        }
        Ok(())
    }
}

fn put(list: &mut Vec<Value>, item: Value, replace: bool) {
    if !list.iter().any(|other| other["name"] == item["name"]) {
        list.push(item);
    } else if replace {
        list.iter_mut().filter(|other| other["name"] == item["name"]).for_each(|other| other.clone_from(&item));
    }
}

export!(Inject);
