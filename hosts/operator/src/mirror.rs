//! A watch that keeps every object of a small, cluster-wide kind at hand.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use futures_util::StreamExt;
use kube::api::Api;
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event};
use kube::{Resource, ResourceExt};
use serde::de::DeserializeOwned;

use crate::watch::{describe, is_missing_definition};

/// By name. `None` until it has been listed.
pub type Listed<K> = Option<BTreeMap<String, Arc<K>>>;

/// For each event, `update` must call its argument on the copy, and then tell whom it concerns.
pub async fn mirror<K>(api: Api<K>, kind: String, update: impl Fn(Box<dyn FnOnce(&mut Listed<K>) + '_>))
where
    K: Resource + Clone + Debug + DeserializeOwned + Send + Sync + 'static,
{
    let mut events = std::pin::pin!(watcher::watcher(api, watcher::Config::default()).default_backoff());
    let (mut listing, mut has_warned) = (BTreeMap::new(), false);
    while let Some(event) = events.next().await {
        update(Box::new(|listed| match event {
            Ok(Event::Init) => listing.clear(),
            Ok(Event::InitApply(object)) => drop(listing.insert(object.name_any(), Arc::new(object))),
            Ok(Event::InitDone) => *listed = Some(std::mem::take(&mut listing)),
            Ok(Event::Apply(object)) => {
                drop(listed.get_or_insert_default().insert(object.name_any(), Arc::new(object)))
            }
            Ok(Event::Delete(object)) => drop(listed.get_or_insert_default().remove(&object.name_any())),
            // Without its CRD there can be no such object. An API server that is starting may say the same, so those
            // that were seen before stay.
            Err(error) if is_missing_definition(&error) => {
                listed.get_or_insert_default();
                if !std::mem::replace(&mut has_warned, true) {
                    tracing::warn!(kind, "cannot watch: {}", describe(error));
                }
            }
            Err(error) => tracing::warn!(kind, "cannot watch: {}", describe(error)),
        }));
    }
}
