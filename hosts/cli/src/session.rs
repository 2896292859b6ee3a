//! What every command that reads manifests starts with: its settings, its files and its policies.

use std::path::{Path, PathBuf};

use aileron_client::{Flags, Setting, Settings};
use aileron_runtime::wit::{self, command};

use crate::args::{Context, Input, Policy, Rules};
use crate::charts::{self, Charts};
use crate::console::Console;
use crate::environment::{self, Environment};
use crate::error::Error;
use crate::files::{Files, Listed};
use crate::input::{from_here, variable};
use crate::policy::LoadedPolicies;
use crate::project::Shared;

pub struct Session {
    pub settings: Settings,
    pub files: Files,
    pub policies: LoadedPolicies,
    /// Terraform's JSON, Releases and instances stand for their resources.
    expands: bool,
    /// The engine asks for its files.
    environment: Option<command::EnvironmentChoice>,
}

/// The `aileron.yaml` for `anchor` comes after the variables, and before the profile.
pub fn settings(Context { org, gvc, profile, endpoint, token }: Context, anchor: &Path) -> Result<Settings, Error> {
    let project = Shared::near(anchor)?;
    let with_project = |name: &str| match name {
        "CPLN_ORG" => variable(name).or(project.org.clone()),
        "CPLN_GVC" => variable(name).or(project.gvc.clone()),
        _ => variable(name),
    };
    Ok(Settings::resolve(Flags { org, gvc, endpoint, token, profile }, with_project)?)
}

pub fn lower(setting: &Option<Setting>) -> Option<wit::Setting> {
    setting.clone().map(|Setting { value, from_flag }| wit::Setting { value, from_flag })
}

impl Session {
    /// Without `policy`, none is loaded, not even a project's.
    pub fn open(input: &Input, context: Context, policy: Option<Policy>) -> Result<Session, Error> {
        if input.paths.is_empty() && input.file.is_empty() {
            let settings = match &input.env {
                Some(name) => Environment::find(name)?.place(&context)?,
                None => settings(context, Path::new("-"))?,
            };
            return Session::of_environment(input, settings, policy);
        }
        if let [only] = &input.paths[..]
            && let Some(name) = only.to_str().filter(|name| !only.exists() && Environment::find(name).is_ok())
        {
            return Err(Error::EnvironmentAsPath(name.to_owned()));
        }
        let listed = Files::list(input)?;
        let settings = settings(context, &listed.iter().find_map(Listed::anchor).unwrap_or_default())?;
        let job = charts::job(None, policy.as_ref().and_then(|policy| policy.namespace.clone()), &settings)?;
        Ok(Session { expands: true, ..Session::over(Files::read(input, listed, &job)?, settings, policy)? })
    }

    /// The same for a command that calls the API, and so needs an environment's own token or profile.
    pub fn connect(input: &Input, context: Context, policy: Option<Policy>) -> Result<Session, Error> {
        let Some(name) = &input.env else { return Session::open(input, context, policy) };
        Session::of_environment(input, Environment::find(name)?.connect(context)?, policy)
    }

    /// With no name in `input`, it is of all the project's environments.
    pub fn of_environment(input: &Input, settings: Settings, policy: Option<Policy>) -> Result<Session, Error> {
        let environment = Some(command::EnvironmentChoice {
            name: input.env.clone(),
            vars: input.var.clone(),
            secret_prefix: environment::secret_prefix(),
        });
        let files = Files::of_project(&environment::project()?.ok_or(Error::NoProject)?)?;
        Ok(Session { expands: true, environment, ..Session::over(files, settings, policy)? })
    }

    /// For a cluster, whose operator renders Releases itself.
    pub fn without_expanding(self) -> Session {
        Session { expands: false, ..self }
    }

    /// For files that are read already.
    pub fn over(files: Files, settings: Settings, policy: Option<Policy>) -> Result<Session, Error> {
        let shared = files.shared(policy.is_some())?;
        let Policy { policy: named, namespace, plugin_logs } = policy.unwrap_or_default();
        let of_project = shared.policy.iter().map(|path| Path::new(".").join(from_here(path)).components().collect());
        let mut policies = LoadedPolicies::new(namespace, plugin_logs);
        policies.load(&of_project.chain(named).collect::<Vec<PathBuf>>())?;
        Ok(Session { settings, files, policies, expands: false, environment: None })
    }

    /// What the engine is given, and a host that can render its charts and call its policies.
    pub fn into_input(self, rules: Rules) -> Result<(command::Input, Console), Error> {
        let Session { settings, files, policies, expands, environment } = self;
        let (mut inputs, mut charts, mut sensitive) = (Vec::new(), Vec::new(), Vec::new());
        for file in files.manifests {
            let (role, is_policy) = (file.role(), file.chart.is_none() && policies.are_from(&file.path));
            inputs.push(command::InputFile { source: file.source, role, project: file.project, is_policy });
            sensitive.extend(file.chart.iter().flat_map(|chart| chart.sensitive.clone()));
            charts.push(file.chart);
        }
        let of_variable = variable("AILERON_RULES").unwrap_or_default();
        let input = command::Input {
            environment,
            sensitive,
            files: inputs,
            other_files: files.others,
            projects: files.projects,
            org: lower(&settings.org),
            gvc: lower(&settings.gvc),
            policies: policies.set(),
            rules: of_variable.split(',').map(str::to_owned).chain(rules.rule).collect(),
            external: rules.external,
            expands,
            seed: aileron_chart_loader::new_seed()?,
            lasting_seed: variable("AILERON_SEED").map(String::into_bytes),
        };
        let project = input.projects.first().map(|file| PathBuf::from(&file.name)).unwrap_or_default();
        let charts = Charts::new(charts, project.clone(), input.policies.namespace.clone()).into();
        Ok((input, Console { charts, policies: policies.into(), project, ..Console::default() }))
    }
}
