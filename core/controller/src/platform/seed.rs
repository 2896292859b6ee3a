//! What a Release draws its random values from.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::cluster::{self, Address, Interrupt};
use super::{Visit, stalled};

/// Of the Secret that holds a seed, with the version of its format.
const SEED_TYPE: &str = "aileron.cpln.io/release-seed-v1";

impl Visit<'_> {
    /// In the operator's namespace and with no owner: data that outlives the Release, or its namespace, needs the same
    /// passwords again.
    fn seed_address(&self) -> Address {
        Address::core("Secret", &self.context.house.namespace, &format!("seed.{}.{}", self.namespace(), self.name()))
    }

    pub(super) fn stored_seed(&mut self) -> Result<Option<Value>, Interrupt> {
        let address = self.seed_address();
        Ok(cluster::get(&mut self.api, &address)?.filter(|secret| secret["type"] == SEED_TYPE))
    }

    /// A lost seed can be replaced, since the live values are kept, unless it is all that tells the resources' names.
    pub(super) fn store_seed(&mut self, seed: &[u8], draws_names: bool) -> Result<(), Interrupt> {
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
        cluster::save(&mut self.api, &address, secret).map(drop)
    }

    pub(super) fn delete_seed(&mut self) -> Result<(), Interrupt> {
        let address = self.seed_address();
        self.stored_seed()?.map_or(Ok(()), |secret| cluster::delete(&mut self.api, &address, &secret))
    }
}
