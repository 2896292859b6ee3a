//! `aileron plan`, `apply` and `delete`: the same job, with different flags.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use aileron_client::Settings;
use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::command::{self, ChangeTask, Intent, Options};
use aileron_runtime::wit::report::{Action, Outcome, Status};

use crate::args::{
    Apply, Delete, Format, Input, MOST_REVISIONS, Ownership, Pace, Plan, Policy, Pruning, Remote, Rules,
};
use crate::console::{Api, Console};
use crate::error::{COULD_NOT_RUN, Error};
use crate::output_store::OutputStore;
use crate::session::Session;
use crate::{installed_version, report, terminal};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5 * 60);

/// What a command that writes asks for, besides its input.
pub struct Change {
    pub intent: Intent,
    pub release: Option<String>,
    pub options: Options,
    pub pace: Pace,
    pub settings: Settings,
    pub outputs: PathBuf,
}

impl Change {
    pub fn run(self, input: command::Input, console: Console) -> Result<Outcome, Error> {
        let Change { intent, release, options, pace, settings, outputs } = self;
        let timeout_ms = pace.timeout.unwrap_or(DEFAULT_TIMEOUT).as_millis().try_into().unwrap_or(u64::MAX);
        let options = Options {
            concurrency: pace.concurrency.into(),
            timeout_ms,
            waits_on_progress: pace.timeout.is_none(),
            ..options
        };
        let user =
            std::env::var("USER").or_else(|_| std::env::var("USERNAME")).unwrap_or_else(|_| "aileron".to_owned());
        let holder =
            format!("{user}@{} (process {})", hostname::get().unwrap_or_default().display(), std::process::id());
        let console = Console { api: Api::for_writing(settings), outputs: OutputStore(outputs), ..console };
        Ok(output!(Outcome, console.run(Task::Change(ChangeTask { input, intent, release, options, holder }))?))
    }
}

/// Tells of the outcome's error, if it has one.
pub fn conclude(outcome: &Outcome) -> ExitCode {
    if let Some(error) = &outcome.error {
        terminal::error(error);
    }
    match outcome.status {
        Status::Succeeded => ExitCode::SUCCESS,
        Status::Failed => ExitCode::FAILURE,
        Status::CouldNotRun => ExitCode::from(COULD_NOT_RUN),
    }
}

pub fn plan(args: Plan) -> Result<ExitCode, Error> {
    let options = writing(args.pruning, args.regenerate);
    let options =
        Options { preview: true, lists_unmanaged: args.unmanaged, shows_transforms: args.show_transforms, ..options };
    let checks = Some((args.rules, args.policy));
    let outcome = run(args.input, args.ownership, args.remote, options, checks, PathBuf::new())?;
    let is_change = |action| matches!(action, Action::Create | Action::Update | Action::Delete | Action::Unmanaged);
    let differs = args.exit_code && outcome.entries.iter().flatten().any(|entry| is_change(entry.action));
    let code = print(&outcome, args.output)?;
    Ok(if differs && outcome.status == Status::Succeeded { ExitCode::FAILURE } else { code })
}

pub fn apply(args: Apply) -> Result<ExitCode, Error> {
    let options = Options { wait: args.ready, ..writing(args.pruning, args.regenerate) };
    let checks = Some((args.rules, args.policy));
    print(&run(args.input, args.ownership, args.remote, options, checks, args.outputs)?, args.output)
}

pub fn delete(args: Delete) -> Result<ExitCode, Error> {
    let options = Options { preview: args.dry_run, deletes_data: args.delete_volume_sets, ..Options::default() };
    print(&run(args.input, args.ownership, args.remote, options, None, PathBuf::new())?, args.output)
}

fn writing(Pruning { prune, prune_volume_sets }: Pruning, regenerates: bool) -> Options {
    Options { prune, deletes_data: prune_volume_sets, regenerates, ..Options::default() }
}

/// Only a delete has no `checks`.
fn run(
    input: Input,
    Ownership { release, take_over }: Ownership,
    Remote { pace, context }: Remote,
    options: Options,
    checks: Option<(Rules, Policy)>,
    outputs: PathBuf,
) -> Result<Outcome, Error> {
    let intent = if checks.is_some() { Intent::Apply } else { Intent::Delete };
    let (rules, policy) = checks.unzip();
    let input = installed_version::keep_in_input(Input { release: release.clone(), ..input }, &context)?;
    let session = Session::open(&input, context, policy)?;
    let options = Options { take_over, most_revisions: MOST_REVISIONS, ..options };
    let change = Change { intent, release, options, pace, settings: session.settings.clone(), outputs };
    let (input, console) = session.into_input(rules.unwrap_or_default())?;
    change.run(input, console)
}

fn print(outcome: &Outcome, format: Format) -> Result<ExitCode, Error> {
    let code = conclude(outcome);
    report::print_outcome(outcome, format, &report::Heading::default()).map(|()| code)
}
