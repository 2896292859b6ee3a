//! `aileron release`: what each command asks for, and what it says at the end.

mod table;

use std::path::Path;
use std::process::ExitCode;

use aileron_client::{Client, Settings};
use aileron_runtime::wit::run::{Deployment, Intent, Options, Status};
use aileron_runtime::{Conversation, wit};

use crate::args::{Change, Format, Listing, Pace, ReleaseCommand, Rollback, Uninstall, Upgrade, Values, Writing};
use crate::charts::{self, Chart};
use crate::error::Error;
use crate::files::{Files, Manifests};
use crate::job::{self, Job};
use crate::report::{self, Entry, Tense};
use crate::session::{self, Need, Session};
use crate::terminal;

pub async fn run(command: ReleaseCommand) -> Result<ExitCode, Error> {
    let settings = |change: &Change| session::settings(change.remote.context.clone(), Path::new("-"));
    match command {
        ReleaseCommand::Install(deploy) => {
            let upgrade =
                Upgrade { install: true, reuse_values: false, reset_values: false, regenerate: false, deploy };
            deploy_chart(upgrade, false).await
        }
        ReleaseCommand::Upgrade(upgrade) => deploy_chart(upgrade, true).await,
        ReleaseCommand::Rollback(Rollback { change, revision, regenerate, writing }) => {
            let mut settings = settings(&change)?;
            // A revision names its own GVCs.
            settings.gvc = None;
            let recalled = Manifests::new("-".into(), wit::Source { name: String::new(), bytes: Vec::new() });
            carry_out(Intent::Rollback(revision), Some(recalled), settings, change, writing, regenerate).await
        }
        ReleaseCommand::Uninstall(Uninstall { change, take_over }) => {
            let writing = Writing { take_over, ..Writing::default() };
            carry_out(Intent::Uninstall, None, settings(&change)?, change, writing, false).await
        }
        ReleaseCommand::List(listing) => show(None, listing).await,
        ReleaseCommand::History { name, listing } => show(Some(name), listing).await,
    }
}

/// One release's revisions, or the last of each.
async fn show(name: Option<String>, Listing { output, context }: Listing) -> Result<ExitCode, Error> {
    let settings = session::settings(context, Path::new("-"))?;
    let org = settings.org.as_ref().map(|org| org.value.clone()).unwrap_or_default();
    let (engine, client) = (session::engine()?, Client::new(settings.connection()?)?);
    let conversation = Conversation { engine, client: &client, concurrency: Pace::default().concurrency.into() };
    match name {
        Some(name) => table::print(&conversation.history(&org, &name).await?, output, table::HISTORY),
        None => table::print(&conversation.list(&org).await?, output, table::RELEASES),
    }
}

async fn deploy_chart(args: Upgrade, upgrade: bool) -> Result<ExitCode, Error> {
    let deploy = args.deploy;
    let settings = session::settings(deploy.change.remote.context.clone(), &charts::anchor(&deploy.chart))?;
    let mut job = charts::job(Some(deploy.change.name.clone()), &settings)?;
    job.namespace.clone_from(&deploy.writing.policy.namespace);
    let chart = Some(Box::new(Chart::open(&deploy.chart, &deploy.flags, job)?));
    let reuses_values = args.reuse_values || !args.reset_values && deploy.flags.values == Values::default();
    let intent = Intent::Deploy(Deployment { install: args.install, upgrade, reuses_values });
    let manifests = Manifests { chart, ..charts::manifests(&deploy.chart) };
    carry_out(intent, Some(manifests), settings, deploy.change, deploy.writing, args.regenerate).await
}

/// The engine has `manifests` filled in, once it has read the release's history.
async fn carry_out(
    intent: Intent,
    manifests: Option<Manifests>,
    settings: Settings,
    Change { name, dry_run, prune_volume_sets, output, remote }: Change,
    Writing { wait, take_over, description, history_max, outputs, rules, policy }: Writing,
    regenerates: bool,
) -> Result<ExitCode, Error> {
    let open = |manifests| Session::over(Files::of(manifests)?, settings.clone(), Need::OrgAndGvc, Some(policy));
    let input = manifests.map(open).transpose()?.map(|session| (session, rules));
    let (preview, deletes_data, most_revisions) = (dry_run, prune_volume_sets, history_max);
    let options = Options {
        preview,
        take_over,
        wait,
        prune: true,
        deletes_data,
        regenerates,
        description,
        most_revisions,
        ..Options::default()
    };
    let (is_uninstall, release) = (intent == Intent::Uninstall, Some(name.clone()));
    let mut outcome =
        Job { intent, release, options, pace: remote.pace, settings, input, outputs, format: output }.run().await?;

    if let Some(mut entries) = outcome.entries.take().map(report::entries) {
        if output == Format::Text && !outcome.is_plan {
            entries.iter_mut().for_each(Entry::forget_changes);
        }
        report::print(&entries, output, if outcome.is_plan { Tense::Planned } else { Tense::Done })?;
    }
    match (outcome.status, outcome.revision) {
        _ if outcome.error.is_some() || outcome.is_plan => {}
        (Status::Succeeded, None) => terminal::say(format_args!("Release {name} is up to date.")),
        (Status::Succeeded, _) if is_uninstall => terminal::say(format_args!("Release {name} is uninstalled.")),
        (Status::Succeeded, Some(number)) => {
            terminal::say(format_args!("Release {name} is deployed, as revision {number}."));
            outcome.notes.trim().lines().for_each(|line| terminal::say(terminal::printable(line)));
        }
        _ => terminal::error(format_args!("release {name} is not done; running the command again carries on")),
    }
    Ok(job::conclude(&outcome))
}
