//! What holds in each namespace, kept current. Every replica needs it, since any may be asked to judge a write.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use aileron_runtime::Engine;
use aileron_runtime::wit::operator::{NamespaceConfig, OperatorConfig, ValidationConfig};
use kube::api::DynamicObject;
use serde_json::json;
use tokio::sync::{Notify, watch};

use crate::cluster::{Cluster, Collection};
use crate::error::Error;
use crate::mirror::Mirror;
use crate::operator::Operator;
use crate::policy::InForce;
use crate::store::Key;

/// By namespace, each with the object that it was made from. One that stays the same keeps its address.
type Known = Arc<HashMap<String, (Arc<DynamicObject>, Arc<NamespaceConfig>)>>;

pub struct Namespaces {
    pub config: OperatorConfig,
    engine: Arc<Engine>,
    unknown: Arc<NamespaceConfig>,
    objects: Mirror,
    provider_configs: Mirror,
    news: Notify,
    known: watch::Sender<Option<Known>>,
}

impl Namespaces {
    pub fn new(engine: Arc<Engine>, config: OperatorConfig) -> Result<Namespaces, Error> {
        let unknown = Arc::new(engine.configure_namespace(&config, None, &[])?.map_err(Error::Settings)?);
        let (objects, provider_configs, news) = Default::default();
        Ok(Namespaces { config, engine, unknown, objects, provider_configs, news, known: watch::Sender::new(None) })
    }

    pub async fn follow(self: Arc<Self>, cluster: Cluster) {
        let this = self.clone();
        tokio::spawn(async move {
            tokio::join!(
                this.objects.follow(&cluster, Collection::namespaces(), None, &this.news),
                this.provider_configs.follow(&cluster, Collection::own("ProviderConfig"), None, &this.news),
            )
        });
        let mut last_providers = Vec::new();
        loop {
            self.news.notified().await;
            if !self.objects.is_listed() || !self.provider_configs.is_listed() {
                continue;
            }
            let (providers, before) = (self.providers(), self.known.borrow().clone().unwrap_or_default());
            let are_same = providers == std::mem::replace(&mut last_providers, providers.clone());
            let mut known = HashMap::new();
            for (name, object) in self.objects.by_name() {
                let config = match before.get(&name) {
                    Some((old, config)) if are_same && Arc::ptr_eq(old, &object) => config.clone(),
                    Some((_, config)) => {
                        let new = self.make(&object, &providers);
                        if new == *config { config.clone() } else { new }
                    }
                    None => self.make(&object, &providers),
                };
                known.insert(name, (object, config));
            }
            self.known.send_replace(Some(Arc::new(known)));
        }
    }

    fn make(&self, namespace: &DynamicObject, providers: &[String]) -> Arc<NamespaceConfig> {
        match self.engine.configure_namespace(&self.config, Some(&json!(namespace).to_string()), providers) {
            Ok(Ok(config)) => return Arc::new(config),
            Ok(Err(_)) => {}
            Err(error) => tracing::error!("{error}"),
        }
        self.unknown.clone()
    }

    /// Each ProviderConfig's name and `spec`, as JSON.
    pub fn providers(&self) -> Vec<String> {
        let mut providers = Vec::new();
        for (name, provider) in self.provider_configs.by_name() {
            providers.push(json!({"metadata": {"name": name}, "spec": provider.data["spec"]}).to_string());
        }
        providers
    }

    pub fn of(&self, namespace: &str) -> Arc<NamespaceConfig> {
        match self.known.borrow().as_ref().and_then(|known| known.get(namespace)) {
            Some((_, config)) => config.clone(),
            None => self.unknown.clone(),
        }
    }

    pub fn exists(&self, namespace: &str) -> bool {
        self.known.borrow().as_ref().is_none_or(|known| known.contains_key(namespace))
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

/// After each change of a namespace's configuration, has the objects in it looked at again.
pub async fn recheck_objects(operator: Arc<Operator>, mut changes: watch::Receiver<Option<Known>>, mut before: Known) {
    while changes.changed().await.is_ok() {
        let now = changes.borrow_and_update().clone().unwrap_or_default();
        let (mut changed, mut has_joined_shard) = (HashSet::new(), false);
        for (name, (_, config)) in now.iter() {
            let old = before.get(name).map(|(_, old)| old);
            if old.is_none_or(|old| !Arc::ptr_eq(old, config)) {
                changed.insert(name.as_str());
            }
            has_joined_shard |= !config.is_elsewhere && old.is_some_and(|old| old.is_elsewhere);
        }
        // The objects of another shard were never kept.
        if has_joined_shard {
            operator.relist.send_replace(());
        }
        let is_changed = |key: &&Key| changed.contains(&*key.namespace);
        let keys: Vec<_> = operator.store().entries().map(|(key, _)| key).filter(is_changed).cloned().collect();
        for key in keys {
            operator.resummarize(&key);
            tokio::task::yield_now().await;
        }
        before = now;
    }
}
