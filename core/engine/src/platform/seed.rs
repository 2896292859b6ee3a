//! What keeps a Release's generated passwords the same.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::cluster::{self, Address, Interrupt};
use super::{Visit, stalled};
use crate::json::text;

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

    pub(super) fn store_seed(&mut self, seed: &[u8]) -> Result<(), Interrupt> {
        let address = self.seed_address();
        let Address { namespace, name, .. } = &address;
        if self.status["aileron"]["isSeeded"] == true {
            return Err(stalled(
                "SeedLost",
                format_args!(
                    "the Secret {namespace}/{name} is gone, and a new one would change its passwords; restore it"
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

    /// A draw depends on its template and on the draws before it, so an upgrade can change one. `decoys` are the same
    /// objects from another seed, which shows what is drawn.
    pub(super) fn refuse_redrawn(
        &mut self,
        objects: &[(Value, Option<String>)],
        decoys: &[(Value, Option<String>)],
    ) -> Result<(), Interrupt> {
        for ((object, _), (decoy, _)) in
            objects.iter().zip(decoys).filter(|((it, link), _)| it["kind"] == "Secret" && link.is_some())
        {
            let is_drawn =
                |key: &&String| are_unrelated(cluster::entry(object, key, true), cluster::entry(decoy, key, true));
            let drawn: Vec<&String> =
                object["data"].as_object().into_iter().flat_map(|data| data.keys()).filter(is_drawn).collect();
            let address = Address::core("Secret", self.namespace(), text(&object["metadata"]["name"]));
            let live = if drawn.is_empty() { None } else { cluster::get(&mut self.api, &address)? };
            let live = live.filter(|live| cluster::is_controlled_by(live, &self.object)).unwrap_or_default();
            if let Some(key) =
                drawn.into_iter().find(|key| live["data"].get(key).is_some_and(|old| *old != object["data"][key]))
            {
                return Err(stalled(
                    "Redrawn",
                    format_args!(
                        "`{key}` of the Secret {} would get a new random value; set the present one in the values, or remove the key from that Secret to accept it",
                        address.name
                    ),
                ));
            }
        }
        Ok(())
    }
}

/// Whether both are wholly random. A file with a password in it has other reasons to change.
fn are_unrelated(a: Option<Vec<u8>>, b: Option<Vec<u8>>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a.len() == b.len() && a.iter().zip(&b).filter(|(a, b)| a == b).count() * 2 < a.len())
}
