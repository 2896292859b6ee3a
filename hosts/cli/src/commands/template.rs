//! `aileron template`.

use std::path::Path;

use aileron_chart_loader::{TemplateError, wit};
use aileron_runtime::chart::ChartError;

use super::render;
use crate::args::{Form, Syntax, Target, Template};
use crate::charts::{self, Chart};
use crate::error::Error;
use crate::files::{Files, Manifests};
use crate::session::{self, Session};
use crate::{output_folder, terminal};

pub fn run(args: Template) -> Result<(), Error> {
    let settings = session::settings(args.context, &charts::anchor(&args.chart))?;
    let job = wit::Job {
        is_upgrade: args.is_upgrade,
        shown: args.show_only,
        skips_hooks: args.no_hooks,
        skips_tests: args.skip_tests,
        includes_crds: args.include_crds,
        is_for_folder: args.output_dir.is_some(),
        is_under_name: args.release_name,
        shows_malformed: args.debug,
        kube_version: args.kube_version.filter(|version| !version.is_empty()),
        api_versions: args.api_versions,
        ..charts::job(Some(args.name), args.policy.namespace.clone(), &settings)?
    };
    let mut chart = Chart::open(&args.chart, &args.flags, job, true)?;
    if let Some(template) = args.name_template.filter(|template| !template.is_empty()) {
        chart.name_release(&template)?;
    }
    let target = match args.to {
        None => return as_rendered(chart, args.output_dir.as_deref(), args.release_name),
        Some(Form::Cpln) => Target::Cpln,
        Some(Form::Crd) => Target::Crd,
    };
    let files = Files::of(Manifests::of_chart(&args.chart, chart))?;
    render::print(Session::over(files, settings, Some(args.policy))?, target, Syntax::Yaml, None)
}

fn as_rendered(chart: Chart, folder: Option<&Path>, is_under_name: bool) -> Result<(), Error> {
    let rendered = chart.render();
    if let Err(TemplateError::Chart(ChartError::Malformed { text, .. })) = &rendered {
        terminal::print_verbatim(text)?;
    }
    let rendered = rendered?;
    charts::tell_left_out(&rendered);
    match folder {
        Some(folder) => output_folder::write(folder, rendered, is_under_name),
        None => terminal::print_verbatim(&rendered.text),
    }
}
