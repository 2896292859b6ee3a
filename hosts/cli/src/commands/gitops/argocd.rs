//! The config-management plugin. Argo CD runs it in the Application's folder, and says all else in variables.

use std::path::{Path, PathBuf};

use aileron_chart_loader::{Options, Reference, Renderer, is_chart};
use aileron_runtime::wit::command::{GitopsTool, ParameterSource, Parameters, Topic};

use super::unpacked;
use crate::args::{ArgocdCommand, ChartFlags, Context, Input, Policy, Rules};
use crate::commands::describe::describe;
use crate::error::Error;
use crate::files::Files;
use crate::input::variable;
use crate::policy::LoadedPolicies;
use crate::project::{self, Shared};
use crate::session::{self, Session};
use crate::{charts, input};

const HERE: &str = ".";

pub fn run(command: ArgocdCommand) -> Result<(), Error> {
    match command {
        ArgocdCommand::Generate { env, var } => generate(env, var),
        ArgocdCommand::Parameters => announce(),
        ArgocdCommand::Health { paths } => {
            describe(Topic::HealthChecks(paths.iter().map(|path| input::source(path)).collect::<Result<_, _>>()?))
        }
    }
}

fn generate(environment: Option<String>, vars: Vec<String>) -> Result<(), Error> {
    let imposed = imposed_policy()?;
    let variables =
        std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let variables: Vec<_> = variables.filter(|(name, _)| name.starts_with("ARGOCD_")).collect();
    let parameters = crate::engine::engine()?
        .read_parameters(&ParameterSource::Application((
            Parameters { environment, vars, ..enter_repository()? },
            variables,
        )))?
        .map_err(Error::Problem)?;
    let context = Context { org: parameters.org.clone(), gvc: parameters.gvc.clone(), ..Context::default() };
    let application = variable("ARGOCD_APP_NAME");
    let paths = parameters.policy.iter().map(PathBuf::from).collect();
    let policy = Policy { policy: paths, namespace: parameters.namespace.clone(), plugin_logs: false };
    let mut session = match &parameters.environment {
        Some(_) => Session::open(&of_environment(&parameters)?, context, Some(policy))?.without_expanding(),
        None if !parameters.vars.is_empty() => return Err(Error::Refused("the parameter vars needs env".to_owned())),
        None => of_folder(&parameters, context, policy, application.as_deref())?,
    };
    session.policies.impose(imposed);
    super::print(session, Rules::default(), GitopsTool::ArgoCd, application, false)
}

fn of_environment(parameters: &Parameters) -> Result<Input, Error> {
    let input = super::input_of(parameters);
    if input.chart != ChartFlags::default() || input.release_name.is_some() {
        return Err(Error::Refused(
            "an environment's charts have their values in aileron.yaml, and take no parameters".to_owned(),
        ));
    }
    Ok(Input { env: parameters.environment.clone(), var: parameters.vars.clone(), ..input })
}

fn of_folder(
    parameters: &Parameters,
    context: Context,
    policy: Policy,
    application: Option<&str>,
) -> Result<Session, Error> {
    let settings = session::settings(context, &Path::new(HERE).join(project::FILE))?;
    // An Application outside Argo CD's own namespace is `NAMESPACE_NAME`.
    let release = application.and_then(|name| name.rsplit('_').next()).map(str::to_owned);
    let input = Input { paths: vec![HERE.into()], release, ..super::input_of(parameters) };
    let mut job = charts::job(None, parameters.namespace.clone(), &settings)?;
    job.kube_version = variable("KUBE_VERSION");
    job.api_versions =
        variable("KUBE_API_VERSIONS").iter().flat_map(|list| list.split(',')).map(str::to_owned).collect();

    Session::over(Files::read(&input, Files::list(&input)?, &job)?, settings, Some(policy))
}

fn announce() -> Result<(), Error> {
    let (own, Shared { org, gvc, .. }) = (enter_repository()?, Shared::near(&Path::new(HERE).join(project::FILE))?);
    let chart_values = || {
        let charts = Renderer::new(Options { allowed_paths: input::allowed_paths().clone(), ..Options::default() });
        charts.defaults(&Reference { chart: HERE.to_owned(), ..Reference::default() })
    };
    let values = if is_chart(Path::new(HERE)) { chart_values()? } else { Vec::new() };
    describe(Topic::Parameters((Parameters { org, gvc, ..own }, values)))
}

/// The administrator's. It is loaded before the repository is looked at, and apart from that one's own.
fn imposed_policy() -> Result<LoadedPolicies, Error> {
    let mut paths = match variable("AILERON_POLICY").map(PathBuf::from) {
        // A ConfigMap's keys need no ending, and one that is optional and absent is mounted as an empty folder.
        Some(folder) if folder.is_dir() => input::entries(&folder)?,
        file => Vec::from_iter(file),
    };
    paths.retain(|path| path.extension().unwrap_or_default() != "wasm");
    let mut imposed = LoadedPolicies::default();
    imposed.load(&paths).map(|()| imposed)
}

/// Confines the process to the repository, and gives the parameters in the folder's own `aileron.yaml`.
fn enter_repository() -> Result<Parameters, Error> {
    let (here, path) = (input::real_path(Path::new(HERE))?, variable("ARGOCD_APP_SOURCE_PATH").unwrap_or_default());
    input::confine_to(unpacked::root(&here, Path::new(&path))?.to_owned());
    match project::in_folder(&here)? {
        Some(own) => Ok(project::read(&own)?.argocd),
        None => Ok(Parameters::default()),
    }
}
