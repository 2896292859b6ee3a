//! From a task to its run: reading the input, and for an environment, what it keeps from its last deploy.

use aileron_deploy::promotion::{Running, Transfer};
use aileron_environment::definition::Target;
use aileron_environment::record::Record;
use aileron_manifest::read::file::Keep;
use aileron_protocol::command::{self, ChangeTask, FileRole, InputFile, Intent, Options, Retirement};
use aileron_protocol::report::{Notice, Outcome, Status};
use aileron_protocol::{Host, Setting, Source};
use aileron_reconcile::reconcile::{Api, BatchError};
use aileron_reconcile::release::ReleaseHistory;

use super::error::RunError;
use super::saved::Saved;
use super::{Run, entry};
use crate::environments::{earlier_record, has_expired, visible_history};
use crate::error::CommandError;
use crate::input::{self, Context, Input, Need, Pinning, Read};
use crate::lint;
use crate::lookups::Lookups;

/// How often a deploy starts afresh because another has finished while it waited for the lock.
const MOST_RESTARTS: usize = 3;

/// What is settled before the input is read.
#[derive(Default)]
struct Start {
    context: Context,
    /// If it has been read, or could not be.
    history: Option<Option<ReleaseHistory>>,
    transfers: Vec<Transfer>,
    is_expiry: bool,
}

pub(crate) async fn run(host: &Host, mut task: ChangeTask) -> Result<Outcome, CommandError> {
    let mut start = Start::default();
    let saved = Saved::open(host, &mut task, &mut start.context)?;
    if let Intent::Retire(retirement) = task.intent.clone() {
        return retire(host, task, &retirement).await;
    }
    if task.input.environment.is_none() {
        return Ok(carry_out(host, task, start, saved).await?.0);
    }
    let (definition, target) = input::target(&task.input)?;
    (task.release, task.options.prune, task.options.wait) = (Some(target.release.clone()), true, true);
    let mut restarts = 0;
    loop {
        let start = Box::pin(remember(host, &task, &definition.name, &target, start.context.clone())).await?;
        let (outcome, is_outdated) = carry_out(host, task.clone(), start, saved.clone()).await?;
        restarts += 1;
        if !is_outdated || restarts > MOST_RESTARTS {
            return Ok(outcome);
        }
    }
}

/// Also gives whether the run stopped because what it took from the last deploy is no longer so.
async fn carry_out(
    host: &Host,
    mut task: ChangeTask,
    start: Start,
    mut saved: Option<Saved>,
) -> Result<(Outcome, bool), CommandError> {
    let Start { context, history, transfers, is_expiry } = start;
    let (gvc, given) = (task.input.gvc.clone(), std::mem::take(&mut task.input));
    let again = saved.as_ref().map(|_| given.clone());
    let mut input = match task.intent {
        Intent::Apply | Intent::Delete => Input::open_in(host, given, Need::OrgAndGvc, &context).await?,
        _ => Input::unrendered(host, given, Need::OrgAndGvc)?,
    };
    let (mut read, lookups) = (Read::default(), Lookups::new(Api::new(host, task.options.concurrency)));
    match task.intent {
        Intent::Apply if input.is_partial && !task.options.preview => return Err(CommandError::PartialPlan),
        Intent::Apply => {
            read = input.read(Keep::Documents, task.options.shows_transforms).await?;
            lint::require_pass(&mut input, std::mem::take(&mut read.parsed), &lookups).await?;
        }
        // A mistake in a manifest is no reason to keep its resource.
        Intent::Delete => read = input.read(Keep::Resources, false).await?,
        _ => input.let_charts_override_gvc(),
    }
    let transforms = entry::transforms(&mut read, &input.sensitive);
    let gvc = if input.environment.is_some() { input.defaults.gvc.clone() } else { gvc };
    let mut run = Run { transfers, is_expiry, ..Run::new(&input, read, task, gvc, lookups) };
    let result = async {
        let history = match history {
            Some(history) => history,
            None => run.history().await?,
        };
        if let (Some(saved), Some(given)) = (&mut saved, again) {
            Box::pin(saved.read_input(host, given, &context, history.as_ref())).await?;
        }
        run.saved = saved;
        run.run(&mut input, history).await
    };
    let result = result.await;
    let is_outdated = matches!(result, Err(RunError::Outdated));
    Ok((run.into_outcome(result, transforms)?, is_outdated))
}

