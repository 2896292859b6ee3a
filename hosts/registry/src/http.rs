//! Requests to one server, and to those that it sends us on to. Redirects are followed here and not by the library,
//! which would show the client certificate to every server on the way.

use std::error::Error;
use std::sync::OnceLock;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, HeaderValue, LOCATION};
use reqwest::redirect::Policy;
use reqwest::{Client, Method, Request, Response, Url};
use tokio::runtime::Builder;
use tokio::time::timeout;

use crate::{Access, LARGEST, RegistryError, tls};

pub const SILENCE: Duration = Duration::from_secs(30);
const WHOLE_TRANSFER: Duration = Duration::from_secs(600);
const MOST_REDIRECTS: usize = 10;
/// A body up to this many bytes is sent well within the limit on silence.
const SMALL_BODY: usize = 4 << 20;

pub struct Server {
    /// For messages.
    name: String,
    /// Only its scheme, host and port count.
    url: Url,
    own: Client,
    access_of_others: Access,
    others: OnceLock<Client>,
}

impl Server {
    pub fn new(name: &str, url: &Url, access: &Access) -> Result<Server, RegistryError> {
        let (own, access_of_others) = (client(name, access)?, access.for_others());
        Ok(Server { name: name.to_owned(), url: url.clone(), own, access_of_others, others: OnceLock::new() })
    }

    /// `authorization` goes to the scheme, host and port that the request names, wherever a redirect may lead.
    pub async fn send(
        &self,
        mut request: Request,
        authorization: Option<&HeaderValue>,
    ) -> Result<Response, RegistryError> {
        let (addressee, mut needs_tls) = (request.url().origin(), self.url.scheme() == "https");
        for _ in 0..=MOST_REDIRECTS {
            if needs_tls && request.url().scheme() != "https" {
                return Err(self.fault("it sent us to an address without TLS"));
            }
            needs_tls = request.url().scheme() == "https";
            let again = request.try_clone();
            if let Some(value) = authorization.filter(|_| request.url().origin() == addressee) {
                request.headers_mut().insert(AUTHORIZATION, value.clone());
            }
            let response = self.exchange(request).await?;
            let Some((again, target)) = again.and_then(|again| redirected(again, &response)) else {
                return Ok(response);
            };
            request = again;
            *request.url_mut() = target;
        }
        Err(self.fault("it redirects without end"))
    }

    async fn exchange(&self, request: Request) -> Result<Response, RegistryError> {
        let client = match self.others.get() {
            _ if request.url().origin() == self.url.origin() => &self.own,
            Some(others) => others,
            None => {
                let others = client(&self.name, &self.access_of_others)?;
                self.others.get_or_init(|| others)
            }
        };
        // A long upload is for its sender to watch.
        let is_short = request.body().is_none_or(|body| body.as_bytes().is_some_and(|bytes| bytes.len() <= SMALL_BODY));
        let sent = client.execute(request);
        let response = if is_short { self.in_time(sent).await? } else { sent.await };
        response.map_err(|error| other(&self.name, &error.without_url()))
    }

    /// The next piece of a body.
    pub async fn chunk(&self, response: &mut Response) -> Result<Option<Vec<u8>>, RegistryError> {
        let chunk = self.in_time(response.chunk()).await?.map_err(|error| other(&self.name, &error.without_url()))?;
        Ok(chunk.map(Vec::from))
    }

    pub async fn body(&self, mut response: Response) -> Result<Vec<u8>, RegistryError> {
        let mut body = Vec::new();
        while let Some(chunk) = self.chunk(&mut response).await? {
            body.extend_from_slice(&chunk);
            if body.len() > LARGEST {
                return Err(RegistryError::TooLarge);
            }
        }
        Ok(body)
    }

    pub fn fault(&self, cause: impl Into<String>) -> RegistryError {
        RegistryError::Other { registry: self.name.clone(), cause: cause.into() }
    }

    async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T, RegistryError> {
        timeout(SILENCE, work).await.map_err(|_| RegistryError::Silent(self.name.clone()))
    }
}

fn client(name: &str, access: &Access) -> Result<Client, RegistryError> {
    let mut builder =
        Client::builder().redirect(Policy::none()).user_agent(concat!("aileron/", env!("CARGO_PKG_VERSION")));
    if access.configures_tls() {
        builder = builder.tls_backend_preconfigured(tls::config(access)?);
    }
    builder.connect_timeout(SILENCE).build().map_err(|error| other(name, &error))
}

fn redirected(request: Request, response: &Response) -> Option<(Request, Url)> {
    let is_followed = match response.status().as_u16() {
        301..=303 => [Method::GET, Method::HEAD].contains(request.method()),
        status => matches!(status, 307 | 308),
    };
    Some((request, location(response).filter(|_| is_followed)?))
}

pub fn location(response: &Response) -> Option<Url> {
    follow(response.url(), response.headers().get(LOCATION)?.to_str().ok()?)
}

/// Where a link from `page` leads, less any user and password.
pub fn follow(page: &Url, link: &str) -> Option<Url> {
    let mut url = page.join(link).ok().filter(|url| ["http", "https"].contains(&url.scheme()))?;
    url.set_username("").and_then(|()| url.set_password(None)).ok()?;
    Some(url)
}

/// For work that fits in memory, and so has a limit on its whole time.
pub fn block_on<T: Send>(
    server: &str,
    work: impl AsyncFnOnce() -> Result<T, RegistryError> + Send,
) -> Result<T, RegistryError> {
    block_on_untimed(server, async || timeout(WHOLE_TRANSFER, work()).await.map_err(|error| other(server, &error))?)
}

/// On a thread of its own, since one runtime cannot be started inside another.
pub fn block_on_untimed<T: Send>(
    server: &str,
    work: impl AsyncFnOnce() -> Result<T, RegistryError> + Send,
) -> Result<T, RegistryError> {
    let failed = |error: &dyn Error| other(server, error);
    let on_thread = move || {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(|error| failed(&error))?;
        runtime.block_on(work())
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, on_thread).map_err(|error| failed(&error))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn other(registry: &str, error: &dyn Error) -> RegistryError {
    let root = std::iter::successors(Some(error), |error| (*error).source()).last().unwrap_or(error);
    RegistryError::Other { registry: registry.to_owned(), cause: root.to_string().chars().take(300).collect() }
}
