//! Loading each policy when it or its code changes, off the threads that serve and reconcile.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aileron_runtime::EngineError;
use aileron_runtime::policy::Loaded;
use aileron_runtime::wit;
use aileron_runtime::wit::policy::{Body, Definition};
use kube::api::{DynamicObject, TypeMeta};
use tokio::sync::oneshot;

use super::in_force::{InForce, Lanes};
use super::{PolicyStore, TICK};
use crate::cluster::Collection;
use crate::lock::lock;
use crate::mirror::Mirror;

const LONGEST_RETRY: Duration = Duration::from_secs(60);

/// One Guardrail or Plugin.
pub struct Entry {
    /// The object's uid and generation.
    pub written: (Option<String>, Option<i64>),
    definition: Arc<Definition>,
    code_version: Option<String>,
    pub loaded: Arc<Loaded>,
    lanes: Lanes,
    /// Dropping it disowns a load whose definition has changed since.
    loading: Option<oneshot::Receiver<Loaded>>,
    failures: u32,
    retry_at: Option<Instant>,
}

pub fn written(object: &DynamicObject) -> (Option<String>, Option<i64>) {
    (object.metadata.uid.clone(), object.metadata.generation)
}

impl PolicyStore {
    /// Starts the loads that are due, takes in those that have ended, and puts the outcome in force.
    pub(super) fn catch_up(self: &Arc<Self>) {
        let objects = self.objects.each_ref().map(Mirror::by_name);
        let mut entries = lock(&self.entries);
        entries.retain(|(kind, name), entry| objects[*kind].get(name).is_some_and(|now| written(now) == entry.written));
        for (kind, of_kind) in objects.iter().enumerate() {
            for (name, object) in of_kind {
                if entries.contains_key(&(kind, name.clone())) {
                    continue;
                }
                match self.entry(kind, object) {
                    Ok(entry) => entries.insert((kind, name.clone()), entry),
                    // Nothing goes into force without it.
                    Err(error) => return tracing::error!(policy = name, "{error}"),
                };
            }
        }
        for entry in entries.values_mut() {
            self.advance(entry);
        }
        if entries.values().all(|entry| entry.loading.is_none()) {
            self.loader.forget_code();
        }
        let current = || entries.values().map(|entry| (&entry.loaded, &entry.lanes));
        let is_current = |in_force: &Arc<InForce>| {
            let since = in_force.set.now.unwrap_or_default() + 1..=aileron_runtime::now();
            let mut expiries = entries.values().flat_map(|entry| &entry.definition.expiries);
            in_force.consists_of(current().map(|(loaded, _)| loaded)) && !expiries.any(|time| since.contains(time))
        };
        if !self.in_force.borrow().as_ref().is_some_and(is_current) {
            self.in_force.send_replace(Some(Arc::new(InForce::new(current()))));
        }
    }

    fn entry(self: &Arc<Self>, kind: usize, object: &DynamicObject) -> Result<Entry, EngineError> {
        let Collection(resource) = &Collection::policies()[kind];
        let types = Some(TypeMeta { api_version: resource.api_version.clone(), kind: resource.kind.clone() });
        let json = serde_json::to_string(&DynamicObject { types, ..object.clone() }).unwrap_or_default();
        let definition = match self.define(json)? {
            Ok(definition) => definition,
            // Too deep or too large to read. Without its `spec` it matches, and stops, everything.
            Err(_) => {
                let bare = DynamicObject::new(object.metadata.name.as_deref().unwrap_or_default(), resource);
                let bare = self.define(serde_json::to_string(&bare).unwrap_or_default())?;
                bare.map_err(|errors| EngineError::Bug(errors.join("; ")))?
            }
        };
        let mut entry = Entry {
            written: written(object),
            code_version: self.code_version(&definition),
            loaded: Arc::new(Loaded::loading(&definition)),
            definition: Arc::new(definition),
            lanes: Lanes::default(),
            loading: None,
            failures: 0,
            retry_at: None,
        };
        self.start_loading(&mut entry);
        Ok(entry)
    }

    fn define(&self, object: String) -> Result<Result<Definition, Vec<String>>, EngineError> {
        let mut files = self.engine.read_policies(&[wit::Source { name: String::new(), bytes: object.into() }])?;
        Ok(files.definitions.pop().ok_or_else(|| files.problems.into_iter().map(|problem| problem.message).collect()))
    }

    fn advance(self: &Arc<Self>, entry: &mut Entry) {
        let code_version = self.code_version(&entry.definition);
        if code_version != entry.code_version {
            (entry.code_version, entry.loaded) = (code_version, Arc::new(Loaded::loading(&entry.definition)));
            return self.start_loading(entry);
        }
        if entry.retry_at.is_some_and(|due| due <= Instant::now()) {
            return self.start_loading(entry);
        }
        let Some(loaded) = entry.loading.as_mut().and_then(|loading| loading.try_recv().ok()) else { return };
        entry.loading = None;
        let state = loaded.state();
        // A registry may come back, and a busy machine may have made a load miss its time limit.
        if matches!(state, wit::policy::State::Broken(_)) && !matches!(entry.definition.body, Body::Invalid(_)) {
            entry.failures += 1;
            entry.retry_at = Some(Instant::now() + (TICK * (1 << entry.failures.min(8))).min(LONGEST_RETRY));
        }
        if state != entry.loaded.state() {
            match &state {
                wit::policy::State::Broken(cause) => tracing::warn!(policy = loaded.rule, "cannot be loaded: {cause}"),
                _ if let [first, ..] = loaded.problems() => {
                    tracing::warn!(policy = loaded.rule, "loaded, but {}", first.message);
                }
                _ => tracing::info!(policy = loaded.rule, "loaded"),
            }
            entry.loaded = Arc::new(loaded);
        }
    }

    fn start_loading(self: &Arc<Self>, entry: &mut Entry) {
        let (store, definition, (done, loading)) = (self.clone(), entry.definition.clone(), oneshot::channel());
        (entry.loading, entry.retry_at) = (Some(loading), None);
        tokio::task::spawn_blocking(move || {
            _ = done.send(store.loader.load(&definition, &*store));
            store.news.notify_one();
        });
    }

    /// What is wrong with a definition. It does not go into force.
    pub async fn try_loading(self: &Arc<Self>, definition: Definition) -> Result<Vec<(String, String)>, EngineError> {
        let store = self.clone();
        let loaded = tokio::task::spawn_blocking(move || store.loader.load(&definition, &*store)).await;
        let loaded = loaded.map_err(|error| EngineError::Bug(error.to_string()))?;
        Ok(loaded.problems().iter().map(|problem| (String::new(), problem.message.clone())).collect())
    }
}
