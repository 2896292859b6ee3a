//! What stands for manifests among the files: Releases, Blueprints' instances, and Terraform's states and plans.

use aileron_runtime::wit;
use aileron_template::{Charts, Options};

use crate::error::Error;
use crate::files::{Files, Manifests};
use crate::session::engine;
use crate::terminal;

/// Without one of these words there is none, and the files need not be parsed for it.
const SIGNS: [&str; 2] = ["Release", "Blueprint"];

/// Adds the resources of Releases and instances, as the operator would make them. `job` has the default org and GVC, the time and a seed.
pub fn releases(files: &mut Files, job: &aileron_template::wit::Job) -> Result<(), Error> {
    if !files
        .manifests
        .iter()
        .any(|file| has(file, "aileron.cpln.io/v1alpha1") && SIGNS.iter().any(|sign| has(file, sign)))
    {
        return Ok(());
    }
    let (engine, charts) = (engine()?, Charts::new(Options::from_environment())?);
    let sources: Vec<_> = files.manifests.iter().map(|file| file.source.clone()).collect();
    for mut expansion in engine.expansions(&sources)?.map_err(terminal::fatal)? {
        let order = &mut expansion.order;
        (order.org, order.gvc) = (order.org.take().or(job.org.clone()), order.gvc.take().or(job.gvc.clone()));
        order.namespace = order.namespace.take().or(job.namespace.clone());
        (order.seed, order.now) = (aileron_template::new_seed()?, job.now / 1_000_000_000);
        let wit::Expansion { origin, title, .. } = &expansion;
        let refuse = |cause: String| {
            terminal::fatal(wit::Problem {
                severity: wit::Severity::Error,
                origin: origin.clone(),
                message: format!("{title}: {cause}"),
            })
        };
        let rendered =
            charts.fulfil(expansion.order.clone()).map_err(|error| refuse(error.to_string().replace('\n', "; ")))?;
        let text = engine.expand(&expansion, &rendered.text)?.map_err(refuse)?;

        let parent = files.manifests.iter().find(|file| file.source.name == origin.file);
        let source =
            wit::Source { name: format!("{} ({title} at line {})", origin.file, origin.line), bytes: text.into() };
        let project = parent.and_then(|it| it.project);
        files.manifests.push(Manifests { path: "-".into(), source, project, templates: None });
        files.expanded.push(expansion.origin);
        files.uses_randomness |= rendered.uses_randomness;
    }
    Ok(())
}

/// Puts a file for each resource in the place of what `terraform show -json` printed.
pub fn terraform(files: &mut Files, org: Option<&str>) -> Result<(), Error> {
    for file in std::mem::take(&mut files.manifests) {
        // PowerShell redirects to UTF-16, which starts with a byte order mark.
        let is_likely = ["\"terraform_version\"", "\"format_version\""].iter().any(|sign| has(&file, sign))
            || file.source.bytes.starts_with(b"\xff\xfe{");
        match if is_likely { engine()?.convert_terraform(&file.source, org)? } else { None } {
            None => files.manifests.push(file),
            Some(wit::Converted { sources, problems, is_partial, sensitive }) => {
                files.sensitive.extend(sensitive);
                files.are_partial |= is_partial;
                terminal::problems(&problems)?;
                let manifests = |source| Manifests { path: "-".into(), source, project: file.project, templates: None };
                files.manifests.extend(sources.into_iter().map(manifests));
            }
        }
    }
    Ok(())
}

fn has(file: &Manifests, word: &str) -> bool {
    memchr::memmem::find(&file.source.bytes, word.as_bytes()).is_some()
}
