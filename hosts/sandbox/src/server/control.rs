//! The paths through which scripts read the log and set faults. They need no token and are not logged or delayed.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::rejection::StringRejection;
use axum::http::{Method, StatusCode, Uri};
use axum::routing::{get, post};
use axum::{Json, Router};

use super::{Shared, lock};
use crate::api::Reply;
use crate::refusal::Refusal;
use crate::{Fault, LoggedRequest};

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/-sandbox/requests", get(requests).delete(clear_requests))
        .route("/-sandbox/faults", post(add_fault).delete(clear_faults))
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
    let fault = spec.parse::<Fault>().map_err(|error| Refusal::Invalid(error.to_string()))?;
    lock(&shared.faults).add(fault);
    Ok(StatusCode::NO_CONTENT)
}

async fn clear_faults(State(shared): State<Arc<Shared>>) -> StatusCode {
    lock(&shared.faults).clear();
    StatusCode::NO_CONTENT
}
