//! `aileron argocd`, `krm` and `post-render`.

pub mod argocd;
mod unpacked;

use std::path::{Path, PathBuf};

use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::command::{GitopsTask, GitopsTool, ParameterSource, Parameters};

use crate::args::{ChartFlags, Context, Filter, Input, PostRender, Rules, Values};
use crate::console::Console;
use crate::engine::engine;
use crate::error::Error;
use crate::files::{Files, Manifests};
use crate::session::{self, Session};
use crate::{charts, input, terminal};

pub fn post_render(PostRender { regenerate, filter }: PostRender) -> Result<(), Error> {
    let Filter { rules, policy, context } = filter;
    let settings = session::settings(context, Path::new("-"))?;
    let files = Files::of(Manifests::new("-".into(), input::source(Path::new("-"))?))?;
    let session = Session::over(files, settings, Some(policy))?;
    print(session, rules, GitopsTool::Helm, None, regenerate)
}

/// The function's configuration goes before the flags, which only a wrapper can pass.
pub fn krm(Filter { rules, mut policy, context }: Filter) -> Result<(), Error> {
    let source = input::source(Path::new("-"))?;
    let parameters = engine()?.read_parameters(&ParameterSource::Function(source.clone()))?.map_err(Error::Problem)?;
    let (org, gvc) = (parameters.org.clone().or(context.org), parameters.gvc.clone().or(context.gvc));
    let settings = session::settings(Context { org, gvc, ..context }, Path::new("-"))?;
    policy.namespace = parameters.namespace.clone().or(policy.namespace);
    policy.policy.extend(parameters.policy.iter().map(PathBuf::from));

    let (input, job) = (input_of(&parameters), charts::job(None, policy.namespace.clone(), &settings)?);
    let mut files = Files::read(&input, Files::list(&input)?, &job)?;
    files.add(Manifests::new("-".into(), source))?;
    let session = Session::over(files, settings, Some(policy))?;
    print(session, rules, GitopsTool::Function, None, false)
}

fn input_of(parameters: &Parameters) -> Input {
    let paths = |texts: &[String]| texts.iter().map(PathBuf::from).collect();
    let (set, inline) = (parameters.set.clone(), parameters.values.clone());
    let values = Values { values: paths(&parameters.values_files), inline, set, ..Values::default() };
    let (chart, release_name) = (ChartFlags { values, ..ChartFlags::default() }, parameters.release_name.clone());
    Input { paths: paths(&parameters.paths), release_name, chart, ..Input::default() }
}

fn print(
    session: Session,
    rules: Rules,
    tool: GitopsTool,
    application: Option<String>,
    regenerates: bool,
) -> Result<(), Error> {
    let (input, console) = session.into_input(rules)?;
    let pass_groups =
        input::variable("AILERON_PASS_GROUPS").unwrap_or_default().split(',').map(str::to_owned).collect();
    let task = Task::Gitops(GitopsTask { input, tool, application, regenerates, pass_groups });
    terminal::print(&output!(Text, Console { is_terse: true, ..console }.run(task)?))
}
