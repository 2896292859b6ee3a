//! What a Release draws its random values from.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::client::{self, Address};
use crate::context::ReconcileContext;
use crate::meta::MEMBER_OF;
use crate::status::{Report, stalled};

/// Of the Secret that holds a seed, with the version of its format.
const SEED_TYPE: &str = "aileron.cpln.io/release-seed-v1";

impl ReconcileContext<'_> {
    /// In the operator's namespace and with no owner: data that outlives the Release, or its namespace, needs the same
    /// passwords again.
    fn seed_address(&self, release: &str) -> Address {
        Address::core("Secret", &self.task.config.namespace, &format!("seed.{}.{release}", self.meta().namespace))
    }

    /// That of the Release of this name, in the object's namespace.
    pub async fn seed_of(&self, release: &str) -> Result<Option<Value>, Report> {
        Ok(client::get(self.host, &self.seed_address(release)).await?.filter(|secret| secret["type"] == SEED_TYPE))
    }

    pub async fn stored_seed(&self) -> Result<Option<Value>, Report> {
        self.seed_of(self.meta().name).await
    }

    /// A lost seed can be replaced, since the live values are kept, unless it is all that tells the resources' names.
    pub async fn store_seed(&self, seed: &[u8], draws_names: bool) -> Result<(), Report> {
        let address = self.seed_address(self.meta().name);
        let Address { namespace, name, .. } = &address;
        if self.status["aileron"]["isSeeded"] == true && draws_names {
            let cause = format!("the Secret {namespace}/{name} is gone, and a new one would rename its resources");
            return Err(stalled("SeedLost", cause + "; restore it"));
        }
        let data = json!({"seed": BASE64_STANDARD.encode(seed)});
        let mut secret =
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "type": SEED_TYPE, "data": data});
        if let Some(instance) = self.meta().annotations.get(MEMBER_OF) {
            secret["metadata"]["annotations"][MEMBER_OF] = instance.clone();
        }
        client::save(self.host, &address, secret).await.map(drop)
    }

    pub async fn delete_seed(&self) -> Result<(), Report> {
        let Some(secret) = self.stored_seed().await? else { return Ok(()) };
        client::delete(self.host, &self.seed_address(self.meta().name), &secret).await
    }
}
