//! A reflector that keeps every object of a small kind at hand.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use futures_util::StreamExt;
use kube::ResourceExt;
use kube::api::DynamicObject;
use kube::runtime::reflector::{Store, store::Writer};
use kube::runtime::{WatchStreamExt, watcher};
use tokio::sync::Notify;

use crate::cluster::{Cluster, Collection};
use crate::error::{describe_watch_error, is_missing_definition};
use crate::store::slim;

#[derive(Default)]
pub struct Mirror {
    /// There is none until the kind has been listed.
    store: OnceLock<Store<DynamicObject>>,
    label_selector: Option<String>,
}

impl Mirror {
    /// Of only the objects that this selects.
    pub fn labelled(selector: &str) -> Mirror {
        Mirror { store: OnceLock::new(), label_selector: Some(selector.to_owned()) }
    }

    /// Watches for ever, and tells `news` of each event.
    pub async fn follow(&self, cluster: &Cluster, collection: Collection, namespace: Option<&str>, news: &Notify) {
        let (api, kind) = (cluster.api(&collection, namespace), &collection.0.plural);
        let writer = Writer::new(collection.0.clone());
        let (store, mut has_warned) = (writer.as_reader(), false);
        let config = watcher::Config { label_selector: self.label_selector.clone(), ..watcher::Config::default() };
        let mut events = watcher(api, config).default_backoff().modify(slim).reflect(writer).boxed();
        while let Some(event) = events.next().await {
            match event {
                Ok(watcher::Event::InitDone) => _ = self.store.set(store.clone()),
                Ok(_) => {}
                // Without its CRD there can be no such object. An API server that is starting may say the same, so
                // those that were seen before stay.
                Err(error) if is_missing_definition(&error) => {
                    _ = self.store.set(store.clone());
                    if !std::mem::replace(&mut has_warned, true) {
                        tracing::warn!(kind, "cannot watch: {}", describe_watch_error(error));
                    }
                }
                Err(error) => tracing::warn!(kind, "cannot watch: {}", describe_watch_error(error)),
            }
            news.notify_one();
        }
    }

    pub fn is_listed(&self) -> bool {
        self.store.get().is_some()
    }

    pub fn get(&self, name: &str) -> Option<Arc<DynamicObject>> {
        self.store.get()?.find(|object| object.metadata.name.as_deref() == Some(name))
    }

    pub fn by_name(&self) -> BTreeMap<String, Arc<DynamicObject>> {
        let objects = self.store.get().map(Store::state).unwrap_or_default();
        objects.into_iter().map(|object| (object.name_any(), object)).collect()
    }
}
