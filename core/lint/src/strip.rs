//! What no rule across resources reads. The rest of every resource is held at once, and goes between instances.

use aileron_model::link::ResourceId;
use aileron_model::{Object, lookup};
use serde_json::Value;

use crate::manifest::{IGNORE_TAG, MANAGEMENT_TAG, UNKNOWN_TAG};

const IN_SPEC: [&str; 2] = ["rolloutOptions", "snapshots"];
const IN_CONTAINER: [&str; 7] =
    ["readinessProbe", "livenessProbe", "lifecycle", "cpu", "memory", "minCpu", "minMemory"];

/// Lets go of the bulk that [`crate::check_across`] has no use for, such as most tags and secrets' values.
pub fn strip_unused_fields(id: &ResourceId, fields: &mut Object) {
    let is_for_lint =
        |tags: &Object| [IGNORE_TAG, MANAGEMENT_TAG, UNKNOWN_TAG].iter().any(|key| lookup(tags, key).is_some());
    fields.retain(|key, value| match (key.as_str(), value) {
        ("description", _) => false,
        ("tags", tags) => tags.as_object().is_some_and(is_for_lint),
        ("data", Value::Object(data)) if id.kind.has_secret_data => {
            for value in data.values_mut().filter(|value| value.is_string()) {
                *value = "".into();
            }
            true
        }
        ("spec", Value::Object(spec)) => {
            spec.retain(|key, _| !IN_SPEC.contains(&key.as_str()));
            let containers = spec.get_mut("containers").and_then(Value::as_array_mut).into_iter().flatten();
            for container in containers.filter_map(Value::as_object_mut) {
                container.retain(|key, _| !IN_CONTAINER.contains(&key.as_str()));
            }
            true
        }
        _ => true,
    });
}

#[cfg(test)]
mod tests {
    use aileron_model::kind::KINDS;

    use super::*;

    #[test]
    fn nothing_that_may_hold_a_link_is_stripped() {
        for kind in KINDS {
            let Some(spec) = kind.schema().known("spec") else { continue };
            let in_containers = spec.known("containers").map_or(&[][..], |list| list.item().fields());
            for (fields, keys) in [(spec.fields(), &IN_SPEC[..]), (in_containers, &IN_CONTAINER)] {
                let with_links = fields.iter().find(|field| keys.contains(&field.name) && field.holds_links);
                assert_eq!(with_links.map(|field| field.name), None, "{}", kind.name);
            }
        }
    }
}
