//! The validating webhook. The engine judges; this serves its answers over TLS.

mod certificate;
mod tls;

use std::sync::Arc;

use aileron_runtime::Engine;
use axum::Router;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use tokio::net::TcpListener;

use crate::args::Settings;
use crate::error::Error;
use crate::metrics::Metrics;
pub use tls::Served;

/// A review holds two versions of an object, each of up to the 3 MiB that the API server takes.
const LARGEST_REVIEW: usize = 8 << 20;

/// Serves from now on. Until there is a certificate, connections fail and the failure policy decides.
pub async fn start(
    listener: TcpListener,
    settings: &Settings,
    engine: Arc<Engine>,
    metrics: Arc<Metrics>,
) -> Result<Arc<Served>, Error> {
    let served = Arc::new(Served::default());
    tokio::spawn(certificate::Source::new(settings).await?.keep_current(served.clone()));
    let rules = Arc::new(settings.rule.clone());
    let validate = async move |body: Bytes| answer(&engine, &metrics, &body, &rules);
    let router = Router::new().route("/validate", post(validate)).layer(DefaultBodyLimit::max(LARGEST_REVIEW));
    tokio::spawn(axum::serve(tls::Listener::new(listener, served.clone())?, router).into_future());
    Ok(served)
}

fn answer(engine: &Engine, metrics: &Metrics, body: &[u8], rules: &[String]) -> Response {
    match engine.review(body, rules) {
        Ok(Some(admission)) => {
            metrics.judged(admission.allowed);
            ([(header::CONTENT_TYPE, "application/json")], admission.response).into_response()
        }
        Ok(None) => (StatusCode::BAD_REQUEST, "expected an AdmissionReview\n").into_response(),
        Err(error) => {
            tracing::error!("cannot judge an object: {error}");
            (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response()
        }
    }
}
