//! The engine's requests, through the client.

use aileron_client::{Client, Method};
use futures_util::StreamExt;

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

/// Sends several, up to `concurrency` at a time. The replies are in their order.
pub(crate) async fn send_all(client: &Client, requests: Vec<wit::Request>, concurrency: usize) -> Vec<wit::Reply> {
    futures_util::stream::iter(requests).map(|request| send(client, request)).buffered(concurrency).collect().await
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