/// Reads what an environment keeps from its last deploy, and lays a promotion over that.
async fn remember(
    host: &Host,
    task: &ChangeTask,
    project: &str,
    target: &Target,
    mut context: Context,
) -> Result<Start, CommandError> {
    let api = Api::new(host, task.options.concurrency);
    let history = visible_history(api, &target.org, &target.release).await?;
    if history.is_none() && !task.options.preview {
        return Err(CommandError::Refused(RunError::Unrecordable.to_string()));
    }
    if history.is_none() {
        let note = "the token may not reveal the environment's history, so the plan leaves out what earlier deploys were given or promoted";
        host.tell(Notice::Warning(note.to_owned()));
    }
    context.deployed = history.as_ref().map(earlier_record).transpose()?.unwrap_or_default();
    context.earlier = context.deployed.clone();
    let Record { project: recorded, name, .. } = &context.deployed;
    if !recorded.is_empty() && recorded != project {
        return Err(CommandError::Refused(format!(
            "release {} is the environment {name} of project {recorded}; rename one of the two",
            target.release
        )));
    }
    let mut transfers = Vec::new();
    if let Some(promotion) = &task.options.promotion {
        let running: Running = serde_json::from_str(promotion)
            .map_err(|_| CommandError::Refused("the plan's promotion cannot be read; plan again".to_owned()))?;
        context.earlier.pins.clear();
        let unpinned = Context { is_warned: true, pinning: Pinning::Pending, ..context.clone() };
        let given = command::Input { policies: Default::default(), ..task.input.clone() };
        let read = Input::open_in(host, given, Need::OrgAndGvc, &unpinned).await?.read(Keep::Resources, false).await?;
        (context.earlier.pins, transfers) = running.pins(api, target, &read.resources, &context.deployed.pins).await?;
        context.pinning = Pinning::New;
    }
    Ok(Start { context, history: Some(history), transfers, is_expiry: false })
}

/// Deletes an environment by its record alone.
async fn retire(host: &Host, mut task: ChangeTask, retirement: &Retirement) -> Result<Outcome, CommandError> {
    let (org, release) = (task.input.org.clone().map(|org| org.value), task.release.clone().unwrap_or_default());
    let api = Api::new(host, task.options.concurrency);
    let history = ReleaseHistory::open(api, &org.clone().unwrap_or_default(), &release).await?;
    let record = earlier_record(&history)?;
    if record.name.is_empty() && history.last_row().is_some() && history.last_environment().is_none() {
        let cause =
            format!("release {release} was not deployed as an environment; `aileron release uninstall` deletes it");
        return Err(CommandError::Refused(cause));
    }
    if !record.name.is_empty() && record.name != retirement.name {
        return Err(CommandError::Refused(format!(
            "release {release} is the environment {} of project {}",
            record.name, record.project
        )));
    }
    if history.last_row().is_none() || retirement.is_expiry && !has_expired(&history, host.now()) {
        let failed = |failure| BatchError { doing: "look for the environment".to_owned(), failure };
        api.confirm_org(&org.unwrap_or_default()).await.map_err(failed)?;
        let (entries, is_plan, error, revision, notes, jobs, saved_plan) = Default::default();
        return Ok(Outcome { entries, is_plan, error, status: Status::Succeeded, revision, notes, jobs, saved_plan });
    }
    // Both must say so: a branch cannot make staging's data disposable, and nor can an edit that was never deployed.
    task.options.deletes_data |= retirement.may_expire && record.expires_ms.is_some();
    (task.intent, task.options.prune) = (Intent::Uninstall, true);
    let start = Start { history: Some(Some(history)), is_expiry: retirement.is_expiry, ..Start::default() };
    Ok(carry_out(host, task, start, None).await?.0)
}

/// A rollback to a revision as it was recorded. That passed lint and the policies then, and must not be refused now.
pub(super) fn restoring(org: &str, release: &str, number: u32, options: Options) -> ChangeTask {
    let source = Source { name: String::new(), bytes: Vec::new() };
    let input = command::Input {
        files: vec![InputFile { source, role: FileRole::Stream, project: None, is_policy: false }],
        org: Some(Setting { value: org.to_owned(), from_flag: false }),
        rules: vec!["all=off".to_owned()],
        ..command::Input::default()
    };
    ChangeTask {
        input,
        intent: Intent::Rollback(Some(number)),
        release: Some(release.to_owned()),
        options,
        holder: String::new(),
    }
}

/// The plan that would make what is live match a revision again.
pub(crate) async fn compare_with_revision(
    host: &Host,
    (org, release): (&str, &str),
    (history, number): (ReleaseHistory, u32),
    concurrency: u32,
) -> Result<Outcome, CommandError> {
    let task = restoring(org, release, number, Options { preview: true, concurrency, ..Options::default() });
    Ok(carry_out(host, task, Start { history: Some(Some(history)), ..Start::default() }, None).await?.0)
}
