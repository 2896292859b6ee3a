//! The bundled plugin `default-resources`.

use aileron_plugin::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DefaultResources {
    /// For each container that states no `cpu`, such as "250m".
    cpu: Option<String>,
    /// For each container that states no `memory`, such as "256Mi".
    memory: Option<String>,
}

impl Transform for DefaultResources {
    fn transform(&self, resource: &mut Resource, _: &Context) -> Result {
        for container in resource.containers_mut() {
            for (key, amount) in [("cpu", &self.cpu), ("memory", &self.memory)] {
                if let Some(amount) = amount {
                    container.entry(key).or_insert_with(|| amount.as_str().into());
                }
            }
        }
        Ok(())
    }
}

export!(DefaultResources);
