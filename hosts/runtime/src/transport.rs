//! The engine's requests, through the client.

use aileron_client::{Client, Method};

use crate::wit;

/// Sends one request. Whatever goes wrong is a reply too, for the engine to judge.
pub async fn send(client: &Client, request: wit::Request) -> wit::Reply {
    let method = http_method(request.method);
    let response = match request.paged {
        true => client.list(method, &request.path, request.body.as_deref()).await,
        false => client.send(method, &request.path, request.body.as_deref()).await,
    };
    match response {
        Ok(response) => wit::Reply::Answered(wit::Answer { status: response.status, body: response.body }),
        Err(error) => wit::Reply::Unanswered(error.to_string()),
    }
}

/// The engine's method as HTTP's.
pub fn http_method(method: wit::Method) -> Method {
    match method {
        wit::Method::Get => Method::GET,
        wit::Method::Post => Method::POST,
        wit::Method::Put => Method::PUT,
        wit::Method::Patch => Method::PATCH,
        wit::Method::Delete => Method::DELETE,
    }
}
