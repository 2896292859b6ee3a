//! The stages that `apply` and releases go through, with their progress shown.

use std::collections::HashSet;

use aileron_client::Client;
use aileron_runtime::wit::{self, Goal};
use aileron_runtime::{Ending, Engine, Report, Runner, Vault, stop_signal};
use tokio::sync::watch;

use crate::args::Pace;
use crate::error::Error;
use crate::progress::Progress;
use crate::report::{self, Entry};
use crate::terminal;

/// From here on, an interrupt ends the stage under way, and not the process.
pub fn runner<'a>(engine: &'a Engine, client: &'a Client, vault: &'a dyn Vault, pace: Pace) -> Runner<'a> {
    let (concurrency, timeout) = (pace.concurrency.into(), pace.timeout);
    Runner { engine, client, vault, concurrency, timeout, interrupted: interruptions() }
}

pub async fn run(
    runner: &Runner<'_>,
    resources: &[wit::Resource],
    settings: &wit::Settings,
) -> Result<Vec<Report>, Error> {
    let activity = match settings.goal {
        _ if settings.preview => "Planning",
        Goal::Present => "Applying",
        Goal::Ready => "Waiting",
        Goal::Absent | Goal::Pruned => "Deleting",
    };
    Ok(runner.run(resources, settings, &Progress::new(activity, resources.len())).await?)
}

/// Waits for those of `resources` that were applied, and adds the outcome to their entries.
pub async fn wait(
    runner: &Runner<'_>,
    resources: &[wit::Resource],
    settings: &wit::Settings,
    entries: &mut [Entry],
) -> Result<(), Error> {
    let links: HashSet<&String> = entries.iter().filter(|it| it.succeeded()).map(|it| &it.link).collect();
    let applied: Vec<_> = resources.iter().filter(|it| links.contains(&it.id.link)).cloned().collect();
    let readiness = run(runner, &applied, &wit::Settings { goal: Goal::Ready, ..settings.clone() }).await?;
    report::add_readiness(entries, readiness);
    Ok(())
}

pub async fn prune(
    runner: &Runner<'_>,
    leftovers: &[wit::Leftover],
    settings: &wit::Settings,
) -> Result<Vec<Entry>, Error> {
    let (mut doomed, mut held) = (Vec::new(), Vec::new());
    for wit::Leftover { resource, held: reason } in leftovers {
        match reason {
            Some(reason) => held.push(Report::new(resource, Ending::Decided(wit::Verdict::Kept(reason.clone())))),
            None => doomed.push(resource.clone()),
        }
    }
    let pruned = run(runner, &doomed, &wit::Settings { goal: Goal::Pruned, ..settings.clone() }).await?;
    Ok(pruned.into_iter().chain(held).map(Entry::from).collect())
}

/// The first signal lets requests under way finish, and the summary print. The second does not wait.
fn interruptions() -> watch::Receiver<bool> {
    let (sender, receiver) = watch::channel(false);
    tokio::spawn(async move {
        stop_signal().await;
        terminal::say("Stopping once the requests under way are done. Interrupt again to stop now.");
        sender.send_replace(true);
        stop_signal().await;
        std::process::exit(1);
    });
    receiver
}
