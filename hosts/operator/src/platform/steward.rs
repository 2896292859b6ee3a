//! Visits Releases, Blueprints, their instances and ProviderConfigs, and runs the engine's errands for each.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use aileron_runtime::wit::{self, Errand};
use aileron_template::{Charts, Fence, Options, TemplateError};
use futures_util::StreamExt;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::runtime::controller::{Action, Config};
use kube::runtime::{Controller, watcher};
use tokio::sync::{Semaphore, watch};

use crate::cluster::{Collection, has_finalizer};
use crate::error::Error;
use crate::mirror::mirror;
use crate::operator::{Operator, lock};

const VISITS_AT_ONCE: u16 = 32;
/// With the memory of each, this keeps tenants' charts within the pod's own.
const RENDERS_AT_ONCE: usize = 2;
const RENDER_MEMORY: usize = 128 << 20;
const RETRY: Duration = Duration::from_secs(5);

type Shelf = LazyLock<Result<Charts, TemplateError>, Box<dyn FnOnce() -> Result<Charts, TemplateError> + Send>>;

struct Steward {
    operator: Arc<Operator>,
    /// An operator without Releases never loads the renderer.
    charts: Shelf,
    renders: Semaphore,
    queues: Mutex<HashMap<Option<String>, Arc<tokio::sync::Mutex<()>>>>,
}

pub fn start(operator: Arc<Operator>) {
    let sources = Some(operator.precincts.house.chart_sources.clone());
    let options = Options { sources, fence: Fence::Closed, memory: Some(RENDER_MEMORY), ..Options::from_environment() };
    let (charts, renders) = (Shelf::new(Box::new(|| Charts::new(options))), Semaphore::new(RENDERS_AT_ONCE));
    let steward = Arc::new(Steward { operator, charts, renders, queues: Mutex::default() });
    for kind in ["Release", "Blueprint", "ProviderConfig"] {
        tokio::spawn(steward.clone().serve(Collection::own(kind), None));
    }
    tokio::spawn(steward.serve_instances());
}

impl Steward {
    async fn serve(self: Arc<Self>, collection: Collection, blueprint: Option<String>) {
        let api = self.operator.cluster.api(&collection, None);
        let controller = Controller::new_with(api, watcher::Config::default(), collection.0.clone());
        let visit =
            move |object, steward: Arc<Steward>| steward.visit(object, collection.0.plural.clone(), blueprint.clone());
        let retry = |object: Arc<DynamicObject>, error: &Error, _| {
            tracing::warn!(object = object.metadata.name, namespace = object.metadata.namespace, "{error}");
            Action::requeue(RETRY)
        };
        controller
            .with_config(Config::default().concurrency(VISITS_AT_ONCE))
            .run(visit, retry, self)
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
                let it = operator.engine.served_by(&json, &operator.precincts.house.blueprint_groups).ok()??;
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

    async fn visit(
        self: Arc<Self>,
        object: Arc<DynamicObject>,
        plural: String,
        blueprint: Option<String>,
    ) -> Result<Action, Error> {
        let (operator, json) = (&self.operator, serde_json::to_string(&*object)?);
        let _work = operator.work.read().await;
        let account = operator.engine.login_of(&json)?.map(|login| login.account);
        let login = account.as_ref().and_then(|account| operator.org(account).current_login());
        let mut visit = wit::Visit {
            house: operator.precincts.house.clone(),
            precinct: operator.precincts.of(object.metadata.namespace.as_deref().unwrap_or_default()).document.clone(),
            plural,
            blueprint,
            now: aileron_template::now() / 1_000_000_000,
            seed: aileron_template::new_seed()?,
            has_token: login.is_some(),
            is_in_use: account
                .is_some_and(|account| operator.store().entries().any(|(_, it)| it.summary.org == account)),
            rendered: Vec::new(),
        };
        let mut replies = Vec::new();
        loop {
            match operator.engine.steward(&json, &visit, &replies)? {
                Errand::Call(request) => replies.push(operator.cluster.call(request).await),
                Errand::Send((account, request)) => replies.push(match operator.org(&account).current_login() {
                    Some(login) => aileron_runtime::send(&login.client, request).await,
                    None => wit::Reply::Unanswered("there is no token".to_owned()),
                }),
                Errand::Render(order) => visit.rendered.push(self.clone().render(order).await),
                Errand::Done(again) => {
                    return Ok(
                        again.map_or_else(Action::await_change, |ms| Action::requeue(Duration::from_millis(ms.into())))
                    );
                }
            }
        }
    }

    /// A namespace has one turn at a time, so that its slow charts leave room for those of others.
    async fn render(self: Arc<Self>, order: wit::Order) -> Result<wit::Rendered, String> {
        let queue = lock(&self.queues).entry(order.namespace.clone()).or_default().clone();
        let (_own_turn, _turn, this) = (queue.lock().await, self.renders.acquire().await, self.clone());
        let render = move || {
            let charts = this.charts.as_ref().map_err(ToString::to_string)?;
            let rendered = charts.load_order(order).and_then(|(mut chart, job)| charts.render(&mut chart, job));
            rendered.map(|it| wit::Rendered { text: it.text, draws: it.draws }).map_err(|error| error.to_string())
        };
        tokio::task::spawn_blocking(render).await.map_err(|error| error.to_string())?
    }
}
