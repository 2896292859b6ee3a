//! `aileron release`: what each command asks for. `change` carries it out.

mod change;
mod table;

use std::path::Path;
use std::process::ExitCode;

use aileron_client::{Client, Setting, Settings};
use aileron_runtime::{Conversation, Engine, wit};

use super::lint;
use crate::args::{Change, Context, Listing, Pace, ReleaseCommand, Rollback, Upgrade, Values, Writing};
use crate::error::Error;
use crate::files::{Files, Manifests};
use crate::session::{self, Need, Session};
use crate::{charts, terminal};

/// The org that holds the releases.
struct Org {
    name: String,
    settings: Settings,
    engine: &'static Engine,
    client: Client,
    pace: Pace,
}

pub async fn run(command: ReleaseCommand) -> Result<ExitCode, Error> {
    let here = Path::new("-");
    match command {
        ReleaseCommand::Install(deploy) => {
            let upgrade =
                Upgrade { install: true, reuse_values: false, reset_values: false, regenerate: false, deploy };
            deploy_chart(upgrade, false).await
        }
        ReleaseCommand::Upgrade(upgrade) => deploy_chart(upgrade, true).await,
        ReleaseCommand::Rollback(Rollback { change, revision, writing }) => {
            let (org, ledger) = open(&change, here).await?;
            let source = org.conversation().recall(&ledger, revision).await?;
            let manifests = Manifests { path: "-".into(), source, project: None, templates: None };
            // A revision names its own GVCs.
            let mut settings = org.settings.clone();
            settings.gvc = None;
            let Some(resources) = admit(manifests, settings, &writing)? else { return Ok(ExitCode::FAILURE) };
            change::carry_out(&org, &ledger, wit::Intent::Rollback(revision), resources, &change, &writing).await
        }
        ReleaseCommand::Uninstall(change) => {
            let (org, ledger) = open(&change, here).await?;
            change::carry_out(&org, &ledger, wit::Intent::Uninstall, Vec::new(), &change, &Writing::default()).await
        }
        ReleaseCommand::List(Listing { output, context }) => {
            let org = Org::connect(context, Pace::default(), here)?;
            table::print(&org.conversation().list(&org.name).await?, output, table::RELEASES)
        }
        ReleaseCommand::History { name, listing: Listing { output, context } } => {
            let org = Org::connect(context, Pace::default(), here)?;
            let ledger = org.conversation().open(&org.name, &name).await?;
            table::print(&org.conversation().history(&ledger).await?, output, table::HISTORY)
        }
    }
}

impl Org {
    fn connect(context: Context, pace: Pace, anchor: &Path) -> Result<Org, Error> {
        let settings = session::settings(context, anchor)?;
        let name = settings.org.as_ref().map(|org| org.value.clone()).unwrap_or_default();
        Ok(Org { name, engine: session::engine()?, client: Client::new(settings.connection()?)?, settings, pace })
    }

    fn conversation(&self) -> Conversation<'_> {
        Conversation { engine: self.engine, client: &self.client, concurrency: self.pace.concurrency.into() }
    }
}

async fn open(change: &Change, anchor: &Path) -> Result<(Org, String), Error> {
    let org = Org::connect(change.remote.context.clone(), change.remote.pace, anchor)?;
    let ledger = org.conversation().open(&org.name, &change.name).await?;
    Ok((org, ledger))
}

async fn deploy_chart(args: Upgrade, may_upgrade: bool) -> Result<ExitCode, Error> {
    let deploy = &args.deploy;
    let (org, ledger) = open(&deploy.change, &charts::anchor(&deploy.chart)).await?;
    let mut settings = org.settings.clone();
    let basis =
        org.conversation().basis(&ledger, args.install, may_upgrade, session::lower(&settings.gvc).as_ref()).await?;
    settings.gvc = basis.gvc.map(|value| Setting { value, from_flag: false }).or(settings.gvc);

    let mut job = charts::job(Some(deploy.change.name.clone()), &settings)?;
    job.namespace.clone_from(&deploy.writing.policy.namespace);
    let loses_randomness = basis.is_installed && basis.seed.is_none() && !args.regenerate;
    job.seed = basis.seed.filter(|_| !args.regenerate).unwrap_or(job.seed);
    if args.reuse_values || !args.reset_values && deploy.flags.values == Values::default() {
        let file =
            |text: String| aileron_template::wit::File { path: "the release's values".to_owned(), bytes: text.into() };
        (job.earlier_values, job.earlier_assignments) = (basis.values, basis.assignments);
        job.earlier_files = basis.value_files.into_iter().map(file).collect();
    }
    charts::add_values(&mut job, &deploy.flags.values)?;
    let value_files = job
        .earlier_files
        .iter()
        .chain(&job.value_files)
        .map(|file| String::from_utf8_lossy(&file.bytes).into_owned())
        .collect();
    let (gvc, seed) = (job.gvc.clone(), job.seed.clone());
    let rendered = charts::render(&deploy.chart, &deploy.flags, job)?;
    if rendered.uses_randomness && loses_randomness {
        terminal::warning("the chart draws random values, and `cpln helm` recorded no seed, so they change this once");
    }

    let manifests = charts::manifests(&deploy.chart, rendered.text.clone(), rendered.sources);
    let Some(resources) = admit(manifests, settings, &deploy.writing)? else { return Ok(ExitCode::FAILURE) };
    let aileron_template::wit::Provenance { metadata, defaults, values } = rendered.provenance;
    let (manifest, notes) = (rendered.text, rendered.notes);
    let intent =
        wit::Intent::Deploy(wit::Charted { metadata, defaults, values, value_files, manifest, notes, gvc, seed });
    change::carry_out(&org, &ledger, intent, resources, &deploy.change, &deploy.writing).await
}

/// The resources as the plugins leave them, unless lint or a policy objects.
fn admit(manifests: Manifests, settings: Settings, writing: &Writing) -> Result<Option<Vec<wit::Resource>>, Error> {
    let mut session = Session::over(Files::of(manifests)?, settings, Need::OrgAndGvc, Some(writing.policy.clone()))?;
    let reading = session.read(false)?;
    // It may be a Secret that has lost its label, whose resource would be pruned.
    if reading.problems.iter().any(|problem| problem.severity == wit::Severity::Skipped) {
        return Err(Error::ForeignInRelease);
    }
    Ok(lint::passes(&mut session, &writing.rules)?.then_some(reading.resources))
}
