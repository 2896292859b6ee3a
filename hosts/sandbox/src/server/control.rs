//! The paths through which scripts inspect and steer the sandbox. They need no token and are not logged or delayed.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::rejection::StringRejection;
use axum::http::{Method, StatusCode, Uri};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Shared, lock};
use crate::api::Reply;
use crate::json::take;
use crate::refusal::Refusal;
use crate::{Fault, ImageReference, LoggedRequest};

#[derive(Deserialize)]
struct Line {
    link: String,
    line: String,
}

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/-sandbox/requests", get(requests).delete(clear_requests))
        .route("/-sandbox/faults", post(add_fault).delete(clear_faults))
        .route("/-sandbox/jobs", get(jobs))
        .route("/-sandbox/logs", post(add_line))
        .route("/-sandbox/images", post(add_image))
        .method_not_allowed_fallback(not_allowed)
}

async fn not_allowed(method: Method, uri: Uri) -> Reply {
    Refusal::NotAllowed(format!("{method} is not allowed on {}", uri.path())).into()
}

async fn requests(State(shared): State<Arc<Shared>>) -> Json<Vec<LoggedRequest>> {
    Json(lock(&shared.log).entries())
}

async fn clear_requests(State(shared): State<Arc<Shared>>) -> StatusCode {
    lock(&shared.log).clear();
    StatusCode::NO_CONTENT
}

async fn add_fault(
    State(shared): State<Arc<Shared>>,
    spec: Result<String, StringRejection>,
) -> Result<StatusCode, Reply> {
    let spec = spec.map_err(|rejection| Refusal::Invalid(rejection.body_text()))?;
    let fault = spec.parse::<Fault>().map_err(invalid)?;
    lock(&shared.faults).add(fault);
    Ok(StatusCode::NO_CONTENT)
}

async fn clear_faults(State(shared): State<Arc<Shared>>) -> StatusCode {
    lock(&shared.faults).clear();
    StatusCode::NO_CONTENT
}

/// Without their secrets, since this path takes no token.
async fn jobs(State(shared): State<Arc<Shared>>) -> Json<Vec<Value>> {
    let mut jobs = shared.with_api(|api| api.job_records());
    for job in &mut jobs {
        take(job, "secrets");
    }
    Json(jobs)
}

async fn add_line(
    State(shared): State<Arc<Shared>>,
    body: Result<String, StringRejection>,
) -> Result<StatusCode, Reply> {
    let body = body.map_err(|rejection| Refusal::Invalid(rejection.body_text()))?;
    let Line { link, line } = serde_json::from_str(&body).map_err(invalid)?;
    shared.with_api(|api| api.log_for(&link, &line)).map_err(invalid)?;
    Ok(StatusCode::NO_CONTENT)
}

async fn add_image(
    State(shared): State<Arc<Shared>>,
    body: Result<String, StringRejection>,
) -> Result<Json<Value>, Reply> {
    let body = body.map_err(|rejection| Refusal::Invalid(rejection.body_text()))?;
    let image = body.trim().parse::<ImageReference>().map_err(invalid)?;
    let digest = shared.with_api(|api| api.add_image(&image)).map_err(invalid)?;
    Ok(Json(json!({ "digest": digest })))
}

fn invalid(error: impl std::error::Error) -> Refusal {
    Refusal::Invalid(error.to_string())
}
