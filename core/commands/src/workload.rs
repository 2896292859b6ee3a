//! `aileron logs` and `aileron run`: the commands on one live workload.

use aileron_deploy::job::{Execution, JobError};
use aileron_deploy::logs::{Reader, secrets_of};
use aileron_deploy::runner::{self, Job, Runner};
use aileron_manifest::digest::digest;
use aileron_manifest::owner::Owner;
use aileron_manifest::redact::Secrets;
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::command::{LogsTask, RunTask, WorkloadRef};
use aileron_protocol::report::Notice;
use aileron_protocol::{Host, Origin, Severity};
use aileron_reconcile::reconcile::{Api, BatchError};

use crate::CONCURRENCY;
use crate::environments::visible_history;
use crate::error::CommandError;

const POLL_MS: u64 = 1000;

/// A workload as it is live.
struct Found {
    id: ResourceId,
    live: Option<Object>,
    /// The release that it belongs to.
    owner: Option<Owner>,
    secrets: Secrets,
}

async fn find(api: Api<'_>, WorkloadRef { org, gvc, name, release }: WorkloadRef) -> Result<Found, CommandError> {
    let id = ResourceId::from_long_link(&format!("/org/{org}/gvc/{gvc}/workload/{name}")).filter(|_| !org.is_empty());
    let id = id.ok_or(CommandError::Refused(
        "name a workload, and its environment with --env, or its org and GVC".to_owned(),
    ))?;
    let read = async |id: &ResourceId| {
        api.get(id.path()).await.map_err(|failure| BatchError { doing: format!("read {id}"), failure })
    };
    let live = read(&id).await?;
    // The logs of a runner, or of a workload that was pruned, outlast it.
    let model = match runner::model_of(&name) {
        Some(model) => read(&ResourceId { name: model.to_owned(), ..id.clone() }).await?,
        None => live.clone(),
    };
    let release_of = |live: &Object| {
        Owner::from_tag(tags::get(live, tags::OWNER)?).filter(|owner| matches!(owner, Owner::Release { .. }))
    };
    let mut owner = model.as_ref().and_then(release_of).or(release.as_deref().map(Owner::release));
    if let (None, None, Some(gvc)) = (&owner, &model, id.parent()) {
        owner = api.get(gvc.path()).await.ok().flatten().as_ref().and_then(release_of);
    }
    let mut secrets = Secrets::default();
    if let Some(Owner::Release { name, .. }) = &owner
        && let Some(history) = visible_history(api, &org, name).await?
    {
        history.add_all_secrets(&mut secrets);
    }
    if let Some(model) = &model {
        secrets.add(&id, model);
        for (id, read) in secrets_of(api, &id, model).await {
            secrets.add(&id, &read);
        }
    }
    Ok(Found { id, live, owner, secrets })
}

pub(crate) async fn logs(
    host: &Host,
    LogsTask { workload, since_ms, limit, follows }: LogsTask,
) -> Result<bool, CommandError> {
    let api = Api::new(host, CONCURRENCY);
    let Found { id, live, secrets, .. } = find(api, workload).await?;
    let failed = |failure| BatchError { doing: format!("read the logs of {id}"), failure };
    let mut reader = Reader::new(api, &id, None, host.now().saturating_sub(since_ms));
    let mut lines = reader.last(limit as usize).await.map_err(failed)?;
    // One that has been deleted may still have lines.
    if live.is_none() && lines.is_empty() {
        return Err(CommandError::Refused(format!("{id} does not exist")));
    }
    loop {
        host.tell(Notice::Logs(lines.iter().map(|line| secrets.mask(line)).collect()));
        if !follows || host.is_interrupted() {
            return Ok(true);
        }
        host.pause(POLL_MS).await;
        lines = reader.next().await.map_err(failed)?;
    }
}

/// Gives whether the job succeeded.
pub(crate) async fn run(host: &Host, task: RunTask) -> Result<bool, CommandError> {
    let (api, RunTask { workload, container, command, timeout_ms, seed }) = (Api::new(host, CONCURRENCY), task);
    let Found { id, live, owner, secrets } = find(api, workload).await?;
    let model = live.ok_or_else(|| CommandError::Refused(format!("{id} does not exist")))?;
    let job = Job { container, command, timeout_ms: Some(timeout_ms), ..Job::new(id.clone()) };
    let runner = Runner::new(&job, &model, None, runner::OF_RUN)?;
    if runner.lacks_volume_set {
        host.tell(Notice::Warning(format!("the job does not have the volume set of {id}, which only that can mount")));
    }
    let (mask, token) = (|text: &str| secrets.mask(text), digest(&format!("run {seed:?}")));
    let execution = Execution { api, runner: &runner, model: &model, owner, token, mask: &mask };
    let result = execution.run().await;
    // Several runs share the runner, and deleting it stops their jobs. At an interrupt, that is what is wanted of ours.
    let is_ours_alone = match (&result, execution.running().await) {
        (Err(JobError::Interrupted), Ok(running)) => running.others == 0,
        (_, Ok(running)) => running.others + running.own == 0,
        (_, Err(_)) => false,
    };
    if is_ours_alone {
        execution.clean_up().await;
    }
    let message = match result {
        Ok(()) => return Ok(true),
        Err(JobError::Interrupted) if is_ours_alone => "the job was stopped".to_owned(),
        Err(error @ (JobError::Setup(..) | JobError::Refused(_))) => {
            return Err(CommandError::Refused(mask(&format!("the job did not start: {error}"))));
        }
        Err(error) => format!("the job did not succeed: {error}"),
    };
    host.tell(Notice::Problems(vec![Origin::default().report(Severity::Error, mask(&message))]));
    Ok(false)
}
