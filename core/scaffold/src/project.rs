//! Writing `aileron.yaml`.

use aileron_model::{Object, yaml};
use aileron_protocol::report::File;
use serde_json::{Value, json};

use crate::file;

/// The folder of the manifests that every environment has.
pub const MANIFESTS: &str = "manifests/";
/// Stands for an org that is not known.
pub const SOME_ORG: &str = "my-org";
/// Where a GVC runs if nothing says.
pub const SOME_LOCATION: &str = "aws-us-east-2";

/// The file's content. Users' text in it is already escaped.
#[derive(Default)]
pub struct Project {
    /// The start of its releases' names; empty if it has no environments.
    pub name: String,
    /// The `org` and `gvc` of a command that is given paths.
    pub defaults: Object,
    /// Paths of manifests.
    pub sources: Vec<String>,
    /// Its variables.
    pub vars: Object,
    /// The job that precedes a rollout.
    pub before: Option<Value>,
    /// By name.
    pub environments: Object,
    /// Links to what exists though no manifest defines it.
    pub external: Vec<String>,
}

impl Project {
    /// With a comment over each section.
    pub fn file(self) -> File {
        let Project { name, defaults, sources, vars, before, environments, external } = self;
        let sections = [
            (!defaults.is_empty(), "For a command that is given a PATH, and no environment.", defaults.into()),
            (!sources.is_empty(), "The manifests of every environment.", json!({"sources": sources})),
            (!vars.is_empty(), "An environment's own `vars`, and then --var, override these.", json!({"vars": vars})),
            (
                before.is_some(),
                "This job runs first, in the new image. If it fails, no running workload changes.",
                json!({"deploy": {"before": before}}),
            ),
            (
                !environments.is_empty(),
                "`aileron deploy NAME` deploys one of these.",
                json!({"environments": environments}),
            ),
            (!external.is_empty(), "These exist, and are managed elsewhere.", json!({"lint": {"external": external}})),
        ];
        let head = if name.is_empty() { json!({"version": 1}) } else { json!({"version": 1, "name": name}) };
        let mut text = yaml::to_string(&head);
        for (is_needed, comment, section) in sections {
            if is_needed {
                text.extend(["\n# ", comment, "\n", &yaml::to_string(&section)]);
            }
        }
        file("aileron.yaml", text)
    }
}
