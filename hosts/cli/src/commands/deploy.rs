//! `aileron deploy`, `promote` and `rollback`.

use std::process::ExitCode;

use aileron_runtime::wit::Source;
use aileron_runtime::wit::command::{Intent, Options};
use aileron_runtime::wit::report::{Action, Status};

use super::change::{Change, Request, conclude};
use crate::args::{Deploy, Input, MOST_REVISIONS, Ownership, Promote, RollBack};
use crate::environment::Environment;
use crate::error::Error;
use crate::files::{Files, Manifests};
use crate::plan_file::PlanFile;
use crate::report::Heading;
use crate::session::Session;
use crate::terminal;

pub fn deploy(args: Deploy) -> Result<ExitCode, Error> {
    run(args, None)
}

pub fn promote(Promote { from, mut deploy }: Promote) -> Result<ExitCode, Error> {
    if from == deploy.env {
        return Err(Error::PromotionToItself(from));
    }
    deploy.description.get_or_insert(format!("Promotion from {from}"));
    run(deploy, Some(from))
}

fn run(args: Deploy, from: Option<String>) -> Result<ExitCode, Error> {
    let options = Options {
        preview: args.dry_run || args.out.is_some(),
        deletes_data: args.prune_volume_sets,
        regenerates: args.regenerate,
        skips_jobs: args.skip_jobs,
        description: args.description,
        ..Options::default()
    };
    let request = Request {
        input: Input { env: Some(args.env), var: args.var, ..Input::default() },
        ownership: Ownership { release: None, take_over: args.take_over },
        remote: args.remote,
        options,
        checks: Some((args.rules, args.policy)),
        outputs: args.outputs,
        format: args.output,
        from,
        plan_file: args.out.map(PlanFile::Save),
    };
    Ok(conclude(&request.run()?))
}

pub fn roll_back(
    RollBack { env, revision, dry_run, output, rules, policy, remote }: RollBack,
) -> Result<ExitCode, Error> {
    let environment = Environment::find(&env)?;
    let mut settings = environment.connect(remote.context)?;
    // A revision names its own GVCs, and the engine fills this file from it.
    settings.gvc = None;
    let files = Files::of(Manifests::new("-".into(), Source { name: String::new(), bytes: Vec::new() }))?;
    let (input, console) = Session::over(files, settings.clone(), Some(policy))?.into_input(rules)?;
    let options =
        Options { preview: dry_run, wait: true, prune: true, most_revisions: MOST_REVISIONS, ..Options::default() };
    let (intent, release) = (Intent::Rollback(revision), Some(environment.declared.release));
    let change = Change { intent, release, options, pace: remote.pace, settings, outputs: ".aileron/outputs".into() };
    let heading = Heading { environment: Some(env.clone()), is_condensed: !dry_run, ..Heading::default() };
    let outcome = change.run_and_report(input, console, output, heading, true)?;
    if let (Status::Succeeded, Some(number)) = (outcome.status, outcome.revision) {
        if outcome.entries.iter().flatten().all(|entry| entry.action == Action::Unchanged) {
            terminal::say(
                "That revision was live already, so nothing has changed. To go further back, run this again.",
            );
        } else {
            terminal::say(format_args!("Environment {env} is rolled back, as revision {number}."));
        }
    }
    Ok(conclude(&outcome))
}
