//! What stands for manifests among the files: Releases, Blueprints' instances, and Terraform's states and plans.

use std::fmt::Display;
use std::rc::Rc;

use aileron_runtime::wit;
use aileron_template::{Charts, Options};

use crate::charts::Chart;
use crate::error::Error;
use crate::files::{Files, Manifests};
use crate::session::engine;
use crate::terminal;

/// Adds the resources of Releases and instances, as the operator would make them. `job` has the default org and GVC, the time and a seed.
pub fn releases(files: &mut Files, job: &aileron_template::wit::Job) -> Result<(), Error> {
    let (engine, sources) = (engine()?, Vec::from_iter(files.manifests.iter().map(|file| file.source.clone())));
    let expansions = engine.expansions(&sources)?.map_err(terminal::fatal)?;
    if expansions.is_empty() {
        return Ok(());
    }
    let charts = Rc::new(Charts::new(Options::from_environment())?);
    for mut expansion in expansions {
        let order = &mut expansion.order;
        (order.org, order.gvc) = (order.org.take().or(job.org.clone()), order.gvc.take().or(job.gvc.clone()));
        order.namespace = order.namespace.take().or(job.namespace.clone());
        (order.seed, order.now) = (aileron_template::new_seed()?, job.now / 1_000_000_000);
        let wit::Expansion { origin, title, .. } = &expansion;
        let project = files.manifests.iter().find(|file| file.source.name == origin.file).and_then(|it| it.project);
        let source =
            wit::Source { name: format!("{} ({title} at line {})", origin.file, origin.line), bytes: Vec::new() };
        files.expanded.push(origin.clone());
        let manifests = Manifests { project, ..Manifests::new("-".into(), source) };
        files.manifests.push(manifests.rendered_from(Chart::of_release(charts.clone(), expansion)?)?);
    }
    Ok(())
}

/// Why a Release has no resources, at its place.
pub fn refusal(wit::Expansion { origin, title, .. }: &wit::Expansion, cause: impl Display) -> Error {
    let message = format!("{title}: {cause}").replace('\n', "; ");
    Error::Problem(wit::Problem { severity: wit::Severity::Error, origin: origin.clone(), message })
}

/// Puts a file for each resource in the place of what `terraform show -json` printed.
pub fn terraform(files: &mut Files, org: Option<&str>) -> Result<(), Error> {
    for file in std::mem::take(&mut files.manifests) {
        match engine()?.convert_terraform(&file.source, org)? {
            None => files.manifests.push(file),
            Some(wit::Converted { sources, problems, is_partial, sensitive }) => {
                files.sensitive.extend(sensitive);
                files.are_partial |= is_partial;
                terminal::problems(&problems)?;
                let manifests = |source| Manifests { project: file.project, ..Manifests::new("-".into(), source) };
                files.manifests.extend(sources.into_iter().map(manifests));
            }
        }
    }
    Ok(())
}
