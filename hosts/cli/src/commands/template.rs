//! `aileron template`.

use aileron_chart_loader::wit;

use super::render;
use crate::args::{Form, Syntax, Target, Template};
use crate::charts::{self, Chart};
use crate::error::Error;
use crate::files::{Files, Manifests};
use crate::session::{self, Session};
use crate::terminal;

pub fn run(args: Template) -> Result<(), Error> {
    let settings = session::settings(args.context, &charts::anchor(&args.chart))?;
    let job = wit::Job {
        is_upgrade: args.is_upgrade,
        shown: args.show_only,
        skips_hooks: args.no_hooks,
        skips_tests: args.skip_tests,
        kube_version: args.kube_version,
        api_versions: args.api_versions,
        ..charts::job(Some(args.name), args.policy.namespace.clone(), &settings)?
    };
    let chart = Chart::open(&args.chart, &args.flags, job, true)?;
    let target = match args.to {
        None => return terminal::print_verbatim(&chart.text()?),
        Some(Form::Cpln) => Target::Cpln,
        Some(Form::Crd) => Target::Crd,
    };
    let files = Files::of(Manifests::of_chart(&args.chart, chart))?;
    render::print(Session::over(files, settings, Some(args.policy))?, target, Syntax::Yaml, None)
}
