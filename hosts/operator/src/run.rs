//! Starting, serving probes and metrics, and stopping.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use aileron_runtime::wit::operator::CrdKind;
use aileron_runtime::{Engine, Limits, stop_signal};
use axum::Router;
use axum::http::{StatusCode, header};
use axum::routing::get;
use futures_util::FutureExt;
use tokio::net::TcpListener;
use tokio::runtime::Builder;

use crate::args::{Address, Settings, chosen_kinds};
use crate::cluster::Cluster;
use crate::error::Error;
use crate::leader::Election;
use crate::metrics::Metrics;
use crate::operator::Operator;
use crate::platform::{self, Namespaces};
use crate::policy::{self, PolicyStore};
use crate::{watch, webhook};

/// How long reconciles under way get to finish. Kubernetes kills a pod after 30 seconds.
const DRAIN: Duration = Duration::from_secs(20);
const ADMISSION_THREADS: usize = 2;
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Set when this replica starts to lead.
type Leading = Arc<OnceLock<Arc<Operator>>>;

pub async fn run(settings: Settings) -> Result<(), Error> {
    // One listener for the whole run, so that a signal between two phases is not missed.
    let stop = tokio::spawn(stop_signal()).map(drop).shared();
    let engine = Engine::new(Limits::default())?;
    let managed = chosen_kinds(&engine.kinds()?, &settings.manage_kinds)?;
    // Every replica needs the policies and namespaces, since any may be asked to judge a write.
    let policies = Arc::new(PolicyStore::new(engine.fork().into(), settings.plugin_dir.clone()));
    let namespaces = Arc::new(Namespaces::new(policies.engine.clone(), settings.config())?);
    let (metrics, leading) = (Arc::new(Metrics::default()), Leading::default());
    serve("metrics", settings.metrics_bind_address, exporter(metrics.clone(), namespaces.clone(), leading.clone()))
        .await?;
    let serving =
        start_serving(settings.clone(), policies.clone(), namespaces.clone(), metrics.clone(), leading.clone());
    on_own_threads(serving).await?;
    if !settings.controller_enabled {
        tracing::info!("reconciling is turned off");
        stop.await;
        return Ok(());
    }

    let cluster = Cluster::connect().await?;
    let cluster_id = match settings.cluster_id.clone() {
        Some(id) => id,
        None => cluster.id().await?,
    };
    let mut election = settings.leader_elect.then(|| Election::new(&cluster, &settings));
    let operator = Arc::new(Operator::new(settings, engine, policies, namespaces, cluster, cluster_id, metrics)?);
    let lead = async {
        _ = leading.set(operator.clone());
        operator.metrics.leading.set(1);
        tokio::select! {
            () = fill_caches(&operator, &managed) => {
                tracing::info!(cluster = operator.cluster_id, objects = operator.store().entries().count(), "started");
                operator.started.send_replace(true);
                platform::own_kinds::start(operator.clone());
                stop.clone().await;
            }
            () = stop.clone() => {}
        }
        tracing::info!("stopping");
        // Never unlocked, so that nothing starts between here and the end of the process.
        std::mem::forget(tokio::time::timeout(DRAIN, operator.work.write()).await);
    };
    let Some(election) = &mut election else {
        lead.await;
        return Ok(());
    };
    tracing::info!("waiting for the lease");
    let won = tokio::select! { won = election.win() => won, () = stop.clone() => return Ok(()) };
    tokio::select! {
        lost = election.hold(won) => Err(lost),
        () = lead => election.resign().await.or(Ok(())),
    }
}

/// Starts the webhook and the probes, and the watches that they depend on.
async fn start_serving(
    settings: Settings,
    policies: Arc<PolicyStore>,
    namespaces: Arc<Namespaces>,
    metrics: Arc<Metrics>,
    leading: Leading,
) -> Result<(), Error> {
    let certificate = match listen("webhook", settings.webhook_bind_address).await? {
        Some(listener) => {
            Some(webhook::start(listener, &settings, policies.clone(), namespaces.clone(), metrics).await?)
        }
        None => None,
    };
    let is_idle = !settings.controller_enabled && certificate.is_none();
    let awaited = (!is_idle).then(|| (policies.clone(), namespaces.clone()));
    serve("probes", settings.health_probe_bind_address, probes(leading, certificate, awaited)).await?;
    if !is_idle {
        let cluster = Cluster::connect().await?;
        tokio::spawn(policies.follow(cluster.clone(), settings.lease_namespace));
        tokio::spawn(namespaces.follow(cluster));
    }
    Ok(())
}

