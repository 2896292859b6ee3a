//! What every task shares.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use aileron_client::Token;
use aileron_runtime::wit::api::{Reply, Request};
use aileron_runtime::wit::operator::{CrdKind, Summary, WatchedObject};
use aileron_runtime::{Engine, EngineError};
use kube::runtime::events::Recorder;
use tokio::sync::{RwLock, watch};
use url::Url;

use crate::args::Settings;
use crate::children::Children;
use crate::cluster::Cluster;
use crate::delete_limit::DeleteLimiter;
use crate::lock::lock;
use crate::metrics::Metrics;
use crate::org::{Login, Org};
use crate::platform::{Namespaces, OwnObjects};
use crate::policy::{InForce, PolicyStore};
use crate::store::{Entry, Key, Objects, Slot, Store, Stored, version};
use crate::{events, poll, socket, survey, worker};

pub struct Operator {
    pub settings: Settings,
    /// The webhook has another, so that no reconcile delays it.
    pub engine: Engine,
    /// Reads the pages of the polls, which would otherwise hold up every step of an edit.
    pub poll_engine: Engine,
    pub policies: Arc<PolicyStore>,
    pub namespaces: Arc<Namespaces>,
    pub delete_limiter: DeleteLimiter,
    /// Has every watch list afresh.
    pub relist: watch::Sender<()>,
    pub kinds: Vec<Arc<CrdKind>>,
    pub cluster: Cluster,
    pub cluster_id: String,
    pub metrics: Arc<Metrics>,
    /// True once every cache is full. Before that, a rival or a token could be missed.
    pub started: watch::Sender<bool>,
    pub own_objects: OwnObjects,
    /// It counts their repeats.
    pub warnings: Recorder,
    /// Each reconcile holds this for reading, so taking it for writing waits for them and starts no more.
    pub work: RwLock<()>,
    store: Mutex<Store>,
    children: Mutex<Children>,
    orgs: Mutex<HashMap<String, Arc<Org>>>,
}

/// Where news of an object comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// A fresh list, which is right even if its versions went back, as after a restore.
    List,
    Watch,
    /// The reply to our own write, which comes before or after the watch's news of it.
    Reply,
}

impl Operator {
    pub fn new(
        settings: Settings,
        engine: Engine,
        policies: Arc<PolicyStore>,
        namespaces: Arc<Namespaces>,
        cluster: Cluster,
        cluster_id: String,
        metrics: Arc<Metrics>,
    ) -> Result<Operator, EngineError> {
        Ok(Operator {
            warnings: events::recorder(&cluster.client, &settings.replica_name),
            own_objects: OwnObjects::default(),
            kinds: engine.kinds()?.into_iter().map(Arc::new).collect(),
            poll_engine: engine.fork(),
            started: watch::Sender::new(false),
            work: RwLock::default(),
            store: Mutex::default(),
            children: Mutex::default(),
            orgs: Mutex::default(),
            delete_limiter: DeleteLimiter::new(settings.delete_limit),
            relist: watch::Sender::new(()),
            settings,
            engine,
            policies,
            namespaces,
            cluster,
            cluster_id,
            metrics,
        })
    }

    /// To Control Plane.
    pub async fn send(&self, org: &Org, login: &Login, request: Request) -> Reply {
        let method = request.method;
        let reply = aileron_runtime::send(&login.client, request, drop).await;
        let status = match &reply {
            Reply::Answered(response) => Some(response.status),
            Reply::Unanswered(_) => None,
        };
        org.note_reply(status);
        self.metrics.requested(&org.name, method, status);
        reply
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        lock(&self.store)
    }

