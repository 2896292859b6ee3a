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
    Apply, Context, Delete, Format, Input, MOST_REVISIONS, Ownership, Pace, Plan, Policy, Pruning, Remote, Rules,
};
use crate::console::{Api, Console};
use crate::environment::Environment;
use crate::error::{COULD_NOT_RUN, Error};
use crate::output_store::OutputStore;
use crate::plan_file::{self, PlanFile};
use crate::report::Heading;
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

    /// With `plans_aloud`, a text report has the plan before the command carries that out.
    pub fn run_and_report(
        self,
        input: command::Input,
        console: Console,
        format: Format,
        heading: Heading,
        plans_aloud: bool,
    ) -> Result<Outcome, Error> {
        let shows_plan = plans_aloud && format == Format::Text;
        let console = Console { shows_plan, heading: heading.clone(), ..console };
        let mut outcome = self.run(input, console)?;
        // The plan was just shown.
        if shows_plan && !outcome.is_plan {
            outcome.jobs.clear();
            for entry in outcome.entries.iter_mut().flatten() {
                entry.changes.clear();
            }
        }
        report::print_outcome(&outcome, format, &Heading { jobs: outcome.jobs.clone(), ..heading })?;
        Ok(outcome)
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

/// What `plan`, `apply`, `delete`, `deploy` and `promote` have in common.
pub struct Request {
    pub input: Input,
    pub ownership: Ownership,
    pub remote: Remote,
    pub options: Options,
    /// Only a delete has none.
    pub checks: Option<(Rules, Policy)>,
    pub outputs: PathBuf,
    pub format: Format,
    /// The environment to promote from.
    pub from: Option<String>,
    pub plan_file: Option<PlanFile>,
}

pub fn plan(args: Plan) -> Result<ExitCode, Error> {
    let Plan {
        input,
        output,
        out,
        skip_jobs,
        exit_code,
        unmanaged,
        show_transforms,
        regenerate,
        rules,
        policy,
        ownership,
        pruning,
        remote,
    } = args;
    let options = Options {
        preview: true,
        lists_unmanaged: unmanaged,
        shows_transforms: show_transforms,
        skips_jobs: skip_jobs,
        ..writing(pruning, regenerate)
    };
    let (checks, plan_file) = (Some((rules, policy)), out.map(PlanFile::Save));
    let outcome = Request {
        input,
        ownership,
        remote,
        options,
        checks,
        outputs: PathBuf::new(),
        format: output,
        from: None,
        plan_file,
    }
    .run()?;
    let is_change = |action| matches!(action, Action::Create | Action::Update | Action::Delete | Action::Unmanaged);
    let differs = exit_code && outcome.entries.iter().flatten().any(|entry| is_change(entry.action));
    let code = conclude(&outcome);
    Ok(if differs && outcome.status == Status::Succeeded { ExitCode::FAILURE } else { code })
}

pub fn apply(
    Apply { input, plan, output, ready, outputs, regenerate, rules, policy, ownership, pruning, remote }: Apply,
) -> Result<ExitCode, Error> {
    let (options, checks) = (Options { wait: ready, ..writing(pruning, regenerate) }, Some((rules, policy)));
    let mut request =
        Request { input, ownership, remote, options, checks, outputs, format: output, from: None, plan_file: None };
    if let Some(path) = plan {
        plan_file::restore(&path, &mut request)?;
    }
    Ok(conclude(&request.run()?))
}

pub fn delete(
    Delete { input, output, dry_run, delete_volume_sets, ownership, remote }: Delete,
) -> Result<ExitCode, Error> {
    if let Some(name) = input.env {
        return Err(Error::DeleteOfEnvironment(name));
    }
    let options = Options { preview: dry_run, deletes_data: delete_volume_sets, ..Options::default() };
    let (outputs, from, plan_file) = Default::default();
    Ok(conclude(
        &Request { input, ownership, remote, options, checks: None, outputs, format: output, from, plan_file }.run()?,
    ))
}

fn writing(Pruning { prune, prune_volume_sets }: Pruning, regenerates: bool) -> Options {
    Options { prune, deletes_data: prune_volume_sets, regenerates, ..Options::default() }
}

impl Request {
    /// It prints the report, and leaves the outcome's error to [`conclude`].
    pub fn run(self) -> Result<Outcome, Error> {
        let recipe = plan_file::recipe(&self)?;
        let Request {
            input,
            ownership,
            remote: Remote { pace, context },
            mut options,
            checks,
            outputs,
            format,
            from,
            plan_file,
        } = self;
        let intent = if checks.is_some() { Intent::Apply } else { Intent::Delete };
        let ((rules, policy), Ownership { release, take_over }) = (checks.unzip(), ownership);
        let name = input.env.clone();
        let input = installed_version::keep_in_input(Input { release: release.clone(), ..input }, &context)?;
        let session = Session::connect(&input, context.clone(), policy)?;
        let settings = session.settings.clone();
        let (input, mut console) = session.into_input(rules.unwrap_or_default())?;
        if let Some(from) = from {
            let source = Environment::find(&from)?;
            let settings = source.connect(Context { org: None, gvc: None, ..context })?;
            // A saved plan has the images that were reviewed, whatever runs there by now.
            if !matches!(plan_file, Some(PlanFile::Follow(_))) {
                let reader = Console { api: Api::for_reading(settings.clone())?, ..Console::default() };
                options.promotion = Some(output!(Text, reader.run(Task::RunningImages(source.declared.clone()))?));
            }
            console.image_source = Some((source.declared.org, settings));
        }
        options.saved_plan = plan_file.as_ref().map(|file| file.for_engine(recipe, &settings)).transpose()?;
        let (is_deploy, options) =
            (name.is_some() && !options.preview, Options { take_over, most_revisions: MOST_REVISIONS, ..options });
        let change = Change { intent, release, options, pace, settings, outputs };
        let heading = Heading { environment: name.clone(), is_condensed: is_deploy, ..Heading::default() };
        let outcome = change.run_and_report(input, console, format, heading, is_deploy)?;
        if let (Some(PlanFile::Save(path)), Some(text)) = (&plan_file, &outcome.saved_plan) {
            plan_file::save(path, text)?;
        }
        if let (Some(name), true, Status::Succeeded) = (name, is_deploy, outcome.status) {
            match outcome.revision {
                Some(number) => terminal::say(format_args!("Environment {name} is deployed, as revision {number}.")),
                None => terminal::say(format_args!("Environment {name} is up to date.")),
            }
        }
        Ok(outcome)
    }
}
