use std::time::{Duration, Instant};

use aileron_client::{Client, Error, Handling, Method, Options, Retry};
use axum::response::Response;

use crate::{Server, TOKEN, reply};

fn with_header(mut response: Response, name: &'static str, value: &str) -> Response {
    response.headers_mut().insert(name, value.parse().unwrap());
    response
}

fn page(item: u8, next: &str) -> Response {
    reply(200, &format!(r#"{{"items": [{item}], "links": [{{"rel": "next", "href": "{next}"}}]}}"#))
}

#[tokio::test]
async fn transient_failures_are_retried_and_an_empty_reply_is_fine() {
    let server = Server::start(vec![reply(503, ""), reply(429, "slow down"), reply(200, "")]).await;
    let response = server.client().send(Method::PUT, "/a?dryRun=true", Some("{}")).await.unwrap();
    assert_eq!((response.status, response.body), (200, vec![]));
    assert_eq!(server.seen(), vec![format!("PUT /a?dryRun=true Bearer {TOKEN} {{}}"); 3]);
}

#[tokio::test]
async fn retries_end_with_the_last_reply() {
    let server = Server::start((0..9).map(|_| reply(500, "")).collect()).await;
    assert_eq!(server.client().send(Method::GET, "/a", None).await.unwrap().status, 500);
    assert_eq!(server.seen().len(), 4);
}

#[tokio::test]
async fn what_waiting_does_not_cure_is_not_retried() {
    let far_off = with_header(reply(429, ""), "retry-after", "Fri, 31 Dec 9999 23:59:59 GMT");
    for refusal in [reply(429, r#"{"message": "Quota exceeded"}"#), reply(400, ""), far_off] {
        let (status, server) = (refusal.status(), Server::start(vec![refusal, reply(200, "")]).await);
        assert_eq!(server.client().send(Method::POST, "/a", None).await.unwrap().status, status);
    }
}

#[tokio::test]
async fn retry_after_is_waited_out() {
    let server = Server::start(vec![with_header(reply(429, ""), "retry-after", "1"), reply(200, "")]).await;
    let started = Instant::now();
    assert_eq!(server.client().send(Method::GET, "/a", None).await.unwrap().status, 200);
    assert!(started.elapsed() >= Duration::from_secs(1));
}

#[tokio::test]
async fn a_server_that_hangs_times_out() {
    let server = Server::start(Vec::new()).await;
    let retry = Retry { times: 0, ..Retry::default() };
    let client = Client::new(Options { timeout: Duration::from_millis(50), retry, ..server.options() }).unwrap();
    let error = client.send(Method::GET, "/a", None).await.unwrap_err();
    assert_eq!(error.to_string(), format!("no reply from {}: timed out", server.url));
}

#[tokio::test]
async fn a_429_uses_up_no_retry_and_even_a_request_for_once_is_sent_again() {
    let server = Server::start((0..6).map(|_| reply(429, "")).chain([reply(503, ""), reply(200, "")]).collect()).await;
    let (client, once) = (server.client(), Handling { is_once: true, ..Handling::default() });
    assert_eq!(client.send_with(Method::DELETE, "/a", None, once).await.unwrap().status, 503);
    assert_eq!(client.warning().await, "the API limits the rate of requests, so they are slowed down");
}

#[tokio::test]
async fn after_nothing_but_429s_for_too_long_no_more_is_sent() {
    let server = Server::start((0..99).map(|_| reply(429, "")).collect()).await;
    let retry = Retry { rate_limit: Duration::from_millis(200), ..Retry::default() };
    let client = Client::new(Options { retry, ..server.options() }).unwrap();
    assert_eq!(client.send(Method::GET, "/a", None).await.unwrap().status, 429);
    assert!(matches!(client.send(Method::GET, "/b", None).await, Err(Error::RateLimited(_))));
}

#[tokio::test]
async fn an_api_that_has_worked_is_waited_for_beyond_one_requests_retries() {
    let replies = [reply(200, "")].into_iter().chain((0..6).map(|_| reply(503, ""))).chain([reply(201, "")]);
    let client = Server::start(replies.collect()).await.client();
    assert_eq!(client.send(Method::GET, "/a", None).await.unwrap().status, 200);
    assert_eq!(client.send(Method::PUT, "/a", None).await.unwrap().status, 201);
}

#[tokio::test]
async fn an_endpoint_that_has_never_worked_gets_one_round_of_retries() {
    let server = Server::start((0..9).map(|_| reply(503, "")).collect()).await;
    let client = server.client();
    for sent in [4, 5] {
        assert_eq!(client.send(Method::GET, "/a", None).await.unwrap().status, 503);
        assert_eq!(server.seen().len(), sent);
    }
}

#[tokio::test]
async fn after_a_long_silence_no_more_is_sent() {
    let server = Server::start(vec![reply(200, "")]).await;
    let retry = Retry { outage: Some(Duration::from_secs(1)), ..server.options().retry };
    let client = Client::new(Options { timeout: Duration::from_millis(500), retry, ..server.options() }).unwrap();
    assert_eq!(client.send(Method::GET, "/a", None).await.unwrap().status, 200);
    assert!(matches!(client.send(Method::GET, "/b", None).await, Err(Error::Transport { .. })));
    assert!(client.warning().await.contains("timed out; trying again"));
    assert!(matches!(client.send(Method::PUT, "/c", None).await, Err(Error::Outage(_))));
    assert!(!server.seen().iter().any(|request| request.starts_with("PUT")));
}

#[tokio::test]
async fn pages_are_joined_and_a_query_continues_with_get() {
    let server = Server::start(vec![page(1, "/a?p=2"), page(2, "/a?p=3"), reply(200, r#"{"items": [3]}"#)]).await;
    let response = server.client().list(Method::POST, "/a/-query", Some("{}"), |_| {}).await.unwrap();
    assert_eq!(response.body, br#"{"items":[1,2,3]}"#);
    assert_eq!(server.seen()[2], format!("GET /a?p=3 Bearer {TOKEN}"));
}

#[tokio::test]
async fn a_list_is_whole_or_fails() {
    let list = async |replies| Server::start(replies).await.client().list(Method::GET, "/a", None, |_| {}).await;
    assert_eq!(list(vec![reply(403, "")]).await.unwrap().status, 403);
    assert_eq!(list(vec![page(1, "/b"), reply(422, "")]).await.unwrap().status, 422);
    for status in [400, 403, 404, 405] {
        assert!(matches!(list(vec![page(1, "/b"), reply(status, "{}")]).await, Err(Error::NotAList)), "{status}");
    }
    assert!(matches!(list(vec![page(1, "/b"), reply(200, "<html>")]).await, Err(Error::NotAList)));
    assert!(matches!(list(vec![page(1, "/b"), page(2, "/b")]).await, Err(Error::EndlessList)));
}

#[tokio::test]
async fn nothing_is_sent_to_another_origin() {
    let other = Server::start(vec![reply(200, "")]).await;
    for link in [format!("{}/b", other.url), other.url.replace("http:", ""), other.url.replace("http://", "/\\\\")] {
        let server = Server::start(vec![page(1, &link)]).await;
        assert!(
            matches!(server.client().list(Method::GET, "/a", None, |_| {}).await, Err(Error::ForeignLink(_))),
            "{link}"
        );
    }
    let server = Server::start(vec![with_header(reply(307, ""), "location", &other.url)]).await;
    assert_eq!(server.client().send(Method::PUT, "/a", Some("secret")).await.unwrap().status, 307);
    assert_eq!(other.seen(), [""; 0]);
}

#[tokio::test]
async fn a_token_is_in_no_refusal_or_debug_output() {
    let server = Server::start(vec![reply(401, &format!("{TOKEN} is not valid"))]).await;
    assert_eq!(server.client().send(Method::GET, "/a", None).await.unwrap().body, b"(token) is not valid");
    assert!(!format!("{:?}", server.options()).contains(TOKEN));
}
