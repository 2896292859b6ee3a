//! The controllers of Aileron's own kinds: Releases, Blueprints, their instances and ProviderConfigs.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use aileron_runtime::wit::api::Reply;
use aileron_runtime::wit::operator::{ObjectInfo, OwnKindTask, ServedKind};
use aileron_runtime::wit::{Completion, Effect, Task};
use aileron_runtime::{Engine, Host, output};
use futures_util::{StreamExt, TryStreamExt};
use kube::ResourceExt;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::runtime::controller::{Action, Config};
use kube::runtime::reflector::store::Writer;
use kube::runtime::{Controller, WatchStreamExt, watcher};
use tokio::sync::Notify;
use tokio::task::JoinHandle;

use super::cached;
use super::renderer::SharedRenderer;
use super::turns::Turns;
use crate::cluster::Collection;
use crate::error::{Error, unexpected};
use crate::events::title;
use crate::mirror::Mirror;
use crate::operator::Operator;
use crate::store::slim;

pub const KINDS: [&str; 3] = ["Release", BLUEPRINT, "ProviderConfig"];
const BLUEPRINT: &str = "Blueprint";
/// On the CRDs that were made for Blueprints.
pub const MADE_FOR: &str = "aileron.cpln.io/blueprint";
const RECONCILES_AT_ONCE: u16 = 32;
const RETRY: Duration = Duration::from_secs(5);

struct Controllers {
    operator: Arc<Operator>,
    renderer: SharedRenderer,
    first_turns: Turns,
}

/// One kind that has a controller.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct OwnKind {
    pub collection: Collection,
    /// For a kind of instances, the name of its Blueprint.
    blueprint: Option<String>,
}

impl OwnKind {
    pub fn named(kind: &str) -> OwnKind {
        OwnKind { collection: Collection::own(kind), blueprint: None }
    }

    /// That of a CRD, if it was made for a Blueprint.
    pub fn defined_by(definition: &DynamicObject, engine: &Engine) -> Option<OwnKind> {
        let (blueprint, ServedKind { group, version, kind, plural }) = inspect(definition, engine)?.served_kind?;
        let resource = ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(&group, &version, &kind), &plural);
        Some(OwnKind { collection: Collection(resource), blueprint: Some(blueprint) })
    }
}

pub fn definitions() -> Collection {
    let kind = GroupVersionKind::gvk("apiextensions.k8s.io", "v1", "CustomResourceDefinition");
    Collection(ApiResource::from_gvk(&kind))
}

fn inspect(object: &DynamicObject, engine: &Engine) -> Option<ObjectInfo> {
    engine.inspect(&serde_json::to_string(object).ok()?).ok()
}

pub fn start(operator: Arc<Operator>) {
    let renderer = SharedRenderer::new(operator.namespaces.config.chart_sources.clone());
    let has_blueprints = !operator.namespaces.config.blueprint_groups.is_empty();
    let controllers = Arc::new(Controllers { operator, renderer, first_turns: Turns::default() });
    for kind in KINDS {
        tokio::spawn(controllers.clone().serve(OwnKind::named(kind)));
    }
    if has_blueprints {
        tokio::spawn(controllers.serve_instances());
    }
}

impl Controllers {
    async fn serve(self: Arc<Self>, kind: OwnKind) {
        let (collection, writer) = (kind.collection.clone(), Writer::new(kind.collection.0.clone()));
        let (api, store) = (self.operator.cluster.api(&collection, None), writer.as_reader());
        let woken = self.operator.own_objects.add(collection.clone(), store.clone());
        let this = self.clone();
        let changes = watcher(api, watcher::Config::default()).default_backoff().modify(slim).reflect(writer);
        let changes = changes.applied_objects().inspect_ok(move |object| this.wake_batch(object));
        let retry = |object: Arc<DynamicObject>, error: &Error, _| {
            tracing::warn!(object = title(&collection.0.kind, &object.metadata), "{error}");
            Action::requeue(RETRY)
        };
        let controller = Controller::for_stream_with(changes, store, collection.0.clone()).reconcile_on(woken);
        let controller = controller.with_config(Config::default().concurrency(RECONCILES_AT_ONCE));
        controller.run(move |object, this: Arc<Self>| this.reconcile(object, kind.clone()), retry, self).count().await;
    }

    /// From the watch, so that the instances of every shard hear of it.
    fn wake_batch(&self, object: &DynamicObject) {
        let info = object.metadata.namespace.is_none().then(|| inspect(object, &self.operator.engine)).flatten();
        let Some((kind, batch)) = info.and_then(|info| info.batch) else { return };
        for (namespace, name) in batch {
            self.operator.own_objects.wake(&kind, Some(&namespace), &name);
        }
    }

