//! The host of the jobs that need nothing but policies.

use std::sync::Arc;

use aileron_runtime::Host;
use aileron_runtime::wit::{Completion, Effect};

use super::{InForce, Lane, PolicyStore};
use crate::error::{Error, unexpected};

pub struct PolicyHost<'a> {
    pub store: &'a Arc<PolicyStore>,
    /// Those that the job was told of.
    pub in_force: &'a Arc<InForce>,
    pub lane: Lane,
}

impl Host for PolicyHost<'_> {
    type Error = Error;

    async fn perform(&self, effect: Effect) -> Result<Completion, Error> {
        Ok(match effect {
            Effect::CallPolicies(calls) => self.in_force.call(self.lane, calls).await?,
            Effect::CheckPolicy(definition) => Completion::Mistakes(self.store.try_loading(definition).await?),
            _ => return Err(unexpected()),
        })
    }
}
