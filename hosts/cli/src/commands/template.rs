//! `aileron template`.

use std::process::ExitCode;

use aileron_template::wit;

use super::render;
use crate::args::{Syntax, Template};
use crate::charts::{self, Chart};
use crate::error::Error;
use crate::files::Files;
use crate::session::{self, Session};
use crate::terminal;

pub fn run(args: Template) -> Result<ExitCode, Error> {
    let settings = session::settings(args.context, &charts::anchor(&args.chart))?;
    let job = wit::Job {
        namespace: args.policy.namespace.clone(),
        is_upgrade: args.is_upgrade,
        shown: args.show_only,
        skips_hooks: args.no_hooks,
        skips_tests: args.skip_tests,
        kube_version: args.kube_version,
        api_versions: args.api_versions,
        ..charts::job(Some(args.name), &settings)?
    };
    let mut chart = Chart::open(&args.chart, &args.flags, job)?;
    let Some(form) = args.to else {
        return terminal::print_verbatim(&chart.render()?.text).map(|()| ExitCode::SUCCESS);
    };
    let (files, namespace) =
        (Files::of(charts::manifests(&args.chart).rendered_from(chart)?)?, args.policy.namespace.clone());
    render::print(Session::over(files, settings, render::need(form), Some(args.policy))?, form, namespace, Syntax::Yaml)
}
