//! Requests, retried and paged.

use std::collections::HashSet;
use std::time::{Duration, SystemTime};

use reqwest::{Method, header};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use url::Url;

use crate::proxy::{is_loopback, proxy_for};
use crate::sender::{Handling, Sender};
use crate::settings::{DEFAULT_ENDPOINT, DEFAULT_SOCKET};
use crate::socket::handshake;
use crate::{Credentials, Error, Retry, SettingsError, Token};

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_PAGES: usize = 10_000;

/// Where to connect, and how.
#[derive(Clone, Debug)]
pub struct Options {
    /// The API. Credentials go to its origin and nowhere else.
    pub endpoint: Url,
    /// As whom.
    pub credentials: Credentials,
    /// Accept any TLS certificate from the endpoint.
    pub insecure: bool,
    /// For one request, from connecting to the last byte.
    pub timeout: Duration,
    /// When to send again.
    pub retry: Retry,
}

impl Options {
    /// The usual [`Options::timeout`].
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
}

/// A reply of any status.
#[derive(Debug)]
pub struct Response {
    /// The HTTP status.
    pub status: u16,
    /// The body, which may be empty.
    pub body: Vec<u8>,
    /// The header of that name.
    pub location: Option<String>,
    pub(crate) retry_after: Option<Duration>,
}

/// A pool of connections to one API.
pub struct Client {
    http: reqwest::Client,
    options: Options,
    sender: Sender,
    /// Trouble with another service must not count as an outage of the API.
    service_sender: Sender,
    /// A login's current token, or why it has none. Requests queue here while it is renewed.
    renewed: Mutex<Option<Result<Token, String>>>,
}

impl Client {
    /// Makes no connection yet.
    pub fn new(options: Options) -> Result<Client, SettingsError> {
        let http = http_client(&options.endpoint, options.insecure, options.timeout)?;
        let (sender, service_sender) =
            (Sender::new(options.retry), Sender::new(Retry { outage: None, ..options.retry }));
        Ok(Client { http, sender, service_sender, options, renewed: Mutex::new(None) })
    }

    /// Sends a JSON body to a path, which may have a query.
    pub async fn send(&self, method: Method, path: &str, body: Option<&str>) -> Result<Response, Error> {
        self.send_with(method, path, body, Handling::default()).await
    }

    /// The same, for a request that needs special handling.
    pub async fn send_with(
        &self,
        method: Method,
        path: &str,
        body: Option<&str>,
        handling: Handling,
    ) -> Result<Response, Error> {
        self.authorised(method, &self.url(path)?, body, handling).await
    }

    /// Reads from a service that the API's `/discovery` names. The token goes there only over TLS, or on loopback.
    pub async fn get_from(&self, service: &str, path: &str) -> Result<Response, Error> {
        let is_safe = |url: &Url| url.scheme() == "https" || is_loopback(url) && is_loopback(&self.options.endpoint);
        let url = Url::parse(&format!("{service}{path}")).ok().filter(is_safe).ok_or(Error::UnsafeService)?;
        let token = self.token().await?;
        let request = || self.http.get(url.clone()).bearer_auth(token.expose());
        let mut response = self.service_sender.send(&Method::GET, &url, request, Handling::default()).await?;
        response.body = without_token(&response.body, &token);
        Ok(response)
    }

    /// The status of a handshake with the status socket at `url`, or else at the default API's. No token is sent.
    pub async fn check_socket(&self, url: Option<&str>) -> Result<Option<u16>, Error> {
        let is_default = self.options.endpoint.origin().ascii_serialization() == DEFAULT_ENDPOINT;
        let Some(url) = url.or(is_default.then_some(DEFAULT_SOCKET)) else { return Ok(None) };
        let (url, request) = handshake(url, "AAAAAAAAAAAAAAAAAAAAAA==")?;
        let reply = request.send().await;
        Ok(Some(reply.map_err(|error| Error::transport(&url, &error))?.status().as_u16()))
    }

    /// Waits until requests are being delayed for a reason that the user has not been given, and gives it.
    pub async fn warning(&self) -> String {
        self.sender.warning().await
    }

