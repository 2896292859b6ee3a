//! The controllers of Aileron's own kinds: Releases, Blueprints, their instances and ProviderConfigs.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use aileron_runtime::wit::api::Reply;
use aileron_runtime::wit::chart::{ChartRef, RenderRequest, RenderedChart};
use aileron_runtime::wit::operator::OwnKindTask;
use aileron_runtime::wit::{Completion, Effect, Task};
use aileron_runtime::{Host, output};
use aileron_template::{AllowedPaths, Options, Renderer, TemplateError};
use futures_util::StreamExt;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::runtime::controller::{Action, Config};
use kube::runtime::{Controller, watcher};
use tokio::sync::{Semaphore, watch};

use crate::cluster::{Collection, has_finalizer};
use crate::error::{Error, unexpected};
use crate::mirror::mirror;
use crate::operator::{Operator, lock};

const RECONCILES_AT_ONCE: u16 = 32;
/// With the memory of each, this keeps tenants' charts within the pod's own.
const RENDERS_AT_ONCE: usize = 2;
const RENDER_MEMORY: usize = 128 << 20;
const RETRY: Duration = Duration::from_secs(5);

type LazyRenderer =
    LazyLock<Result<Renderer, TemplateError>, Box<dyn FnOnce() -> Result<Renderer, TemplateError> + Send>>;

struct OwnKinds {
    operator: Arc<Operator>,
    /// An operator without Releases never loads the renderer.
    renderer: LazyRenderer,
    renders: Semaphore,
    queues: Mutex<HashMap<Option<String>, Arc<tokio::sync::Mutex<()>>>>,
}

pub fn start(operator: Arc<Operator>) {
    let sources = Some(operator.namespaces.config.chart_sources.clone());
    let options = Options {
        sources,
        allowed_paths: AllowedPaths::Closed,
        memory: Some(RENDER_MEMORY),
        ..Options::from_environment()
    };
    let (renderer, renders) = (LazyRenderer::new(Box::new(|| Renderer::new(options))), Semaphore::new(RENDERS_AT_ONCE));
    let own_kinds = Arc::new(OwnKinds { operator, renderer, renders, queues: Mutex::default() });
    for kind in ["Release", "Blueprint", "ProviderConfig"] {
        tokio::spawn(own_kinds.clone().serve(Collection::own(kind), None));
    }
    tokio::spawn(own_kinds.serve_instances());
}

impl OwnKinds {
    async fn serve(self: Arc<Self>, collection: Collection, blueprint: Option<String>) {
        let api = self.operator.cluster.api(&collection, None);
        let controller = Controller::new_with(api, watcher::Config::default(), collection.0.clone());
        let reconcile = move |object, own_kinds: Arc<OwnKinds>| {
            own_kinds.reconcile(object, collection.0.plural.clone(), blueprint.clone())
        };
        let retry = |object: Arc<DynamicObject>, error: &Error, _| {
            tracing::warn!(object = object.metadata.name, namespace = object.metadata.namespace, "{error}");
            Action::requeue(RETRY)
        };
        controller
            .with_config(Config::default().concurrency(RECONCILES_AT_ONCE))
            .run(reconcile, retry, self)
            .for_each(async |_| {})
            .await;
    }

    /// Keeps one controller running for each Blueprint that has a kind of its own, which its finalizer shows.
    async fn serve_instances(self: Arc<Self>) {
        let (operator, (sender, mut blueprints)) = (&self.operator, watch::channel(None));
        let api = operator.cluster.api(&Collection::own("Blueprint"), None);
        tokio::spawn(mirror(api, "blueprints".to_owned(), move |change| sender.send_modify(change)));
        let mut running = HashMap::new();
        while blueprints.changed().await.is_ok() {
            let served = |(name, object): (&String, &Arc<DynamicObject>)| {
                let json = serde_json::to_string(&**object).ok().filter(|_| has_finalizer(&object.metadata))?;
                let it = operator.engine.inspect(&json, &operator.namespaces.config).ok()?.served_kind?;
                let kind = GroupVersionKind::gvk(&it.group, &it.version, &it.kind);
                Some((name.clone(), Collection(ApiResource::from_gvk_with_plural(&kind, &it.plural))))
            };
            let wanted: Vec<_> = blueprints.borrow_and_update().iter().flatten().filter_map(served).collect();
            running
                .extract_if(|key, _| !wanted.contains(key))
                .for_each(|(_, task): (_, tokio::task::JoinHandle<()>)| task.abort());
            for key in wanted {
                running
                    .entry(key)
                    .or_insert_with_key(|(name, it)| tokio::spawn(self.clone().serve(it.clone(), Some(name.clone()))));
            }
        }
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
            namespace: operator
                .namespaces
                .of(object.metadata.namespace.as_deref().unwrap_or_default())
                .document
                .clone(),
            plural,
            blueprint,
            seed: aileron_template::new_seed()?,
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
            let renderer = this.renderer.as_ref().map_err(ToString::to_string)?;
            let (mut chart, job) = renderer.load_release(release).map_err(|error| error.to_string())?;
            renderer.render_as(&mut chart, &job, request).map_err(|error| error.to_string())
        };
        tokio::task::spawn_blocking(render).await.map_err(|error| error.to_string())?
    }
}

struct OwnKindHost(Arc<OwnKinds>);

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
