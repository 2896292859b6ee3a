//! The engine's requests, through the client.

use aileron_client::{Client, Method};
use futures_util::StreamExt;

use crate::wit;

/// Sends one request. Whatever goes wrong is a reply too, for the engine to judge.
pub async fn send(client: &Client, request: wit::Request) -> wit::Reply {
    send_counted(client, request, |_| {}).await
}

async fn send_counted(client: &Client, request: wit::Request, on_read: impl Fn(usize)) -> wit::Reply {
    let method = http_method(request.method);
    let response = match request.paged {
        true => client.list(method, &request.path, request.body.as_deref(), on_read).await,
        false if !request.is_repeatable => client.send_once(method, &request.path, request.body.as_deref()).await,
        false => client.send(method, &request.path, request.body.as_deref()).await.inspect(|_| on_read(1)),
    };
    match response {
        Ok(response) => wit::Reply::Answered(wit::Answer { status: response.status, body: response.body }),
        Err(error) => wit::Reply::Unanswered(error.to_string()),
    }
}

/// Sends several, up to `concurrency` at a time. The replies are in their order, and `on_read` hears how many
/// resources each page has.
pub(crate) async fn send_all(
    client: &Client,
    requests: Vec<wit::Request>,
    concurrency: usize,
    on_read: &dyn Fn(usize),
) -> Vec<wit::Reply> {
    futures_util::stream::iter(requests)
        .map(|request| send_counted(client, request, on_read))
        .buffered(concurrency)
        .collect()
        .await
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