    /// Follows a list's pages, and replies with one `items`. A page that fails is the reply, so no list is partial.
    pub async fn list(
        &self,
        method: Method,
        path: &str,
        body: Option<&str>,
        on_page: impl Fn(usize),
    ) -> Result<Response, Error> {
        // As text, which takes a fraction of the memory of trees.
        let mut items = String::from(r#"{"items":["#);
        let each = |page: Vec<Value>| {
            on_page(page.len());
            for item in page {
                let comma = if items.ends_with('[') { "" } else { "," };
                items.extend([comma, &item.to_string()]);
            }
        };
        let last = self.pages(method, path, body, each).await?;
        let is_whole = (200..300).contains(&last.status);
        Ok(if is_whole { Response { body: (items + "]}").into_bytes(), ..last } } else { last })
    }

    /// Hands each page's items to `each`. The reply is the last page's, or that of the one that failed.
    pub async fn pages(
        &self,
        method: Method,
        path: &str,
        body: Option<&str>,
        mut each: impl FnMut(Vec<Value>),
    ) -> Result<Response, Error> {
        let mut visited = HashSet::new();
        let mut response = self.send(method, path, body).await?;
        while (200..300).contains(&response.status) {
            let mut page: Value = serde_json::from_slice(&response.body).map_err(|_| Error::NotAList)?;
            each(std::mem::take(page.get_mut("items").and_then(Value::as_array_mut).ok_or(Error::NotAList)?));
            let next = page["links"].as_array().and_then(|links| links.iter().find(|link| link["rel"] == "next"));
            let Some(next) = next else { break };
            let url = self.url(next["href"].as_str().ok_or(Error::NotAList)?)?;
            if !visited.insert(url.clone()) || visited.len() > MOST_PAGES {
                return Err(Error::EndlessList);
            }
            response = self.authorised(Method::GET, &url, None, Handling::default()).await?;
            // Otherwise an expired cursor would read as "there is no such collection", or as "it may not be listed".
            if matches!(response.status, 400 | 403..=405) {
                return Err(Error::NotAList);
            }
        }
        Ok(response)
    }

    /// A path goes below the endpoint's own. Whatever the link, the result is on the endpoint's origin.
    fn url(&self, link: &str) -> Result<Url, Error> {
        let endpoint = &self.options.endpoint;
        let is_path = link.starts_with('/') && !link.starts_with("//");
        let prefix = if is_path { endpoint.path().trim_end_matches('/') } else { "" };
        let url = endpoint.join(&format!("{prefix}{link}")).ok().filter(|url| url.origin() == endpoint.origin());
        url.ok_or_else(|| Error::ForeignLink(endpoint.origin().ascii_serialization()))
    }

    async fn authorised(
        &self,
        method: Method,
        url: &Url,
        body: Option<&str>,
        handling: Handling,
    ) -> Result<Response, Error> {
        let token = self.token().await?;
        let request = || {
            let request = self.http.request(method.clone(), url.clone()).bearer_auth(token.expose());
            match body {
                Some(body) => request.header(header::CONTENT_TYPE, "application/json").body(body.to_owned()),
                None => request,
            }
        };
        let mut response = self.sender.send(&method, url, request, handling).await?;
        if response.status >= 300 {
            response.body = without_token(&response.body, &token);
        }
        Ok(response)
    }

    /// The one that requests carry now.
    pub async fn token(&self) -> Result<Token, Error> {
        let (access, refresh, refresh_url) = match &self.options.credentials {
            Credentials::Fixed(token) => return Ok(token.clone()),
            Credentials::Login { access, refresh, refresh_url } => (access, refresh, refresh_url),
        };
        let mut renewed = self.renewed.lock().await;
        let current = renewed.get_or_insert_with(|| Ok(access.clone()));
        if current.as_ref().is_ok_and(|token| token.renewal_time().is_some_and(|time| time < SystemTime::now())) {
            *current = self.renew(refresh, refresh_url).await;
        }
        current.clone().map_err(Error::Refresh)
    }

    async fn renew(&self, refresh: &Token, refresh_url: &Url) -> Result<Token, String> {
        let text_at = |result: Result<Response, Error>, pointer: &str| {
            let response = result.map_err(|error| error.to_string())?;
            let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
            let text = body.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
            text.ok_or_else(|| format!("a reply with status {} has no `{}`", response.status, &pointer[1..]))
        };
        let handling = Handling::default();
        let discovery = self.url("/discovery").map_err(|error| error.to_string())?;
        let key = text_at(
            self.sender.send(&Method::GET, &discovery, || self.http.get(discovery.clone()), handling).await,
            "/firebase/apiKey",
        )?;

        let mut url = refresh_url.clone();
        url.query_pairs_mut().append_pair("key", &key);
        // A client of its own: the profile's `insecure` is about the API, not about where the refresh token goes.
        let http = http_client(&url, false, self.options.timeout).map_err(|error| error.to_string())?;
        let grant = json!({"grant_type": "refresh_token", "refresh_token": refresh.expose()});
        let sender = Sender::new(self.options.retry);
        let access = text_at(
            sender.send(&Method::POST, &url, || http.post(url.clone()).json(&grant), handling).await,
            "/access_token",
        )?;
        Token::new(&access).map_err(|error| error.to_string())
    }
}

pub(crate) fn http_client(url: &Url, insecure: bool, timeout: Duration) -> Result<reqwest::Client, SettingsError> {
    // reqwest's own hook cannot fail.
    proxy_for(url)?;
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("aileron/", env!("CARGO_PKG_VERSION")))
        // A redirect would take a secret's body wherever it points.
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(timeout)
        .proxy(reqwest::Proxy::custom(|url| proxy_for(url).ok().flatten()))
        .tls_danger_accept_invalid_certs(insecure);
    if url.scheme() == "http" {
        // Loading the system's certificates takes time, and fails in an image that has none.
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(|error| SettingsError::Tls(error.to_string()))
}

/// An error's message may quote the token that it refuses.
fn without_token(body: &[u8], token: &Token) -> Vec<u8> {
    /// Shorter ones are placeholders for the sandbox, and would match ordinary words.
    const SHORTEST_REAL_TOKEN: usize = 12;
    match token.expose() {
        token if token.len() < SHORTEST_REAL_TOKEN => body.to_vec(),
        token => String::from_utf8_lossy(body).replace(token, "(token)").into_bytes(),
    }
}