/// A call into the engine holds its thread, so slow reconciles could otherwise hold them all. What `start` spawns
/// stays on the new threads, which last as long as the process.
async fn on_own_threads(start: impl Future<Output = Result<(), Error>> + Send + 'static) -> Result<(), Error> {
    let runtime = Builder::new_multi_thread().worker_threads(ADMISSION_THREADS).enable_all().build();
    let started = Box::leak(Box::new(runtime.map_err(Error::Threads)?)).spawn(start).await;
    started.map_err(|error| Error::Threads(error.into()))?
}

/// Policies and namespaces come first: nothing may be written before it is known what holds for it.
async fn fill_caches(operator: &Arc<Operator>, managed: &[CrdKind]) {
    operator.policies.wait_until_listed().await;
    tokio::spawn(policy::recheck_objects(operator.clone()));
    let mut changes = operator.namespaces.subscribe();
    let known = changes.wait_for(Option::is_some).await.ok().and_then(|known| known.clone()).unwrap_or_default();
    tokio::spawn(platform::recheck_objects(operator.clone(), changes, known));
    watch::start(operator, managed).await;
    platform::logins::start(operator.clone());
    // Shards would overwrite one another's counts.
    if operator.settings.shard.is_none() {
        tokio::spawn(policy::report(operator.clone()));
    }
}

/// A replica that waits for the lease is ready: it is doing all that it should.
fn probes(
    leading: Leading,
    certificate: Option<Arc<webhook::Served>>,
    lists: Option<(Arc<PolicyStore>, Arc<Namespaces>)>,
) -> Router {
    let ready = async move || match leading.get() {
        Some(operator) if !*operator.started.borrow() => (StatusCode::SERVICE_UNAVAILABLE, "the caches are filling\n"),
        _ if certificate.as_ref().is_some_and(|served| !served.is_set()) => {
            (StatusCode::SERVICE_UNAVAILABLE, "the webhook has no certificate\n")
        }
        _ if lists.as_ref().is_some_and(|(policies, namespaces)| !policies.is_listed() || !namespaces.is_listed()) => {
            (StatusCode::SERVICE_UNAVAILABLE, "the policies and namespaces are not listed yet\n")
        }
        _ => (StatusCode::OK, "ok\n"),
    };
    Router::new().route("/healthz", get("ok\n")).route("/readyz", get(ready))
}

fn exporter(metrics: Arc<Metrics>, namespaces: Arc<Namespaces>, leading: Leading) -> Router {
    let render = async move || {
        ([(header::CONTENT_TYPE, OPEN_METRICS)], metrics.render(&namespaces, leading.get().map(Arc::as_ref)))
    };
    Router::new().route("/metrics", get(render))
}

async fn serve(what: &str, address: Address, router: Router) -> Result<(), Error> {
    if let Some(listener) = listen(what, address).await? {
        tokio::spawn(axum::serve(listener, router).into_future());
    }
    Ok(())
}

async fn listen(what: &str, address: Address) -> Result<Option<TcpListener>, Error> {
    let Some(address) = address else { return Ok(None) };
    let listener = bind(address).await.map_err(|cause| Error::Listen { address, cause })?;
    tracing::info!(address = %listener.local_addr().unwrap_or(address), "serving {what}");
    Ok(Some(listener))
}

/// As in Go, `[::]` takes IPv4 too, and is `0.0.0.0` on a machine without IPv6.
async fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    match TcpListener::bind(address).await {
        Err(error) if address.ip() == Ipv6Addr::UNSPECIFIED && error.kind() != io::ErrorKind::AddrInUse => {
            TcpListener::bind((Ipv4Addr::UNSPECIFIED, address.port())).await
        }
        bound => bound,
    }
}
