use aileron_plugin::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Params {
    /// The team that owns the resources.
    team: String,
}

impl Transform for Params {
    fn transform(&self, resource: &mut Resource, _: &Context) -> Result {
        resource.set_tag("team", &self.team);
        Ok(())
    }
}

export!(Params);
