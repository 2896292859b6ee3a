//! The validating webhook. The engine judges; this serves its answers over TLS.

mod certificate;
mod tls;

use std::sync::Arc;
use std::time::{Duration, Instant};

use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::operator::Admission;
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use tokio::net::TcpListener;

use crate::args::Settings;
use crate::error::Error;
use crate::metrics::Metrics;
use crate::platform::Namespaces;
use crate::policy::{InForce, Lane, PolicyHost, PolicyStore};
pub use tls::Served;

/// A review holds two versions of an object, each of up to the 3 MiB that the API server takes.
const LARGEST_REVIEW: usize = 8 << 20;
/// How long a review waits for a policy that is being loaded, or for news of its namespace. After that, the failure policy decides.
const PATIENCE: Duration = Duration::from_secs(3);

/// Serves from now on. Until there is a certificate, connections fail and the failure policy decides.
pub async fn start(
    listener: TcpListener,
    settings: &Settings,
    policies: Arc<PolicyStore>,
    namespaces: Arc<Namespaces>,
    metrics: Arc<Metrics>,
) -> Result<Arc<Served>, Error> {
    let served = Arc::new(Served::default());
    tokio::spawn(certificate::Source::new(settings).await?.keep_current(served.clone()));
    let webhook = Arc::new(Webhook { policies, namespaces, metrics });
    let of_resource = async |State(webhook): State<Arc<Webhook>>, body: Bytes| {
        let namespace =
            serde_json::from_slice::<Review>(&body).map(|review| review.request.namespace).unwrap_or_default();
        webhook.answer(&namespace, webhook.resource(&body, &namespace)).await
    };
    let of_policy =
        async |State(webhook): State<Arc<Webhook>>, body: Bytes| webhook.answer("", webhook.policy(&body)).await;
    let router = Router::new().route("/validate", post(of_resource)).route("/validate-policy", post(of_policy));
    let router = router.layer(DefaultBodyLimit::max(LARGEST_REVIEW)).with_state(webhook);
    tokio::spawn(axum::serve(tls::Listener::new(listener, served.clone())?, router).into_future());
    Ok(served)
}

/// As much of an AdmissionReview as tells where its object is.
#[derive(serde::Deserialize)]
struct Review {
    request: Request,
}

#[derive(serde::Deserialize)]
struct Request {
    namespace: String,
}

struct Webhook {
    policies: Arc<PolicyStore>,
    namespaces: Arc<Namespaces>,
    metrics: Arc<Metrics>,
}

impl Webhook {
    async fn resource(&self, body: &[u8], namespace: &str) -> Result<Admission, Error> {
        let (mut changes, deadline) = (self.policies.subscribe(), tokio::time::Instant::now() + PATIENCE);
        let mut namespaces = self.namespaces.subscribe();
        loop {
            let config = self.namespaces.of(namespace);
            let in_force = changes.borrow_and_update().clone();
            let reviewed = match in_force {
                Some(in_force) => {
                    self.run(Task::Admit((body.to_vec(), self.namespaces.validation(&config, &in_force))), &in_force)
                        .await?
                }
                None => Admission::Loading,
            };
            let news = async {
                tokio::select! { _ = changes.changed() => {}, _ = namespaces.changed() => {} }
            };
            if reviewed != Admission::Loading || tokio::time::timeout_at(deadline, news).await.is_err() {
                return Ok(reviewed);
            }
        }
    }

    async fn policy(&self, body: &[u8]) -> Result<Admission, Error> {
        self.run(Task::AdmitPolicy((body.to_vec(), self.namespaces.providers())), &Arc::default()).await
    }

    async fn run(&self, task: Task, in_force: &Arc<InForce>) -> Result<Admission, Error> {
        let host = PolicyHost { store: &self.policies, in_force, lane: Lane::Admission };
        Ok(output!(Admission, self.policies.engine.run(task, &host).await?))
    }

    async fn answer(&self, namespace: &str, review: impl Future<Output = Result<Admission, Error>>) -> Response {
        let started = Instant::now();
        match review.await {
            Ok(Admission::Answered(admission)) => {
                self.metrics.judged(namespace, admission.allowed, started.elapsed());
                ([(header::CONTENT_TYPE, "application/json")], admission.response).into_response()
            }
            Ok(Admission::NotAReview) => (StatusCode::BAD_REQUEST, "expected an AdmissionReview\n").into_response(),
            Ok(Admission::Loading) => {
                (StatusCode::SERVICE_UNAVAILABLE, "a policy or the namespace is not loaded yet\n").into_response()
            }
            Err(error) => {
                tracing::error!("cannot judge an object: {error}");
                (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response()
            }
        }
    }
}
