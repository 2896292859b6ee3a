//! `aileron plan`, `apply` and `delete`: the same run, with different goals.

use std::path::PathBuf;
use std::process::ExitCode;

use aileron_client::Client;
use aileron_runtime::wit::{self, Goal};
use aileron_runtime::{Conversation, Report, Runner};

use super::lint;
use crate::args::{Apply, Delete, Format, Input, Ownership, Plan, Policy, Pruning, Remote, Rules};
use crate::error::{COULD_NOT_RUN, Error};
use crate::report::{self, Entry, Tense};
use crate::session::{Need, Session};
use crate::{stages, terminal, vault};

/// What a command asks for.
struct Job {
    input: Input,
    output: Format,
    ownership: Ownership,
    remote: Remote,
    goal: Goal,
    tense: Tense,
    /// `None` where nothing is checked: a mistake in a manifest is no reason to keep its resource.
    checks: Option<(Rules, Policy)>,
    show_transforms: bool,
    pruning: Pruning,
    wait_until_ready: bool,
    fail_on_changes: bool,
    list_unmanaged: bool,
    outputs: PathBuf,
}

impl Job {
    fn new(goal: Goal, tense: Tense, input: Input, output: Format, ownership: Ownership, remote: Remote) -> Job {
        let (pruning, outputs) = (Pruning::default(), PathBuf::new());
        Job {
            input: Input { release: ownership.release.clone(), ..input },
            output,
            ownership,
            remote,
            goal,
            tense,
            checks: None,
            show_transforms: false,
            pruning,
            wait_until_ready: false,
            fail_on_changes: false,
            list_unmanaged: false,
            outputs,
        }
    }
}

pub async fn plan(args: Plan) -> Result<ExitCode, Error> {
    let Plan { input, output, exit_code, unmanaged, show_transforms, rules, policy, ownership, pruning, remote } = args;
    let job = Job::new(Goal::Present, Tense::Planned, input, output, ownership, remote);
    run(Job {
        checks: Some((rules, policy)),
        show_transforms,
        pruning,
        fail_on_changes: exit_code,
        list_unmanaged: unmanaged,
        ..job
    })
    .await
}

pub async fn apply(args: Apply) -> Result<ExitCode, Error> {
    let Apply { input, output, ready, outputs, rules, policy, ownership, pruning, remote } = args;
    let job = Job::new(Goal::Present, Tense::Done, input, output, ownership, remote);
    run(Job { checks: Some((rules, policy)), pruning, wait_until_ready: ready, outputs, ..job }).await
}

pub async fn delete(Delete { input, output, dry_run, ownership, remote }: Delete) -> Result<ExitCode, Error> {
    let tense = if dry_run { Tense::Planned } else { Tense::Done };
    run(Job::new(Goal::Absent, tense, input, output, ownership, remote)).await
}

async fn run(job: Job) -> Result<ExitCode, Error> {
    let (rules, policy) = job.checks.unzip();
    let mut session = Session::open(&job.input, job.remote.context, Need::OrgAndGvc, policy)?;
    if session.files.are_partial && job.goal == Goal::Present && job.tense == Tense::Done {
        return Err(Error::PartialPlan);
    }
    // The policies' objections come again with lint's findings, which have their exact places.
    let wit::Reading { resources, gaps, edits, .. } = session.read(job.show_transforms)?;
    if rules.map(|rules| lint::passes(&mut session, &rules)).transpose()? == Some(false) {
        return Ok(ExitCode::FAILURE);
    }
    if session.files.uses_randomness && job.goal == Goal::Present {
        terminal::warning("the chart draws random values, which differ on every run; `aileron release` keeps them");
    }
    let (client, vault) = (Client::new(session.settings.connection()?)?, vault::Folder(job.outputs));
    let runner = stages::runner(session.engine, &client, &vault, job.remote.pace);
    let settings = wit::Settings {
        goal: job.goal,
        preview: job.tense == Tense::Planned,
        owner: job.ownership.release.map(wit::Owner::Release),
        take_over: job.ownership.take_over,
    };
    let reports = stages::run(&runner, &resources, &settings).await?;
    let could_not_run = reports.iter().all(|it| !it.succeeded()) && reports.iter().any(Report::could_not_connect);
    let mut entries: Vec<Entry> = reports.into_iter().map(Entry::from).collect();
    report::add_transforms(&mut entries, resources.iter().map(|it| &it.id.link).zip(edits).collect());

    if job.wait_until_ready {
        stages::wait(&runner, &resources, &settings, &mut entries).await?;
    }
    let mut succeeded = entries.iter().all(Entry::succeeded);
    let conversation = Conversation { engine: session.engine, client: &client, concurrency: runner.concurrency };
    let unmanaged =
        if job.list_unmanaged && !could_not_run { conversation.unmanaged(&resources).await? } else { Vec::new() };
    if let (true, Some(owner)) = (job.pruning.prune, settings.owner.clone()) {
        let default_gvc = session.settings.gvc.as_ref().map(|gvc| gvc.value.clone());
        let (members, include_data) = (resources, job.pruning.prune_volume_sets);
        // What left the release may be all that still works if its successor failed.
        let pruned = match succeeded {
            true => prune(&runner, &wit::Search { owner, members, gaps, default_gvc, include_data }, &settings).await,
            false => Err("not every resource succeeded".into()),
        };
        match pruned {
            Ok(pruned) => entries.extend(pruned),
            Err(error) => {
                terminal::error(format_args!("nothing is pruned: {error}"));
                succeeded = false;
            }
        }
    }

    report::add_unmanaged(&mut entries, &unmanaged);
    report::hide(&mut entries, &session.files.sensitive);
    report::print(&entries, job.output, job.tense)?;
    let is_wanting = |entry: &Entry| !entry.succeeded() || job.fail_on_changes && entry.action.is_change();
    Ok(match (could_not_run, succeeded && !entries.iter().any(is_wanting)) {
        (true, _) => ExitCode::from(COULD_NOT_RUN),
        (false, true) => ExitCode::SUCCESS,
        (false, false) => ExitCode::FAILURE,
    })
}

async fn prune(
    runner: &Runner<'_>,
    search: &wit::Search,
    settings: &wit::Settings,
) -> Result<Vec<Entry>, Box<dyn std::error::Error>> {
    Ok(stages::prune(runner, &runner.leftovers(search).await?, settings).await?)
}
