//! The `query` interface of `wit/engine`.

pub use aileron_controller::{configure_namespace, fingerprints, inspect, summarize};
use aileron_environment::definition::Target;
use aileron_manifest::crd_kinds;
pub use aileron_manifest::read::identify;
use aileron_model::kind::Kind;
pub use aileron_policy::read as read_policies;
use aileron_protocol::command::{self, ParameterSource, Parameters, SchemaOptions, Topic};
use aileron_protocol::operator::CrdKind;
use aileron_protocol::{Problem, Source};

use crate::project::Project;
use crate::project_file::Role;
use crate::{explain, gitops, json_schema, parameters};

/// The error is why there is no such topic.
pub fn describe(topic: Topic) -> Result<String, String> {
    match topic {
        Topic::Explain(topic) => explain::explain(topic.as_deref()).map_err(|error| error.to_string()),
        Topic::Rules => Ok(explain::reference()),
        Topic::JsonSchema(SchemaOptions { kind, kubernetes, strict }) => {
            let unknown = |name| format!("`{name}` is not a kind; `aileron explain` lists them");
            let kind = kind.map(|name| Kind::named(&name).ok_or_else(|| unknown(name))).transpose()?;
            Ok(format!("{:#}\n", json_schema::json_schema(kind, kubernetes, strict)))
        }
        Topic::Crds => Ok(aileron_controller::crds::definitions()),
        Topic::Parameters((defaults, chart)) => Ok(parameters::announce(&defaults, &chart)),
        Topic::HealthChecks(files) => gitops::health::patch(&files).map_err(|error| error.to_string()),
    }
}

/// What any file is to the project of its folder, with its settings if it is that project's.
pub fn read_project(file: &Source) -> Result<command::Project, Problem> {
    let (role, Project { org, gvc, policy, argocd, exclude, .. }) = Project::recognise(file)?;
    let (is_candidate, is_settings) = (role != Role::Unrelated, role == Role::Settings);
    Ok(command::Project { is_candidate, is_settings, org, gvc, policy, argocd, exclude })
}

/// The environment of this name in a project's file, or all that it declares.
pub fn find_environments(file: &Source, name: Option<&str>) -> Result<Vec<command::Environment>, Problem> {
    let definition = Project::environments_in(file)?;
    let Some(name) = name else {
        let declared = |target: Target| {
            let name = definition.environments[target.index].name.text.clone();
            command::Environment { name, ..definition.for_host(target) }
        };
        return Ok(definition.samples()?.into_iter().map(declared).collect());
    };
    Ok(vec![definition.for_host(definition.find(name)?)])
}

/// Those of an Argo CD Application or a KRM function.
pub fn read_parameters(source: ParameterSource) -> Result<Parameters, Problem> {
    match source {
        ParameterSource::Application((defaults, variables)) => parameters::for_application(defaults, &variables),
        ParameterSource::Function(input) => parameters::for_function(&input),
    }
}

/// Every kind in the group `cpln.io`.
pub fn kinds() -> Vec<CrdKind> {
    crd_kinds::kinds().map(|crd| CrdKind { kind: crd.kind.into(), plural: crd.plural.into(), role: crd.role }).collect()
}
