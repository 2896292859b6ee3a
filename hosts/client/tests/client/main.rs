//! The client against scripted servers on loopback.
#![allow(clippy::unwrap_used, clippy::panic)]

mod requests;
mod settings;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use aileron_client::{Client, Credentials, Options, Retry, Token};
use axum::extract::Request;
use axum::response::{IntoResponse, Response};

const TOKEN: &str = "a-token-of-realistic-length";

struct Server {
    url: String,
    seen: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Gives these replies in turn, and then hangs.
    async fn start(replies: Vec<Response>) -> Server {
        let (replies, seen) = (Arc::new(Mutex::new(replies.into_iter())), Arc::new(Mutex::new(Vec::new())));
        let log = seen.clone();
        let handler = async move |request: Request| {
            let (head, body) = request.into_parts();
            let body = String::from_utf8(axum::body::to_bytes(body, usize::MAX).await.unwrap().into()).unwrap();
            let token = head.headers.get("authorization").map_or("-", |value| value.to_str().unwrap());
            log.lock().unwrap().push(format!("{} {} {token} {body}", head.method, head.uri).trim().to_owned());
            let reply = replies.lock().unwrap().next();
            match reply {
                Some(reply) => reply,
                None => std::future::pending().await,
            }
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(handler)).into_future());
        Server { url, seen }
    }

    fn options(&self) -> Options {
        Options {
            endpoint: self.url.parse().unwrap(),
            credentials: Credentials::Fixed(Token::new(TOKEN).unwrap()),
            insecure: false,
            timeout: Options::DEFAULT_TIMEOUT,
            retry: Retry { times: 3, first_pause: Duration::from_millis(1), ..Retry::default() },
        }
    }

    fn client(&self) -> Client {
        Client::new(self.options()).unwrap()
    }

    /// Each request as `METHOD URI AUTHORIZATION BODY`.
    fn seen(&self) -> Vec<String> {
        self.seen.lock().unwrap().clone()
    }
}

fn reply(status: u16, body: &str) -> Response {
    (axum::http::StatusCode::from_u16(status).unwrap(), body.to_owned()).into_response()
}
