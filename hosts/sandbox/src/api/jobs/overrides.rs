//! Applies a command's `containerOverrides` to a copy of its workload.

use serde_json::Value;

use crate::json::{fields, items, set};
use crate::refusal::{Refusal, require};

const FIELD: &str = "spec.containerOverrides";

pub(super) fn apply(workload: &mut Value, overrides: &Value) -> Result<(), Refusal> {
    require(overrides.is_null() || overrides.is_array(), || format!("\"{FIELD}\" must be an array"))?;
    for (index, changes) in items(overrides).iter().enumerate() {
        let containers = workload.pointer_mut("/spec/containers").and_then(Value::as_array_mut);
        let container = containers.into_iter().flatten().find(|container| container["name"] == changes["name"]);
        let container = container.ok_or_else(|| {
            Refusal::Invalid(format!("\"{FIELD}[{index}].name\" must name a container of the workload"))
        })?;
        for (field, value) in fields(changes).filter(|(_, value)| !value.is_null()) {
            match field {
                "env" if value.is_array() => {
                    let env = merged_env(&container["env"], value);
                    set(container, field, env);
                }
                "name" | "image" | "command" | "args" | "env" | "cpu" | "memory" => {
                    set(container, field, value.clone())
                }
                _ => return Err(Refusal::Invalid(format!("\"{FIELD}[{index}].{field}\" is not allowed"))),
            }
        }
    }
    Ok(())
}

fn merged_env(own: &Value, overrides: &Value) -> Value {
    let is_kept = |variable: &&Value| items(overrides).iter().all(|other| other["name"] != variable["name"]);
    items(own).iter().filter(is_kept).chain(items(overrides)).cloned().collect()
}
