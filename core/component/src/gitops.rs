//! The `gitops` interface.

use aileron_engine::gitops::{self, Assembly, Parameters, Reader};
use aileron_engine::project::Project;
use aileron_engine::project_file::Role;

use crate::Component;
use crate::bindings::exports::aileron::engine::gitops as wit;
use crate::manifests::{lift_all, lift_source, lower_problem, lower_rendering};

type Read<T> = Result<Result<T, wit::Problem>, wit::Misuse>;

impl wit::Guest for Component {
    fn read_project(file: wit::Source) -> Read<wit::Project> {
        let lower = |(role, Project { org, gvc, policy, argocd, .. })| wit::Project {
            is_candidate: role != Role::Unrelated,
            is_settings: role == Role::Settings,
            org,
            gvc,
            policy,
            argocd: lower(argocd),
        };
        Ok(Project::recognise(&lift_source(file)).map(lower).map_err(lower_problem))
    }

    fn for_application(defaults: wit::Parameters, variables: Vec<(String, String)>) -> Read<wit::Parameters> {
        Ok(lift(defaults).for_application(&variables).map(lower).map_err(lower_problem))
    }

    fn for_function(input: wit::Source) -> Read<wit::Parameters> {
        Ok(Parameters::for_function(&lift_source(input)).map(lower).map_err(lower_problem))
    }

    fn announce(defaults: wit::Parameters, chart: Vec<(String, String)>) -> Result<String, wit::Misuse> {
        Ok(lift(defaults).announce(&chart))
    }

    fn assemble(
        sources: Vec<wit::Source>,
        resources: Vec<wit::Resource>,
        assembly: wit::Assembly,
    ) -> Result<wit::Rendering, wit::Misuse> {
        let wit::Assembly { namespace, reader, policy_files, is_policed, regenerates } = assembly;
        let reader = match reader {
            wit::Reader::ArgoCd => Reader::ArgoCd,
            wit::Reader::Function => Reader::Function,
            wit::Reader::Helm => Reader::Helm,
        };
        let sources: Vec<_> = sources.into_iter().map(lift_source).collect();
        Ok(lower_rendering(gitops::assemble(
            &sources,
            lift_all(resources)?,
            &Assembly { namespace, reader, policy_files, is_policed, regenerates },
        )))
    }
}

fn lift(
    wit::Parameters { org, gvc, namespace, release_name, paths, policy, values_files, values, set }: wit::Parameters,
) -> Parameters {
    Parameters { org, gvc, namespace, release_name, paths, policy, values_files, values, set }
}

fn lower(
    Parameters { org, gvc, namespace, release_name, paths, policy, values_files, values, set }: Parameters,
) -> wit::Parameters {
    wit::Parameters { org, gvc, namespace, release_name, paths, policy, values_files, values, set }
}
