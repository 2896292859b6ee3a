//! Watches on the objects that policies are made from.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use futures_util::StreamExt;
use k8s_openapi::api::core::v1::ConfigMap;
use kube::api::{Api, DynamicObject};
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event};
use kube::{Resource, ResourceExt};
use serde::de::DeserializeOwned;

use super::Register;
use crate::cluster::{Cluster, Collection};
use crate::operator::lock;
use crate::watch::{describe, is_missing_definition};

/// By name. `None` until it has been listed.
type Listed<K> = Option<BTreeMap<String, Arc<K>>>;

#[derive(Default)]
pub struct Sources {
    /// As [`Collection::policies`].
    pub policies: [Listed<DynamicObject>; 2],
    pub config_maps: Listed<ConfigMap>,
}

impl Sources {
    pub fn are_listed(&self) -> bool {
        self.policies.iter().all(Option::is_some) && self.config_maps.is_some()
    }
}

pub fn watch_all(register: &Arc<Register>, cluster: &Cluster, namespace: &str) {
    for (index, collection) in Collection::policies().into_iter().enumerate() {
        let api = cluster.api(&collection, None);
        tokio::spawn(mirror(register.clone(), api, collection.0.plural, move |it| &mut it.policies[index]));
    }
    let api = Api::namespaced(cluster.client.clone(), namespace);
    tokio::spawn(mirror(register.clone(), api, "configmaps".to_owned(), |it| &mut it.config_maps));
}

async fn mirror<K>(register: Arc<Register>, api: Api<K>, kind: String, place: impl Fn(&mut Sources) -> &mut Listed<K>)
where
    K: Resource + Clone + Debug + DeserializeOwned + Send + Sync + 'static,
{
    let mut events = std::pin::pin!(watcher::watcher(api, watcher::Config::default()).default_backoff());
    let (mut listing, mut has_warned) = (BTreeMap::new(), false);
    while let Some(event) = events.next().await {
        let mut sources = lock(&register.sources);
        let listed = place(&mut sources);
        match event {
            Ok(Event::Init) => listing.clear(),
            Ok(Event::InitApply(object)) => drop(listing.insert(object.name_any(), Arc::new(object))),
            Ok(Event::InitDone) => *listed = Some(std::mem::take(&mut listing)),
            Ok(Event::Apply(object)) => {
                drop(listed.get_or_insert_default().insert(object.name_any(), Arc::new(object)))
            }
            Ok(Event::Delete(object)) => drop(listed.get_or_insert_default().remove(&object.name_any())),
            // Without its CRD there can be no such policy. An API server that is starting may say the same, so those
            // that were seen before stay in force.
            Err(error) if is_missing_definition(&error) => {
                listed.get_or_insert_default();
                if !std::mem::replace(&mut has_warned, true) {
                    tracing::warn!(kind, "cannot watch: {}", describe(error));
                }
            }
            Err(error) => tracing::warn!(kind, "cannot watch: {}", describe(error)),
        }
        register.news.notify_one();
    }
}
