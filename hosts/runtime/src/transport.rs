//! The engine's requests, through the client.

use aileron_client::{Client, Handling, Method};

use crate::wit::api::{self, Reply, Request, Response};

/// Sends one request. Whatever goes wrong is a reply too, for the engine to judge. `on_read` hears how many resources
/// each page has.
pub async fn send(client: &Client, request: Request, on_read: impl Fn(usize)) -> Reply {
    let (method, path, body) = (http_method(request.method), &request.path, request.body.as_deref());
    let response = if let Some(service) = &request.service {
        client.get_from(service, path).await
    } else if request.paged {
        client.list(method, path, body, on_read).await
    } else {
        let handling = Handling { is_once: !request.is_repeatable, is_urgent: request.is_urgent };
        client.send_with(method, path, body, handling).await.inspect(|_| on_read(1))
    };
    match response {
        Ok(response) => {
            Reply::Answered(Response { status: response.status, body: response.body, location: response.location })
        }
        Err(error) => Reply::Unanswered(error.to_string()),
    }
}

/// The engine's method as HTTP's.
pub fn http_method(method: api::Method) -> Method {
    match method {
        api::Method::Get => Method::GET,
        api::Method::Post => Method::POST,
        api::Method::Put => Method::PUT,
        api::Method::Patch => Method::PATCH,
        api::Method::Delete => Method::DELETE,
    }
}
