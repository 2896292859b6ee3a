//! What a Release draws its random values from.

use crate::operate::status::Report;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::cluster::{self, Address};
use super::{ReconcileContext, stalled};

/// Of the Secret that holds a seed, with the version of its format.
const SEED_TYPE: &str = "aileron.cpln.io/release-seed-v1";

impl ReconcileContext<'_> {
    /// In the operator's namespace and with no owner: data that outlives the Release, or its namespace, needs the same
    /// passwords again.
    fn seed_address(&self) -> Address {
        Address::core("Secret", &self.task.config.namespace, &format!("seed.{}.{}", self.namespace(), self.name()))
    }

    pub(super) async fn stored_seed(&self) -> Result<Option<Value>, Report> {
        let address = self.seed_address();
        Ok(cluster::get(self.host, &address).await?.filter(|secret| secret["type"] == SEED_TYPE))
    }

    /// A lost seed can be replaced, since the live values are kept, unless it is all that tells the resources' names.
    pub(super) async fn store_seed(&self, seed: &[u8], draws_names: bool) -> Result<(), Report> {
        let address = self.seed_address();
        let Address { namespace, name, .. } = &address;
        if self.status["aileron"]["isSeeded"] == true && draws_names {
            return Err(stalled(
                "SeedLost",
                format_args!(
                    "the Secret {namespace}/{name} is gone, and a new one would rename its resources; restore it"
                ),
            ));
        }
        let data = json!({"seed": BASE64_STANDARD.encode(seed)});
        let secret =
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "type": SEED_TYPE, "data": data});
        cluster::save(self.host, &address, secret).await.map(drop)
    }

    pub(super) async fn delete_seed(&self) -> Result<(), Report> {
        let address = self.seed_address();
        let Some(secret) = self.stored_seed().await? else { return Ok(()) };
        cluster::delete(self.host, &address, &secret).await
    }
}
