//! The caches of the controllers of Aileron's own kinds, and the way to wake one of their objects.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use kube::api::{DynamicObject, ObjectMeta};
use kube::runtime::reflector::{ObjectRef, Store};
use tokio::sync::Notify;

use crate::cluster::Collection;
use crate::lock::lock;

/// Members change in bursts, and one look by their owner serves them all.
const PACE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct OwnObjects(Mutex<HashMap<Collection, Arc<Served>>>);

struct Served {
    store: Store<DynamicObject>,
    woken: Mutex<HashSet<ObjectRef<DynamicObject>>>,
    news: Notify,
}

impl OwnObjects {
    /// Gives the objects that are woken from now on.
    pub fn add(
        &self,
        collection: Collection,
        store: Store<DynamicObject>,
    ) -> impl Stream<Item = ObjectRef<DynamicObject>> + use<> {
        let served = Arc::new(Served { store, woken: Mutex::default(), news: Notify::new() });
        lock(&self.0).insert(collection, served.clone());
        let next = |served: Arc<Served>| async move {
            served.news.notified().await;
            tokio::time::sleep(PACE).await;
            let woken = std::mem::take(&mut *lock(&served.woken));
            Some((stream::iter(woken), served))
        };
        stream::unfold(served, next).flatten()
    }

    pub fn remove(&self, collection: &Collection) {
        lock(&self.0).remove(collection);
    }

    /// Each with its kind.
    pub fn all(&self) -> Vec<(String, Arc<DynamicObject>)> {
        let mut all = Vec::new();
        for (Collection(of), served) in lock(&self.0).iter() {
            all.extend(served.store.state().into_iter().map(|object| (of.kind.clone(), object)));
        }
        all
    }

    pub fn wake(&self, kind: &str, namespace: Option<&str>, name: &str) {
        for (Collection(of), served) in lock(&self.0).iter().filter(|(of, _)| of.0.kind == kind) {
            let mut reference = ObjectRef::new_with(name, of.clone());
            reference.namespace = namespace.map(str::to_owned);
            lock(&served.woken).insert(reference);
            served.news.notify_one();
        }
    }

    pub fn wake_owner(&self, namespace: &str, member: &ObjectMeta) {
        for owner in member.owner_references.iter().flatten() {
            self.wake(&owner.kind, Some(namespace), &owner.name);
        }
    }
}
