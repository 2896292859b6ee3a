//! The paths through which scripts read the log and set faults. They need no token and are not logged or delayed.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{State, rejection::StringRejection},
    http::{Method, StatusCode, Uri},
    response::{IntoResponse, Response},
    routing::{get, post},
};

use super::{Shared, lock};
use crate::{Fault, LoggedRequest, api::Reply, refusal::Refusal};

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

async fn add_fault(State(shared): State<Arc<Shared>>, spec: Result<String, StringRejection>) -> Response {
    let spec = match spec {
        Ok(spec) => spec,
        Err(rejection) => return Reply::from(Refusal::Invalid(rejection.body_text())).into_response(),
    };
    match spec.parse::<Fault>() {
        Ok(fault) => {
            lock(&shared.faults).add(fault);
            StatusCode::NO_CONTENT.into_response()
        }
        Err(error) => Reply::from(Refusal::Invalid(error.to_string())).into_response(),
    }
}

async fn clear_faults(State(shared): State<Arc<Shared>>) -> StatusCode {
    lock(&shared.faults).clear();
    StatusCode::NO_CONTENT
}
