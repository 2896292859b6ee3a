//! The resources in memory, with an index of which workloads mount which volume sets.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound;

use serde_json::Value;

use crate::address::{Address, Collection};
use crate::json::{items, set};
use crate::kind::Kind;
use crate::status::Rollout;

#[derive(Clone, Default)]
pub(crate) struct Resource {
    /// Everything but secret data and the status that is derived on each read.
    pub object: Value,
    /// Kept apart, so that no list, query or reply can show it by mistake.
    pub secret_data: Option<Value>,
    pub rollout: Rollout,
    /// Deleted, but still readable.
    pub departing: bool,
}

impl Resource {
    pub(crate) fn version(&self) -> u64 {
        self.object["version"].as_u64().unwrap_or_default()
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.object["origin"] == "builtin"
    }

    pub(crate) fn with_secret_data(&self, mut object: Value) -> Value {
        if let Some(data) = &self.secret_data {
            set(&mut object, "data", data.clone());
        }
        object
    }
}

#[derive(Default)]
pub(crate) struct Store {
    resources: BTreeMap<Address, Resource>,
    /// The workloads that mount each volume set, whether or not the set exists.
    mounts: HashMap<Address, BTreeSet<Address>>,
}

impl Store {
    pub(crate) fn get(&self, address: &Address) -> Option<&Resource> {
        self.resources.get(address)
    }

    /// For changes that leave a workload's volumes alone; the index does not see them.
    pub(crate) fn get_mut(&mut self, address: &Address) -> Option<&mut Resource> {
        self.resources.get_mut(address)
    }

    pub(crate) fn insert(&mut self, address: Address, resource: Resource) {
        self.remove(&address);
        for volume_set in mounted_volume_sets(&address, &resource) {
            self.mounts.entry(volume_set).or_default().insert(address.clone());
        }
        self.resources.insert(address, resource);
    }

    pub(crate) fn remove(&mut self, address: &Address) {
        let Some(resource) = self.resources.remove(address) else { return };
        for volume_set in mounted_volume_sets(address, &resource) {
            if let Some(workloads) = self.mounts.get_mut(&volume_set) {
                workloads.remove(address);
                if workloads.is_empty() {
                    self.mounts.remove(&volume_set);
                }
            }
        }
    }

    /// The members of a collection in order, optionally only those after an address, which need not exist.
    pub(crate) fn members<'a>(
        &'a self,
        collection: &'a Collection,
        after: Option<Address>,
    ) -> impl Iterator<Item = (&'a Address, &'a Resource)> {
        let start = Bound::Excluded(after.unwrap_or_else(|| collection.item("")));
        self.resources.range((start, Bound::Unbounded)).take_while(|(address, _)| collection.contains(address))
    }

    pub(crate) fn addresses(&self, collection: &Collection) -> Vec<Address> {
        self.members(collection, None).map(|(address, _)| address.clone()).collect()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (&Address, &Resource)> {
        self.resources.iter()
    }

    pub(crate) fn workloads_mounting(&self, volume_set: &Address) -> impl Iterator<Item = &Address> {
        self.mounts.get(volume_set).into_iter().flatten()
    }

    /// The GVC that holds a resource, or null.
    pub(crate) fn gvc_of(&self, address: &Address) -> &Value {
        address.parent_gvc().and_then(|gvc| self.get(&gvc)).map_or(&Value::Null, |gvc| &gvc.object)
    }
}

fn mounted_volume_sets(address: &Address, resource: &Resource) -> Vec<Address> {
    if address.kind != Kind::Workload {
        return Vec::new();
    }
    items(&resource.object["spec"]["containers"])
        .iter()
        .flat_map(|container| items(&container["volumes"]))
        .filter_map(|volume| volume["uri"].as_str()?.strip_prefix("cpln://volumeset/"))
        .map(|name| Address { kind: Kind::VolumeSet, name: name.to_owned(), ..address.clone() })
        .collect()
}
