//! `aileron argocd`, `krm` and `post-render`: one pipeline to Kubernetes objects, which prints all of them or none.

pub mod argocd;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use aileron_runtime::wit::{self, Reader};

use crate::args::{ChartFlags, Context, Filter, Input, Policy, PostRender, Rules, Values};
use crate::error::Error;
use crate::files::{Files, Manifests};
use crate::findings::{is_error, text};
use crate::seed::{self, Audience};
use crate::session::{self, Need, Session};
use crate::{charts, input, terminal};

struct Output<'a> {
    reader: Reader,
    namespace: Option<String>,
    /// Argo CD's name for it.
    application: Option<&'a str>,
    regenerates: bool,
}

pub fn post_render(PostRender { regenerate, filter }: PostRender) -> Result<ExitCode, Error> {
    let Filter { rules, policy, context } = filter;
    let (settings, namespace) = (session::settings(context, Path::new("-"))?, policy.namespace.clone());
    let files = Files::of(Manifests::new("-".into(), input::source(Path::new("-"))?))?;
    let session = Session::over(files, settings, Need::OrgAndGvc, Some(policy))?;
    print(session, &rules, Output { reader: Reader::Helm, namespace, application: None, regenerates: regenerate })
}

/// The function's configuration goes before the flags, which only a wrapper can pass.
pub fn krm(Filter { rules, mut policy, context }: Filter) -> Result<ExitCode, Error> {
    let source = input::source(Path::new("-"))?;
    let parameters = session::engine()?.for_function(&source)?.map_err(terminal::fatal)?;
    let (org, gvc) = (parameters.org.clone().or(context.org), parameters.gvc.clone().or(context.gvc));
    let settings = session::settings(Context { org, gvc, ..context }, Path::new("-"))?;
    policy.namespace = parameters.namespace.clone().or(policy.namespace);
    policy.policy.extend(parameters.policy.iter().map(PathBuf::from));

    let (input, namespace) = (input_of(&parameters), policy.namespace.clone());
    let job = aileron_template::wit::Job { namespace: namespace.clone(), ..charts::job(None, &settings)? };
    let mut files = Files::read(&input, Files::list(&input)?, &job)?;
    if files.renderings().any(|rendered| rendered.uses_clock) {
        terminal::warning("the chart reads the clock, so its output differs on every run");
    }
    files.add(Manifests::new("-".into(), source))?;
    let session = Session::over(files, settings, Need::OrgAndGvc, Some(policy))?;
    print(session, &rules, Output { reader: Reader::Function, namespace, application: None, regenerates: false })
}

fn input_of(parameters: &wit::Parameters) -> Input {
    let paths = |texts: &[String]| texts.iter().map(PathBuf::from).collect();
    let (set, inline) = (parameters.set.clone(), parameters.values.clone());
    let values = Values { values: paths(&parameters.values_files), inline, set, ..Values::default() };
    let (chart, release_name) = (ChartFlags { values, ..ChartFlags::default() }, parameters.release_name.clone());
    Input { paths: paths(&parameters.paths), release_name, chart, ..Input::default() }
}

fn policy_of(parameters: &wit::Parameters) -> Policy {
    Policy {
        policy: parameters.policy.iter().map(PathBuf::from).collect(),
        namespace: parameters.namespace.clone(),
        plugin_logs: false,
    }
}

/// Whoever reads the log sees little of it, so errors come alone, and on one line each.
fn print(mut session: Session, rules: &Rules, output: Output) -> Result<ExitCode, Error> {
    let Output { reader, namespace, application, regenerates } = output;
    let renderings =
        seed::draw(&mut session, &Audience { namespace: namespace.as_deref(), application, needs_seed: true })?;
    session.policies.expect_namespaces();
    let sources = session.sources();
    let mut reading = session.read_silently(false)?;
    reading.problems.retain(|problem| problem.severity != wit::Severity::Skipped);
    session.tell(&reading.problems)?;
    let (errors, warnings): (Vec<_>, Vec<_>) = session.check(rules)?.findings.into_iter().partition(is_error);
    if !errors.is_empty() {
        errors.iter().for_each(|error| terminal::error(text::with_resource(error)));
        return Ok(ExitCode::FAILURE);
    }
    let policy_files = sources.iter().map(|it| it.name.clone()).filter(|name| session.policies.has(name)).collect();
    let rendering = session.engine.assemble(
        &sources,
        &renderings.mark(&session, reading.resources)?,
        &wit::Assembly { namespace, reader, policy_files, is_policed: session.policies.has_imposed(), regenerates },
    )?;
    session.tell(&rendering.problems)?;
    warnings.iter().for_each(|warning| terminal::warning(text::with_resource(warning)));
    terminal::print(&rendering.text).map(|()| ExitCode::SUCCESS)
}
