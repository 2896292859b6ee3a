//! The config-management plugin. Argo CD runs it in the Application's folder, and says all else in variables.

use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use aileron_runtime::wit::{Parameters, Reader};
use aileron_template::{Charts, Options, Reference, is_chart};

use crate::args::{ArgocdCommand, Context, Input, Rules};
use crate::error::Error;
use crate::files::Files;
use crate::policy::{self, InForce};
use crate::project::{self, Shared};
use crate::session::{self, Need, Session};
use crate::{charts, input, terminal};

const HERE: &str = ".";

pub fn run(command: ArgocdCommand) -> Result<ExitCode, Error> {
    match command {
        ArgocdCommand::Generate => generate(),
        ArgocdCommand::Parameters => announce(),
    }
}

fn generate() -> Result<ExitCode, Error> {
    let imposed = imposed_policy()?;
    let variables =
        std::env::vars_os().filter_map(|(name, it)| Some((name.into_string().ok()?, it.into_string().ok()?)));
    let variables: Vec<_> = variables.filter(|(name, _)| name.starts_with("ARGOCD_")).collect();
    let parameters = session::engine()?.for_application(&enter_repository()?, &variables)?.map_err(terminal::fatal)?;
    let context = Context { org: parameters.org.clone(), gvc: parameters.gvc.clone(), ..Context::default() };
    let mut settings = session::settings(context, &Path::new(HERE).join(project::FILE))?;
    // One Application may well hold several GVCs.
    settings.gvc.iter_mut().for_each(|gvc| gvc.from_flag = false);

    // An Application outside Argo CD's own namespace is `NAMESPACE_NAME`.
    let application = variable("ARGOCD_APP_NAME");
    let release = application.as_deref().and_then(|name| name.rsplit('_').next()).map(str::to_owned);
    let input = Input { paths: vec![HERE.into()], release, ..super::input_of(&parameters) };
    let mut job = charts::job(None, &settings)?;
    (job.namespace, job.kube_version) = (parameters.namespace.clone(), variable("KUBE_VERSION"));
    job.api_versions = variable("KUBE_API_VERSIONS").iter().flat_map(|it| it.split(',')).map(str::to_owned).collect();

    let files = Files::read(&input, Files::list(&input)?, &job)?;
    let uses_clock = files.renderings().any(|rendered| rendered.uses_clock);
    let mut session = Session::over(files, settings, Need::OrgAndGvc, Some(super::policy_of(&parameters)))?;
    session.policies.impose(imposed, parameters.namespace.clone());
    let (namespace, application) = (parameters.namespace, application.as_deref());
    let output = super::Output { reader: Reader::ArgoCd, namespace, application, regenerates: false };
    let code = super::print(session, &Rules::default(), output)?;
    if uses_clock && code == ExitCode::SUCCESS {
        terminal::warning("the chart reads the clock, so the Application will be out of sync again and again");
    }
    Ok(code)
}

fn announce() -> Result<ExitCode, Error> {
    let (own, Shared { org, gvc, .. }) = (enter_repository()?, Shared::near(&Path::new(HERE).join(project::FILE))?);
    let chart_values = || {
        let charts = Charts::new(Options { fence: input::fence().clone(), ..Options::default() })?;
        charts.defaults(&Reference { chart: HERE.to_owned(), ..Reference::default() })
    };
    let values = if is_chart(Path::new(HERE)) { chart_values()? } else { Vec::new() };
    terminal::print(&session::engine()?.announce(&Parameters { org, gvc, ..own }, &values)?).map(|()| ExitCode::SUCCESS)
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The administrator's. It is loaded before the repository is looked at, and apart from that one's own.
fn imposed_policy() -> Result<InForce, Error> {
    let paths = match variable("AILERON_POLICY").map(PathBuf::from) {
        // A ConfigMap's keys need no ending, and one that is optional and absent is mounted as an empty folder.
        Some(folder) if folder.is_dir() => input::entries(&folder)?,
        file => Vec::from_iter(file),
    };
    let paths: Vec<_> = paths.into_iter().filter(|path| path.extension().is_none_or(|it| it != "wasm")).collect();
    InForce::load(session::engine()?, &policy::loader(), &paths, None, false)
}

/// Confines the process to the repository, and gives the parameters in the folder's own `aileron.yaml`.
fn enter_repository() -> Result<Parameters, Error> {
    let (here, path) = (input::real_path(Path::new(HERE))?, variable("ARGOCD_APP_SOURCE_PATH").unwrap_or_default());
    let mut below_root = PathBuf::new();
    for part in Path::new(&path).components() {
        match part {
            Component::Normal(name) => below_root.push(name),
            Component::ParentDir => _ = below_root.pop(),
            _ => {}
        }
    }
    let root = here.ancestors().nth(below_root.components().count()).filter(|_| here.ends_with(&below_root));
    input::confine_to(root.ok_or(Error::LinkedApplication(path.into()))?.to_owned());
    match project::in_folder(&here)? {
        Some(own) => Ok(project::read(&own)?.argocd),
        None => Ok(Parameters::default()),
    }
}
