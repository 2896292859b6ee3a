//! The bundled plugin `default-tags`.

use std::collections::BTreeMap;

use aileron_plugin::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DefaultTags {
    /// The tags to add.
    tags: BTreeMap<String, String>,
    /// Replace a tag that the resource has already.
    #[serde(default)]
    overwrite: bool,
}

impl Transform for DefaultTags {
    fn transform(&self, resource: &mut Resource, _: &Context) -> Result {
        for (key, value) in &self.tags {
            if self.overwrite || resource.tag(key).is_none() {
                resource.set_tag(key, value);
            }
        }
        Ok(())
    }
}

export!(DefaultTags);
