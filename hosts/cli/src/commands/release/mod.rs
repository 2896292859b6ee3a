//! `aileron release`: what each command asks for, and what it says at the end.

mod table;

use std::path::Path;
use std::process::ExitCode;

use aileron_client::Settings;
use aileron_runtime::output;
use aileron_runtime::wit::command::{Deployment, HistoryTask, Intent, Options};
use aileron_runtime::wit::report::Status;
use aileron_runtime::wit::{self, Task};

use super::change;
use crate::args::{Change, Listing, ReleaseCommand, Rollback, TableFormat, Uninstall, Upgrade, Values, Writing};
use crate::charts::{self, Chart};
use crate::console::{Api, Console};
use crate::error::Error;
use crate::files::{Files, Manifests};
use crate::session::{self, Session};
use crate::{installed_version, report, terminal};

pub fn run(command: ReleaseCommand) -> Result<ExitCode, Error> {
    let settings = |change: &Change| session::settings(change.remote.context.clone(), Path::new("-"));
    match command {
        ReleaseCommand::Install(deploy) => {
            let upgrade =
                Upgrade { install: true, reuse_values: false, reset_values: false, regenerate: false, deploy };
            deploy_chart(upgrade, false)
        }
        ReleaseCommand::Upgrade(upgrade) => deploy_chart(upgrade, true),
        ReleaseCommand::Rollback(Rollback { change, revision, regenerate, writing }) => {
            let mut settings = settings(&change)?;
            // A revision names its own GVCs.
            settings.gvc = None;
            let recalled = Manifests::new("-".into(), wit::Source { name: String::new(), bytes: Vec::new() });
            carry_out(Intent::Rollback(revision), Some(recalled), settings, change, writing, regenerate)
        }
        ReleaseCommand::Uninstall(Uninstall { change, take_over }) => {
            let writing = Writing { take_over, ..Writing::default() };
            carry_out(Intent::Uninstall, None, settings(&change)?, change, writing, false)
        }
        ReleaseCommand::List(listing) => show(None, listing),
        ReleaseCommand::History { name, listing } => show(Some(name), listing),
    }
}

/// One release's revisions, or the last of each.
fn show(name: Option<String>, Listing { output, context }: Listing) -> Result<ExitCode, Error> {
    history(name, session::settings(context, Path::new("-"))?, output)
}

pub fn history(name: Option<String>, settings: Settings, output: TableFormat) -> Result<ExitCode, Error> {
    let org = settings.org.as_ref().map(|org| org.value.clone()).unwrap_or_default();
    let columns = if name.is_some() { table::HISTORY } else { table::RELEASES };
    let console = Console { api: Api::for_reading(settings)?, ..Console::default() };
    table::print(&output!(Revisions, console.run(Task::History(HistoryTask { org, release: name }))?), output, columns)
}

fn deploy_chart(args: Upgrade, upgrade: bool) -> Result<ExitCode, Error> {
    let mut deploy = args.deploy;
    let settings = session::settings(deploy.change.remote.context.clone(), &charts::anchor(&deploy.chart))?;
    if upgrade {
        installed_version::keep(&mut deploy.flags, &deploy.chart, &deploy.change.name, &settings)?;
    }
    let job = charts::job(Some(deploy.change.name.clone()), deploy.writing.policy.namespace.clone(), &settings)?;
    let manifests = Manifests::of_chart(&deploy.chart, Chart::open(&deploy.chart, &deploy.flags, job, true)?);
    let reuses_values = args.reuse_values || !args.reset_values && deploy.flags.values == Values::default();
    let intent = Intent::Deploy(Deployment { install: args.install, upgrade, reuses_values });
    carry_out(intent, Some(manifests), settings, deploy.change, deploy.writing, args.regenerate)
}

/// The engine has `manifests` filled in, once it has read the release's history.
fn carry_out(
    intent: Intent,
    manifests: Option<Manifests>,
    settings: Settings,
    Change { name, dry_run, prune_volume_sets, output, remote }: Change,
    Writing { wait, take_over, no_hooks, description, history_max, outputs, rules, policy }: Writing,
    regenerates: bool,
) -> Result<ExitCode, Error> {
    let files = manifests.map(Files::of).transpose()?.unwrap_or_default();
    let (input, console) = Session::over(files, settings.clone(), Some(policy))?.into_input(rules)?;
    let (preview, deletes_data, most_revisions) = (dry_run, prune_volume_sets, history_max);
    let options = Options {
        preview,
        take_over,
        wait,
        prune: true,
        deletes_data,
        regenerates,
        skips_jobs: no_hooks,
        description,
        most_revisions,
        ..Options::default()
    };
    let (is_uninstall, release) = (intent == Intent::Uninstall, Some(name.clone()));
    let heading = report::Heading { is_condensed: !dry_run, ..report::Heading::default() };
    let change = change::Change { intent, release, options, pace: remote.pace, settings, outputs };
    let outcome = change.run_and_report(input, console, output, heading, true)?;
    match (outcome.status, outcome.revision) {
        _ if outcome.error.is_some() || outcome.is_plan => {}
        (Status::Succeeded, None) => terminal::say(format_args!("Release {name} is up to date.")),
        (Status::Succeeded, _) if is_uninstall => terminal::say(format_args!("Release {name} is uninstalled.")),
        (Status::Succeeded, Some(number)) => {
            terminal::say(format_args!("Release {name} is deployed, as revision {number}."));
            for line in outcome.notes.trim().lines() {
                terminal::say(terminal::printable(line));
            }
        }
        _ => terminal::error(format_args!("release {name} is not done; running the command again carries on")),
    }
    Ok(change::conclude(&outcome))
}
