//! One request, in order: rate limit, latency, fault, token, answer, log.

use std::sync::Arc;

use axum::Json;
use axum::body::{Bytes, to_bytes};
use axum::extract::{ConnectInfo, FromRequestParts, Request, State, WebSocketUpgrade};
use axum::http::header::{AUTHORIZATION, LOCATION, RETRY_AFTER};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use serde_json::json;
use tokio::time::sleep;

use super::connection::Cutter;
use super::fault::Effect;
use super::{STATUS_SOCKET_PATH, Shared, lock, registry, socket};
use crate::LoggedRequest;
use crate::api::{self, Reply};
use crate::refusal::Refusal;
use crate::registry::is_registry_path;

const LARGEST_BODY: usize = 16 << 20;
const LARGEST_BLOB: usize = 256 << 20;
const SIGN_IN_PAGE: &str = "<!DOCTYPE html>\n<html><head><title>Sign in</title></head><body>Sign in</body></html>\n";

pub(super) async fn handle(
    State(shared): State<Arc<Shared>>,
    ConnectInfo(connection): ConnectInfo<Cutter>,
    request: Request,
) -> Response {
    let (head, body) = request.into_parts();
    let limit = if is_registry_path(head.uri.path()) { LARGEST_BLOB } else { LARGEST_BODY };
    let body = to_bytes(body, limit).await.ok();
    // In a task of its own, a request takes effect even if its client stops waiting, as on a real server.
    let task = tokio::spawn(async move {
        tokio::select! {
            biased;
            () = shared.stopped() => None,
            response = exchange(&shared, head, body) => response,
        }
    });
    task.await.ok().flatten().unwrap_or_else(|| {
        connection.cut();
        StatusCode::SERVICE_UNAVAILABLE.into_response()
    })
}

/// `None` is a lost reply.
async fn exchange(shared: &Arc<Shared>, mut head: Parts, body: Option<Bytes>) -> Option<Response> {
    let (method, uri) = (head.method.clone(), head.uri.clone());
    let request = api::Request {
        method: &method,
        path: uri.path(),
        query: uri.query().unwrap_or_default(),
        body: body.as_deref().unwrap_or_default(),
    };
    let for_registry = is_registry_path(request.path) && shared.real_registry.is_none();
    // The real status socket, logs and registry are other services than the API.
    let for_api = !(for_registry || request.path == STATUS_SOCKET_PATH || request.path.starts_with("/logs/"));
    let admitted = !for_api || shared.within_rate_limit();
    let fault = if admitted { lock(&shared.faults).strike(&request) } else { None };
    let (fault_delay, effect) = fault.unwrap_or_default();
    let delay = shared.latency.saturating_add(fault_delay);
    if !delay.is_zero() {
        sleep(delay).await;
    }

    let record = |status: StatusCode| {
        let (method, path, dry_run) = (method.to_string(), request.path.to_owned(), request.is_dry_run());
        lock(&shared.log).record(LoggedRequest { method, path, dry_run, status: status.as_u16() });
    };
    let deliver = |response: Response| (effect != Effect::LoseReply).then_some(response);
    let response = match &effect {
        _ if !admitted => refuse(Refusal::RateLimited),
        Effect::Refuse { status, message, retry_after } => {
            let mut response = refuse(Refusal::Injected { status: *status, message: message.clone() });
            response.headers_mut().extend(retry_after.map(|seconds| (RETRY_AFTER, HeaderValue::from(seconds))));
            response
        }
        Effect::EmptyList => api::empty_page(&request).map(Reply::into_response).unwrap_or_default(),
        Effect::WebPage => Html(SIGN_IN_PAGE).into_response(),
        Effect::Gateway404 => (StatusCode::NOT_FOUND, Json(json!({ "message": "no route" }))).into_response(),
        Effect::Answer | Effect::LoseReply if for_registry => {
            registry::serve(shared, &request, &head.headers, body.is_some())
        }
        Effect::Answer | Effect::LoseReply => {
            let permission = lock(&shared.tokens).authorize(token(&head), &request);
            match permission {
                Err(refusal) => refuse(refusal),
                Ok(()) if body.is_none() => refuse(Refusal::UnreadableBody),
                Ok(()) if request.path == STATUS_SOCKET_PATH => open_socket(shared, &mut head).await,
                Ok(()) => match registry::consult(shared, &request, token(&head)).await {
                    Ok(()) => {
                        // Under one lock, so that whoever sees a write stored finds it in the log.
                        let reply = shared.with_api(|api| {
                            let reply = api.handle(&request);
                            record(reply.status);
                            reply
                        });
                        return deliver(reply.into_response());
                    }
                    Err(refusal) => refuse(refusal),
                },
            }
        }
    };
    record(response.status());
    deliver(response)
}

/// The API takes a token with or without its scheme.
fn token(head: &Parts) -> &str {
    let header = head.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let (scheme, token) = header.split_once(' ').unwrap_or((header, ""));
    if scheme.eq_ignore_ascii_case("bearer") { token.trim() } else { header }
}

async fn open_socket(shared: &Arc<Shared>, head: &mut Parts) -> Response {
    match WebSocketUpgrade::from_request_parts(head, &()).await {
        Ok(upgrade) => {
            let shared = Arc::clone(shared);
            upgrade.on_upgrade(|socket| socket::serve(shared, socket))
        }
        Err(rejection) => refuse(Refusal::Invalid(rejection.body_text())),
    }
}

fn refuse(refusal: Refusal) -> Response {
    Reply::from(refusal).into_response()
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let location = self.location.map(|link| [(LOCATION, link)]);
        match self.body {
            Some(body) => (self.status, location, Json(body)).into_response(),
            None => (self.status, location, ()).into_response(),
        }
    }
}
