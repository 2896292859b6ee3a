//! Logs clients in to the built-in registry, and puts the API's questions to a real one.

use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tokio::task::spawn_blocking;

use super::{Shared, lock};
use crate::api::Request;
use crate::refusal::Refusal;
use crate::registry::Failure;

/// `is_whole` is whether the request's body could be read.
pub(super) fn serve(shared: &Shared, request: &Request, headers: &HeaderMap, is_whole: bool) -> Response {
    let permission = lock(&shared.tokens).authorize(&password(headers).unwrap_or_default(), request);
    match permission {
        Err(Refusal::Unauthorized) => Failure::Unauthorized.into_response(),
        Err(_) => Failure::Denied.into_response(),
        Ok(()) if !is_whole => Failure::UnreadableBody.into_response(),
        Ok(()) => shared.with_api(|api| api.serve_registry(request, headers)),
    }
}

/// Tells the API what a real registry holds of the images that a request concerns.
pub(super) async fn consult(shared: &Shared, request: &Request<'_>, token: &str) -> Result<(), Refusal> {
    let Some(registry) = shared.real_registry else { return Ok(()) };
    let failed = |reason: String| Refusal::RegistryUnavailable { registry, reason };
    for question in shared.with_api(|api| api.questions(request)) {
        let token = token.to_owned();
        let asked = spawn_blocking(move || registry.ask(question, &token)).await;
        let answer = asked.map_err(|error| failed(error.to_string()))?.map_err(|error| failed(error.to_string()))?;
        shared.with_api(|api| api.learn(answer));
    }
    Ok(())
}

/// The password of a Basic login as `<token>`.
fn password(headers: &HeaderMap) -> Option<String> {
    let (scheme, login) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    let login = String::from_utf8(STANDARD.decode(login.trim()).ok()?).ok()?;
    login.strip_prefix("<token>:").filter(|_| scheme.eq_ignore_ascii_case("basic")).map(str::to_owned)
}
