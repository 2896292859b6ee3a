//! What a Release draws its random values from.

use std::collections::HashSet;

use aileron_manifest::owner::Owner;
use aileron_manifest::resource::self_link;
use aileron_manifest::tags::{self, REGENERATE};
use aileron_model::Object;
use aileron_model::link::{ResourceId, collection_path};
use aileron_protocol::api::Request;
use aileron_reconcile::generated::Pair;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::inventory::member_address;
use crate::client::{self, Address};
use crate::context::ReconcileContext;
use crate::meta::{MEMBER_OF, ObjectMeta};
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
    /// This is for a chart that draws those.
    pub async fn refuse_to_rename(&self, drawn: &Pair, regenerates: bool) -> Result<(), Report> {
        let Address { namespace, name, .. } = self.seed_address(self.meta().name);
        let lost =
            |rest: &str| Err(stalled("SeedLost", format_args!("the Secret {namespace}/{name} is gone, and {rest}")));
        if self.status["aileron"]["isSeeded"] == true {
            return lost("a new one would rename its resources; restore it");
        }
        match if regenerates { None } else { self.find_earlier_resource(drawn).await? } {
            Some(earlier) => lost(&format!(
                "a new one would leave behind {}, which may be its own; restore it or, to draw every name and \
                 password afresh, change the annotation `{REGENERATE}`",
                earlier.path()
            )),
            None => Ok(()),
        }
    }

    /// In a rebuilt cluster, only the owner tags still show that a Release has run before. This finds a resource
    /// beside one with a drawn name that was made from this namespace, and that nothing else there answers for.
    async fn find_earlier_resource(&self, Pair { real, decoy }: &Pair) -> Result<Option<ResourceId>, Report> {
        let [ids, decoys] = [real, decoy].map(|one| HashSet::<_>::from_iter(one.resources.iter().map(|it| &it.id)));
        let mut listed = HashSet::new();
        for id in real.resources.iter().map(|resource| &resource.id).filter(|id| !decoys.contains(id)) {
            if !listed.insert((id.kind.name, &id.gvc)) {
                continue;
            }
            for live in self.list_beside(id).await?.iter().filter_map(Value::as_object) {
                if let Some(found) = self_link(live).filter(|found| !ids.contains(found))
                    && let Some(address) = self.address_of_owner(&found, live)
                    && let owner = client::get(self.host, &address).await?
                    && owner.is_none_or(|owner| ObjectMeta::of(&owner).is_member_of(&self.object))
                {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    async fn list_beside(&self, id: &ResourceId) -> Result<Vec<Value>, Report> {
        let request = Request::list(collection_path(id.kind, &id.org, id.gvc.as_deref()));
        let answer = self.send_as(&self.account_for(id)?, request).await;
        let items = answer.and_then(|answer| if answer.is_not_found() { Ok(Vec::new()) } else { answer.items() });
        items.map_err(|failure| Report::of_failure(&failure))
    }

    /// That of the object whose tag `live` carries, if that is in the Release's namespace.
    fn address_of_owner(&self, id: &ResourceId, live: &Object) -> Option<Address> {
        let Owner::Object { cluster, object } = Owner::from_tag(tags::get(live, tags::OWNER)?)? else { return None };
        let (namespace, name) = object.split_once('/')?;
        let kind = if id.kind.has_secret_data { "Secret" } else { id.kind.name };
        let is_ours = cluster == self.task.cluster_id && namespace == self.meta().namespace;
        member_address(kind, namespace, name).filter(|_| is_ours)
    }

    pub async fn store_seed(&self, seed: &[u8]) -> Result<(), Report> {
        let address = self.seed_address(self.meta().name);
        let name = &address.name;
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
