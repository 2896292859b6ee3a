//! The controllers of Aileron's own kinds: Releases, Blueprints, their instances and ProviderConfigs.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aileron_chart_loader::{AllowedPaths, Options, Renderer};
use aileron_runtime::wit::api::Reply;
use aileron_runtime::wit::chart::{ChartRef, RenderRequest, RenderedChart};
use aileron_runtime::wit::operator::OwnKindTask;
use aileron_runtime::wit::{Completion, Effect, Task};
use aileron_runtime::{Host, output};
use futures_util::StreamExt;
use kube::ResourceExt;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::runtime::controller::{Action, Config};
use kube::runtime::{Controller, watcher};
use tokio::sync::{Notify, Semaphore};
use tokio::task::JoinHandle;

use crate::cluster::{Collection, has_finalizer};
use crate::error::{Error, unexpected};
use crate::lock::lock;
use crate::mirror::Mirror;
use crate::operator::Operator;

const RECONCILES_AT_ONCE: u16 = 32;
/// With the memory of each, this keeps tenants' charts within the pod's own.
const RENDERS_AT_ONCE: usize = 2;
const RENDER_MEMORY: usize = 128 << 20;
const RETRY: Duration = Duration::from_secs(5);

struct Controllers {
    operator: Arc<Operator>,
    renderer: Renderer,
    renders: Semaphore,
    queues: Mutex<HashMap<Option<String>, Arc<tokio::sync::Mutex<()>>>>,
}

pub fn start(operator: Arc<Operator>) {
    let sources = Some(operator.namespaces.config.chart_sources.clone());
    let (allowed_paths, memory) = (AllowedPaths::Closed, Some(RENDER_MEMORY));
    let options = Options { sources, allowed_paths, memory, ..Options::from_environment() };
    let (renderer, renders) = (Renderer::new(options), Semaphore::new(RENDERS_AT_ONCE));
    let controllers = Arc::new(Controllers { operator, renderer, renders, queues: Mutex::default() });
    for kind in ["Release", "Blueprint", "ProviderConfig"] {
        tokio::spawn(controllers.clone().serve(Collection::own(kind), None));
    }
    tokio::spawn(controllers.serve_instances());
}

impl Controllers {
    async fn serve(self: Arc<Self>, collection: Collection, blueprint: Option<String>) {
        let api = self.operator.cluster.api(&collection, None);
        let controller = Controller::new_with(api, watcher::Config::default(), collection.0.clone());
        let reconcile =
            move |object, this: Arc<Self>| this.reconcile(object, collection.0.plural.clone(), blueprint.clone());
        let retry = |object: Arc<DynamicObject>, error: &Error, _| {
            tracing::warn!(object = object.metadata.name, namespace = object.metadata.namespace, "{error}");
            Action::requeue(RETRY)
        };
        let controller = controller.with_config(Config::default().concurrency(RECONCILES_AT_ONCE));
        controller.run(reconcile, retry, self).count().await;
    }

    /// Keeps one controller running for each Blueprint that has a kind of its own, which its finalizer shows.
    async fn serve_instances(self: Arc<Self>) {
        let (blueprints, news) = (Mirror::default(), Notify::new());
        let supervise = async {
            let mut running: HashMap<(String, Collection), JoinHandle<()>> = HashMap::new();
            loop {
                news.notified().await;
                let mut wanted = Vec::new();
                for (name, blueprint) in blueprints.by_name() {
                    if let Some(collection) = self.served_by(&blueprint) {
                        wanted.push((name, collection));
                    }
                }
                for (_, task) in running.extract_if(|key, _| !wanted.contains(key)) {
                    task.abort();
                }
                for (name, collection) in wanted {
                    let serve = self.clone().serve(collection.clone(), Some(name.clone()));
                    running.entry((name, collection)).or_insert_with(|| tokio::spawn(serve));
                }
            }
        };
        tokio::join!(blueprints.follow(&self.operator.cluster, Collection::own("Blueprint"), None, &news), supervise);
    }

    fn served_by(&self, blueprint: &DynamicObject) -> Option<Collection> {
        let json = serde_json::to_string(blueprint).ok().filter(|_| has_finalizer(&blueprint.metadata))?;
        let served = self.operator.engine.inspect(&json, &self.operator.namespaces.config).ok()?.served_kind?;
        let kind = GroupVersionKind::gvk(&served.group, &served.version, &served.kind);
        Some(Collection(ApiResource::from_gvk_with_plural(&kind, &served.plural)))
    }

    async fn reconcile(
        self: Arc<Self>,
        object: Arc<DynamicObject>,
        plural: String,
        blueprint: Option<String>,
    ) -> Result<Action, Error> {
        let (operator, json) = (&self.operator, serde_json::to_string(&*object)?);
        let _work = operator.work.read().await;
        let config = operator.namespaces.config.clone();
        let account = operator.engine.inspect(&json, &config)?.login.map(|login| login.account);
        let is_used = |account: &String| operator.store().entries().any(|(_, entry)| entry.summary.org == *account);
        let task = OwnKindTask {
            object: json,
            config,
            namespace: operator.namespaces.of(&object.namespace().unwrap_or_default()).document.clone(),
            plural,
            blueprint,
            seed: aileron_chart_loader::new_seed()?,
            has_token: account.as_ref().is_some_and(|account| operator.org(account).current_login().is_some()),
            is_in_use: account.as_ref().is_some_and(is_used),
        };
        let output = operator.engine.run(Task::ReconcileOwnKind(task), &OwnKindHost(self.clone())).await?;
        Ok(match output!(RequeueAfter, output) {
            Some(milliseconds) => Action::requeue(Duration::from_millis(milliseconds.into())),
            None => Action::await_change(),
        })
    }

    /// A namespace has one turn at a time, so that its slow charts leave room for those of others.
    async fn render(self: Arc<Self>, request: RenderRequest) -> Result<RenderedChart, String> {
        let ChartRef::Release(release) = request.chart.clone() else { return Err(unexpected().to_string()) };
        let queue = lock(&self.queues).entry(release.namespace.clone()).or_default().clone();
        let (_own_turn, _turn, this) = (queue.lock().await, self.renders.acquire().await, self.clone());
        let render = move || {
            let renderer = &this.renderer;
            let (mut chart, job) = renderer.load_release(release).map_err(|error| error.to_string())?;
            renderer.render_as(&mut chart, &job, request).map_err(|error| error.to_string())
        };
        tokio::task::spawn_blocking(render).await.map_err(|error| error.to_string())?
    }
}

struct OwnKindHost(Arc<Controllers>);

impl Host for OwnKindHost {
    type Error = Error;

    async fn perform(&self, effect: Effect) -> Result<Completion, Error> {
        let operator = &self.0.operator;
        Ok(match effect {
            Effect::Kubernetes(request) => Completion::Reply(operator.cluster.call(request).await),
            Effect::ApiAs((account, request)) => Completion::Reply(match operator.org(&account).current_login() {
                Some(login) => aileron_runtime::send(&login.client, request, drop).await,
                None => Reply::Unanswered("there is no token".to_owned()),
            }),
            Effect::Render(request) => {
                self.0.clone().render(request).await.map_or_else(Completion::Failed, Completion::Rendered)
            }
            _ => return Err(unexpected()),
        })
    }
}
