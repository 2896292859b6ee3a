//! Watches on the objects that policies are made from.

use std::sync::Arc;

use k8s_openapi::api::core::v1::ConfigMap;
use kube::api::{Api, DynamicObject};

use super::PolicyStore;
use crate::cluster::{Cluster, Collection};
use crate::mirror::{Listed, mirror};
use crate::operator::lock;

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

pub fn watch_all(store: &Arc<PolicyStore>, cluster: &Cluster, namespace: &str) {
    for (index, collection) in Collection::policies().into_iter().enumerate() {
        let store = store.clone();
        tokio::spawn(mirror(cluster.api(&collection, None), collection.0.plural, move |change| {
            change(&mut lock(&store.sources).policies[index]);
            store.news.notify_one();
        }));
    }
    let store = store.clone();
    tokio::spawn(mirror(Api::namespaced(cluster.client.clone(), namespace), "configmaps".to_owned(), move |change| {
        change(&mut lock(&store.sources).config_maps);
        store.news.notify_one();
    }));
}
