//! The policies at one moment, and calls to them from async tasks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use aileron_runtime::EngineError;
use aileron_runtime::policy::{Answered, Loaded, MOST_PLUGIN_CALLS, Policies};
use aileron_runtime::wit::Completion;
use aileron_runtime::wit::policy::{Call, Hook, PolicySet};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::{block_in_place, spawn_blocking};

use crate::lock::lock;

/// How many calls one policy may have under way in one lane.
const LANE_WIDTH: usize = 2;
/// How many objects with the same policies are evaluated at once. It is enough to keep a chain of plugins busy.
const EVALUATIONS: usize = MOST_PLUGIN_CALLS;
/// Plugins' instances are limited, and however many slow plugins there are, admission must find one.
static RECONCILING_PLUGINS: Semaphore = Semaphore::const_new(MOST_PLUGIN_CALLS - 2 * LANE_WIDTH);

/// Who is asking. Thousands of reconciles that wait for a policy must not hold up one `kubectl apply`.
#[derive(Clone, Copy)]
pub enum Lane {
    Reconciling,
    Admission,
}

/// Keep a policy that loops or swells from taking more than a few threads, and its memory a few times.
#[derive(Clone)]
pub struct Lanes([Arc<Semaphore>; 2]);

#[derive(Default)]
pub struct InForce {
    policies: Policies,
    lanes: Vec<Lanes>,
    /// By the digest of the policies that match an object.
    queues: Mutex<HashMap<String, Arc<Semaphore>>>,
    /// As the engine knows them.
    pub set: PolicySet,
}

impl Default for Lanes {
    fn default() -> Lanes {
        Lanes([(); 2].map(|()| Arc::new(Semaphore::new(LANE_WIDTH))))
    }
}

impl InForce {
    pub fn new<'a>(entries: impl Iterator<Item = (&'a Arc<Loaded>, &'a Lanes)>) -> InForce {
        let (loaded, lanes) = entries.map(|(loaded, lanes)| (loaded.clone(), lanes.clone())).unzip();
        let policies = Policies(loaded);
        InForce { set: policies.set(), policies, lanes, queues: Mutex::default() }
    }

    pub fn consists_of<'a>(&self, loaded: impl Iterator<Item = &'a Arc<Loaded>>) -> bool {
        self.policies.0.iter().map(Arc::as_ptr).eq(loaded.map(Arc::as_ptr))
    }

    /// Waits behind the objects that have the same policies. One edit of a policy wakes every object that it matches,
    /// and each would otherwise wait as a job, which takes far more memory.
    pub async fn admit(&self, digest: Option<&str>) -> Option<OwnedSemaphorePermit> {
        let new_queue = || Arc::new(Semaphore::new(EVALUATIONS));
        let queue = lock(&self.queues).entry(digest?.to_owned()).or_insert_with(new_queue).clone();
        queue.acquire_owned().await.ok()
    }

    /// Makes the calls, one after another.
    pub async fn call(self: &Arc<Self>, lane: Lane, calls: Vec<Call>) -> Result<Completion, EngineError> {
        let mut answers = Vec::new();
        for call in calls {
            answers.push(self.answer(lane, call).await?.answers);
        }
        Ok(Completion::Answers(answers))
    }

    async fn answer(self: &Arc<Self>, lane: Lane, call: Call) -> Result<Answered, EngineError> {
        let first = match &call.hook {
            Hook::Transform(index) | Hook::Check(index) => Some(index),
            Hook::Guardrails((indices, _)) => indices.first(),
        };
        let permit = match first.and_then(|index| self.lanes.get(*index as usize)) {
            Some(Lanes(lanes)) => lanes[lane as usize].clone().acquire_owned().await.ok(),
            None => None,
        };
        let shared = match (lane, &call.hook) {
            (Lane::Reconciling, Hook::Transform(_) | Hook::Check(_)) => RECONCILING_PLUGINS.acquire().await.ok(),
            _ => None,
        };
        let this = self.clone();
        // The permits go along, since the call goes on even if nothing waits for it any more.
        let run = move || (this.policies.answer(&call), drop((permit, shared))).0;
        let answered = match lane {
            // On a busy machine, each handover to another thread waits for a processor.
            Lane::Admission => block_in_place(run),
            Lane::Reconciling => spawn_blocking(run).await.map_err(|error| EngineError::Bug(error.to_string()))?,
        };
        if let Some((policy, log)) = &answered.log {
            tracing::debug!(policy, log, "a plugin printed");
        }
        Ok(answered)
    }
}
