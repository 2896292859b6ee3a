//! What the orgs' records say of environments.

use aileron_deploy::promotion::{PromotionError, Running};
use aileron_environment::record::Record;
use aileron_protocol::Host;
use aileron_protocol::command::{Environment, EnvironmentsTask};
use aileron_protocol::report::DeployedEnvironment;
use aileron_reconcile::reconcile::{Api, BatchError, Failure};
use aileron_reconcile::release::{self, ReleaseError, ReleaseHistory};

use crate::CONCURRENCY;
use crate::error::CommandError;

/// That of the revision that is live. It is empty if there is none.
pub(crate) fn earlier_record(history: &ReleaseHistory) -> Result<Record, CommandError> {
    Ok(history.environment().map(Record::read).transpose()?.unwrap_or_default())
}

/// Any deploy that changes something gives it more time, even one that fails.
pub(crate) fn has_expired(history: &ReleaseHistory, now: u64) -> bool {
    let expiry = || Record::read(history.last_environment()?).ok()?.expiry(&history.last_row()?.updated);
    expiry().is_some_and(|expiry| expiry <= now)
}

/// `None` if the token may not reveal it.
pub(crate) async fn visible_history(
    api: Api<'_>,
    org: &str,
    release: &str,
) -> Result<Option<ReleaseHistory>, ReleaseError> {
    match ReleaseHistory::open(api, org, release).await {
        Err(ReleaseError::Api(BatchError { failure: Failure::Refused { status: 403, .. }, .. })) => Ok(None),
        history => history.map(Some),
    }
}

pub(crate) async fn list(
    host: &Host,
    EnvironmentsTask { org, project }: EnvironmentsTask,
) -> Result<Vec<DeployedEnvironment>, CommandError> {
    let mut all = Vec::new();
    for (mut last, stored) in release::list_environments(Api::new(host, CONCURRENCY), &org).await? {
        if project.as_ref().is_some_and(|project| stored["project"] != *project) {
            continue;
        }
        let record = Record::read(&stored)?;
        let expiry = record.expiry(&last.updated);
        let (expires_at, is_expired) =
            (expiry.map(release::timestamp), expiry.is_some_and(|expiry| expiry <= host.now()));
        last.gvc = record.gvc;
        all.push(DeployedEnvironment { name: record.name, last, expires_at, is_expired });
    }
    Ok(all)
}

/// As JSON, for the job that promotes them.
pub(crate) async fn running_images(host: &Host, from: Environment) -> Result<String, CommandError> {
    let api = Api::new(host, CONCURRENCY);
    // With no history at all, it may be an app that another tool still deploys.
    let history = visible_history(api, &from.org, &from.release).await?;
    if history.is_some_and(|history| history.last_row().is_some() && history.deployed_number().is_none()) {
        return Err(PromotionError::NotDeployed(from.name).into());
    }
    Ok(serde_json::json!(Running::read(api, from).await?).to_string())
}
