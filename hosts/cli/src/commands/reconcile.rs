//! `aileron plan`, `apply` and `delete`: the same job, with different flags.

use std::path::PathBuf;
use std::process::ExitCode;

use aileron_runtime::wit;
use aileron_runtime::wit::run::{self, Intent, Options, Status};

use super::lint;
use crate::args::{Apply, Delete, Format, Input, MOST_REVISIONS, Ownership, Plan, Policy, Pruning, Remote, Rules};
use crate::error::Error;
use crate::job::{self, Job};
use crate::report::{self, Tense};
use crate::session::{Need, Session};

/// What a command asks for.
struct Request {
    input: Input,
    output: Format,
    ownership: Ownership,
    remote: Remote,
    options: Options,
    /// `None` for a delete: a mistake in a manifest is no reason to keep its resource.
    checks: Option<(Rules, Policy)>,
    show_transforms: bool,
    fail_on_changes: bool,
    outputs: PathBuf,
}

impl Request {
    fn new(input: Input, output: Format, ownership: Ownership, remote: Remote, options: Options) -> Request {
        let input = Input { release: ownership.release.clone(), ..input };
        let options = Options { take_over: ownership.take_over, most_revisions: MOST_REVISIONS, ..options };
        let (checks, show_transforms, fail_on_changes, outputs) = Default::default();
        Request { input, output, ownership, remote, options, checks, show_transforms, fail_on_changes, outputs }
    }
}

fn writing(Pruning { prune, prune_volume_sets }: Pruning, regenerates: bool) -> Options {
    Options { prune, deletes_data: prune_volume_sets, regenerates, ..Options::default() }
}

pub async fn plan(args: Plan) -> Result<ExitCode, Error> {
    let options = Options { preview: true, lists_unmanaged: args.unmanaged, ..writing(args.pruning, args.regenerate) };
    let request = Request::new(args.input, args.output, args.ownership, args.remote, options);
    let (checks, show_transforms) = (Some((args.rules, args.policy)), args.show_transforms);
    run(Request { checks, show_transforms, fail_on_changes: args.exit_code, ..request }).await
}

pub async fn apply(args: Apply) -> Result<ExitCode, Error> {
    let options = Options { wait: args.ready, ..writing(args.pruning, args.regenerate) };
    let request = Request::new(args.input, args.output, args.ownership, args.remote, options);
    run(Request { checks: Some((args.rules, args.policy)), outputs: args.outputs, ..request }).await
}

pub async fn delete(args: Delete) -> Result<ExitCode, Error> {
    let options = Options { preview: args.dry_run, deletes_data: args.delete_volume_sets, ..Options::default() };
    run(Request::new(args.input, args.output, args.ownership, args.remote, options)).await
}

async fn run(request: Request) -> Result<ExitCode, Error> {
    let Request { input, output, ownership, remote, options, checks, show_transforms, fail_on_changes, outputs } =
        request;
    let (rules, policy) = checks.unzip();
    let mut session = Session::open(&input, remote.context, Need::OrgAndGvc, policy)?;
    if session.files.are_partial && rules.is_some() && !options.preview {
        return Err(Error::PartialPlan);
    }
    // The policies' objections come again with lint's findings, which have their exact places.
    let wit::Reading { resources, gaps, edits, .. } = session.read(show_transforms)?;
    if rules.as_ref().map(|rules| lint::passes(&mut session, rules)).transpose()? == Some(false) {
        return Ok(ExitCode::FAILURE);
    }
    let edits = edits.into_iter().zip(&resources).map(|(edits, it)| (it.id.link.clone(), edits)).collect();
    let sensitive = std::mem::take(&mut session.files.sensitive);
    let is_one_chart = session.files.manifests.len() == 1 && session.files.are_charts();
    let texts = sensitive.iter().cloned().collect();
    let read = run::Input { resources, gaps, charts: session.charts(), is_one_chart, sensitive: texts };
    let intent = if rules.is_some() { Intent::Apply(read) } else { Intent::Delete(read) };
    let (release, pace, settings) = (ownership.release, remote.pace, session.settings.clone());
    let input = Some((session, rules.unwrap_or_default()));
    let mut outcome = Job { intent, release, options, pace, settings, input, outputs, format: output }.run().await?;

    let code = job::conclude(&outcome);
    let Some(mut entries) = outcome.entries.take().map(report::entries) else { return Ok(code) };
    report::add_transforms(&mut entries, edits);
    report::hide_in_transforms(&mut entries, &sensitive);
    report::print(&entries, output, if outcome.is_plan { Tense::Planned } else { Tense::Done })?;
    let differs = fail_on_changes && entries.iter().any(|entry| entry.action.is_change());
    Ok(if differs && outcome.status == Status::Succeeded { ExitCode::FAILURE } else { code })
}