    /// Keeps one controller running for each CRD that was made for a Blueprint, so that an instance can be deleted
    /// even if its Blueprint is gone.
    async fn serve_instances(self: Arc<Self>) {
        let (mirror, news, operator) = (Mirror::labelled(MADE_FOR), Notify::new(), &self.operator);
        let supervise = async {
            let mut running: HashMap<OwnKind, JoinHandle<()>> = HashMap::new();
            loop {
                news.notified().await;
                let all = mirror.by_name().into_values();
                let mut wanted = Vec::from_iter(all.filter_map(|crd| OwnKind::defined_by(&crd, &operator.engine)));
                wanted.retain(|kind| operator.namespaces.config.blueprint_groups.contains(&kind.collection.0.group));
                for (kind, task) in running.extract_if(|kind, _| !wanted.contains(kind)) {
                    task.abort();
                    operator.own_objects.remove(&kind.collection);
                }
                for kind in wanted {
                    running.entry(kind.clone()).or_insert_with(|| tokio::spawn(self.clone().serve(kind)));
                }
            }
        };
        tokio::join!(mirror.follow(&operator.cluster, definitions(), None, &news), supervise);
    }

    async fn reconcile(self: Arc<Self>, object: Arc<DynamicObject>, kind: OwnKind) -> Result<Action, Error> {
        let (operator, json) = (&self.operator, serde_json::to_string(&*object)?);
        let (OwnKind { collection, blueprint }, namespace) = (kind, object.namespace().unwrap_or_default());
        // Two that are new could both find a name free for a member, and the second would overwrite the first's.
        let is_new = !namespace.is_empty() && object.data["status"]["resources"].is_null();
        let _turn = if is_new { Some(self.first_turns.take(&namespace).await) } else { None };
        let (_work, started) = (operator.work.read().await, Instant::now());
        let login = if namespace.is_empty() { operator.engine.inspect(&json)?.login } else { None };
        let account = login.map(|login| login.account);
        let is_used = |account: &String| operator.store().entries().any(|(_, entry)| entry.summary.org == *account);
        let task = OwnKindTask {
            object: json,
            config: operator.namespaces.config.clone(),
            cluster_id: operator.cluster_id.clone(),
            namespace: operator.namespaces.of(&namespace).document.clone(),
            plural: collection.0.plural.clone(),
            blueprint: blueprint.clone(),
            seed: aileron_chart_loader::new_seed()?,
            has_token: account.as_ref().is_some_and(|account| operator.org(account).current_login().is_some()),
            is_in_use: account.as_ref().is_some_and(is_used),
        };
        let outcome = output!(OwnKind, operator.engine.run(Task::ReconcileOwnKind(task), &*self).await?);
        if let Some(reason) = &outcome.reason {
            tracing::debug!(object = title(&collection.0.kind, &object.metadata), reason, "reconciled");
            operator.metrics.reconciled(&collection.0.kind, &namespace, reason, started.elapsed());
        }
        match blueprint {
            _ if !outcome.has_news => {}
            Some(blueprint) => operator.own_objects.wake(BLUEPRINT, None, &blueprint),
            None => operator.own_objects.wake_owner(&namespace, &object.metadata),
        }
        for event in outcome.events {
            operator.publish(&collection.0.kind, &collection, &object.metadata, event).await;
        }
        let pause = |ms: u32| Duration::from_millis(ms.into()).mul_f64(0.9 + fastrand::f64() / 5.0);
        Ok(outcome.requeue_after_ms.map(pause).map_or(Action::await_change(), Action::requeue))
    }
}

impl Host for Controllers {
    type Error = Error;

    async fn perform(&self, effect: Effect) -> Result<Completion, Error> {
        let operator = &self.operator;
        Ok(match effect {
            Effect::Kubernetes(request) => Completion::Reply(match cached::answer(operator, &request) {
                Some(reply) => reply,
                None => operator.cluster.call(request).await,
            }),
            Effect::ApiAs((account, request)) => {
                let org = operator.org(&account);
                Completion::Reply(match org.current_login() {
                    Some(login) => operator.send(&org, &login, request).await,
                    None => Reply::Unanswered("there is no token".to_owned()),
                })
            }
            Effect::Render(request) => {
                operator.metrics.renders.inc();
                self.renderer.render(request).await.map_or_else(Completion::Failed, Completion::Rendered)
            }
            _ => return Err(unexpected()),
        })
    }
}
