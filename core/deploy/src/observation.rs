//! Whether a live workload is up, from one look or two.

use aileron_manifest::health::{self, Health};
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_reconcile::reconcile::{Api, Failure};
use serde_json::Value;

use crate::runner::is_cron;

/// A container without probes looks ready between its crashes, so one that has restarted is read again after this.
const SECOND_LOOK_MS: u64 = 3000;

/// What was seen of a workload.
#[allow(missing_docs)]
pub struct Observation {
    pub health: Health,
    /// The restarts of one that is up, in words.
    pub restarts: Option<String>,
    pub deployments: Vec<Value>,
}

/// Reads the deployments of a workload that is `live`.
pub async fn observe(api: Api<'_>, id: &ResourceId, live: &Object) -> Result<Observation, Failure> {
    let look = async || {
        let deployments = api.list(format!("{}/deployment", id.path())).await?;
        let count = health::restart_counts(live, &deployments).into_iter().fold(0, u64::saturating_add);
        Ok::<_, Failure>((
            count,
            Observation { health: health::health(id, live, &deployments), restarts: None, deployments },
        ))
    };
    let (earlier, first) = look().await?;
    if first.health != Health::Ready || earlier == 0 || is_cron(live) {
        return Ok(first);
    }
    api.host.pause(SECOND_LOOK_MS).await;
    let (later, second) = look().await?;
    let restarts = health::restarts_in_words(live, &second.deployments);
    Ok(match second.health {
        Health::Ready if later > earlier => Observation { health: Health::Failing(restarts), ..second },
        Health::Ready => Observation { restarts: Some(restarts), ..second },
        _ => second,
    })
}
