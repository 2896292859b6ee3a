//! `aileron argocd generate`, `krm` and `post-render`: one pipeline to Kubernetes objects, which gives all or none.

mod assemble;
pub(crate) mod build_variables;
pub(crate) mod health;
mod waves;

use aileron_manifest::modes::Management;
use aileron_manifest::read::file::Keep;
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::tags;
use aileron_protocol::command::{GitopsTask, GitopsTool};
use aileron_protocol::report::Notice;
use aileron_protocol::{Host, Severity};

use crate::error::CommandError;
use crate::input::seed::{self, Destination};
use crate::input::{Input, Need};
use crate::lint;
use assemble::{Assembly, assemble};

pub(crate) async fn run(host: &Host, task: GitopsTask) -> Result<String, CommandError> {
    let GitopsTask { input, tool, application, regenerates, pass_groups } = task;
    let (namespace, is_policed) = (input.policies.namespace.clone(), input.policies.imposed > 0);
    let mut input = Input::open(host, input, Need::OrgAndGvc).await?;
    // One Application may well hold several GVCs.
    if let Some(gvc) = input.defaults.gvc.as_mut().filter(|_| tool == GitopsTool::ArgoCd) {
        gvc.from_flag = false;
    }
    input.refuse_unknown_files()?;
    let uses_clock = input.charts().any(|(_, chart)| chart.uses_clock);
    if uses_clock && tool == GitopsTool::Function {
        host.tell(Notice::Warning("the chart reads the clock, so its output differs on every run".to_owned()));
    }
    let drawn =
        seed::draw(&mut input, &Destination { namespace: namespace.clone(), application, needs_seed: true }).await?;
    input.policies.expects_namespaces = true;
    let mut read = input.read_silently(Keep::Documents, false).await?;
    read.problems.retain(|problem| problem.severity != Severity::Skipped);
    input.tell(&read.problems)?;
    let documents = read.parsed.files.iter_mut().map(|file| std::mem::take(&mut file.documents)).collect();

    // Whoever reads the log sees little of it, so errors come alone.
    let mut warnings = lint::findings(&input, read.parsed)?;
    let errors: Vec<_> = warnings.extract_if(.., |finding| finding.severity == Severity::Error).collect();
    if !errors.is_empty() {
        host.tell(Notice::Findings(errors));
        return Err(CommandError::Rejected);
    }
    drawn.mark(&mut read.resources);
    // The operator is to treat what is shared as a deploy does.
    let is_shared = |resource: &&mut Resource| input.environment.as_ref().is_some_and(|own| own.shares(&resource.id));
    for own in
        read.resources.iter_mut().filter(is_shared).filter_map(|resource| object_at(&mut resource.fields, "tags"))
    {
        own.entry(tags::MANAGEMENT).or_insert(Management::CreateOnly.word().into());
    }
    let assembly = Assembly { namespace, tool, is_policed, pass_groups, regenerates };
    let rendering = assemble(&input.files, documents, read.resources, &assembly);
    input.tell(&rendering.problems)?;
    host.tell(Notice::Findings(warnings));
    if uses_clock && tool == GitopsTool::ArgoCd {
        let warning = "the chart reads the clock, so the Application will be out of sync again and again";
        host.tell(Notice::Warning(warning.to_owned()));
    }
    Ok(rendering.text)
}
