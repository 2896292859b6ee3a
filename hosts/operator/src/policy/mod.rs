//! The cluster's Guardrails and Plugins: watched, loaded, called and reported on.

mod host;
mod in_force;
mod load;
mod plugin_source;
mod status;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aileron_runtime::policy::Loader;
use aileron_runtime::{Cache, Engine};
use kube::api::DynamicObject;
use tokio::sync::{Notify, watch};

use crate::cluster::{Cluster, Collection};
use crate::mirror::Mirror;
use crate::operator::Operator;
pub use host::PolicyHost;
pub use in_force::{InForce, Lane};
use load::Entry;
pub use status::report;

/// How often plugins' files are looked at, and failed loads considered for another try.
const TICK: Duration = Duration::from_secs(2);

/// The index of a collection among [`Collection::policies`], and an object's name.
type Name = (usize, String);

pub struct PolicyStore {
    pub engine: Arc<Engine>,
    loader: Loader,
    plugin_dir: PathBuf,
    /// As [`Collection::policies`].
    objects: [Mirror; 2],
    /// Those of the operator's namespace.
    pub config_maps: Mirror,
    entries: Mutex<BTreeMap<Name, Entry>>,
    /// A source has changed, or a load has ended.
    news: Notify,
    /// `None` until it is known which policies there are.
    in_force: watch::Sender<Option<Arc<InForce>>>,
}

impl PolicyStore {
    pub fn new(engine: Arc<Engine>, plugin_dir: PathBuf) -> PolicyStore {
        PolicyStore {
            engine,
            loader: Loader::new(Cache::of_plugins()),
            plugin_dir,
            objects: Default::default(),
            config_maps: Mirror::default(),
            entries: Mutex::default(),
            news: Notify::new(),
            in_force: watch::Sender::new(None),
        }
    }

    /// Keeps the policies in force as the cluster has them. Plugins' ConfigMaps are in `namespace`.
    pub async fn follow(self: Arc<Self>, cluster: Cluster, namespace: String) {
        let this = self.clone();
        tokio::spawn(async move {
            let [guardrails, plugins] = Collection::policies();
            tokio::join!(
                this.objects[0].follow(&cluster, guardrails, None, &this.news),
                this.objects[1].follow(&cluster, plugins, None, &this.news),
                this.config_maps.follow(&cluster, Collection::config_maps(), Some(&namespace), &this.news),
            )
        });
        loop {
            _ = tokio::time::timeout(TICK, self.news.notified()).await;
            if self.objects.iter().all(Mirror::is_listed) && self.config_maps.is_listed() {
                self.catch_up();
            }
        }
    }

    /// Each Guardrail and Plugin, with its kind.
    pub fn objects(&self) -> Vec<(String, Arc<DynamicObject>)> {
        let mut all = Vec::new();
        for (Collection(of), mirror) in Collection::policies().into_iter().zip(&self.objects) {
            all.extend(mirror.by_name().into_values().map(|object| (of.kind.clone(), object)));
        }
        all
    }

    pub fn is_listed(&self) -> bool {
        self.in_force.borrow().is_some()
    }

    pub async fn wait_until_listed(&self) {
        _ = self.subscribe().wait_for(Option::is_some).await;
    }

    pub fn subscribe(&self) -> watch::Receiver<Option<Arc<InForce>>> {
        self.in_force.subscribe()
    }

    /// Only for use after [`PolicyStore::wait_until_listed`].
    pub fn in_force(&self) -> Arc<InForce> {
        self.in_force.borrow().clone().unwrap_or_default()
    }
}

/// After each change of the policies, has the objects that it concerns looked at again.
pub async fn recheck_objects(operator: Arc<Operator>) {
    let mut changes = operator.policies.subscribe();
    changes.mark_changed();
    while changes.changed().await.is_ok() {
        let keys: Vec<_> = operator.store().entries().map(|(key, _)| key.clone()).collect();
        for key in keys {
            operator.reconsider(&key);
            tokio::task::yield_now().await;
        }
    }
}
