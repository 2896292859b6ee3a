//! What holds in each namespace, kept current. Every replica needs it, since any may be asked to judge a write.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use aileron_runtime::Engine;
use aileron_runtime::wit::operator::{NamespaceConfig, OperatorConfig, ValidationConfig};
use kube::api::DynamicObject;
use serde_json::json;
use tokio::sync::{Notify, watch};

use crate::cluster::{Cluster, Collection};
use crate::error::Error;
use crate::mirror::{Listed, mirror};
use crate::operator::{Operator, lock};
use crate::policy::InForce;

/// By namespace, each with the object that it was made from. One that stays the same keeps its address.
type Known = Arc<HashMap<String, (Arc<DynamicObject>, Arc<NamespaceConfig>)>>;

pub struct Namespaces {
    pub config: OperatorConfig,
    engine: Arc<Engine>,
    unknown: Arc<NamespaceConfig>,
    /// Namespaces, and ProviderConfigs.
    sources: Mutex<[Listed<DynamicObject>; 2]>,
    news: Notify,
    known: watch::Sender<Option<Known>>,
}

impl Namespaces {
    pub fn new(engine: Arc<Engine>, config: OperatorConfig) -> Result<Namespaces, Error> {
        let unknown = Arc::new(engine.configure_namespace(&config, None, &[])?.map_err(Error::Settings)?);
        Ok(Namespaces {
            config,
            engine,
            unknown,
            sources: Mutex::default(),
            news: Notify::new(),
            known: watch::Sender::new(None),
        })
    }

    pub async fn follow(self: Arc<Self>, cluster: Cluster) {
        for (index, collection) in [Collection::namespaces(), Collection::own("ProviderConfig")].into_iter().enumerate()
        {
            let this = self.clone();
            tokio::spawn(mirror(cluster.api(&collection, None), collection.0.plural, move |change| {
                change(&mut lock(&this.sources)[index]);
                this.news.notify_one();
            }));
        }
        let mut last_providers = Vec::new();
        loop {
            self.news.notified().await;
            let [Some(namespaces), Some(_)] = lock(&self.sources).clone() else { continue };
            let (providers, before) = (self.providers(), self.known.borrow().clone().unwrap_or_default());
            let are_same = providers == std::mem::replace(&mut last_providers, providers.clone());
            let refresh = |(name, object): (String, Arc<DynamicObject>)| {
                let namespace_config = match before.get(&name) {
                    Some((old, namespace_config)) if are_same && Arc::ptr_eq(old, &object) => namespace_config.clone(),
                    old => {
                        let new = self.make(&object, &providers);
                        old.map(|(_, it)| it.clone()).filter(|old| *old == new).unwrap_or(new)
                    }
                };
                (name, (object, namespace_config))
            };
            self.known.send_replace(Some(Arc::new(namespaces.into_iter().map(refresh).collect())));
        }
    }

    fn make(&self, namespace: &DynamicObject, providers: &[String]) -> Arc<NamespaceConfig> {
        let made = self.engine.configure_namespace(&self.config, Some(&json!(namespace).to_string()), providers);
        made.inspect_err(|error| tracing::error!("{error}"))
            .ok()
            .and_then(Result::ok)
            .map_or(self.unknown.clone(), Arc::new)
    }

    /// Each ProviderConfig's name and `spec`, as JSON.
    pub fn providers(&self) -> Vec<String> {
        let brief = |(name, it): (&String, &Arc<DynamicObject>)| {
            json!({"metadata": {"name": name}, "spec": it.data["spec"]}).to_string()
        };
        lock(&self.sources)[1].iter().flatten().map(brief).collect()
    }

    pub fn of(&self, namespace: &str) -> Arc<NamespaceConfig> {
        self.known.borrow().as_ref().and_then(|known| known.get(namespace)).map_or(&self.unknown, |(_, it)| it).clone()
    }

    /// What the objects of a namespace are held to.
    pub fn validation(&self, namespace: &NamespaceConfig, policies: &InForce) -> ValidationConfig {
        let (rules, namespace) = (self.config.rules.clone(), namespace.document.clone());
        ValidationConfig { rules, namespace, policies: policies.set.clone() }
    }

    pub fn subscribe(&self) -> watch::Receiver<Option<Known>> {
        self.known.subscribe()
    }

    pub fn is_listed(&self) -> bool {
        self.known.borrow().is_some()
    }
}

/// After each change of a namespace_config, has the objects in it looked at again.
pub async fn recheck_objects(operator: Arc<Operator>, mut changes: watch::Receiver<Option<Known>>, mut before: Known) {
    while changes.changed().await.is_ok() {
        let now = changes.borrow_and_update().clone().unwrap_or_default();
        let earlier = |name: &String| before.get(name).map(|(_, namespace_config)| namespace_config);
        let changed: HashSet<&String> = now
            .iter()
            .filter(|(name, (_, it))| earlier(name).is_none_or(|old| !Arc::ptr_eq(old, it)))
            .map(|it| it.0)
            .collect();
        // The objects of another shard were never kept.
        if now.iter().any(|(name, (_, it))| !it.is_elsewhere && earlier(name).is_some_and(|old| old.is_elsewhere)) {
            operator.relist.send_replace(());
        }
        let keys: Vec<_> = operator
            .store()
            .entries()
            .filter(|(key, _)| changed.contains(&key.namespace))
            .map(|it| it.0.clone())
            .collect();
        for key in keys {
            operator.resummarize(&key);
            tokio::task::yield_now().await;
        }
        before = now;
    }
}