    pub fn children(&self) -> MutexGuard<'_, Children> {
        lock(&self.children)
    }

    pub async fn wait_for_start(&self) {
        _ = self.started.subscribe().wait_for(|started| *started).await;
    }

    /// The org or ProviderConfig of this name, whose poll and socket start with its first use.
    pub fn org(self: &Arc<Self>, name: &str) -> Arc<Org> {
        let start = || {
            let org = Arc::new(Org::new(name, self.settings.concurrency.into()));
            tokio::spawn(poll::run(self.clone(), org.clone()));
            tokio::spawn(survey::report_stale_readers(self.clone(), org.clone()));
            tokio::spawn(socket::run(self.clone(), org.clone()));
            org
        };
        lock(&self.orgs).entry(name.to_owned()).or_insert_with(start).clone()
    }

    pub fn orgs(&self) -> Vec<Arc<Org>> {
        lock(&self.orgs).values().cloned().collect()
    }

    /// What was waiting for a token, or failing with the old one, is looked at again at once.
    pub fn set_token(self: &Arc<Self>, org: &str, token: Option<Token>, endpoint: &Url) {
        match self.org(org).set_token(token, endpoint) {
            Ok(false) => {}
            Ok(true) => {
                tracing::info!(org, "the token changed");
                for (_, entry) in self.store().entries() {
                    if entry.summary.org == org && entry.summary.settled.is_none() {
                        entry.force();
                    }
                }
            }
            Err(error) => tracing::error!(org, "{error}"),
        }
    }

    /// Has an object looked at again under its namespace's present configuration.
    pub fn resummarize(self: &Arc<Self>, key: &Key) {
        self.change(key, Slot::Object, Source::Watch, |cached| Some(cached.cloned()));
    }

    /// Caches an object, unless a later version is there already.
    pub fn remember(self: &Arc<Self>, key: &Key, slot: Slot, stored: Arc<Stored>, source: Source) {
        self.change(key, slot, source, |cached| match (source, cached) {
            (Source::List, _) => Some(Some(stored)),
            (_, Some(cached)) if version(&cached.meta) >= version(&stored.meta) => None,
            // The watch has seen it go since.
            (Source::Reply, None) if slot == Slot::Object => None,
            _ => Some(Some(stored)),
        });
    }

    /// Drops an object from the cache, unless another has taken its name.
    pub fn forget(self: &Arc<Self>, key: &Key, slot: Slot, uid: Option<&str>) {
        self.change(key, slot, Source::Watch, |cached| (cached?.meta.uid.as_deref() == uid).then_some(None));
    }

    /// The objects of one key, as the engine takes them.
    pub fn watched(&self, objects: &Objects, policies: &InForce) -> WatchedObject {
        let [object, secret_status] =
            [Slot::Object, Slot::SecretStatus].map(|slot| Some(objects.get(slot)?.json.to_string()));
        let validation = self.namespaces.validation(&objects.namespace_config, policies);
        WatchedObject { object, secret_status, cluster_id: self.cluster_id.clone(), validation }
    }

    fn summarize(&self, key: &Key, objects: &Objects, policies: &InForce) -> Option<Summary> {
        let summary = self.engine.summarize(&self.watched(objects, policies));
        let summary = summary.and_then(|summary| summary.map_err(EngineError::Bug));
        summary.inspect_err(|error| tracing::error!(object = %key, "{error}")).ok()
    }

    /// Has an object looked at again if the policies on it have changed, to others than it was last synced under.
    pub fn reconsider(&self, key: &Key) {
        let mut store = self.store();
        let Some(entry) = store.get(key) else { return };
        let summary = self.summarize(key, &entry.objects, &self.policies.in_force());
        if let Some(summary) = summary.filter(|summary| summary.policy != entry.summary.policy) {
            entry.wake(|wake| wake.forced |= summary.settled.is_none());
            let objects = entry.objects.clone();
            store.set(key, objects, summary);
        }
    }

    /// `replace` gives the slot's new content, or `None` to leave it.
    fn change(
        self: &Arc<Self>,
        key: &Key,
        slot: Slot,
        source: Source,
        replace: impl FnOnce(Option<&Arc<Stored>>) -> Option<Option<Arc<Stored>>>,
    ) {
        let mut store = self.store();
        let namespace_config = self.namespaces.of(&key.namespace);
        let mut objects =
            store.get(key).map_or_else(|| Objects::none(namespace_config.clone()), |entry| entry.objects.clone());
        let Some(replacement) = replace(objects.get(slot)) else { return };
        if let Some(object) = objects.get(Slot::Object).filter(|_| *self.started.borrow()) {
            self.own_objects.wake_owner(&key.namespace, &object.meta);
        }
        objects.set(slot, replacement);
        let is_moved = !Arc::ptr_eq(&objects.namespace_config, &namespace_config);
        objects.namespace_config = namespace_config.clone();
        if namespace_config.is_elsewhere {
            objects = Objects::none(namespace_config);
        }
        // The lock is held throughout, so that the two objects of a Secret cannot overtake one another.
        let Some(summary) = self.summarize(key, &objects, &self.policies.in_force()) else { return };
        let before = store.get(key).map(|entry| &entry.summary);
        if before.and_then(|before| before.interest.as_ref()) != summary.interest.as_ref() || is_moved {
            for affected in before.into_iter().chain([&summary]) {
                self.org(&affected.org).interests_changed.notify_one();
            }
        }
        self.org(&summary.org);
        // Even the reply to our own write may be the first to show new policies, which `reconsider` would then miss.
        let is_outdated = (is_moved || before.is_some_and(|before| before.policy != summary.policy))
            && summary.settled.is_none()
            // Grants hold for what the plugins make of it, which a summary does not know.
            || is_moved && summary.policy.is_some();
        // While the caches fill, a Secret seems unsettled until its SecretStatus is listed, and may be woken for it.
        if !*self.started.borrow() && summary.settled.is_some() && before.is_some_and(|before| before.settled.is_none())
        {
            store.get(key).map(Entry::take_wake);
        }
        if let Some(inbox) = store.set(key, objects, summary) {
            tokio::spawn(worker::run(self.clone(), key.clone(), inbox));
        }
        let Some(entry) = store.get(key) else { return };
        if is_outdated {
            entry.wake(|wake| wake.forced = true);
        }
        if source != Source::Reply {
            entry.wake(|wake| (wake.changed, wake.urgent) = (true, true));
        }
    }
}
